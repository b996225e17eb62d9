import json
from html import escape

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.page.main.layout import laid_out
from webkb_lab.page.main.outline import outline_of
from webkb_lab.page.main.reading import Main
from webkb_lab.page.page import Page

PROSE = [
    "After two winters in dry dock, the island ferry sails again on the first Monday of May. It "
    "has a new engine, a wider ramp and room for twelve more bicycles than it had before.",
    "The harbour board voted for the repair last autumn, after a survey found that the hull was "
    "sound. A new boat would have cost three times as much, and taken four years to build.",
    "Fares stay as they were. The first crossing leaves at seven in the morning, and the last one "
    "returns at dusk, so that walkers have the whole day on the island if they want it.",
]
PARAGRAPHS = "".join(f"<p>{text}</p>" for text in PROSE)
MENU = "".join(f'<li><a href="/{n}">{n}</a></li>' for n in ("Home", "Sport", "Weather", "Log in"))


def framed(content, head=""):
    return (
        f'<html lang="en"><head><title>The ferry returns | Harbour Post</title>{head}</head><body>'
        f'<a href="#main">Skip to content</a><header><nav><ul>{MENU}</ul></nav></header>{content}'
        '<footer>© Harbour Post. <a href="/privacy">Privacy policy</a></footer></body></html>'
    )


def read_main(html):
    return Page(html).main


def article(byline="", head="", after=""):
    story = f"<article><h1>The ferry returns</h1>{byline}{PARAGRAPHS}</article>"
    return framed(f"<main>{story}{after}</main>", head)


def declaring(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def test_an_article_loses_its_menus_and_comments():
    comment = (
        '<li class="comment"><span class="comment-author">gull{}</span> says:'
        '<div class="comment-content"><p>About time too, we have waited long enough for it.</p>'
        '</div><a class="comment-reply-link" href="#r">Reply</a></li>'
    )
    comments = "".join(map(comment.format, range(3)))
    after = f'<div id="comments"><h2>3 comments</h2><ol class="comment-list">{comments}</ol></div>'
    found = read_main(article(after=after))
    assert found.main_text.removeprefix("The ferry returns\n\n") == "\n\n".join(PROSE)
    assert found[1:4] == ("The ferry returns", "", "")


@pytest.mark.parametrize("wrapper", ["{}", "<noscript>{}</noscript><div id='app'></div>"])
def test_a_forums_posts_are_its_main_text(wrapper):
    posts = "".join(
        f'<div class="topic-post"><a class="username" href="/u/gull{n}">gull{n}</a>'
        f'<div class="post-body"><p>{text}</p></div></div>'
        for n, text in enumerate(PROSE)
    )
    text = read_main(framed(wrapper.format(f"<h1>The ferry returns</h1>{posts}"))).main_text
    assert all(post in text for post in PROSE)
    assert "Weather" not in text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h2>Tides</h2><p>High <b>w</b>ater<br>at noon", "Tides\n\nHigh water\nat noon"),
        ("<ul><li>oars<li>rope</ul><ol start=3><li>row", "- oars\n- rope\n3. row"),
        ("<table><tr><th>a<th>b<th>c<tr><td>1<td><td>3</table>", "a | b | c\n1 |  | 3"),
        ("<pre><b>if</b> x:\n    <i>go</i>()\n\nstop()</pre>", "if x:\n    go()\n\nstop()"),
        ("<ol reversed><li>10<sup>2</sup> m<li>2<sup>nd</sup>", "2. 10^2 m\n1. 2nd"),
        ("<p><ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>", "東京"),
    ],
)
def test_the_text_keeps_its_shape(html, text):
    outline = outline_of(Page(html).dom.root)
    assert laid_out(outline, [True] * len(outline.blocks)) == text


@pytest.mark.parametrize(
    "html",
    [
        "",
        " \n",
        "<title>t</title><frameset><frame src=a.html><noframes>No frames</noframes></frameset>",
        "<script>var text = 'words'</script><div id=root></div>",
        "<title>App</title><noscript>Bitte aktivieren Sie JavaScript.</noscript><div></div>",
        "<body><noscript>You need to enable JavaScript to run this app.</noscript><div></div>",
        '<script type="application/ld+json">{"articleBody": </script>',
    ],
)
def test_a_page_without_text_has_empty_fields(html, cli, write):
    assert read_main(html) == Main()
    assert lab.extract_main(pd.DataFrame({"html": [html]}))["main_text"].tolist() == [""]
    assert lab.page_blocks(html).empty
    row = json.loads(cli("extract", write({"a.html": html}) / "a.html", "--main").out)
    assert [row[name] for name in Main._fields] == [""] * 5 + ["empty"]


@pytest.mark.parametrize("shown", ["<div id=app></div>", f"<ul>{MENU}</ul><p>Loading…"])
@pytest.mark.parametrize(
    "thing",
    [
        {"@type": "NewsArticle", "articleBody": "\n".join(PROSE), "comment": {"text": "First!"}},
        {"@graph": [{"@type": "Product", "description": PARAGRAPHS}]},
        {
            "@type": "DiscussionForumPosting",
            "text": PROSE[0],
            "comment": [{"text": text} for text in PROSE[1:]],
        },
    ],
)
def test_text_that_is_only_declared_is_the_main_text(shown, thing):
    html = declaring(thing) + shown
    assert read_main(html).main_text == "\n\n".join(PROSE)
    assert lab.page_blocks(html).query("kept")["tag"].tolist() == ["json-ld"] * 3


@pytest.mark.parametrize(
    ("byline", "head"),
    [
        (
            '<p class="byline">By Ada Quill, <time datetime="2024-03-05T23:30-08:00">today</time>',
            "",
        ),
        ('<p class="meta">Published March 5, 2024 by <a href="/author/aq">Ada Quill</a></p>', ""),
        ('<p class="meta">Von <span class="autor">Ada Quill</span> | 5. März 2024</p>', ""),
        (
            "",
            '<meta name="author" content="Ada Quill">'
            '<meta property="article:modified_time" content="2025-01-09">'
            '<meta property="article:published_time" content="2024-03-05T08:00:00Z">',
        ),
        (
            "",
            declaring(
                {
                    "@graph": [
                        {
                            "@type": "Article",
                            "author": {"@id": "#a"},
                            "datePublished": "2024-03-05",
                        },
                        {"@type": "Person", "@id": "#a", "name": "Ada Quill"},
                    ]
                }
            ),
        ),
    ],
)
def test_author_and_date_are_shown_or_declared(byline, head):
    assert read_main(article(byline, head))[2:4] == ("Ada Quill", "2024-03-05")


@pytest.mark.parametrize("byline", ["<p>© 2024</p>", "<p class=date>Published 03/04/2024</p>"])
def test_no_day_is_guessed(byline):
    assert read_main(article(byline)).published == ""


NEWS = declaring({"@type": "NewsArticle", "datePublished": "2024-03-05"})
EVENT = "<p>The bridge collapsed on March 5, 2019, and has been closed since.</p>"


@pytest.mark.parametrize(
    ("byline", "head", "day"),
    [
        ("", NEWS, "2024-03-05"),
        (EVENT, NEWS, "2024-03-05"),
        (EVENT, "", ""),
        ("<div>Joined: Jan 4, 2015</div><div>Posted Mar 5, 2024</div>", "", "2024-03-05"),
        ("<p>Published 03/05/2024<p>Updated 03/25/2024", "", "2024-03-05"),
        ("<p>Published 03/05/2024<p>Updated 2 May 2025", "", ""),
    ],
)
def test_other_dates_are_not_the_pages_own(byline, head, day):
    assert read_main(article(byline, head)).published == day


@pytest.mark.parametrize("kind", ["comments", "related-posts", "reviews"])
def test_what_follows_an_article_lends_it_no_author_or_date(kind):
    other = '<p><span class="author">Tim Other</span> <time datetime="2021-01-09">9 Jan 2021</time>'
    assert read_main(article(after=f'<section class="{kind}">{other}</section>'))[2:4] == ("", "")


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("By Ada Quill and Tom Reed", "Ada Quill, Tom Reed"),
        ("By Ada Quill, Staff Writer", "Ada Quill"),
        ("By Ada Quill 5 min read", "Ada Quill"),
        ("Photo by Sam Lens", ""),
    ],
)
def test_a_byline_gives_names_alone(byline, author):
    assert read_main(article(f'<p class="byline">{byline}</p>')).author == author


def test_a_title_that_is_the_sites_name_is_no_headline():
    html = article().replace("The ferry returns | ", "")
    assert read_main(html).headline == "The ferry returns"


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.just("2024-02-30"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                "@type @id @graph name author headline offers datePublished articleBody".split()
            ),
            inner,
        )
    ),
)
TAGS = "p div li ol td tr table pre h1 a noscript time b article".split()
PIECES = st.sampled_from([f"<{end}{tag}>" for tag in TAGS for end in ("", "/")] + ["<br>", *PROSE])


@given(st.lists(PIECES | st.text(max_size=6).map(escape), max_size=40).map("".join), JSON)
def test_any_page_is_read_and_its_kept_blocks_are_its_main_text(body, declared):
    html = declaring(declared) + body
    text, at = read_main(html).main_text, 0
    kept = lab.page_blocks(html).query("kept")["text"]
    for block in kept:
        at = text.index(block, at) + len(block)
    assert at == len(text)
