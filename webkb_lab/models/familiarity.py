"""How like its training pages a fitted model finds a page."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.features.blocks import BLOCKS
from webkb_lab.features.field_terms import TERM_BLOCKS
from webkb_lab.features.hashing import BLOCK_WIDTH, StatelessTransformer
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.hierarchy.hierarchical_svm import HierarchicalSVM
from webkb_lab.page.anatomy import anatomy_of
from webkb_lab.page.table import each_text

# As if each page had so many more unknown terms, so that two known words are not a known page.
_DOUBT = 10


def familiarities(model: Any, X: Any) -> np.ndarray:
    """Two columns: the share of a page's terms that is known, and its likeness to the mean page.

    A page without terms has the share NaN.
    `X` is the pages, or the hashed rows that a bare classifier takes. Of someone else's pipeline,
    it can only be told whether a page has text. Only `best`, which reads markup, has a likeness.
    """
    first = model[0] if isinstance(model, Pipeline) else model
    if isinstance(first, StatelessTransformer) and isinstance(model[1], FieldSVM | HierarchicalSVM):
        return familiarities(model[1], first.transform(X))
    shares = _known_shares(first, X)
    if not (isinstance(first, FieldSVM) and hasattr(first, "centre_")):
        return np.column_stack([shares, np.ones(len(shares))])
    # Squared, it falls off about as quickly as the share does.
    return np.column_stack([shares, (first.weights_.transform(X) @ first.centre_) ** 2])


def _known_shares(first: Any, X: Any) -> np.ndarray:
    if isinstance(first, PageVectorizer):
        known, terms = first.known_terms(X)
    elif isinstance(first, FieldSVM):
        block = list(BLOCKS).index("main text")
        known, terms = _counts(X, block, first.weights_.columns_)
    elif isinstance(first, HierarchicalSVM):
        block = TERM_BLOCKS.index("body")
        known, terms = _counts(X, block, first.weights_.terms_ + block * BLOCK_WIDTH)
    elif isinstance(X, pd.DataFrame) and "html" in X:
        return np.where([bool(anatomy_of(html).body) for html in each_text(X, "html")], 1, np.nan)
    else:
        return np.ones(X.shape[0])
    return np.where(terms > 0, known / (terms + _DOUBT), np.nan)


def _counts(X: Any, block: int, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    entries = np.flatnonzero(X.indices // BLOCK_WIDTH == block)
    pages = np.searchsorted(X.indptr, entries, "right") - 1
    is_known = pd.Index(columns).get_indexer(X.indices[entries]) >= 0
    return np.bincount(pages, is_known, X.shape[0]), np.bincount(pages, None, X.shape[0])
