import json

import openpyxl
import pytest

import webkb_lab as lab
from benchmarks.records import gold_pages
from benchmarks.tidy import role_scores
from tests.mining.pages import columns, table, tidy

NAMES = ["Oak anvil stand", "Tin bucket set", "Fine wood chisel", "Hand drill kit"]


def cards(*parts, names=NAMES):
    """Each part is one text for all cards, or a list with one for each."""
    return "".join(
        f'<div class="fwsgoT"><a href="/p/{n}"><img src="/i/{n}.png"></a>'
        f'<h3 class="font-montserrat"><a href="/p/{n}">{name}</a></h3>'
        + "".join(part if isinstance(part, str) else part[n] for part in parts) + "</div>"
        for n, name in enumerate(names)
    )  # fmt: skip


def each(pattern, *values):
    return [pattern.format(value) if value else "" for value in values]


def test_columns_are_named_by_their_role_and_the_idle_ones_go():
    html = cards(
        each('<p class="star-rating {}"></p>', "Three", "One", "Five", "Two"),
        each(
            "<div class=xQz>{}</div>",
            "$19<sup>99</sup>",
            "<s>$30</s><b>$24</b>",
            "$1,200",
            "$5 – $9",
        ),
        each("<span class=a>By <a href=/x>{}</a></span>", "Ann Lee", "Bo Ek", "Ann Lee", "Cy Oz"),
        each("<div class=b>{} March 2021</div>", 1, 2, 3, 4),
        each("<p class=c>A long account of what number {} is good for, and why.</p>", 1, 2, 3, 4),
        each("<em class=d>{} reviews</em>", 12, 7, "1,300", 2),
        each("<span class=sr-only>{}</span>", *NAMES),
        "<button>Add to basket</button>",
    )
    found = tidy(html, url="https://shop.example/")
    assert columns(found.drop(columns="summary")) == {
        "title": NAMES,
        "url": [f"https://shop.example/p/{n}" for n in range(4)],
        "image": [f"https://shop.example/i/{n}.png" for n in range(4)],
        "price": [19.99, 24, 1200, 5],
        "currency": ["$"] * 4,
        "highest price": [None, None, None, 9],
        "old price": [None, 30, None, None],
        "date": [f"2021-03-0{n}" for n in range(1, 5)],
        "author": ["Ann Lee", "Bo Ek", "Ann Lee", "Cy Oz"],
        "rating": [3, 1, 5, 2],
        "reviews": [12, 7, 1300, 2],
    }
    assert found["summary"][0].startswith("A long account")
    assert any("Add to basket" in note.items for note in found.attrs["notes"])


@pytest.mark.parametrize(
    ("box", "prices"),
    [
        (["<b class=price>$5</b>"] * 2 + ["<b class=was-price>$9</b><b class=sale>$7</b>"] * 2, [5, 5, 7, 7]),
        (each("<div class=price>{},29 € zzgl. 0,25 € Pfand</div>", 1, 2, 3, 4), [1.29, 2.29, 3.29, 4.29]),
        (["<p><span>$5</span></p>"] * 3 + ["<b class=x>$3</b><p><span>compared to $5</span></p>"], [5, 5, 5, 3]),
        (each("<p class=price><b>${} -</b> <i>$9</i></p>", 1, 2, 3, 4), [1, 2, 3, 4]),
        (each("<div class=price>{}万5000円</div>", 1, 2, 3, 4), [15_000, 25_000, 35_000, 45_000]),
        (each("<div class=price>{}</div>", "Free", "$3", "Sold out", "$4"), [None, 3, None, 4]),
        (each("<div class=price>Was $50 Now ${}</div>", 1, 2, 3, 4), [1, 2, 3, 4]),
        (each("<p>Save $2</p><div class=price>${}0 ($1/kg)</div>", 1, 2, 3, 4), [10, 20, 30, 40]),
        (each("<b class=regular>$50</b><i class=sale>${}</i>", 1, 2, 3, 4), [1, 2, 3, 4]),
        (each("<b class=shipping>$5</b><i class=x>${}0</i>", 1, 2, 3, 4), [10, 20, 30, 40]),
        (each("<div class=price><i>$</i><b>{}</b><i>49</i></div>", 1, 2, 3, 4), [1.49, 2.49, 3.49, 4.49]),
        (each("<div class=price>{}</div>", "1.299 €", "9,50 €", "Sold out", "3 €"), [1299, 9.5, None, 3]),
    ],
)  # fmt: skip
def test_the_price_is_the_one_to_pay(box, prices):
    assert columns(tidy(cards(box)))["price"] == prices


def test_declared_values_fill_what_the_page_shows_vaguely():
    things = [
        {"@type": "Product", "name": name, "offers": {"price": f"1.{n}00", "priceCurrency": "KWD"}}
        for n, name in enumerate(NAMES, 1)
    ]
    html = (
        f'<html lang=de><script type="application/ld+json">{json.dumps(things)}</script>'
        + cards(
            each("<time datetime=2020-01-0{}T10:00>last week</time>", 1, 2, 3, 4),
            each("<div><meta itemprop=ratingValue content={}></div>", 4.5, 3, 2, 1),
        )
    )
    found = columns(tidy(html))
    assert (found["price"], found["currency"][0]) == ([1.1, 1.2, 1.3, 1.4], "KWD")
    assert (found["date"][3], found["rating"][0]) == ("2020-01-04", 4.5)


def test_a_real_table_keeps_its_headers_and_what_a_number_would_spoil():
    html = table(
        "Code|Release|Span|Cost|Day",
        "007|1.1|2001–2009|€3,20|3 May 2004",
        "010|1.10|1990–1999|€12|2004-06-01",
    )
    assert columns(tidy(html)) == {
        "Code": ["007", "010"], "Release": ["1.1", "1.10"], "Span": ["2001–2009", "1990–1999"],
        "Cost": [3.2, 12], "currency": ["€", "€"], "Day": ["2004-05-03", "2004-06-01"],
    }  # fmt: skip


@pytest.fixture
def shop(write):
    html = cards(
        each("<b class=price>{}</b>", "$1.50", "$2", "Sold out", "$4"), names=["=1+1", *NAMES[1:]]
    )
    return write({"shop.html": html}) / "shop.html"


def test_each_format_has_numbers_as_numbers_and_the_notes(cli, shop, tmp_path):
    run = cli("records", shop, "--tidy")
    assert run.out.splitlines()[1].startswith("'=1+1,") and "“row 3: Sold out”" in run.err
    cli("records", shop, "--tidy", "-o", tmp_path / "t.json")
    (found,) = json.loads((tmp_path / "t.json").read_bytes())["tables"]
    assert [row[found["columns"].index("price")] for row in found["rows"]] == [1.5, 2, None, 4]
    assert found["notes"][0]["items"] == ["row 3: Sold out"]
    cli("records", shop, "--tidy", "-o", tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert [cell.value for cell in book["table 1"]["D"]] == ["price", 1.5, 2, None, 4]
    assert book["notes"]["C2"].value == "row 3: Sold out"


@pytest.mark.browser
def test_html_shows_the_tidy_view_first_and_names_its_source(cli, shop, tmp_path, browser):
    cli("records", shop, "--url", "https://shop.example/tools", "-o", tmp_path / "t.html")
    tab = browser.new_page()
    tab.goto((tmp_path / "t.html").as_uri())
    assert tab.locator("td.money:visible").all_inner_texts() == ["1.50", "2.00", "", "4.00"]
    assert "From https://shop.example/tools" in tab.inner_text("main")
    tab.get_by_text("as the page writes it").click()
    assert tab.locator("table:visible").count() == 2


@pytest.mark.data
def test_the_roles_on_real_pages_stay_above_their_floor():
    with gold_pages() as pages:
        scores = role_scores(pages)
    assert scores.loc[~scores["real table"], "by name"].mean() >= 0.95
    assert scores["or by header"].mean() >= 0.95


def test_the_plain_table_is_unchanged_by_the_tidy_one(shop):
    assert lab.find_records(shop)[0]["price"].tolist() == ["$1.50", "$2", "Sold out", "$4"]


def test_what_a_value_leaves_unsaid_stays_beside_it():
    pay = ["$25 an hour", "$60,000 a year", "$30 an hour", "$9 an hour"]
    found = tidy(cards(each("<b class=price>{}</b>", *pay)))
    assert (found["price"].tolist(), found["price text"].tolist()) == ([25, 60_000, 30, 9], pay)


def test_a_time_of_day_stays_beside_its_date():
    found = columns(tidy(table("Talk|Start", "a|3 May 2004 10:30", "b|4 May 2004 11:00")))
    assert (found["Start"][0], found["Start text"][0]) == ("2004-05-03", "3 May 2004 10:30")


def test_stars_that_only_a_style_fills_are_no_rating():
    assert "rating" not in tidy(
        cards(each('<p class=rating><b style="width:{}%">★★★★★</b></p>', 20, 40, 60, 80))
    )
