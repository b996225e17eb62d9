import html

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.page.repairs import repaired

SHOWN = {
    '<noscript><iframe src="x"/></noscript><p>kept</p>': "kept",
    "<noscript><IFRAME src=x></noscript><p>kept<iframe src=y>fallback</iframe>": "kept",
    '<head><title/><script src="a.js"/><style/></head><p>kept</p><script>code</script>': "kept",
    '<script src="a.js"/>code()</script><p>kept': "kept",
    "<script>$('<script/>'); code; $('<script/>'); $('<iframe/>')</script><p>kept": "kept",
    "<!-- <script> --><textarea/><p>kept": "kept",
    '<template shadowrootmode="open"><p>kept<template>not</template></template>too': "kept too",
    "<template><template shadowrootmode=open>unused</template></template>kept": "kept",
    '<iframe srcdoc="&lt;p&gt;kept">': "kept",
    "<iframe srcdoc='<title>not</title><p>kept<script>code'>fallback</iframe>too": "kept too",
    "<ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>": "東京",
    "<ruby><rb>東<rp>(<rt>とう<rp>)</ruby>京": "東京",
    '<math><semantics><mi>x</mi><annotation encoding="application/x-tex">\\frac</annotation>': "x",
}


@pytest.mark.parametrize("source", SHOWN)
def test_the_text_is_what_a_reader_sees(source):
    assert lab.extract_fields(pd.DataFrame({"html": [source]}))["body"][0] == SHOWN[source]


@pytest.mark.parametrize("source", list(SHOWN)[:3])
def test_beautifulsoup_gets_the_same_repairs(source):
    assert lab.page_text(source, lab.Extraction(markup="beautifulsoup")).split() == ["kept"]


def test_the_thesis_recipe_is_left_as_it_was():
    assert lab.page_text("<ruby>a<rt>b</rt></ruby>", "thesis").split() == ["a", "b"]


def test_content_that_react_streams_is_not_hidden():
    items = "".join(f"<li><a href=/{n}>Product {n}</a> <b>${n}</b>" for n in range(5))
    assert len(lab.find_records(f'<div hidden id="S:6"><ul>{items}</ul></div>')[0]) == 5
    assert lab.find_records(f'<div hidden id="menu"><ul>{items}</ul></div>') == []


def test_a_frames_document_may_nest_deep():
    inner = "<div>" * 9000 + "<script>code</script>kept"
    assert lab.page_terms(f'<iframe srcdoc="{html.escape(inner)}">') == ["kept"]


@given(
    st.lists(
        st.sampled_from(
            [
                "<script>a</script>",
                "<iframe></iframe>",
                "<template>b</template>",
                "<br/>",
                "<!--",
                "é",
            ]
        )
    )
)
def test_a_page_that_needs_no_repair_gets_none(pieces):
    source = "".join(pieces).encode()
    assert repaired(source, bytes) == source


@pytest.mark.parametrize(
    "piece", ["<iframe>", "<title/>", '<iframe a="', "<iframe ", "<template>x</template>"]
)
def test_a_long_run_of_one_fault_is_read(piece):
    assert len(repaired((piece * 100_000).encode(), bytes)) >= 100_000 * len(piece)


def test_the_page_of_an_mhtml_file_is_its_start_part(write):
    def part(kind, name):
        return f"--B\r\nContent-Type: {kind}\r\nContent-ID: <{name}>\r\n\r\n<p>{name}</p>\r\n"

    head = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=B{}\r\n\r\n"
    files = {
        "a.mhtml": head.format('; start="<page>"')
        + part("text/html", "frame")
        + part("text/html", "page"),
        "b.mhtml": head.format("")
        + part("application/xhtml+xml", "page")
        + part("text/html", "frame"),
    }
    pages = lab.load(write({name: f"{text}--B--\r\n" for name, text in files.items()}))
    assert pages["html"].tolist() == ["<p>page</p>"] * 2
