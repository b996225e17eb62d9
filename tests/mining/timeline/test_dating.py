import pytest

import webkb_lab as lab
from benchmarks.records import gold_pages
from benchmarks.timeline import year_scores
from tests.mining.pages import items, quietly, table


def years(html, keyword=None):
    """The year of each row, by its first word of letters."""
    found = quietly(lab.timeline, html, keyword)
    rows = [*(event for period in found.periods for event in period.events), *found.undated]
    return {next(filter(str.isalpha, row.text.split())): row.year for row in rows}


@pytest.mark.parametrize(
    ("spelling", "year"),
    [
        ("2003", 2003), ("2003-04", 2003), ("2003/04", 2003), ("1999–2000", 1999), ("1999-00", 1999),
        ("2003-11-30", 2003), ("30/11/2003", 2003), ("11/30/03", 2003), ("30.11.2003", 2003),
        ("Nov 30, 2003", 2003), ("30th November 2003", 2003), ("30-Nov-03", 2003),
        ("Fall '96", 1996), ("3. März 2003", 2003), ("2003年11月30日", 2003), ("c. 1066", 1066),
        ("2003[1]", 2003), ("2003*", 2003), ("1990s", 1990), ("2003 – present", 2003), ("—", None),
    ],
)  # fmt: skip
def test_spellings_in_a_date_column(spelling, year):
    html = table("Name|Runs|Year", f"a|1971|{spelling}", "b|1894|2010", "c|2001|2011")
    assert years(html) == {"a": year, "b": 2010, "c": 2011}


CASES = {
    "counts alone": (table("Name|Runs|Price|Pages", "a|1971|$1999|1971-1985", "b|1894|$2001|2001-2009"),
                     {"a": None, "b": None}),
    "no headers": (table("a|1971|2003", "b|245|2007", "c|1894|2004", head="td"),
                   {"a": 2003, "b": 2007, "c": 2004}),
    "headers in td": (table("name|score|year", "a|1971|2003", "b|1999|2007", head="td"),
                      {"a": 2003, "b": 2007}),
    "a year in a title": (table("Film|Released", "a 2001|1968", "b 1984|", "c|1999"),
                          {"a": 1968, "b": None, "c": 1999}),
    "a year in a name": (table("Cup|Runs", "a 2003|1971", "b 2007|1894"), {"a": 2003, "b": 2007}),
    "start and end": (table("Name|Ended|Started", "a|2005|2003", "b|2009|2007"), {"a": 2003, "b": 2007}),
    "rowspan": ("<table><tr><th>Year<th>Name<tr><td rowspan=2>2003<td>a<tr><td>b<tr><td>2007<td>c",
                {"a": 2003, "b": 2003, "c": 2007}),
    "heading rows": ("<table><tr><th>Name<th>Runs<tr><td colspan=2>2003<tr><td>a<td>1971<tr><td>b<td>12"
                     "<tr><th colspan=2>2007<tr><td>c<td>1999", {"a": 2003, "b": 2003, "c": 2007}),
    "a caption": (table("Name|Runs", "a|1971", "b|1894").replace("<tr>", "<caption>Season 2003</caption><tr>", 1),
                  {"a": 2003, "b": 2003}),
    "citations": (items("a and co. The year 2000 problem. Journal, pp. 1971-1985, 1996.",
                        "b (1993). Beyond 2010. Letters 4, page 1999.", "c scored 1971 runs for $1999",
                        "d and co. Workshop, May 1995. Revised 1997."),
                  {"a": 1996, "b": 1993, "c": None, "d": 1995}),
    "pages after a volume": (items("a and co. Forests 12(3), 1987-1999, 2004.", "b and co. Soil 5, 1990–2001. In press.",
                                   "c was mayor, 1990-1995, and again in 2001."), {"a": 2004, "b": None, "c": 1990}),
    "a deadline first": (table("Post|Date", "a|Apply by 3 Jan 2026, posted 2 Dec 2025", "b|Posted 4 May 2024"),
                         {"a": 2025, "b": 2024}),
    "yesterday": (items("<b>a</b> <i>on the trades of 2014</i> <u>Yesterday</u>", "<b>b</b> <i>on a storm</i> <u>9 May 2020</u>",
                        "<b>c</b> <i>on a vote</i> <u>8 May 2020</u>"), {"a": None, "b": 2020, "c": 2020}),
    "Nepal's calendar": ("<html lang=ne>" + items("a २०८१-०३-१५", "b 2024-06-20"), {"a": None, "b": 2024}),
    "pages before the date": (table("a|pp. 1029--1042, October 1995", "b|May 1994", "c|June 1993", "d|May 1992", "e|May 1991", head="td"),
                              {"a": 1995, "b": 1994, "c": 1993, "d": 1992, "e": 1991}),
    "years first": (items("1066: a won", "1215: b after Smith (1990)", "2003 – c until 2009"),
                    {"a": 1066, "b": 1215, "c": 2003}),
    "year headings": (f"<h2>2003</h2>{items('a on the 1998 cup', 'b')}<h2>2007</h2><h3>Talks</h3>"
                      f"{items('c')}<h2>Links</h2>{items('d', 'e')}",
                      {"a": 2003, "b": 2003, "c": 2007, "d": None, "e": None}),
    "wrapped headings": (f"<section><header><h2>2003-04</h2></header>{items('a', 'b')}</section>"
                         f"<section><div><h2>2007 <a href=#>[edit]</a></h2></div>{items('c', 'd')}</section>"
                         f"<div>{items('e', 'f')}</div>",
                         {"a": 2003, "b": 2003, "c": 2007, "d": 2007, "e": None, "f": None}),
    "bold years": (f"<p><b>2003:</b>{items('a', 'b')}<p><b>2007</b>{items('c')}<p><b>Other</b>{items('d')}",
                   {"a": 2003, "b": 2003, "c": 2007, "d": None}),
    "nested lists": (items("2003" + items("a", "b"), "2007" + items("c"), "2008" + items("d", "e")),
                     {"a": 2003, "b": 2003, "c": 2007, "d": 2008, "e": 2008}),
    "definitions": ("<dl><dt>2003<dd>a<dd>b<dt>2007<dd>x<dt>2008<dd>d</dl>",
                    {"a": 2003, "b": 2003, "x": 2007, "d": 2008}),
    "a span above": (f"<h2>1990–1999</h2>{items('a paper, 1995.', 'b paper')}", {"a": 1995, "b": 1990}),
    "a date of its own": (f"<h2>2003</h2>{items('a', '2 May 2009: b', 'c')}", {"a": 2003, "May": 2009, "c": 2003}),
    "links to years": (f"<p><a href=1>2003</a> <a href=2>2004</a></p>{items('a', 'b', 'x')}",
                       {"a": None, "b": None, "x": None}),
    "a course's term": (f"<h1>CS 536, Fall 1996</h1>{items('a is the room', 'b is due Sep 21')}",
                        {"a": None, "b": 1996}),
    "a headline": (f"<h1>The best laptops for students in 2026</h1>{items('a', 'b')}", {"a": None, "b": None}),
    "time tags": (items("a <time datetime=2003-05-01>long ago</time>", "b <time datetime=2007>then</time>"),
                  {"a": 2003, "b": 2007}),
    "a footer": (f"{items('a, x 2003', 'b')}<footer>{items('c 2020', 'd 2021')}</footer>", {"x": 2003, "b": None}),
    "posts": ("".join(f"<div class=post><b class=user>{n}</b> <span class=j>Joined: Mar 2001</span>"
                      f"<p class=on>Posted 3 May {y}</p></div>" for n, y in zip("abc", (2003, 2004, 2005), strict=True)),
              {"a": 2003, "b": 2004, "c": 2005}),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_each_row_gets_its_year(case):
    html, expected = CASES[case]
    assert years(html) == expected


@pytest.mark.parametrize(
    ("top", "kept"),
    [
        ("<p>On the fox.", "a"),
        ("<title>Fox | Animals</title>", "abxy"),
        ("<h1>The fox</h1>", "abxy"),
        ("<h2>Foxes</h2>", "ab"),
    ],
)
def test_what_a_keyword_keeps(top, kept):
    html = f"{top}{items('a fox 2003', 'b outfoxed 2004')}<h2>Hens</h2>{items('x 2005', 'y 2006')}"
    assert "".join(years(html, "fox")) == kept


def test_duplicates_merge_and_undated_rows_are_counted():
    one = items("A paper, 2003.", "A paper, 2004.", "No date", "Change -5, 2005")
    two = items("a  PAPER (2003)", "Nor here", "Change 5, 2005")
    found = lab.timeline([one, two])
    assert found.events["year"].tolist() == [2003, 2004, 2005, 2005]
    assert (found.duplicates, len(found.undated), found.pages) == (1, 2, 2)


@pytest.mark.data
def test_the_labelled_records_get_their_years():
    with gold_pages() as pages:
        scores = year_scores(pages)
    assert len(scores) == 11 and scores["right"].sum() >= 0.95 * scores["labelled"].sum()
