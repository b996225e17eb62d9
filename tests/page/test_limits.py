import pytest

import webkb_lab as lab
from webkb_lab.page.limits import MAX_PAGE_BYTES

REFUSED = {
    "deep": ("<div>" * 200_000, "nest deeper"),
    "deep inline": ("<b>" * 200_000, "nest deeper"),
    "deep and self-closed": ("<div/>" * 200_000, "nest deeper"),
    "attributes": ("<a " + " ".join(f"a{n}=1" for n in range(100_000)) + ">", "attributes"),
    "tag names": ("".join(f"<t{n}></t{n}>" for n in range(50_000)), "tag names"),
    "reopened": ("<p>" + "".join(f"<b id={n}>" for n in range(2000)) + "<p>x" * 50_000, "unclosed"),
}
ACCEPTED = {
    "less-thans": "<" * 1_000_000,
    "open comments": "<!--" * 250_000,
    "ampersands": "&" * 1_000_000,
    "one word": "y" * 1_000_000,
    "options": "<select>" + "<option>x" * 100_000,
    "unclosed paragraphs": "<p>x" * 100_000,
    "unclosed fonts in cells": "<table>" + "<tr><td><font size=2>x" * 20_000,
    "comparisons in a script": "<script>" + "if(a<b&&c>d){}" * 50_000 + "</script>",
    "drawing": "<svg>" + "<path d='M0'/>" * 20_000 + "</svg>",
    "deep but allowed": "<div>" * 3000,
    "ten megabytes": "<p>some <b>bold</b> words in a paragraph</p>" * 230_000,
}


@pytest.mark.parametrize("name", REFUSED)
def test_markup_beyond_a_limit_is_refused(name):
    source, reason = REFUSED[name]
    with pytest.raises(lab.InputError, match=reason):
        lab.page_terms(source)


def test_an_oversized_page_is_refused():
    with pytest.raises(lab.InputError, match="50 MB"):
        lab.page_terms(" " * (MAX_PAGE_BYTES + 1))


@pytest.mark.parametrize("preset", ["default", "thesis"])
@pytest.mark.parametrize("name", ACCEPTED)
def test_odd_markup_within_the_limits_is_read(name, preset):
    assert lab.page_terms(f"first {ACCEPTED[name]}", preset)[0] == "first"
