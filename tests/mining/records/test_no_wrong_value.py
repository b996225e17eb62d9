"""Pages on which a plausible value would be the wrong one."""

import json

import pytest

import webkb_lab as lab
from tests.mining.pages import columns, events, items, table, tidy
from tests.mining.records.test_tidy import NAMES, cards, each

GERMAN = (
    "<p>Hier finden Sie alle Werkzeuge, die wir zur Zeit auf Lager haben. Die Lieferung erfolgt "
    "innerhalb von drei Tagen, und der Versand ist für unsere Kunden immer kostenlos.</p>"
)
ENGLISH = (
    "<p>Here you will find all of the tools that we have in stock at the moment. They are "
    "delivered within three days, and postage is always free for our customers.</p>"
)


def scope(name, **properties):
    metas = "".join(f'<meta itemprop="{key}" content="{v}">' for key, v in properties.items())
    return f'<div itemprop="{name}" itemscope>{metas}</div>'


def products(*parts):
    return cards(*parts).replace('class="fwsgoT"', 'class="fwsgoT" itemscope')


def declaring(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


def test_a_nested_items_values_are_not_the_records():
    others = scope("review", ratingValue=1) + scope("isAccessoryOrSparePartFor", price=2)
    own = [
        scope("offers", price=n) + scope("aggregateRating", ratingValue=n / 10) for n in (30, 35)
    ]
    found = columns(tidy(products(others, [*own, own[0], ""])))
    assert found["price"] == [30, 35, 30, None] and found["rating"] == [3, 3.5, 3, None]


@pytest.mark.parametrize(
    "offers",
    [
        lambda n: [{"price": n + 20}, {"price": str(n)}],
        lambda n: {"@type": "AggregateOffer", "offers": [{"price": n}, {"price": n + 5}]},
        lambda n: {"price": {"@value": n}},
        lambda n: {"@id": f"#offer{n}"},
        lambda n: {
            "priceSpecification": [
                {"price": 1, "priceType": "https://schema.org/StrikethroughPrice"},
                {"price": n},
            ]
        },
    ],
)
def test_json_ld_offers_are_read_as_specified(offers):
    things = [{"name": name, "offers": offers(10 + n)} for n, name in enumerate(NAMES)]
    things += [{"@id": f"#offer{n}", "price": n} for n in range(10, 14)]
    assert columns(tidy(declaring(*things) + cards()))["price"] == [10, 11, 12, 13]


@pytest.mark.parametrize(
    "markup",
    [
        '<meta itemprop="dateModified datePublished" content="{}">',
        '<meta itemprop="dateCreated" content="{}">',
        '<time datetime="{}">some time ago</time>',
    ],
)
def test_a_declared_date_keeps_its_month(markup):
    months = ["2003-04", "2004-05", "2005-06", "2006-07"]
    assert columns(tidy(cards(each(markup, *months))))["date"] == months


def test_the_time_of_an_edit_or_of_expiry_is_no_date():
    edits = each('<del datetime="{0}">old</del> <ins datetime="{0}">new</ins>', *["2020-01-02"] * 4)
    assert "date" not in tidy(cards(edits)) and events(cards(edits)) == []
    page = (
        f'<meta property="article:expiration_time" content="2031-05-06"><h1>Tools</h1>{ENGLISH * 4}'
    )
    assert events(page, prose=True) == []


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Revenue (in millions)", [450, 1200, 980]),
        ("Revenue (€m)", [450, 1200, 980]),
        ("Revenue ($'000)", [450, 1_200_000, 980]),
    ],
)
def test_a_column_has_its_headers_unit(header, values):
    html = table(f"Year|{header}", "2001|450", "2002|1.2 billion", "2003|980")
    assert columns(tidy(html))[header] == values
    assert [event.values[header] for event in events(html)] == values


def test_a_templates_language_settles_nothing_alone():
    prices = cards(each('<b class="price">{} €</b>', "1.250", "2.499", "1.199", "3.001"))
    assert columns(tidy(f"<html lang=en>{GERMAN}{prices}"))["price"] == [1250, 2499, 1199, 3001]
    assert columns(tidy(f"<html lang=en>{prices}")).get("price", [None])[0] is None

    def dates(sign, **options):
        rows = (f"Tool {n}|{sign}5|0{n}/04/2024" for n in (3, 5, 6))
        html = f"<html lang=en-US>{ENGLISH}{table('Name|Cost|Sold', *rows)}"
        return columns(tidy(html, **options))["Sold"][0]

    assert (dates("£"), dates("$"), dates("")) == ("2024-04-03", "2024-03-04", "2024")
    assert dates("$", url="http://shop.example.com.au/") == "2024-04-03"
    assert dates("£", language="en-US") == "2024-03-04"


def test_counts_in_brackets_are_not_negative():
    html = table("Team|Goals|Loss", "Ajax|(12)|(1,200)", "Lyon|(3)|(350)", "Roma|(7)|(4,000)")
    found = columns(tidy(html))
    assert (found["Goals"], found["Loss"]) == ([12, 3, 7], [-1200, -350, -4000])


def test_nobody_was_born_in_a_year_to_come():
    rows = ("Ann|04/15/35|06/20/99", "Bob|03/22/38|01/14/01", "Cy|07/19/37|12/25/20")
    assert columns(tidy(table("Name|Born|Died", *rows)))["Born"][0] == "1935-04-15"
    assert columns(tidy(table("Name|Expires|Died", *rows)))["Expires"][0] == "2035-04-15"
    lines = (f"{name}, born 04/15/35, died 06/20/99" for name in ("Ann", "Bob", "Cy"))
    assert {event.year for event in events(items(*lines))} <= {1935, 1999}


def test_a_blank_year_is_the_one_above():
    rows = (
        "2001|Alpha|3 May 2019",
        "|Beta|4 May 2019",
        "|Gamma|5 May 2019",
        "2003|Delta|6 May 2019",
    )
    found = lab.timeline(table("Year|Title|Added", *rows))
    assert found.events["year"].tolist() == [2001, 2001, 2001, 2003]
    assert "blank year" in str(found.notes[0])


def test_versions_and_rough_counts_are_no_years():
    said = ("It needs iOS 13.2.2 or later.", "Join 2000+ other experts.", "Ask for 2000+ more.")
    assert events(items(*said)) == events(f"{ENGLISH}<p>{' '.join(said)}</p>", prose=True) == []


def test_dated_lines_of_preformatted_text_are_events():
    lines = ["2001-03-04  First release", "2002-05-06  Second release", "2003-07-08  Third one"]
    found = events("<h1>Changes</h1><pre>\n" + "\n".join(lines) + "\n</pre>")
    assert [event.text for event in found] == [" ".join(line.split()) for line in lines]


def test_a_saved_pages_links_do_not_lead_to_this_disk(write):
    page = write({"shop.html": cards()}) / "shop.html"
    found = tidy(page)
    assert found["url"][0] == "/p/0" and "--url" in str(found.attrs["notes"])
    found = tidy(page, url="http://shop.example/a")
    assert found["url"][0] == "http://shop.example/p/0" and "--url" not in str(found.attrs["notes"])


def test_a_rare_badge_and_a_rating_in_a_class_are_kept():
    names = [f"{name} {size}" for name in NAMES for size in "abcdef"]
    badges = ['<span class="x1">Sold out</span>' * (n in (3, 17)) for n in range(24)]
    stars = [f'<span class="stars stars-{n}"></span>' for n in (45, 30, 50)] * 8
    found = columns(tidy(cards(badges, stars, names=names)))
    assert found["availability"].count("Sold out") == 2 and found["rating"][:3] == [4.5, 3, 5]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Regular price ${old}</p><p>Sale price ${now}</p>",
        '<div class="price"><span class="visually-hidden">Regular price</span> '
        '<s class="price-item price-item--regular">${old}</s> '
        '<span class="visually-hidden">Sale price</span> '
        '<span class="price-item price-item--sale">${now}</span></div>',
        '<a href="/offers/{now}">More options from <b class="price">${low}</b></a><p>${now}</p>',
    ],
)
def test_the_price_is_the_one_to_pay(markup):
    prices = [48, 72, 36, 24]
    parts = [markup.format(now=f"{n}.00", old=f"{n + 9}.00", low=f"{n - 9}.00") for n in prices]
    assert columns(tidy(cards(parts)))["price"] == prices


def test_a_rating_that_every_record_has_is_a_button():
    buttons = '<a class="star" href="#">1 of 5 stars</a>'
    assert "rating" not in tidy(cards(buttons))
    own = each("<span>avg rating {} — 900 ratings</span>", "4.35", "4.10", "3.98", "4.47")
    assert columns(tidy(cards(own, buttons)))["rating"] == [4.35, 4.1, 3.98, 4.47]


def test_a_charts_column_is_named_in_words():
    rows = (f'<b>200{n}</b> Cup <span class="text-meta-light">{n}7</span>' for n in range(4))
    assert list(events(items(*rows))[0].values) == ["number"]


@pytest.mark.parametrize("extension", [".html", ".json", ".xlsx", ".csv"])
def test_the_archive_of_a_crawl_that_met_its_limit_is_partial(server, tmp_path, cli, extension):
    cups = table("Cup|Year", "First|2003", "Second|2007", "Third|2009")
    for path, more in (("/", "<a href=/b>b</a>"), ("/b", "")):
        server.routes[path] = (200, {"Content-Type": "text/html"}, f"{cups}{more}".encode())
    warc = tmp_path / "site.warc.gz"
    lab.crawl(server.url, warc, delay=0, max_pages=1)
    assert "is partial" in cli("timeline", warc, "-o", tmp_path / f"t{extension}").err
    with pytest.warns(lab.LabWarning, match="page limit"):
        assert lab.timeline(warc).partial
    lab.crawl(server.url, warc, delay=0)
    assert not lab.timeline(warc).partial


def test_a_title_is_neither_a_rating_nor_a_code():
    stars = each('<h4><a href="/r">{} out of 5 stars</a></h4>', 4.4, 4.6, 3.9, 4.1)
    codes = each("<h2>KR{}0</h2>", 1, 2, 3, 4)
    html = cards(stars, codes).replace("h3", "div")
    assert columns(tidy(html))["title"] == NAMES


def test_a_title_that_most_records_mark_otherwise_is_whole():
    html = cards(names=NAMES * 2).replace("<h3", "<h3 itemprop=name", 3)
    html = html.replace('class="font-montserrat"', 'class="title"', 3)
    assert columns(tidy(html))["title"] == NAMES * 2


def test_a_term_keeps_its_own_definition():
    papers = "".join(
        f'<dt><a href="/abs/{n}">no:26{n}</a> <a href="/pdf/{n}">pdf</a></dt>'
        f'<dd><div class="title">{name}</div><div class="authors"><a href="/a/{n}">Ann Lee{n}</a>'
        "</div></dd>"
        for n, name in enumerate(NAMES)
    )
    found = columns(tidy(f"<dl>{papers}</dl>"))
    assert (found["title"], found["url"]) == (NAMES, [f"/abs/{n}" for n in range(4)])


def test_a_column_that_is_a_table_of_its_own_is_joined():
    teams = table("Team", "Ajax", "Lyon", "Roma").replace("<tr><th>Team", "<thead><th>Team</thead>")
    figures = table("W|L|GD", "9|1|12", "7|3|4", "2|8|-9")
    found = columns(tidy(f"<div>{teams}<div>{figures}</div></div>"))
    assert (found["Team"], found["L"]) == (["Ajax", "Lyon", "Roma"], [1, 3, 8])


@pytest.mark.parametrize(
    "box",
    [
        '<span class="price-original">${}.00</span>',
        '<span class="price">лв{},00</span>',
        '<p class="price"><span class="price-now"><i>$</i>{}</span><span>.00</span></p>',
        '<ul class="price"><li class="now">${}.00 –<li><a href=/o>More options from $1 - $99</a></ul>',
    ],
)
def test_a_price_that_each_card_shows_is_found(box):
    assert columns(tidy(cards(each(box, 12, 34, 56, 78))))["price"] == [12, 34, 56, 78]


def test_other_columns_are_named_in_words():
    said = ["<i class=q>{}0% off</i>", "<u class=r>({}1)</u>", "<em class=s>{} days ago</em>"]
    found = tidy(cards(*(each(f"<div>{one}</div>", 2, 3, 4, 5) for one in said)))
    assert list(found)[3:] == ["discount", "reviews", "age"]


SHOP = f"<h1>Tools</h1>{ENGLISH}<section><div class=grid>%s</div></section>"
PRICES = each("<b class=price>${}</b>", 11, 12, 13, 14)
OTHERS = cards(PRICES, names=["Red saw", "Big axe", "Tin cup", "Old pan"]).replace("/p/", "/q/")


@pytest.mark.parametrize(
    "beside",
    [
        f"<section><h2>You may also like</h2><div class=grid>{OTHERS}</div></section>",
        f"<div class=carousel><h2>Top picks</h2>{OTHERS}</div>",
    ],
    ids=["recommended", "in a carousel"],
)
def test_a_selection_beside_the_list_is_not_part_of_it(beside):
    assert columns(tidy(SHOP % cards(PRICES) + beside))["title"] == NAMES


def test_category_tiles_beat_questions_and_answers():
    tiles = "".join(
        f'<a class="tile" href="/c/{n}"><img src="/{n}.png"><span>{name}</span></a>'
        for n, name in enumerate(NAMES * 2)
    )
    asked = "".join(
        f"<div class=qa><h3>Is tool {n} any good?</h3>{ENGLISH}</div>" for n in range(5)
    )
    assert columns(tidy(SHOP % tiles + f"<div>{asked}</div>"))["title"] == NAMES * 2


@pytest.mark.parametrize(
    "byline", ["By Ann Lee on March {}, 2024", "Publié le {} mars 2024 par Ann Lee"]
)
def test_a_byline_gives_its_name_and_its_date(byline):
    found = columns(tidy(cards(each(f"<p>{byline}</p>", 1, 2, 3, 4))))
    assert (found["author"][0], found["date"][0]) == ("Ann Lee", "2024-03-01")


def test_a_fee_within_the_price_is_not_the_price():
    box = '<div class="price-and-shipping"><b class=price>{0}1,90 €</b></div><i>Dont 0,1{0} € de taxe</i>'
    assert columns(tidy(cards(each(box, 1, 2, 3, 4))))["price"] == [11.9, 21.9, 31.9, 41.9]


def test_nobody_died_before_their_birth():
    rows = ("Ann|02/17/22|03/30/88", "Bob|03/22/19|01/14/01", "Cy|07/19/11|12/25/77")
    assert columns(tidy(table("Name|Born|Died", *rows)))["Born"][0] == "1922-02-17"


def test_telephone_numbers_and_amounts_are_no_years():
    assert events(items("Call 0800 1999 2010", "Beds cost INR 2000.", "Or call +44 20 1988")) == []


@pytest.mark.parametrize(
    ("cell", "role", "value"),
    [
        ("<span class=price>24{n}<sup>€90</sup></span>", "price", 241.9),
        ("<p>5.96{n} €/m²</p><dl><dt>Kaufpreis<dd>45{n}.000,00 €</dl>", "price", 451_000),
        ("<p>Closes: {n} April 2025</p><p>Posted: {n} March 2025</p>", "date", "2025-03-01"),
        (
            "<time class=updated>June {n}, 2025</time><time class=published>May {n}, 2024</time>",
            "date",
            "2024-05-01",
        ),
        ("<p>关于20{n}3年财政决算的报告</p><p>2024-08-1{n}</p>", "date", "2024-08-11"),
        ("<div class=pages>18{n}1-18{n}9</div>", "date", None),
        ("<p class=date>2{n}.11.2026 bis 04.01.2027</p>", "date", "2026-11-21"),
        ("<p class=date>2{n}.12. – 03.01.2027</p>", "date", "2026-12-21"),
        ("<p class=date>0{n}.–09.05.2026</p>", "date", "2026-05-01"),
        ("<time datetime=2027-01-0{n}T05:00:00Z>Thu, Dec 31, 9 PM</time>", "date", "2026-12-31"),
        ("<p class=price>£2,6{n}0 pcm (£60{n} pw)</p>", "price", 2610),
        ("<p class=price>₹8{n} Lac</p>", "price", 8_100_000),
    ],
)
def test_a_role_does_not_go_to_the_likely_looking_value_that_comes_first(cell, role, value):
    rows = (f"<li><h2><a href=/{n}>{NAMES[n]}</a></h2>{cell.format(n=n)}</li>" for n in (1, 2, 3))
    assert columns(tidy(f"<ul>{''.join(rows)}</ul>")).get(role, [None])[0] == value
