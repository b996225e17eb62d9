import json

import pytest

import webkb_lab as lab

PAPER = """<title>Sachin</title><table><tr><th>series<th>score<th>year
<tr><td>natwest<td>245<td>2003<tr><td>ind-pak<td>745<td>2007<tr><td>indo-pak<td>453<td>2003</table>"""
HOSTILE = "</script><img src=x onerror=document.title=1>"


@pytest.fixture
def paper(write):
    return write({"sachin.html": PAPER}) / "sachin.html"


@pytest.fixture
def site(server):
    server.routes |= {"/": (200, {}, b"<a href=stats>go</a>"), "/stats": (200, {}, PAPER.encode())}
    return server


def test_the_papers_example(cli, paper, tmp_path):
    run = cli("timeline", paper, "--keyword", "sachin", "-o", tmp_path / "t.json")
    assert "3 events in 2 periods" in run.err
    periods = json.loads((tmp_path / "t.json").read_text("utf-8"))["periods"]
    assert [(p["start"], p["end"], [e["text"] for e in p["events"]]) for p in periods] == [
        (2003, 2003, ["natwest 245 2003", "indo-pak 453 2003"]),
        (2007, 2007, ["ind-pak 745 2007"]),
    ]
    event = periods[1]["events"][0]
    assert (event["year"], event["page"], event["values"]) == (2007, str(paper), {"score": 745})
    assert len(lab.timeline(paper, periods=1).periods) == 1


def test_csv_has_the_numbers_and_no_formula(cli, write):
    lines = cli("timeline", write({"a.html": PAPER.replace("natwest", "=1+1")})).out.splitlines()
    assert lines[0] == "period,year,text,page,url,score"
    assert lines[1].startswith("2003,2003,'=1+1 245 2003,a.html,file://")


def test_a_url_is_crawled_and_its_archive_needs_no_network(cli, site, tmp_path):
    warc = tmp_path / "kept.warc.gz"
    crawled = cli("timeline", site.url, "--keyword", "Sachin", "--delay", 0, "--warc", warc)
    assert f"ind-pak 745 2007,{site.url}/stats" in crawled.out
    assert cli("timeline", warc, "--keyword", "Sachin").out == crawled.out
    assert site.requests == ["/robots.txt", "/", "/stats"]


def test_a_url_without_a_keyword_is_one_page(site):
    found = lab.timeline(site.url, delay=0)
    assert (found.pages, found.partial) == (1, "")


@pytest.mark.parametrize("name", ["t.json", "t.csv", "t.html"])
def test_nothing_found_is_said(cli, paper, tmp_path, name):
    run = cli("timeline", paper, "--keyword", "lara", "-o", tmp_path / name)
    assert run.status == 0 and "no page mentions “lara”" in run.err and (tmp_path / name).exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--periods", 0], "periods"), (["-o", "t.pdf"], ".html"), (["--delay", 2], "of a crawl")],
)
def test_mistakes(cli, paper, arguments, cause):
    run = cli("timeline", paper, *arguments)
    assert run.status == 2 and cause in run.err


def test_the_page_is_never_written_over(cli, paper):
    assert cli("timeline", paper, "-o", paper).status == 2 and paper.read_text("utf-8") == PAPER


def test_the_widget_crawls_draws_and_saves(site, tmp_path):
    boxes = lab.explore_timeline(f"{site.url}/stats")
    assert not site.requests
    boxes.keyword.value, boxes.file.value = "sachin", str(tmp_path / "t.html")
    boxes.draw_button.click()
    assert "natwest" in boxes.frame.value and "<script" not in boxes.frame.value
    boxes.save_button.click()
    assert "natwest" in (tmp_path / "t.html").read_text("utf-8")
    boxes.source.value = "nowhere"
    boxes.draw_button.click()
    assert "does not exist" in boxes.status.text.value and not boxes.frame.value
    boxes.file.value = str(tmp_path / "nowhere.html")
    assert not boxes.status.text.value
    boxes.save_button.click()
    assert "no timeline to save" in boxes.status.text.value
    assert not (tmp_path / "nowhere.html").exists()


def test_the_boxes_name_their_own_controls_and_take_no_notebook(write):
    folder = write({"a.html": "<p>No dates", "a.ipynb": json.dumps({"cells": [PAPER]})})
    boxes = lab.explore_timeline(folder / "a.html")
    boxes.draw_button.click()
    assert "Articles and sentences too" in boxes.frame.value and "--prose" not in boxes.frame.value
    boxes.source.value = str(folder / "a.ipynb")
    boxes.draw_button.click()
    assert "neither a web page" in boxes.status.text.value


@pytest.mark.parametrize(("flag", "most"), [("--max-pages", 1), ("--max-depth", 0)])
def test_a_crawl_that_stops_at_a_limit_makes_a_partial_timeline(cli, site, tmp_path, flag, most):
    asked = ["timeline", site.url, "--keyword", "Sachin", "--delay", 0]
    for name in ("t.html", "t.json"):
        said = cli(*asked, flag, most, "-o", tmp_path / name).err
        assert f"raise {flag}" in said and "partial" in said.splitlines()[-1]
    assert "The timeline is partial" in (tmp_path / "t.html").read_text("utf-8")
    assert json.loads((tmp_path / "t.json").read_bytes())["partial"] is True
    assert "partial" not in cli(*asked, flag, most + 1).err


def test_the_boxes_say_that_a_timeline_is_partial(site):
    boxes = lab.explore_timeline(site.url, "Sachin")
    boxes.max_pages.value = 1
    boxes.draw_button.click()
    assert "raise “Pages to crawl”" in boxes.status.text.value and "partial" in boxes.frame.value


@pytest.mark.browser
def test_filtering_and_opening_a_period_in_a_browser(browser, write, tmp_path):
    escaped = HOSTILE.replace("<", "&lt;")
    rows = "".join(
        f"<tr><td>{'Café' if n % 10 else escaped} cup<td>{n}<td>{n % 2}"
        f"<td>{1950 + n % 2 * 50 + n % 3}"
        for n in range(90)
    )
    source = write({"a.html": f"<table><tr><th>Cup<th>Runs<th>'\"{escaped}<th>Year{rows}</table>"})
    lab.save_timeline(lab.timeline(source), tmp_path / "t.html")
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "t.html").as_uri())
    shown, bars = page.locator(".event:visible"), page.locator("#chart .bar title")
    assert shown.count() == 0
    page.locator("summary", has_text="2000–2002").click()
    assert shown.count() == 45
    page.locator("#overview .bar").first.click()
    assert shown.count() == 90
    assert bars.first.text_content() == f"1950: {sum(range(0, 90, 6))}"

    page.fill("#filter", "CAFE 2001")
    assert shown.count() == 15 and page.inner_text("#shown") == "15 of 90 events"
    page.select_option("#measure", "Highest")
    assert bars.all_text_contents() == ["2001: 85"]
    page.select_option("#column", index=1)
    assert bars.all_text_contents() == ["2001: 1"]

    page.fill("#filter", "onerror")
    assert shown.count() == 9 and HOSTILE in shown.first.inner_text()
    assert shown.first.locator("a").get_attribute("href") == (source / "a.html").as_uri()
    assert not page.locator(".saved").is_visible()
    shown.first.locator(".source").click()
    assert (
        f"{HOSTILE} cup | 10 | 0 | 1951\nCafé cup | 11"
        in page.locator(".saved:visible").inner_text()
    )
    assert (page.title(), errors, len(requests)) == ("Timeline", [], 1)
