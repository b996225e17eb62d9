"""The stems of all fields to one tf-idf vector a page, in which a stem has one column."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from webkb_lab.features.field_terms import CONTEXT, TERM_BLOCKS
from webkb_lab.features.hashing import BLOCK_WIDTH, SITE_BLOCK
from webkb_lab.features.matrices import WideTransformer, entry_rows, in_parts
from webkb_lab.models.best.across_sites import LEAST_SITES, least_pages, row_sites, site_idf, skills

FIELD_WEIGHTS = {
    "site": 0,
    "url": 0.1,
    "title": 0.25,
    "description": 0.3,
    "keywords": 0.3,
    "body": 1,
    "anchors": 0.1,
    "linking_titles": 0.25,
    "linking_openings": 0.6,
}
CONTEXT_SHARES = (0, 0.5, 1)
# Temporary arrays are several times the size of the rows that they are made from.
_ROWS_A_STEP = 5000


class TopicWeights(WideTransformer):
    """Add up the fields of `FieldTerms`, each as tf-idf scaled to the length of its weight.

    A topic's words mean the same in any field, so what the body teaches also serves a description.
    Linking pages tell the topic in some corpora and mislead in others, so their weight is the one
    that best classifies each training site from the other sites.

    Attributes
    ----------
    terms_ : ndarray of the hashes that are kept, ascending
    idf_ : ndarray of the same shape
    weights_ : ndarray with one weight for each of `TERM_BLOCKS`
    """

    def fit(self, X: sparse.csr_matrix, y: Any) -> Self:
        is_term = X.indices // BLOCK_WIDTH != SITE_BLOCK
        ones = (is_term.astype(np.float32), X.indices % BLOCK_WIDTH, X.indptr.copy())
        present = sparse.csr_matrix(ones, (X.shape[0], BLOCK_WIDTH))
        present.sum_duplicates()
        present.eliminate_zeros()
        terms, pages_with = np.unique(present.indices, return_counts=True)
        kept = terms[pages_with >= least_pages(X.shape[0])]
        # One empty column lets a learner fall back on the sizes of the classes.
        self.terms_, sites = kept if len(kept) else np.array([0]), row_sites(X)
        self.idf_ = site_idf(present[:, self.terms_], sites)
        self.weights_ = self._best_weights(X, np.asarray(y), sites)
        return self

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        check_is_fitted(self)
        parts = [self._summed(part, self.weights_) for part in in_parts(X, _ROWS_A_STEP)]
        return sparse.vstack(parts, "csr")

    def shares(self, row: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One row's input columns, the output column of each, and what it adds there."""
        kept, _, positions, values = self._entries(row, self.weights_)
        length = np.linalg.norm(np.bincount(positions, values))
        return row.indices[kept], positions, values / (length or 1)

    def _entries(self, X: sparse.csr_matrix, weights: np.ndarray) -> tuple[np.ndarray, ...]:
        """Which entries count; and for those, the page, the output column and the value."""
        blocks, hashes = np.divmod(X.indices, BLOCK_WIDTH)
        positions = pd.Index(self.terms_).get_indexer(hashes)
        kept = (positions >= 0) & (weights[blocks] * self.idf_[positions] > 0)
        pages, blocks, positions = entry_rows(X)[kept], blocks[kept], positions[kept]
        values = (1 + np.log(X.data[kept])) * self.idf_[positions]
        cells = pages * len(weights) + blocks
        values *= weights[blocks] / np.sqrt(np.bincount(cells, values * values))[cells]
        return kept, pages, positions, values

    def _summed(self, X: sparse.csr_matrix, weights: np.ndarray) -> sparse.csr_matrix:
        _, pages, positions, values = self._entries(X, weights)
        shape = X.shape[0], len(self.idf_)
        return normalize(sparse.csr_matrix((values, (pages, positions)), shape))

    def _best_weights(self, X: sparse.csr_matrix, y: np.ndarray, sites: np.ndarray) -> np.ndarray:
        full = np.array([FIELD_WEIGHTS[name] for name in TERM_BLOCKS])
        choices = [np.where(np.isin(TERM_BLOCKS, CONTEXT), s * full, full) for s in CONTEXT_SHARES]
        some = np.sort(np.random.default_rng(0).permutation(len(y))[:_ROWS_A_STEP])
        X, targets, sites = X[some], pd.factorize(y[some])[0], pd.factorize(sites[some])[0]
        groups = sites if sites.max() + 1 >= LEAST_SITES else np.arange(len(sites))
        one_block = np.zeros_like(self.terms_)
        found = [
            skills(self._summed(X, weights), targets, groups, one_block) for weights in choices
        ]
        return choices[np.argmax(found)]
