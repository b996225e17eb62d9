import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import webkb_lab as lab
from webkb_lab.base.memory_cache import Memo

PAGES = ["fox fox red owl", "red elk", "red cat elk", "<p></p>"]


def test_tfidf_worked_by_hand():
    vectorizer = lab.PageVectorizer("tfidf")
    X = vectorizer.fit_transform(PAGES)
    assert sparse.issparse(X)
    assert list(vectorizer.get_feature_names_out()) == ["fox", "red", "owl", "elk", "cat"]
    # ln(4/2) = 0.693147, ln(4/3) = 0.287682, and ln(4/4) = 0 for red.
    assert X.toarray().tolist() == [
        [0.3466, 0, 0.1733, 0, 0],
        [0, 0, 0, 0.1438, 0],
        [0, 0, 0, 0.0959, 0.2310],
        [0, 0, 0, 0, 0],
    ]


def test_a_term_in_every_page_has_a_negative_weight():
    assert lab.PageVectorizer().fit_transform(["fox", "fox"])[0, 0] == -0.4055


def test_unknown_terms_count_toward_a_pages_length():
    X = lab.PageVectorizer().fit(PAGES).transform(["fox yak yak yak"])
    assert X.toarray().tolist() == [[0.1733, 0, 0, 0, 0]]


def test_the_other_weightings():
    first = {
        name: lab.PageVectorizer(name).fit_transform(PAGES).toarray()[0]
        for name in ("binary", "count", "ltc")
    }
    assert first["binary"].tolist() == [1, 1, 1, 0, 0]
    assert first["count"].tolist() == [2, 1, 1, 0, 0]
    raw = np.array([1.693147 * 1.609438, 0.510826, 1.609438, 0, 0])
    assert first["ltc"] == pytest.approx(raw / np.linalg.norm(raw), abs=1e-6)


def test_thesis_stop_words_reach_only_the_tfidf_set():
    terms = {
        name: list(
            lab.make_dataset(pd.DataFrame({"html": ["with with foxes"]}), name, "thesis").terms
        )
        for name in ("tfidf", "binary")
    }
    assert terms == {"tfidf": ["with", "fox"], "binary": ["fox"]}


def test_remembered_terms_follow_the_page_its_headers_and_the_settings():
    def terms(html, headers="", **options):
        pages = pd.DataFrame({"html": [html], "headers": [headers]})
        return list(lab.PageVectorizer(settings=lab.THESIS.but(**options)).fit(pages).vocabulary_)

    assert terms("walks") == ["walk"]
    assert terms("talks") == ["talk"]
    assert terms("walks", stem=False) == ["walks"]
    assert terms("walks", "Server ") == ["server", "walk"]


def test_the_memo_drops_the_least_recently_used():
    memo, computed = Memo(size=len, capacity=4), []
    for key in ["aa", "bb", "aa", "cc", "aa", "bb"]:
        memo.get(key, lambda key=key: computed.append(key) or key)
    assert computed == ["aa", "bb", "cc", "bb"]


def test_no_terms_at_all_is_an_error():
    with pytest.raises(lab.InputError, match="no page has any term"):
        lab.PageVectorizer().fit(["<p>the</p>"])


def test_it_works_in_a_grid_search(sample):
    search = GridSearchCV(
        make_pipeline(lab.PageVectorizer(), lab.NaiveBayes()),
        {"pagevectorizer__settings": [lab.Extraction(min_length=13), "default"]},
        cv=lab.PercentageSplit(70),
    ).fit(sample, sample["label"])
    assert search.best_params_ == {"pagevectorizer__settings": "default"}
