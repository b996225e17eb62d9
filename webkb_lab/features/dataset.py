"""A corpus as a data set, or as a train and test pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.files import PathLike
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.features.weka_files import save_together
from webkb_lab.page.table import text_column
from webkb_lab.page.terms.settings import Extraction

_PAGES_A_STEP = 100


@dataclass(frozen=True)
class DataSet:
    """Term weights with their names and labels. A page without a label has None."""

    matrix: sparse.csr_matrix
    terms: Sequence[str]
    labels: Sequence[str | None]
    classes: Sequence[str]

    def top_terms(self, count: int = 10) -> pd.DataFrame:
        """For each `label`, the terms whose share of its pages most exceeds that of the others."""
        present, labels = self.matrix.astype(bool).astype(float), np.array(self.labels, object)
        rows = []
        for label in self.classes:
            inside = labels == label
            lead = (inside / max(inside.sum(), 1) - ~inside / max((~inside).sum(), 1)) @ present
            best = np.argsort(-lead, kind="stable")[:count]
            rows += [(label, self.terms[term], lead[term]) for term in best if lead[term] > 0]
        return pd.DataFrame(rows, columns=["label", "term", "lead"])

    def save(self, path: PathLike) -> None:
        """Write ARFF or CSV, as the extension says."""
        save_together({Path(path): self})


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
