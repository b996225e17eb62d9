"""Floors under the scores of the shipped weights, a little below docs/benchmarks.md."""

import numpy as np
import pytest

import webkb_lab as lab
from training.examples import examples_of
from training.main_text import fit
from training.truth import is_right, snippet_f1, with_truth, word_f1
from webkb_lab.page.main.reading import Reading
from webkb_lab.page.main.weights import FILE
from webkb_lab.page.page import Page

pytestmark = [pytest.mark.data, pytest.mark.xdist_group("maintext")]


def mean_f1(texts, pages):
    return np.mean(list(map(word_f1, texts, pages["main_text"])))


def test_news_and_german_pages(data):
    news, mixed = (
        with_truth(data / "othertext.tar.xz", f"othertext/{n}") for n in ("news", "mixed")
    )
    assert mean_f1(lab.extract_main(news)["main_text"], news) > 0.95
    assert snippet_f1(mixed.assign(text=lab.extract_main(mixed)["main_text"])) > 0.93


def test_the_weights_still_fit_the_code_that_describes_their_own_pages(maintext):
    pages = maintext[::8]
    found = lab.extract_main(pages)
    assert mean_f1(found["main_text"], pages) > 0.87
    for name, floor in {"headline": 0.8, "author": 0.75, "published": 0.83}.items():
        pairs = zip(found[name], pages[name], strict=True)
        assert np.mean([is_right(name, value, truth) for value, truth in pairs if truth]) > floor
    assert found["published"][pages["published"] == ""].ne("").mean() < 0.15


def test_products_that_react_streams_are_content(maintext):
    page = maintext[maintext["page"].str.contains("2923")]
    assert mean_f1(lab.extract_main(page)["main_text"], page) > 0.7


def test_training_is_seeded_and_its_file_is_small_and_credited(maintext):
    examples, page = list(examples_of(maintext[::25])), maintext.iloc[1]
    first, second = (fit(examples) for _ in range(2))
    assert np.array_equal(first.forests["second"].leaves, second.forests["second"].leaves)
    dom = Page(page["html"]).dom
    assert word_f1(Reading(dom.root, dom.declared, first).main().main_text, page["main_text"]) > 0.5
    assert FILE.stat().st_size < 2_000_000
    assert "CC BY 4.0" in str(np.load(FILE)["credit"])


def test_pages_without_a_template_keep_most_of_their_words(webkb):
    pages = webkb[webkb["label"].isin(["course", "faculty", "project", "student"])][::20]
    kept = lab.extract_main(pages)["main_text"].str.count(r"\w+")
    assert (kept / lab.extract_fields(pages)["body"].str.count(r"\w+").clip(lower=1)).mean() > 0.8
