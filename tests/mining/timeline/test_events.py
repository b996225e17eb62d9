"""Events' days, headings and order, years as headers, repeats, and running text."""

import json

import openpyxl
import pytest

import webkb_lab as lab
from tests.mining.pages import events, items, quietly, table

STORY = "The river rose through the night, and the town watched it from the old stone bridge. "
ARTICLE = f"""<html lang=en><title>The flood</title>
<meta property="article:published_time" content="2021-07-16T08:00:00Z">
<nav><a href=/a>Best of 2019 in pictures and words</a></nav>
<article><h1>The flood</h1><p>{STORY * 3}It peaked on July 15, 2021, at dawn. About 2000 homes were lost.
<h2>Earlier floods</h2><p>{STORY * 2}In 1910 Dr. A. Meyer saw the same. The U.S. sent aid on Jan. 3, 1911.
<p>{STORY * 2}The pumps still run Windows 2000 on old machines. Work resumes on August 3.</article>
<footer>© 2024 The Paper, which was founded in 1888 by a printer.</footer>"""


def test_events_keep_their_day_and_heading_and_are_ordered_by_them():
    html = (
        f"<h2>Launches</h2>{items('x, 9 May 2003', 'b, March 2003', 'a, 2003', 'd, 1 June 2003')}"
    )
    assert [(e.date, e.heading) for e in events(html)] == [
        (date, "Launches") for date in ("2003", "2003-03", "2003-05-09", "2003-06-01")
    ]


@pytest.mark.parametrize(
    "html",
    [
        f"<h2>2003</h2>{items('May 9: a', 'June 1: b')}",
        f"<h2>2003</h2><h3>9 May</h3>{items('a')}<h3>1 June</h3>{items('b')}",
        table("Year|Day|Name", "2003|May 9|a", "2003|1 June|b"),
        items("a, 9–11 May 2003", "b, 1 June – 2 July 2003"),
    ],
)
def test_a_date_in_parts(html):
    assert [event.date for event in events(html)] == ["2003-05-09", "2003-06-01"]


@pytest.mark.parametrize(
    ("heading", "rows", "dates"),
    [
        ("2019–20 season", ["10 August: won", "1 January: lost"], ["2019-08-10", "2020-01-01"]),
        ("2019–20", ["10 August: won", "1 January: lost"], ["2019-08-10", "2020-01-01"]),
        ("December 2019", ["31 December: ill", "1 January: shut"], ["2019-12-31", "2020-01-01"]),
        (
            "2020",
            ["3 March – the ruling of 5 May 2018 falls", "5 May – moved to July 2021"],
            ["2020-03-03", "2020-05-05"],
        ),
        ("2020", ["Lecture 1 (March 25)", "Due: Monday, Oct. 28"], ["2020-03-25", "2020-10-28"]),
        ("Turnout", ["2019: 45%", "2020: 48%", "2021: 51% (record)"], ["2019", "2020", "2021"]),
        ("Films", ["Alien (1979)", "1917 (2019)", "Jaws (1975)"], ["1975", "1979", "2019"]),
        ("Europe", ["476 – Rome falls", "1066 – Hastings"], ["0476", "1066"]),
        ("Fairs", ["Du 3 au 5 mai 2019 : foire", "Show, Nov–Feb 2021"], ["2019-05-03", "2020-11"]),
        (
            "Others",
            [
                "1900 Market Street",
                "Feast, 12 Ramadan 1440 AH",
                "約1300年前",
                "Due 31 February 2020",
            ],
            [],
        ),
    ],
)
def test_lists_as_people_write_them(heading, rows, dates):
    assert [event.date for event in events(f"<h2>{heading}</h2>{items(*rows)}")] == dates


def test_a_month_under_a_year():
    assert events(f"<h2>2003</h2><h3>May</h3>{items('a', 'b')}")[0].date == "2003-05"


def test_year_month_and_day_in_three_columns():
    assert events(table("Year|Month|Day|Name", "2003|5|9|a", "2004|6|1|b"))[0].date == "2003-05-09"


def test_a_few_words_under_another_heading_are_no_repeat():
    pages = [
        f"<h1>{team}</h1>{items('2001 Champions', '2003 Third')}"
        for team in ("Leeds", "Hull", "Leeds")
    ]
    assert [event.heading for event in events(pages)] == ["Leeds", "Hull"] * 2


@pytest.mark.parametrize(
    ("language", "sentence", "years"),
    [
        ("de", "Er wurde 1954 in Hamburg geboren.", [1954]),
        ("de", "Das Werk schloss 1998 seine Tore.", [1998]),
        ("de", "2013 folgte die nächste Flut.", [2013]),
        ("de", "In 1800 Haushalten fiel der Strom aus.", []),
        ("de", "Es entstehen 2000 neue Stellen im Werk.", []),
        ("fr", "La crue de 1910 fut pire que celle-ci.", [1910]),
        ("fr", "L'usine a fermé en 1998 après une longue crise.", [1998]),
        ("es", "La fábrica cerró en 1998 tras una larga crisis.", [1998]),
        ("de", "In den 1920er Jahren wuchs die Stadt schnell.", [1920]),
        ("en", "By the mid-1930s the looms ran day and night.", [1930]),
        ("en", "In mid-1936 the mill was sold to a bank.", [1936]),
        ("en", "In the early 1950s prices rose in the town.", [1950]),
        ("en", "The 2013 floods were worse than these.", [2013]),
        ("en", "The 2000 seats were sold in an hour.", []),
    ],
)
def test_sentences_in_several_languages(language, sentence, years):
    html = f"<html lang={language}><article><p>{STORY * 2}{sentence}</article>"
    assert [event.year for event in events(html, prose=True)] == years


@pytest.mark.parametrize("head", ["th", "td"])
def test_years_as_headers(head):
    found = events(table("Town|2019|2020", "Aby|1950|2044", "Bex|7|—", head=head))
    assert [(e.year, e.values) for e in found] == [
        (2019, {"Aby": 1950}),
        (2019, {"Bex": 7}),
        (2020, {"Aby": 2044}),
    ]


def test_only_a_repeat_on_another_page_is_merged():
    results = table("Year|Winner", "2003|Kenya", "2003|Kenya")
    page = f"<h2>Men</h2>{results}<h2>Women</h2>{results}"
    assert [event.heading for event in events(page)] == ["Men", "Men", "Women", "Women"]
    found = lab.timeline([page, results])
    assert (len(found.events), found.duplicates) == (4, 2)
    assert found.notes[0].items == ("2003 Kenya (on 2)",) * 2


def test_a_list_for_each_width_of_screen_counts_once():
    rows = ("1998: founded in Oslo", "2003: first office abroad", "2010: sold")
    narrow = table(*(row.replace(": ", ":|") for row in rows), head="td")
    for copy in (items(*rows), narrow):
        found = lab.timeline(f"<h1>History</h1><div>{items(*rows)}</div><div>{copy}</div>")
        assert found.events["year"].tolist() == [1998, 2003, 2010]
        assert [len(note.items) for note in found.notes] == [3]


def test_years_before_christ_name_their_periods():
    found = lab.timeline(items("1754 BC: a", "44 BC: b", "AD 79: x"), periods=2)
    assert [period.name for period in found.periods] == ["1754 BC", "44 BC–AD 79"]


def test_prose_has_the_article_and_the_dated_sentences_of_its_main_text():
    found = lab.timeline(ARTICLE, prose=True)
    assert found.events[["date", "kind", "heading", "text"]].to_numpy().tolist() == [
        ["1910", "sentence", "Earlier floods", "In 1910 Dr. A. Meyer saw the same."],
        ["1911-01-03", "sentence", "Earlier floods", "The U.S. sent aid on Jan. 3, 1911."],
        ["2021-07-15", "sentence", "The flood", "It peaked on July 15, 2021, at dawn."],
        ["2021-07-16", "article", "", "The flood"],
    ]
    assert [len(note.items) for note in found.notes if "left out" in note.about] == [2, 1]
    assert [e.date for e in events(ARTICLE, "Meyer", prose=True)] == ["1910", "2021-07-16"]


def test_an_item_is_not_told_twice():
    html = ARTICLE.replace(
        "</article>",
        items("The dam was built in 1950.", "It broke in 1962 for good.") + "</article>",
    )
    assert [e.year for e in events(html, prose=True) if 1940 < e.year < 2000] == [1950, 1962]


def test_the_command_takes_several_pages_and_writes_each_format(cli, write, tmp_path):
    folder = write(
        {
            "a.html": items("x, 2010", "y, 2011"),
            "b.html": items("a, 3 May 2003", "b, 2004", "no date"),
        }
    )
    pages = [folder / "a.html", folder / "b.html"]
    assert cli("timeline", *pages).out.splitlines()[0] == "period,year,text,page,url"
    for flag in ("--prose", "--details"):
        assert cli("timeline", *pages, flag).out.startswith(
            "period,year,text,page,url,date,heading,kind"
        )
    cli("timeline", *pages, "-o", tmp_path / "t.json")
    found = json.loads((tmp_path / "t.json").read_bytes())
    assert (found["periods"][0]["events"][0]["date"], found["notes"][0]["items"]) == (
        "2003-05-03",
        ["no date"],
    )
    cli("timeline", *pages, "-o", tmp_path / "t.xlsx")
    assert openpyxl.load_workbook(tmp_path / "t.xlsx")["events"]["F2"].value == "2003-05-03"
    assert cli("timeline", *pages, "-o", pages[1]).status == 2


@pytest.mark.browser
def test_the_chart_names_what_it_cannot_show(browser, tmp_path):
    html = table("Year|Cost|Size", "44 BC|1|4", "AD 79|about 7|5", "476|3|6")
    lab.save_timeline(quietly(lab.timeline, html), tmp_path / "t.html")
    page = browser.new_page()
    page.goto((tmp_path / "t.html").as_uri())
    page.select_option("#column", "Cost")
    assert page.locator("#chart .bar title").all_text_contents() == ["44 BC: 1", "476: 3"]
    assert "about 7" in page.inner_text(".doubt")
    page.select_option("#column", "Size")
    assert not page.locator(".doubt").is_visible()


def test_a_decade_is_dated_by_its_start_and_a_note_says_so():
    html = f"<article><p>{STORY * 2}The mill closed in the 1920s. It burned down in 1930.</article>"
    found = lab.timeline(html, prose=True)
    assert found.events[["year", "date"]].to_numpy().tolist() == [[1920, "1920s"], [1930, "1930"]]
    noted = [note.items for note in found.notes if "decades" in note.about]
    assert noted == [("The mill closed in the 1920s.",)]


def test_a_headlines_year_dates_no_list_outside_the_article():
    boxes = items(*(f"<b>Box {n}</b> Ask us about deliveries and returns" for n in range(3)))
    html = f"<article><h1>Best boats for 2026</h1><p>{STORY * 9}</article><div>{boxes}</div>"
    assert events(html, prose=True) == []


def test_beside_an_article_a_titles_year_dates_no_row():
    rows = ["The best maps of 2025, ranked", "Li, R. (2015). Floods.", "Ferry, 3 May 2022"]
    html = ARTICLE.replace("<footer>", f"<div>{items(*rows)}</div><footer>")
    assert [e.date for e in events(html, prose=True) if e.kind == "row"] == ["2015", "2022-05-03"]


def test_an_articles_dateline_dates_no_list_in_it():
    html = ARTICLE.replace(
        "</h1>", f"</h1><p>July 16, 2021</p>{items('Sandbags', 'Boats', 'Pumps')}"
    )
    assert [e.kind for e in events(html, prose=True) if e.date == "2021-07-16"] == ["article"]
