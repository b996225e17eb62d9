import csv
import io
import json

import pytest

import webkb_lab as lab
from benchmarks.records import gold_pages, scores

TRICKY = ["<script>document.title='ran'</script>", "=1+1", 'a, "b"', "café"]
PAGE = "<table><tr><th>=Name<th>Link" + "".join(
    f'<tr><td>{text.replace("<", "&lt;")}<td><a href="/{n}">more</a>'
    for n, text in enumerate(TRICKY)
)


@pytest.fixture
def page(write):
    return write({"my list.html": PAGE.encode("cp1252")}) / "my list.html"


def test_a_path_a_uri_and_a_url_give_the_same_text(cli, page, server):
    server.routes["/a/list"] = (200, {"Content-Type": "text/html"}, PAGE.encode())
    for source in (page, page.as_uri(), f"{server.url}/a/list"):
        header, *rows = csv.reader(io.StringIO(cli("records", source).out))
        assert header == ["'=Name", "Link", "Link link"]
        assert [row[0] for row in rows] == [TRICKY[0], "'=1+1", *TRICKY[2:]]
    assert rows[0][2] == f"{server.url}/0"


def test_json_has_the_cells_unchanged(cli, page, tmp_path):
    cli("records", page, "--url", "https://x.example/", "-o", tmp_path / "r.json")
    (table,) = json.loads((tmp_path / "r.json").read_bytes())["tables"]
    assert table["columns"] == ["=Name", "Link", "Link link"]
    assert table["rows"][1] == ["=1+1", "more", "https://x.example/1"]


@pytest.mark.browser
def test_html_shows_page_text_as_text(cli, page, tmp_path, browser):
    cli("records", page, "--url", "https://x.example/", "-o", tmp_path / "r.html")
    tab = browser.new_page()
    tab.goto((tmp_path / "r.html").as_uri())
    assert tab.locator("td:first-child").all_inner_texts() == TRICKY
    assert tab.locator("script").count() == 0
    assert tab.locator("td a").first.get_attribute("href") == "https://x.example/0"


def test_a_page_without_a_list_says_so(cli, write, tmp_path):
    result = cli("records", write({"a.html": "<p>Hello"}) / "a.html", "-o", tmp_path / "r.json")
    assert (result.status, "no list was found" in result.err) == (0, True)
    assert json.loads((tmp_path / "r.json").read_bytes()) == {"tables": []}


def test_csv_has_one_table_and_names_the_way_to_the_others(cli, write):
    page = write({"a.html": f"{PAGE}</table><ul><li>one<li>two<li>three"}) / "a.html"
    assert "first of 2 tables" in cli("records", page).err
    assert cli("records", page, "--table", 2).out == "text\none\ntwo\nthree\n"
    assert "from 1 to 2" in cli("records", page, "--table", 3).err


def test_mistakes_get_one_line_and_replace_nothing(cli, page):
    for arguments, cause in [
        (["missing"], "does not exist"),
        ([page, "-o", page], "would replace an input"),
        ([page, "-o", "r.docx"], ".html, .csv or .json"),
        ([page, "--threshold", 90], "at most 1"),
    ]:
        result = cli("records", *arguments)
        assert (result.status, result.err.count("\n"), cause in result.err) == (2, 1, True)
    assert page.read_bytes() == PAGE.encode("cp1252")


@pytest.mark.data
def test_the_scores_on_real_pages_stay_above_their_floor():
    with gold_pages() as pages:
        measured = scores(pages, lab.find_records)
    assert len(pages) == 24
    assert measured["top_f1"] >= 0.95
    assert measured["best_f1"] >= 0.97
    assert measured["align"] >= 0.93
