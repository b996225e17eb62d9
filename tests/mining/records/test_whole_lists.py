"""A list that is cut up comes as one table, and a menu is not passed off as content."""

import pytest

import webkb_lab as lab
from benchmarks.records import gold_pages
from tests.mining.pages import tidy

TITLES = [f"The story of the {word} and its makers" for word in "abcdefghijkl"]


def card(title, size="small"):
    teaser = f"<p class=teaser>What nobody told you about {title.lower()}.</p>" * (size == "small")
    return f'<article class="post card {size}"><h3><a href="/{title[17]}">{title}</a></h3>{teaser}</article>'


def test_a_lead_a_grid_and_a_river_are_one_list_and_a_copy_is_reported():
    lead = f"<div class=top><div>{card(TITLES[0], 'large')}</div></div>"
    grid = "<section><h2>Latest</h2><ul>" + "".join(f"<li>{card(t)}" for t in TITLES[1:8])
    river = "</ul></section><div class=ad>Buy</div><div class=river>" + "".join(
        map(card, [*TITLES[8:], TITLES[1]])
    )
    beside = "".join(card(f"Elsewhere on the {n} site") for n in "xyz")
    found = tidy(f"<main>{lead}{grid}{river}</div></main><aside>{beside}</aside>")
    assert found["title"].tolist() == TITLES
    assert any(
        "copies" in note.about and TITLES[1] in note.items[0] for note in found.attrs["notes"]
    )


@pytest.mark.parametrize("names", ["", " class=letter-{}"])
def test_an_index_by_letters(names):
    groups = {"A": ["Ada", "Algol", "Awk"], "B": ["Basic", "Bash"], "C": ["Cobol", "Clu", "Caml"]}
    html = "".join(
        f"<h3>{letter}</h3><ul{names.format(letter)}>" + "".join(f"<li><a href=/{n}>{n}</a>" for n in own) + "</ul>"
        for letter, own in groups.items()
    )  # fmt: skip
    found = tidy(html)
    assert found.groupby("group")["title"].agg(list).to_dict() == groups


def test_a_page_with_only_a_menu_is_warned_of():
    menu = "".join(f"<li><a href=/{n}>Department {n}</a>" for n in range(8))
    with pytest.warns(lab.LabWarning, match="not content"):
        lab.find_records(
            f"<nav><ul>{menu}</ul></nav><main><h1>Tea</h1><p>{'Tea is a drink. ' * 40}"
        )


@pytest.mark.data
@pytest.mark.parametrize(("page", "count"), [(2971, 55), (2968, 36), (2967, 15), (3010, 239)])
def test_real_lists_in_sections(maintext, page, count):
    assert len(tidy(maintext[maintext["page"] == f"pages/{page}.html"], top=1)) == count


@pytest.mark.data
def test_records_with_unlike_extras():
    with gold_pages() as pages:
        bing, parks = (lab.find_records(p)[0] for p in pages if p.stem in ("bing", "nycparks"))
    assert len(bing) == 9
    assert (
        sum(
            parks[name].str.contains("Staten Island$|Manhattan$|Bronx$|Brooklyn$|Queens$").all()
            for name in parks
        )
        == 1
    )


def test_a_featured_item_of_another_shape():
    rest = "".join(
        f"<li class=product><a href=/{n}>Kettle {n}</a><span>${n}</span>" for n in range(4)
    )
    lead = '<li class="product featured"><div><h2><a href=/f>Best kettle</a></h2><p>Our best</p><b>$99</b></div>'
    assert len(lab.find_records(f"<ul>{lead}{rest}</ul>")[0]) == 5
