import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.page.terms.stems import stem
from webkb_lab.page.terms.words import split_words

PLAIN = lab.Extraction(stem=False)
words = st.text("abcdefghijklmnopqrstuvwxyzéñж", min_size=1, max_size=9)


@pytest.mark.parametrize("markup", ["lexbor", "beautifulsoup"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>red</p><p>fox</p>", "red fox"),
        ("<table><tr><td>red<td>fox</table>", "red fox"),
        ("<ul><li>red</li><li>fox</li></ul>", "red fox"),
        ("red<BR>fox", "red fox"),
        ("<a href=a>red</a><a href=b>fox</a>", "red fox"),
        ("<b>C</b>ourse", "course"),
        ("<p>fox</p><script>var x</script><style>td {color: red}</style><!-- note -->", "fox"),
        ("caf&eacute; CAF&Eacute; cafe\u0301", "café café café"),
        ("pro&shy;ject", "project"),
        ("the operating system course", "operating system course"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("网页分类 ok", "网页 页分 分类 ok"),
    ],
)
def test_default_recipe_reads_what_a_browser_shows(source, expected, markup):
    assert lab.page_terms(source, PLAIN.but(markup=markup)) == expected.split()


def test_stems_are_those_of_porters_reference_version():
    assert lab.page_terms("news dying technology") == ["new", "dy", "technolog"]
    # Worked by hand through the steps of Porter (1980).
    by_hand = {
        "caresses": "caress", "ponies": "poni", "agreed": "agre", "hopping": "hop",
        "filing": "file", "relational": "relat", "generalizations": "gener", "sky": "sky",
        "oscillators": "oscil", "possibly": "possibl", "skies": "ski", "is": "is",
    }  # fmt: skip
    assert {word: stem(word) for word in by_hand} == by_hand


def test_thesis_recipe_keeps_its_quirks():
    source = "<script>alert</script>with <b>C</b>ourses with&nbsp;with cat"
    terms = lab.page_terms(source, "thesis", headers="Server: CERN\n\n")
    assert terms == ["server", "cern", "alert", "ours", "with", "nbsp", "with"]


def test_duplicates_go_before_stop_words_and_again_after_stemming():
    settings = lab.THESIS.but(remove_duplicates=True)
    assert lab.page_terms("with walks with walked walks", settings) == ["walk"]


def test_page_percent_counts_from_the_start_of_the_source():
    assert lab.page_terms("aaaa bbbb cccc dddd ", PLAIN.but(page_percent=50)) == ["aaaa", "bbbb"]


@pytest.mark.parametrize(
    "content", [b"\xef\xbb\xbfRed\r\nfox\r\n", "red, fox".encode("utf-16"), b"red fox # no"]
)
def test_stop_word_files_as_people_save_them(write, content):
    assert lab.read_stop_words(write({"stop.txt": content}) / "stop.txt") == {"red", "fox"}


@pytest.mark.parametrize(
    "option",
    [{"page_percent": 0}, {"page_percent": 101}, {"page_percent": float("nan")}, {"min_length": 0},
     {"min_length": 2.5}, {"markup": "lxml"}, {"stop_words": "stop.txt"}],
)  # fmt: skip
def test_options_out_of_range_are_refused(option):
    with pytest.raises(lab.InputError):
        lab.Extraction(**option)


def test_repr_rebuilds_the_settings():
    settings = lab.THESIS.but(stop_words=["Red"], page_percent=30)
    assert eval(repr(settings), {"Extraction": lab.Extraction}) == settings


@given(st.lists(st.tuples(words, st.sampled_from(["p", "div", "li", "h2", "section"]))))
def test_blocks_give_their_words_and_nothing_else(blocks):
    source = "".join(
        f"<{tag} class='x y'><b>{word[0]}</b>{word[1:]}</{tag}><script>{word}z</script>"
        for word, tag in blocks
    )
    everything = lab.Extraction(min_length=1, stop_words=(), stem=False)
    assert lab.page_terms(source, everything) == [word for word, _ in blocks]


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"])))
def test_escaped_text_survives_the_parser(text):
    assert split_words(lab.page_text(f"<p>{html.escape(text)}</p>")) == split_words(text.lower())


@given(st.text("<>/!-&; abp=\"'é", max_size=200), st.sampled_from(["default", "thesis"]))
def test_trace_accounts_for_every_word_of_any_markup(source, preset):
    trace = lab.trace_terms(source, preset)
    assert trace["kept"].iloc[-1] == lab.page_terms(source, preset)
    filters = trace[trace["step"].str.startswith("drop")]
    assert (
        len(trace["kept"].iloc[0])
        == len(trace["kept"].iloc[-1]) + filters["dropped"].map(len).sum()
    )
