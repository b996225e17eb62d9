"""Each fast path gives what the plain way does."""

import re
import subprocess
import sys
import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

import webkb_lab as lab
from webkb_lab.text import prescan, words
from webkb_lab.text.prescan import INLINE_TAGS, extent_of, spaced

PORTER = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)
BOUNDARY = rf"(?ia)<(?=/?[a-z])(?:(?!/?(?:{'|'.join(INLINE_TAGS)})[\s/>])|(?<=</a><))"
SYLLABLES = "a e i y yy bl log kk xx tt ll s ss ed ing ies at iz ation é B".split()
MARKUP = ["<", ">", "/", " ", "\n", "a", "B", "p", "acronym", "</A>", "<b", "é", "<!--", "script"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(MARKUP)).map("".join))
def test_spaces_go_before_the_tags_that_end_a_word(html):
    for bytes_left in (10**6, 0):
        prescan._START.bytes_left = bytes_left
        assert spaced(html.encode()).decode() == re.sub(BOUNDARY, " <", html)
    assert extent_of(html.encode()).depth <= html.count("<")


@pytest.mark.parametrize(
    ("html", "depth"),
    [
        ("<div><DIV class=a></div><span>", 2),
        ("</div></div><div>", 1),
        ("<!-- <div> --><SCRIPT>'<div>'</script><style><div></STYLE><p><br>", 0),
        ("<scripts><div>", 2),
        ("<table><td><b><i><td><b>", 3),
        ("<td><b><i><td><u>", 3),
        ("<svg><path/><g/>", 2),
    ],
)
def test_depth(html, depth):
    assert extent_of(html.encode()).depth == depth


@given(st.text() | st.text("ab =\u0338\u0301\xad\u2000—漢字ไทย"))
def test_words(text):
    plain = unicodedata.normalize("NFC", text.replace("\xad", ""))
    assert words.split_words(text) == regex.findall(r"\p{L}[\p{L}\p{M}]*", words.space_out(plain))


def test_the_quick_test_for_unspaced_scripts_misses_none():
    characters = "".join(words._UNSPACED_RUN.findall("".join(map(chr, range(0x110000)))))
    assert len(words._MAY_BE_UNSPACED.findall(characters)) == len(characters) > 90_000


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(SYLLABLES), max_size=5).map("".join))
def test_any_word_gets_nltks_stem(word):
    assert words.stem(word) == PORTER.stem(word)


@pytest.mark.data
@pytest.mark.parametrize("corpus", ["webkb", "maintext"])
def test_every_word_of_a_corpus_gets_nltks_stem(request, corpus):
    pages = request.getfixturevalue(corpus)["html"]
    texts = pages if corpus == "webkb" else map(lab.page_text, pages[::4])
    found = {word for text in texts for word in words.split_words(text.lower())}
    assert [w for w in found if len(w) <= 100 and words.stem(w) != PORTER.stem(w)] == []


@pytest.mark.parametrize("options", [{}, {"remove_duplicates": True}, {"stem": False}])
def test_terms_are_those_of_the_steps_in_turn(options):
    chosen = lab.Extraction(**options)
    for html in lab.load("sample", links=False)["html"][::10]:
        assert lab.page_terms(html, chosen) == lab.trace_terms(html, chosen)["kept"].iloc[-1]


def test_two_processes_give_the_same_matrix():
    pages = lab.load("sample", links=False)
    one, two = lab.PageVectorizer(), lab.PageVectorizer(n_jobs=2)
    assert (one.fit_transform(pages) != two.fit_transform(pages)).nnz == 0
    assert one.vocabulary_ == two.vocabulary_


def test_one_page_is_classified_without_the_slow_imports(write):
    page = write({"a.html": "<p>Basket, price and delivery. " * 500}) / "a.html"
    program = "import sys, webkb_lab as lab; lab.predict('page-types', sys.argv[1])"
    program += "; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program, page], text=True).split()
    assert {"numba", "nltk", "httpx", "warcio", "matplotlib"}.isdisjoint(imported)
