from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

import webkb_lab as lab
from tests.mining.pages import columns, events, items, table, tidy
from webkb_lab.page.values.date_columns import read_dates
from webkb_lab.page.values.dates import mentions, order_of

LOCALES = "en_US en_GB de_DE fr_FR es_ES it_IT pt_BR nl_NL ru_RU pl_PL ja_JP zh_CN ko_KR".split()
DAYS = st.lists(st.dates(date(1950, 1, 1), date(2035, 1, 1)), min_size=1, max_size=5)
WIDTHS = st.sampled_from(["short", "medium", "long", "full"])


@settings(max_examples=1000)
@given(DAYS, st.sampled_from(LOCALES), WIDTHS, st.booleans())
def test_a_column_is_read_right_or_said_to_be_in_doubt(days, locale, width, is_declared):
    language = locale.replace("_", "-") if is_declared else ""
    read = read_dates([format_date(day, width, locale) for day in days], "Date", language)
    for day, found in zip(days, read, strict=True):
        is_reported = not is_declared and (found is None or found.is_ambiguous)
        assert is_reported or found.iso == day.isoformat()


COLUMNS = {
    "eras": (["44 BC", "1754 BC", "AD 79", "476"], ["-0044", "-1754", "0079", "0476"]),
    "eras abroad": (["753 v. Chr.", "15 mars 44 av. J.-C.", "紀元前660年"], ["-0753", "-0044-03-15", "-0660"]),
    "short years": (["476", "1066", "800"], ["0476", "1066", "0800"]),
    "Japanese": (["平成7年1月17日", "令和元年5月1日"], ["1995-01-17", "2019-05-01"]),
    "Thai": (["17 มกราคม พ.ศ. 2538", "พ.ศ. 2500"], ["1995-01-17", "1957"]),
    "day first": (["03/04/2020", "25/04/2020"], ["2020-04-03", "2020-04-25"]),
    "month first": (["03/04/2020", "04/25/2020"], ["2020-03-04", "2020-04-25"]),
    "either": (["03/04/2020", "05/06/2021"], ["2020", "2021"]),
    "months": (["2003-04", "2003-07"], ["2003-04", "2003-07"]),
    "months by name": (["May 2003", "März 2004"], ["2003-05", "2004-03"]),
    "footnotes": (["2003<sup>1</sup>", "3 May 2004[a]"], ["2003", "2004-05-03"]),
}  # fmt: skip


@pytest.mark.parametrize("case", COLUMNS)
def test_a_table_and_a_timeline_have_the_same_right_dates(case):
    cells, dates = COLUMNS[case]
    html = table("Name|Date", *(f"r{n}|{cell}" for n, cell in enumerate(cells)))
    assert [event.date for event in sorted(events(html), key=lambda e: e.text)] == dates
    assert columns(tidy(html))["Date"] == dates


def test_an_order_that_nothing_settles_is_reported():
    html = table("Name|Date", "a|03/04/2020", "b|05/06/2021")
    with pytest.warns(lab.LabWarning, match=r"could be swapped.*\(2\)"):
        lab.timeline(html)
    assert events(f"<html lang=en-GB>{html}")[0].date == "2020-04-03"
    assert events(html, language="en-US")[0].date == "2020-03-04"


@pytest.mark.parametrize(
    "header", ["Model year", "Sales year", "Date of total eclipse", "Baujahr", "Vuosi"]
)
def test_headers_that_name_a_year(header):
    assert [e.year for e in events(table(f"Name|{header}", "a|1999", "b|1971"))] == [1971, 1999]


@pytest.mark.parametrize("header", ["Runs", "Wickets", "Sheep", "Visitors per year"])
def test_counts_that_look_like_years_date_nothing_unless_asked(header):
    html = table(f"Name|{header}", "a|1998", "b|2044", "c|1950")
    with pytest.warns(lab.LabWarning, match=f"may hold years.*{header}"):
        assert not lab.timeline(html).periods
    assert [e.year for e in events(html, date_column=header.lower())] == [1950, 1998, 2044]


def test_a_series_is_years_under_any_header():
    html = table("Wine|Vintage", "a|2001", "b|2003", "c|2004")
    assert [event.year for event in events(html)] == [2001, 2003, 2004]


LISTS = {
    "reports": ([f"Annual report {year}" for year in range(2015, 2020)], [*range(2015, 2020)]),
    "a preposition": (["In 2004 people voted", "In 2008 voters chose", "Seen in 2000 cases"], [2004, 2008]),
    "counts": (["2000 seats", "1900 sheep", "the 20-20-20 rule"], []),
    "cricket": (["1998 wickets", "1998 runs", "He took 2003 catches"], []),
    "rules": (["the 10-10-10 rule", "version 1.2.10", "Room 2010", "A 1920×1080 screen", "Vancouver, BC 99"], []),
    "a chronicle": (["1998 founded", "2003 moved to Berlin", "2010 sold"], [1998, 2003, 2010]),
    "each year": (["2019 results", "2020 results", "2021 results"], [2019, 2020, 2021]),
    "model numbers": (["Model 2010", "Model 315", "Model 4120"], []),
    "before Christ": (["1754 BC: laws", "Caesar dies, 44 BC", "AD 79: ash"], [-1754, -44, 79]),
}  # fmt: skip


@pytest.mark.parametrize("case", LISTS)
def test_which_items_of_a_list_are_dated(case):
    texts, years = LISTS[case]
    assert [event.year for event in events(items(*texts))] == years


def test_another_languages_month_is_no_month_in_a_name():
    html = f"<html lang=en>{items('Watch 2 Pro 2024', 'The rover Mars 2020', 'Shown 3 mai 2021')}"
    assert [event.date for event in events(html)] == ["2020", "2021-05-03", "2024"]


@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["en", "en_GB", "de", "fr", "es", "pt", "it", "nl", "pl", "sv", "ja", "ko"]),
)
def test_a_long_date_of_any_language_is_found_in_a_text(day, language):
    text = f"… {format_date(day, 'long', language)}, …"
    assert [found.iso for found in mentions(text, language.replace("_", "-"))] == [day.isoformat()]


@pytest.mark.parametrize(
    ("text", "language", "days"),
    [
        ("3/4/2021", "en-GB", ["2021-04-03"]),
        ("3/4/2021", "en", ["ambiguous"]),
        ("13/4/21", "", ["2021-04-13"]),
        ("24/03/05", "ja", ["2024-03-05"]),
        ("3.4.2021", "", ["2021-04-03"]),
        ("Sept. 2nd, '19", "", ["2019-09-02"]),
        ("Ada Quill24.04.2024", "de", ["2024-04-24"]),
        ("iOS 13.2.2", "", []),
        ("30 February 2021, version 1.2.10.4, 12 ships 2020", "", []),
    ],
)
def test_the_days_in_a_text(text, language, days):
    found = mentions(text, language, order_of([text], language))
    assert [m.iso if m.day else "ambiguous" for m in found if m.day or m.is_ambiguous] == days
