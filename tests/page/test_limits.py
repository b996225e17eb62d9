import pytest

import webkb_lab as lab
from webkb_lab.page.decoding import MAX_PAGE_BYTES
from webkb_lab.page.page import Page

ODD = {
    "deep": "<div>" * 200_000,
    "deep inline": "<b>" * 200_000,
    "deep and self-closed": "<div/>" * 200_000,
    "deep in many tags": "".join(f"<t{n}>" for n in range(50_000)) + "x<br>" * 100_000,
    "much text deep down": "<font>" * 600 + "x<br>" * 200_000,
    "attributes": "<a " + " ".join(f"a{n}=1" for n in range(100_000)) + ">",
    "tag names": "".join(f"<t{n}></t{n}>" for n in range(50_000)),
    "reopened": "<p>" + "".join(f"<b id={n}>" for n in range(2000)) + "<p>x" * 50_000,
    "less-thans": "<" * 1_000_000,
    "open comments": "<!--" * 250_000,
    "ampersands": "&" * 1_000_000,
    "one word": "y" * 1_000_000,
    "options": "<select>" + "<option>x" * 100_000,
    "unclosed paragraphs": "<p>x" * 100_000,
    "unclosed fonts in cells": "<table>" + "<tr><td><font size=2>x" * 20_000,
    "comparisons in a script": "<script>" + "if(a<b&&c>d){}" * 50_000 + "</script>",
    "drawing": "<svg>" + "<path d='M0'/>" * 20_000 + "</svg>",
    "ten megabytes": "<p>some <b>bold</b> words in a paragraph</p>" * 230_000,
}


def test_an_oversized_page_is_refused():
    with pytest.raises(lab.InputError, match="50 MB"):
        lab.page_terms(" " * (MAX_PAGE_BYTES + 1))


@pytest.mark.parametrize("preset", ["default", "thesis"])
@pytest.mark.parametrize("name", ODD)
def test_odd_markup_is_read(name, preset):
    assert lab.page_terms(f"first {ODD[name]}", preset)[0] == "first"


@pytest.mark.parametrize("unclosed", ["<font size=2>", "<div>", "<blockquote><b>", "<x-row>"])
@pytest.mark.parametrize("count", [500, 508, 600, 6000])
def test_a_page_below_many_unclosed_tags_is_read_like_any_other(unclosed, count):
    rows = "".join(f"<tr><td><a href=/{n}>Cup {n}</a><td>200{n}" for n in range(5))
    page = f"<script>code()</script><h1>Cups</h1><table><tr><th>Cup<th>Year{rows}</table>"
    deep = f"{unclosed * count}{page}"
    assert lab.page_terms(deep) == lab.page_terms(page)
    assert Page(deep).parts.links == Page(page).parts.links
    assert lab.find_records(deep)[0].equals(lab.find_records(page)[0])


def test_blocks_stay_apart_where_their_tags_are_never_closed():
    lines = [f"Line {number}" for number in range(700)]
    html = "".join(f"<div>{line}" for line in lines) + "<font>un" * 600
    assert lab.page_blocks(html)["text"].tolist() == [*lines[:-1], lines[-1] + "un" * 600]


def test_tags_in_a_long_script_do_not_count_as_open():
    html = f"<script>{'<div>' * 60_000}</script><div class=kept>word</div>"
    assert Page(html).dom.root.select_one("div.kept").text.strip() == "word"


@pytest.mark.parametrize("end", ["", "</div>" * 600])
def test_one_deep_branch_leaves_the_rest_of_the_page_as_it_is(end):
    rows = "".join(f"<div><div>Widget {n}</div><div>{n} May 2003</div></div>" for n in range(1, 6))
    html = f"{rows}{'<div>' * 600}<p>Shown words</p><div hidden>Secret words</div>{end}"
    assert lab.find_records(html)[0].shape == (5, 2)
    assert Page(html).dom.root.select_one("[hidden]").text.strip() == "Secret words"
