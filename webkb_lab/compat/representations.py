"""The thesis's future work: fewer features, and features that keep the relations between words.

Everything is fitted on the training pages of each fold. The results are tables of runs.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import TruncatedSVD
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import normalize

from webkb_lab.compat.rivals import fold_runs, quietly
from webkb_lab.errors import InputError, check_choice
from webkb_lab.evaluation.protocols import folds_of
from webkb_lab.features.encoder import SentenceEncoder
from webkb_lab.features.selection import SELECTORS
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.catalogue import MODELS
from webkb_lab.models.rivals.svm import LinearSVM

LSI, ALL_TERMS, WORDS = "LSI", "all terms", "words"
MOST_DIMENSIONS = 300
# A classifier that needs counts or presence cannot take LSI's signed dimensions.
_FOR_LSI = ("ltc", "tfidf")


def reduction_runs(
    pages: pd.DataFrame, models: Sequence[str], sizes: Sequence[int], protocol: str, seed: int = 1
) -> pd.DataFrame:
    """Each `method` with each number of `features` that the pages allow, and with all terms."""
    for name in models:
        check_choice("model", name, [key for key, entry in MODELS.items() if entry.weighting])
    y, rows = pages["label"].to_numpy(str), []
    for split, (train, test) in enumerate(folds_of(pages, protocol, seed), start=1):
        matrices = {
            weighting: PageVectorizer(weighting).fit(pages.iloc[train]).transform(pages)
            for weighting in {"ltc", *(str(MODELS[name].weighting) for name in models)}
        }
        rankings = {
            method: np.argsort(-score(matrices["ltc"][train], y[train]), kind="stable")
            for method, score in SELECTORS.items()
        }
        for name in models:
            weighting = str(MODELS[name].weighting)
            for method, X in _reduced(matrices[weighting], weighting, rankings, sizes, train, seed):
                predicted = MODELS[name].classifier().fit(X[train], y[train]).predict(X[test])
                scored = (len(train), len(test), np.mean(predicted == y[test]))
                rows.append((split, name, method, X.shape[1], *scored))
    columns = ["split", "model", "method", "features", "train", "test", "accuracy"]
    return pd.DataFrame(rows, columns=columns)


def _reduced(
    X: sparse.csr_matrix,
    weighting: str,
    rankings: Mapping[str, np.ndarray],
    sizes: Sequence[int],
    train: np.ndarray,
    seed: int,
) -> Iterator[tuple[str, Any]]:
    """A ranking, or a decomposition, is learned once and then cut to each size."""
    rescaled = normalize if weighting == "ltc" else lambda rows: rows
    yield ALL_TERMS, X
    for method, ranking in rankings.items():
        for size in (size for size in sizes if 0 < size < X.shape[1]):
            yield method, rescaled(X[:, np.sort(ranking[:size])])
    most = min(MOST_DIMENSIONS, len(train) - 1, X.shape[1] - 1)
    if weighting in _FOR_LSI and (fitting := [size for size in sizes if 0 < size <= most]):
        dimensions = TruncatedSVD(max(fitting), random_state=seed).fit(X[train]).transform(X)
        for size in fitting:
            yield LSI, rescaled(dimensions[:, :size])


def relation_models(encoder: str) -> dict[str, BaseEstimator]:
    """What a linear SVM gets in each representation. An empty `encoder` leaves its two out."""
    words = PageVectorizer("ltc")
    features = {
        WORDS: words,
        "words and pairs": PageVectorizer("ltc", ngrams=2),
        "words, pairs and triples": PageVectorizer("ltc", ngrams=3),
    }
    if encoder:
        features["sentence encoder"] = SentenceEncoder(encoder)
        features["words and sentence encoder"] = make_union(words, SentenceEncoder(encoder))
    return {name: make_pipeline(clone(step), LinearSVM()) for name, step in features.items()}


def relation_runs(
    pages: pd.DataFrame, encoder: str, protocol: str, seed: int = 1
) -> tuple[pd.DataFrame, str]:
    """Runs of each `representation`, and why the encoder is not among them if it is not."""
    note = ""
    if encoder:
        try:
            SentenceEncoder(encoder).transform(pages[:1])
        except InputError as error:
            encoder, note = "", f"There is no row for a pretrained model, because {error}."
    tables = [
        fold_runs(quietly(pages, model, protocol, seed=seed), len(pages)).assign(
            model="svm", representation=name
        )
        for name, model in relation_models(encoder).items()
    ]
    return pd.concat(tables, ignore_index=True), note
