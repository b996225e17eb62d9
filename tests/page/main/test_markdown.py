import re
from html import escape

import numpy as np
import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from webkb_lab.page.main.markdown import Markdown
from webkb_lab.page.main.outline import outline_of
from webkb_lab.page.page import Page

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PARSER.validateLink = lambda url: True


def markdown_of(html):
    outline = outline_of(Page(html).dom.root)
    return str(Markdown(outline, np.ones(len(outline.blocks), bool), "http://a.example/x/"))


def check_that_text_stays_text(markdown, texts):
    tokens = [one for token in PARSER.parse(markdown) for one in (token, *(token.children or ()))]
    assert not any(token.type.startswith("html") for token in tokens)
    addresses = [token.attrs.get(name) for token in tokens for name in ("href", "src")]
    assert all(re.match("https?:|mailto:|ftp:", one) for one in addresses if one)
    shown = turbohtml.parse(PARSER.render(markdown)).root.text
    assert re.findall(r"\w+", shown) == re.findall(r"\w+", " ".join(texts))


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Tides<a href=#t>¶</a></h2><p>High <b>water </b>at <i>noon</i>", "## Tides\n\nHigh **water** at *noon*"),
        ("<ul><li>oars<ol start=9><li>left<li>right</ol><li>rope</ul>", "- oars\n\n  9. left\n  10. right\n- rope"),
        ('<p>See <a href="../m (1)">the <code>map</code></a>', "See [the `map`](http://a.example/m%20%281%29)"),
        ('<p><img src=i.png alt="A [pier]"><img src=d.png width=1>Pier', "![A \\[pier\\]](http://a.example/x/i.png)\n\nPier"),
        ("<blockquote><p>One<br>two</blockquote>", "> One\\\n> two"),
        ("<table><tr><th>a<th>b|c<tr><td><b>1</b><td></table>", "| a | b\\|c |\n| --- | --- |\n| **1** |  |"),
        ('<pre><code class="language-py">x = "```"</code></pre>', '````py\nx = "```"\n````'),
        ('<p>1. <a href=" javascript:go()">Go</a> &lt;b&gt; *now*', "1\\. Go \\<b> \\*now\\*"),
    ],
)  # fmt: skip
def test_each_kind_of_block(html, markdown):
    assert markdown_of(html) == markdown


def test_a_picture_that_loads_late_is_there_once():
    picture = '<img data-src="b.jpg" alt="B"><noscript><img src="b.jpg" alt="B"></noscript>'
    assert markdown_of(f"{picture}<p>Text") == "![B](http://a.example/x/b.jpg)\n\nText"


TAGS = "p li ul ol blockquote h2 pre code b i td tr table".split()
MARKUP = [f"<{end}{tag}>" for tag in TAGS for end in ("", "/")]
MARKUP += ["<br>", "</a>", "<a href=/a>", "<a href='java\nscript:x'>", "<img src=i.png alt=]>"]
SIGNS = [*"*_`[]()<>&#!\\|~-+=:.1 \n", "word", "&amp;", "```", "<b>", "    ", "2.", "語"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKUP) | st.sampled_from(SIGNS).map(escape), max_size=30))
def test_any_page_parses_back_to_its_own_words(parts):
    blocks = outline_of(Page(html := "".join(parts)).dom.root).blocks
    check_that_text_stays_text(markdown_of(html), [block.text for block in blocks])


@pytest.mark.data
@pytest.mark.xdist_group("maintext")
def test_real_pages_parse_back_to_their_own_words(maintext):
    for row in maintext[::20].itertuples():
        (_, blocks), kept = (page := Page(row.html, row.url)).dom.blocks.kept
        check_that_text_stays_text(page.markdown, [blocks[at].text for at in np.flatnonzero(kept)])
