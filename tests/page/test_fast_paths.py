"""Each fast path gives what the plain way does."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from unittest.mock import patch

import joblib
import pandas as pd
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

import webkb_lab as lab
from webkb_lab.base import batches
from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.cluster.exchange import KeyFilter, key_hashes
from webkb_lab.features.bags import BAGS, bags_of
from webkb_lab.page import repairs
from webkb_lab.page.terms import stems, words

PORTER = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)
SYLLABLES = "a e i y yy bl log kk xx tt ll s ss ed ing ies at iz ation é B".split()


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
    assert stems.stem(word) == PORTER.stem(word)


@pytest.mark.data
@pytest.mark.parametrize("corpus", ["webkb", "maintext"])
def test_every_word_of_a_corpus_gets_nltks_stem(request, corpus):
    pages = request.getfixturevalue(corpus)["html"]
    texts = pages if corpus == "webkb" else map(lab.page_text, pages[::4])
    found = {word for text in texts for word in words.split_words(text.lower())}
    assert [w for w in found if len(w) <= 100 and stems.stem(w) != PORTER.stem(w)] == []


@pytest.mark.parametrize("options", [{}, {"remove_duplicates": True}, {"stem": False}])
def test_terms_are_those_of_the_steps_in_turn(options):
    chosen = lab.Extraction(**options)
    for html in lab.load("sample", links=False)["html"][::10]:
        assert lab.page_terms(html, chosen) == lab.trace_terms(html, chosen)["kept"].iloc[-1]


PROSE = ["<p>", " ", "the", "Run", "runs", "x", "é", "\xa0", "漢字", "1", "\0", "\x1c", "&amp;"]


@given(
    st.lists(st.lists(st.sampled_from(PROSE)).map("".join), max_size=5),
    st.booleans(),
    st.sampled_from([object, TEXT_DTYPE]),
)
def test_pages_counted_together_get_the_terms_of_each_alone(pages, distinct, dtype):
    chosen = lab.Extraction(remove_duplicates=distinct)
    BAGS.memo.clear()
    parts = [pd.DataFrame({"html": part}, dtype=dtype) for part in (["cut", *pages], [], [None])]
    found = bags_of(pd.concat(parts)[1:], chosen, 1)
    assert [list(zip(*bag, strict=True)) for bag in found] == [
        list(Counter(lab.page_terms(html, chosen)).items()) for html in [*pages, ""]
    ]


@given(st.text("aZ09 $%@?.\t\x1c"))
def test_ascii_tokens(text):
    plain = re.findall(r"[a-z]+|0+|[$%@?]", re.sub(r"\d", "0", text.lower()))
    assert words.split_tokens(text) == plain


FRAMES = [
    "<iframe", "<IFRAME>", "</iframe>", "<template", "</template>", ">", "/>", "x", " src=a",
    ' title="a"', ' title="a>"', " id='>'", ' srcdoc="b"', " shadowrootmode=open", "<!--", "-->",
]  # fmt: skip


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(FRAMES), max_size=8).map("".join).map(str.encode))
def test_the_quick_look_for_frames_and_shadow_roots_misses_no_repair(source):
    with patch.object(repairs, "_SUSPECT", re.compile(b"")):
        thorough = repairs.repaired(source, bytes)
    assert repairs.repaired(source, bytes) == thorough


def test_the_filter_of_a_corpus_holds_all_its_keys_and_few_others():
    keys = [f"example.org/{number}" for number in range(2000)]
    known = KeyFilter.of(key_hashes(keys[:1000]))
    assert all(key in known for key in keys[:1000])
    assert sum(key in known for key in keys[1000:]) < 200


def test_long_and_short_pages_keep_their_order_and_text():
    long, other = "<p>" + "é " * 60_000, "<p>" + "b " * 60_000
    sources = [text.encode() for text in ("a", long, other, "", "é", long)]
    sources.append(sources[-1])
    pages = lab.load(pd.DataFrame({"html": sources}), links=False)
    assert pages["html"].tolist() == [source.decode() for source in sources]
    assert lab.extract_fields(pages[1:])["body"].str[:1].tolist() == ["é", "b", "", "é", "é", "é"]


@pytest.mark.parametrize("seconds", [10, 0])
def test_two_processes_start_only_for_long_work_and_give_the_same_matrix(monkeypatch, seconds):
    started, parallel = [], joblib.Parallel
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    monkeypatch.setattr(joblib, "Parallel", lambda n, **k: started.append(n) or parallel(n, **k))
    monkeypatch.setattr(batches, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(batches, "_SECONDS_WORTH_SHARING", seconds)
    pages = lab.load("sample", links=False)
    one, two = lab.PageVectorizer(), lab.PageVectorizer(n_jobs=2)
    expected = one.fit_transform(pages)
    BAGS.memo.clear()
    assert (two.fit_transform(pages) != expected).nnz == 0 and one.vocabulary_ == two.vocabulary_
    assert started == ([] if seconds else [2])


def test_one_page_is_classified_without_the_slow_imports(write):
    page = write({"a.html": "<p>Basket, price and delivery. " * 500}) / "a.html"
    program = "import sys, webkb_lab as lab; lab.predict('page-types', sys.argv[1])"
    program += "; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program, page], text=True).split()
    assert {"numba", "nltk", "httpx", "warcio", "matplotlib"}.isdisjoint(imported)
    assert {"sklearn.feature_selection", "sklearn.neighbors"}.isdisjoint(imported)
