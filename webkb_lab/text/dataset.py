"""A corpus as a data set, or as a train and test pair."""

from collections.abc import Callable

import pandas as pd

from webkb_lab.text.export import DataSet
from webkb_lab.text.pages import text_column
from webkb_lab.text.settings import Extraction
from webkb_lab.text.vectorizer import PageVectorizer

_PAGES_A_STEP = 100


def make_dataset(
    pages: pd.DataFrame,
    weighting: str = "tfidf",
    settings: Extraction | str = "default",
    progress: Callable[[float], None] | None = None,
) -> DataSet:
    """All the pages as one data set. `progress` is called with the share that is done."""
    vectorizer = PageVectorizer(weighting, settings)
    if progress:
        for start in range(0, len(pages), _PAGES_A_STEP):
            progress(start / len(pages))
            vectorizer.tokenise(pages.iloc[start : start + _PAGES_A_STEP])
        progress(1)
    vectorizer.fit(pages)
    return _data_set(vectorizer, pages, _classes(pages))


def make_dataset_pair(
    train: pd.DataFrame,
    test: pd.DataFrame,
    weighting: str = "tfidf",
    settings: Extraction | str = "default",
    corpus: pd.DataFrame | None = None,
) -> tuple[DataSet, DataSet]:
    """Two data sets with the same header, from the training vocabulary.

    Under the thesis recipe the vocabulary comes from both sides instead: from `corpus`, if they
    were split from one, so that the columns stand in its order.
    """
    both = pd.concat([train, test]) if corpus is None else corpus
    vectorizer = PageVectorizer(weighting, settings)
    vectorizer.fit(both if vectorizer.sees_all_pages else train)
    classes = _classes(both)
    return _data_set(vectorizer, train, classes), _data_set(vectorizer, test, classes)


def _classes(pages: pd.DataFrame) -> list[str]:
    return sorted(set(text_column(pages, "label")) - {""})


def _data_set(vectorizer: PageVectorizer, pages: pd.DataFrame, classes: list[str]) -> DataSet:
    labels = [label or None for label in text_column(pages, "label")]
    return DataSet(vectorizer.transform(pages), list(vectorizer.vocabulary_), labels, classes)
