"""Token counts in blocks to tf-idf, with each block weighed by how well it carries across sites."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from webkb_lab.text.blocks import BLOCKS
from webkb_lab.text.features import BLOCK_WIDTH

LEAST_PAGES = 2
# In a smaller corpus, a token of one page may be all that there is to go by.
TINY_CORPUS = 50
# With fewer sites than this, what carries across them cannot be measured.
LEAST_SITES = 5
# A block keeps its full weight if it has this share of the best block's skill.
FULL_SKILL = 0.7
LEAST_SHARE = 0.05
_SITE_BLOCK = list(BLOCKS).index("site")


class BlockWeights(TransformerMixin, BaseEstimator):
    """Weigh the counts of `PageFeatures`, and drop the columns that training hardly saw.

    A count becomes `(1 + ln count) * idf * (s / (s + 1))²`, where `s` is the number of sites with
    the token, so that one site's boilerplate counts for little. Each block is then scaled to the
    length of its weight. That is its weight in `BLOCKS`, lowered if the block alone does much
    worse than the best one at classifying the training pages of each site from the other sites.

    Attributes
    ----------
    columns_ : ndarray of the input columns that are kept, ascending
    idf_ : ndarray of the same shape
    weights_ : ndarray of shape (blocks,)
    """

    def fit(self, X: sparse.csr_matrix, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: sparse.csr_matrix, y: Any = None) -> sparse.csr_matrix:
        sites = _sites(X)
        columns, pages_with = np.unique(X.indices, return_counts=True)
        least = 1 if X.shape[0] < TINY_CORPUS else LEAST_PAGES
        kept = (pages_with >= least) & (columns // BLOCK_WIDTH != _SITE_BLOCK)
        self.columns_, pages_with = columns[kept], pages_with[kept]
        if not kept.any():
            # One empty column lets a learner fall back on the sizes of the classes.
            self.columns_, pages_with = np.array([_SITE_BLOCK * BLOCK_WIDTH]), np.array([0])
        counts = self._kept_counts(X)
        by_site = (_members(sites).T @ counts).tocsr()
        sites_with = np.bincount(by_site.indices, None, len(self.columns_))
        idf = np.log((1 + X.shape[0]) / (1 + pages_with)) + 1
        self.idf_ = (idf * (sites_with / (sites_with + 1)) ** 2).astype(np.float32)
        rows = self._unit_blocks(counts)
        self.weights_ = np.array([block.weight for block in BLOCKS.values()])
        if sites.max() + 1 >= LEAST_SITES:
            self.weights_ *= self._shares(rows, pd.factorize(np.asarray(y))[0], sites)
        return self._weighted(rows)

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        check_is_fitted(self)
        return self._weighted(self._unit_blocks(self._kept_counts(X)))

    @property
    def blocks(self) -> np.ndarray:
        """The block of each output column."""
        return self.columns_ // BLOCK_WIDTH

    def _kept_counts(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        positions = pd.Index(self.columns_).get_indexer(X.indices)
        kept = positions >= 0
        starts = np.concatenate([[0], np.cumsum(kept)])[X.indptr]
        shape = (X.shape[0], len(self.columns_))
        return sparse.csr_matrix((X.data[kept], positions[kept], starts), shape)

    def _unit_blocks(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        values = (1 + np.log(counts.data)) * self.idf_[counts.indices]
        pages = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        cells = pages * len(BLOCKS) + self.blocks[counts.indices]
        values /= np.sqrt(np.bincount(cells, values * values))[cells]
        return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)

    def _weighted(self, rows: sparse.csr_matrix) -> sparse.csr_matrix:
        rows.data *= self.weights_[self.blocks][rows.indices]
        return rows

    def _shares(
        self, rows: sparse.csr_matrix, targets: np.ndarray, sites: np.ndarray
    ) -> np.ndarray:
        """The share of its weight that each block keeps."""
        by_column = rows.tocsc()
        bounds = np.searchsorted(self.blocks, np.arange(len(BLOCKS) + 1))
        skills = np.array(
            [
                _skill(by_column[:, bounds[block] : bounds[block + 1]].tocsr(), targets, sites)
                for block in range(len(BLOCKS))
            ]
        )
        # Each is given the benefit of its sampling error, which is large with few pages or sites.
        doubt = 1 / np.sqrt(len(np.unique(sites * (targets.max() + 1) + targets)))
        if skills.max() < doubt:
            return np.ones(len(BLOCKS))
        return np.clip((skills + doubt / 2) / (FULL_SKILL * skills.max()), LEAST_SHARE, 1)


def _sites(X: sparse.csr_matrix) -> np.ndarray:
    """Each row's site as a number. A page without a URL is a site of its own."""
    sites = -1 - np.arange(X.shape[0])
    entries = np.flatnonzero(X.indices // BLOCK_WIDTH == _SITE_BLOCK)
    sites[np.searchsorted(X.indptr, entries, "right") - 1] = X.indices[entries]
    return pd.factorize(sites)[0]


def _members(groups: np.ndarray) -> sparse.csr_matrix:
    """Shape (rows, groups), with a 1 in each row."""
    return sparse.csr_matrix((np.ones(len(groups), np.float32), (np.arange(len(groups)), groups)))


def _skill(X: sparse.csr_matrix, targets: np.ndarray, sites: np.ndarray) -> float:
    """Balanced accuracy of the nearest centroid of the other sites: 0 by chance, 1 at best."""
    classes = _members(targets)
    # Giving each site its own copy of every column leaves only the products within a site.
    entry_sites = np.repeat(sites, np.diff(X.indptr))
    own_columns, copies = pd.factorize(entry_sites * X.shape[1] + X.indices)
    apart = sparse.csr_matrix((X.data, own_columns, X.indptr), (X.shape[0], len(copies)))
    sums = X @ (X.T @ classes).toarray() - (apart @ (apart.T @ classes)).toarray()
    by_site = (_members(sites).T @ classes).toarray()
    others = by_site.sum(axis=0) - by_site[sites]
    scores = sums / np.maximum(others, 1)
    scores -= scores.mean(axis=1, keepdims=True)
    right = (scores - scores.mean(axis=0)).argmax(axis=1) == targets
    chance = 1 / classes.shape[1]
    balanced = np.mean(np.bincount(targets, right) / np.bincount(targets))
    return float((balanced - chance) / max(1 - chance, chance))
