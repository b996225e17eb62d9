"""Which records a page has, whatever its layout."""

import pytest

import webkb_lab as lab

NAMES = "Anvil Bucket Chisel Drill Easel File Gouge Hammer Ink Jack Knife Level".split()
PRICES = [f"${3 * n + 4}.50" for n in range(len(NAMES))]
ITEMS = list(zip(NAMES, PRICES, strict=True))
MENU = "".join(f'<li><a href="/m{n}">Department number {n}</a></li>' for n in range(40))


def cards(items=ITEMS, tag="div"):
    return [
        f'<{tag} class="card"><h3><a href="/{name}">{name}</a></h3>'
        f'<span class="price">{price}</span></{tag}>'
        for name, price in items
    ]


def in_threes(parts, before, after):
    return "".join(before + "".join(parts[at : at + 3]) + after for at in range(0, len(parts), 3))


def texts(table):
    words = table[[name for name, kind in table.attrs["types"].items() if kind != "link"]]
    return [tuple(filter(None, row)) for row in words.to_numpy().tolist()]


def cells(values, tag="td"):
    return "".join(f"<{tag}>{value}</{tag}>" for value in values)


def bands(size):
    return "".join(
        f"<tr>{cells(NAMES[at : at + size])}</tr><tr>{cells(PRICES[at : at + size])}</tr>"
        for at in range(0, len(NAMES), size)
    )


LAYOUTS = {
    "cards": "".join(cards()),
    "list": f"<ul>{''.join(cards(tag='li'))}</ul>",
    "table": "<table>" + "".join(f"<tr>{cells(item)}</tr>" for item in ITEMS),
    "two rows a record": "<table>"
    + "".join(f"<tr><td><b>{name}</b><tr><td><i>{price}</i>" for name, price in ITEMS),
    "definitions": "<dl>" + "".join(f"<dt>{name}<dd>{price}" for name, price in ITEMS),
    "flat siblings": "".join(f"<h3>{name}</h3><div>{price}</div>" for name, price in ITEMS),
    "plain alternating boxes": "".join(cells(item, "div") for item in ITEMS),
    "lines between rules": "<hr>".join(f"<b>{name}</b><br>{price}" for name, price in ITEMS),
    "grid of boxes": in_threes(cards(), '<div class="row">', "</div>"),
    "grid of cells": "<table>" + in_threes(cards(tag="td"), "<tr>", "</tr>"),
    "cut by headings": in_threes(cards(), "<h2>More tools</h2>", ""),
    "cut into lists": in_threes(cards(tag="li"), "<section><h2>Tools</h2><ul>", "</ul></section>"),
    "cut by adverts": in_threes(
        cards(), "", '<div class="ad"><a href="/buy"><img src="ad.png"></a>Buy now</div>'
    ),
    "rows cut by a heading row": "<table>"
    + in_threes([f"<tr>{cells(item)}" for item in ITEMS], '<tr><th colspan="2">Tools', ""),
    "names in one row, prices in the next": f"<table>{bands(12)}</table>",
    "the same, in bands": f"<table>{bands(4)}</table>",
    "names in one box, prices in the next": f'<div class="names">{cells(NAMES, "div")}</div>'
    f'<div class="prices">{cells(PRICES, "div")}</div>',
    "beside menus": f"<nav><ul>{MENU}</ul></nav>{''.join(cards())}<footer><ul>{MENU}</ul></footer>",
    "beside a plain menu": f"<ul>{MENU}</ul><div>{''.join(cards())}</div>",
    "beside questions and answers": f"<div>{''.join(cards())}</div><div>"
    + "".join(
        f"<details><summary>Question {n}?</summary><p>{'A long answer. ' * 9}</p></details>"
        for n in range(6)
    ),
    "beside other cards outside main": f"<main>{''.join(cards())}</main><div>"
    + "".join(cards([(f"Another fine thing {n}", "$1") for n in range(14)], "section")),
    "with hidden ones": "".join(cards())
    + '<div class="card" hidden><h3>Ghost</h3></div>'
    + f'<div style="DISPLAY : none">{"".join(cards())}</div><template>{cards()[0]}</template>',
    "deeply nested": "<div>" * 4000 + "".join(cards()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_main_list_comes_first_with_a_row_for_each_record(layout):
    assert texts(lab.find_records(LAYOUTS[layout])[0]) == ITEMS


def test_records_that_nest_deeply_cause_no_recursion_error():
    page = "".join(f"<li>{'<div>' * 1500}{card}{'</div>' * 1500}" for card in cards()[:3])
    rows = texts(lab.find_records(f"<ul>{page}")[0])
    assert [" ".join(row) for row in rows] == [" ".join(item) for item in ITEMS[:3]]


@pytest.mark.parametrize(
    "page",
    [
        "",
        "just words",
        "Plain text.\n" * 500,
        "<h1>Title</h1>" + "<p>A paragraph of plain prose, which says little.</p>" * 6,
        '<p>See <a href="a">this</a>, or else <a href="b">that</a>, or even <a href="c">more</a>.',
    ],
)
def test_a_page_without_a_list_gives_no_table(page):
    assert lab.find_records(page) == []


def test_pages_of_one_template_merge(write):
    folder = write(
        {
            f"{n}.html": f"<nav><ul>{MENU}</ul></nav><div>{''.join(cards(items))}</div>"
            for n, items in enumerate([ITEMS[:6], ITEMS[6:11], ITEMS[11:]], start=1)
        }
    )
    table = lab.find_records(folder)[0]
    assert [row[:-1] for row in texts(table)] == ITEMS
    assert table["page"].tolist() == ["1.html"] * 6 + ["2.html"] * 5 + ["3.html"]


def test_the_threshold_decides_how_alike_records_must_be():
    extra = "<p><b>New</b> <i>in</i> <u>stock</u></p>"
    page = "".join(f"<div><h3>{n}</h3><p>{p}</p>{extra * (len(n) % 2)}</div>" for n, p in ITEMS)
    assert len(lab.find_records(page, threshold=0.5)[0]) == len(ITEMS)
    assert len(lab.find_records(page, threshold=1)[0]) < len(ITEMS)


def test_max_nodes_limits_the_siblings_of_a_record():
    assert texts(lab.find_records(LAYOUTS["definitions"], max_nodes=1)[0]) != ITEMS


def test_formatting_can_be_treated_as_text():
    page = "<ul>" + "".join(f"<li><b>{name}</b> {price}" for name, price in ITEMS)
    assert texts(lab.find_records(page)[0]) == ITEMS
    joined = [(" ".join(item),) for item in ITEMS]
    assert texts(lab.find_records(page, ignore_formatting=True)[0]) == joined


def test_content_similarity_places_a_field_that_tags_cannot():
    rows = [f"<li><h3>{name}</h3><div>In stock</div><div>{price}</div>" for name, price in ITEMS]
    rows[3] = rows[3].replace("<div>In stock</div>", "")
    page = f"<ul>{''.join(rows)}"
    assert lab.find_records(page)[0]["money"].tolist() == PRICES
    assert lab.find_records(page, content_similarity=False)[0]["money"][3] == ""


@pytest.mark.parametrize(
    "option", [{"threshold": 0}, {"threshold": "high"}, {"max_nodes": 0}, {"top": 0}]
)
def test_a_bad_option_is_refused(option):
    with pytest.raises(lab.InputError, match="must be"):
        lab.find_records(LAYOUTS["cards"], **option)
