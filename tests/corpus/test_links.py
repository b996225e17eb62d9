import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.page.table import LINK_COLUMNS

FIXTURES = Path(__file__).parents[1] / "fixtures"


def corpus(pages):
    return lab.load(pd.DataFrame({"url": list(pages), "html": list(pages.values())}))


def test_the_six_fields():
    fields = lab.extract_fields(
        corpus(
            {
                "http://a.example/fox": "<title>Red\n fox</title><META NAME=Description "
                "content='A wild dog'><meta name=keywords content='fox, dog'>"
                "<h1>Foxes</h1><p>eat<script>x</script> <a href=fox#top>mice</a>",
                "http://a.example/": "<a href=fox>the <b>f</b>ox</a>"
                "<a href=/fox><img alt=photo></a>",
            }
        )
    )
    assert fields.iloc[0].to_dict() == {
        "url": "http://a.example/fox",
        "title": "Red fox",
        "description": "A wild dog",
        "keywords": "fox, dog",
        "body": "Foxes eat mice",
        "anchors": "the fox photo",
    }
    assert fields.iloc[1][["title", "anchors"]].tolist() == ["", ""]


@pytest.mark.parametrize(
    ("markup", "arrives"),
    [
        ("<a href='../zoo/'>", True),
        ("<a href=' /zoo '>", True),
        ("<a href='/zoo/index.html#cats'>", True),
        ("<a href='HTTP://A.example:80/zoo/'>", True),
        ("<a href='https://www.a.example:443/z%6Fo/'>", True),
        ("<a href='//a.example/zoo/./'>", True),
        ("<base href='/zoo/cats/'><a href='..'>", True),
        ("<a href='zoo/'>", False),
        ("<a href='/Zoo/'>", False),
        ("<a href='/zoo/?page=2'>", False),
        ("<a href='http://a.example:8080/zoo/'>", False),
        ("<a href='http://[broken/zoo/'>", False),
        ("<a href='mailto:a.example/zoo/'>", False),
    ],
)
def test_where_a_link_leads(markup, arrives):
    pages = corpus({"http://a.example/zoo/": "zoo", "http://a.example/b/c.html": f"{markup}go</a>"})
    assert pages["anchors"].tolist() == ["go" * arrives, ""]


@given(st.text())
def test_no_href_breaks_the_corpus(href):
    pages = corpus({"http://a.example/": f"<base href='{href}'><a href='{href}'>go</a>"})
    assert pages["in_degree"].tolist() == [0]


def test_saved_pages_without_urls_link_by_path(write):
    pages = lab.load(write({"a/1.html": "<a href='../b/my%202.html'>two</a>", "b/my 2.html": "x"}))
    assert pages["anchors"].tolist() == ["", "two"]


def test_a_pages_place_in_its_site():
    pages = corpus(
        {
            "http://a.example/~kim/": "<title>Kim</title><h2>Hobbies</h2><a href=pets/cat>cat</a>",
            "http://a.example/~kim/pets/cat": "<a href=/~kim/>home</a>",
        }
    )
    shown = ["children", "levels_to_parent", "links_from_above", "links_from_below"]
    assert pages[shown].to_numpy().tolist() == [[1, 0, 0, 1], [0, 2, 1, 0]]
    assert pages.loc[1, ["linking_titles", "linking_headings"]].tolist() == ["Kim", "Hobbies"]


def test_links_ignore_labels_and_survive_a_filter(sample):
    bare = sample.drop(columns=LINK_COLUMNS).assign(label="one")
    assert lab.load(bare)[LINK_COLUMNS].equals(sample[LINK_COLUMNS])
    courses = sample[sample["label"] == "student"]
    assert lab.extract_fields(courses)["anchors"].equals(courses["anchors"])


def test_extract_prints_json_lines(cli, write):
    folder = write({"007/é.html": "<title>=1+1</title>café\u2028x", "NA/b.html": "b"})
    rows = [json.loads(line) for line in cli("extract", folder).out.splitlines()]
    assert [row["label"] for row in rows] == ["007", "NA"]
    assert rows[0] == {
        "page": "007/é.html", "label": "007", "url": "", "title": "=1+1",
        "description": "", "keywords": "", "body": "café x", "anchors": "",
    }  # fmt: skip


def test_extracted_parquet_is_the_same_corpus(cli, tmp_path, sample):
    assert cli("extract", "sample", "-o", tmp_path / "s.parquet").status == 0
    stored = lab.load(tmp_path / "s.parquet")
    pd.testing.assert_frame_equal(stored[sample.columns], sample)
    assert stored["title"].equals(lab.extract_fields(sample)["title"])
    assert stored.attrs["invented"]


@pytest.mark.parametrize("name", ["corpus-1.parquet", "parts-1.parquet"])
def test_parquet_of_version_1_opens_whole(name):
    pages = lab.load(FIXTURES / name)
    source = lab.load(FIXTURES / "pages")
    pd.testing.assert_frame_equal(pages[source.columns], source)
    assert pages["body"].equals(lab.extract_fields(source)["body"])


def test_links_resolve_by_the_url_standard():
    folder = "http://web.example/2020/http://a.example/d/"
    links = '<meta charset="latin1"><a href="p.html">one</a><a href="/s?q=café">two</a>'
    urls = [folder, f"{folder}p.html", *(f"http://web.example/s?q=caf%{n}" for n in ("E9", "E8"))]
    pages = lab.load(pd.DataFrame({"url": urls, "html": [links, "a", "b", "c"]}))
    assert pages["anchors"].tolist() == ["", "one", "two", ""]
    items = "".join(f'<li><a href="?q=café&n={n}">Item {n}</a> <b>{n} kg</b>' for n in range(5))
    listing = pd.DataFrame({"url": [folder], "html": [f'<meta charset="latin1"><ul>{items}</ul>']})
    assert f"{folder}?q=caf%E9&n=0" in lab.find_records(listing)[0].iloc[0].tolist()
