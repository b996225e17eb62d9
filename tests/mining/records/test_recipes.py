import json
from pathlib import Path

import pytest

import webkb_lab as lab
from tests.mining.pages import columns, items, quietly, table, tidy

FIXTURE = Path(__file__).parents[2] / "fixtures" / "recipe-1.json"


def shop(*names, price="price", beside=""):
    cards = "".join(
        f'<li class="tool tool-{n}"><h3><a href="/{name}">{name}</a></h3>'
        f'<span class="{price}">${n}.50</span><i class=brand>{name[0]} Ltd</i><u>Buy</u>'
        for n, name in enumerate(names, 1)
    )
    return f"{beside}<ul class=tools>{cards}</ul>"


@pytest.fixture
def recipe(tmp_path):
    lab.save_recipe(tidy(shop("Anvil", "Bucket", "Chisel")), tmp_path / "tools.json")
    return tmp_path / "tools.json"


def edit(path, change):
    stored = json.loads(path.read_bytes())
    change(stored)
    path.write_text(json.dumps(stored), "utf-8-sig")


@pytest.mark.parametrize("names", [["Drill"], ["Drill", "Easel", "File", "Gouge"]])
def test_other_pages_get_the_same_columns_even_beside_a_better_list(recipe, names):
    posts = items(
        *(f"<h2>Post {n}</h2><p>{'Words of a post. ' * 9}{n}</p><b>${n}</b>" for n in range(9))
    )
    for path in (recipe, FIXTURE):
        (found,) = lab.find_records(shop(*names, beside=posts), recipe=path)
        assert list(found) == ["title", "url", "price", "currency", "brand"]
        assert found.iloc[0].tolist() == ["Drill", "/Drill", 1.5, "$", "D Ltd"]
        assert found["title"].tolist() == names


def test_a_person_renames_drops_and_adds_columns(recipe):
    def change(stored):
        stored["list"] = "ul.tools li"
        stored["columns"] = [
            stored["columns"][2] | {"name": "cost"},
            {"name": "do", "from": "li > u"},
        ]

    edit(recipe, change)
    assert columns(lab.find_records(shop("A", "B"), recipe=recipe)[0]) == {
        "cost": [1.5, 2.5],
        "do": ["Buy"] * 2,
    }


def test_a_real_table_is_known_by_its_headers_in_any_order(tmp_path):
    lab.save_recipe(tidy(table("Town|People", "a|1,200", "b|30")), tmp_path / "r.json")
    other = table("Road|Km", *["x|1"] * 9) + table("People|Note|Town", "70|new|c")
    assert columns(lab.find_records(other, recipe=tmp_path / "r.json")[0]) == {
        "Town": ["c"],
        "People": [70],
    }


def test_a_header_element_is_no_header_of_a_table(tmp_path):
    def posts(*names):
        return items(*(f"<header><h2>{name}</h2></header><p>On {name}</p>" for name in names))

    lab.save_recipe(tidy(posts("Anvil", "Bucket", "Chisel")), tmp_path / "r.json")
    (found,) = lab.find_records(posts("Drill", "Easel"), recipe=tmp_path / "r.json")
    assert found["title"].tolist() == ["Drill", "Easel"]


def test_a_page_that_no_longer_fits_says_so(recipe):
    with pytest.raises(lab.InputError, match="does not fit: no page has its list"):
        lab.find_records(items("a", "b", "c"), recipe=recipe)
    with pytest.raises(lab.InputError, match="does not fit: the list lacks the columns title"):
        lab.find_records("<ul>" + "<li class=tool>gone" * 3, recipe=recipe)
    with pytest.warns(lab.LabWarning, match="mostly empty") as warned:
        lab.find_records(shop("A", "B", price="cost"), recipe=recipe)
    assert "“price”" in str(warned[0].message)
    with pytest.warns(lab.LabWarning, match=r"does not fit \(1\): “2”"):
        (found,) = lab.find_records([shop("A", "B"), "<p>Gone", shop("C")], recipe=recipe)
    assert found["page"].tolist() == ["1", "1", "3"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: r.update(version=2), "upgrade"),
        (lambda r: r.pop("format"), "not a recipe"),
        (lambda r: r.update(list=["li:nth-child(2)"]), "only tags, class names"),
        (lambda r: r.update(columns=[]), "one or more"),
        (lambda r: r["columns"][0].update(type="txet"), "did you mean 'text'"),
        (lambda r: r["columns"][0].update(name="url"), "2 columns are named 'url'"),
        (lambda r: r["columns"][0].update(requird=True), "did you mean 'required'"),
    ],
)
def test_a_slip_in_the_file_is_named(recipe, change, cause):
    edit(recipe, change)
    with pytest.raises(lab.InputError, match=cause):
        lab.find_records(shop("A", "B"), recipe=recipe)


def test_the_command_saves_and_applies_one_and_replaces_no_input(cli, write, tmp_path):
    page, saved = (
        write({"a.html": shop("Anvil", "Bucket", "Chisel")}) / "a.html",
        tmp_path / "r.json",
    )
    assert (
        cli("records", page, "--save-recipe", saved).out
        == cli("records", page, "--recipe", saved).out
    )
    for arguments in (
        ["--recipe", saved, "-o", saved],
        ["--save-recipe", saved, "-o", saved],
        ["--recipe", page],
    ):
        assert cli("records", page, *arguments).status == 2
    assert json.loads(saved.read_bytes())["version"] == 1


@pytest.mark.data
def test_two_real_pages_of_one_shop(maintext, tmp_path):
    boots, bags = (maintext[maintext["page"] == f"pages/{n}.html"] for n in (2951, 2953))
    lab.save_recipe(first := tidy(boots, top=1), tmp_path / "r.json")
    (second,) = quietly(lab.find_records, bags, recipe=tmp_path / "r.json")
    assert list(second) == list(first) and len(second) == 30
    own = tidy(bags, top=1)
    assert all(second[name].equals(own[name]) for name in ("title", "url", "price", "rating"))


def test_the_sites_style_is_remembered(tmp_path):
    first = table("Town|People|Day", "a|850|25/04/2020", "b|12.500|03/04/2020")
    lab.save_recipe(tidy(first), tmp_path / "r.json")
    other = "<html lang=en>" + table("Town|People|Day", "c|1.300|01/02/2021", "d|2.450|05/06/2021")
    found = columns(lab.find_records(other, recipe=tmp_path / "r.json")[0])
    assert (found["People"], found["Day"]) == ([1300, 2450], ["2021-02-01", "2021-06-05"])


def test_fields_that_change_places_and_a_new_lower_price_are_not_passed_over(recipe, tmp_path):
    def homes(first, second):
        return items(
            *(
                f"<h3>Home {n}</h3><span>{n} {first}</span><span>{n + 3} {second}</span>"
                for n in (2, 3, 4)
            )
        )

    lab.save_recipe(tidy(homes("beds", "baths")), tmp_path / "r.json")
    with pytest.raises(lab.InputError, match="lacks the columns beds, baths"):
        lab.find_records(homes("baths", "beds"), recipe=tmp_path / "r.json")
    with pytest.warns(lab.LabWarning, match="also show a lower price"):
        lab.find_records(shop("A", "B").replace("<u>", "<b>$1.40</b><u>"), recipe=recipe)
