"""Token counts in blocks to tf-idf, with each block weighed by how well it carries across sites."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from webkb_lab.features.blocks import BLOCKS
from webkb_lab.features.hashing import BLOCK_WIDTH, SITE_BLOCK
from webkb_lab.features.matrices import WideTransformer
from webkb_lab.models.best.across_sites import LEAST_SITES, least_pages, row_sites, site_idf, skills

# A block keeps its full weight if it has this share of the best block's skill.
FULL_SKILL = 0.7
LEAST_SHARE = 0.05
_ROWS_A_STRETCH = 200


class BlockWeights(WideTransformer):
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

    def fit(self, X: sparse.csr_matrix, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: sparse.csr_matrix, y: Any = None) -> sparse.csr_matrix:
        sites = row_sites(X)
        columns, pages_with = np.unique(X.indices, return_counts=True)
        kept = (pages_with >= least_pages(X.shape[0])) & (columns // BLOCK_WIDTH != SITE_BLOCK)
        self.columns_ = columns[kept]
        if not kept.any():
            # One empty column lets a learner fall back on the sizes of the classes.
            self.columns_ = np.array([SITE_BLOCK * BLOCK_WIDTH])
        counts = self._kept_counts(X)
        self.idf_ = site_idf(counts, sites)
        rows = self._unit_blocks(counts)
        self.weights_ = np.array([block.weight for block in BLOCKS.values()])
        if y is not None and sites.max() + 1 >= LEAST_SITES:
            shares = _shares(rows, pd.factorize(np.asarray(y))[0], sites, self.blocks)
            self.weights_[: len(shares)] *= shares
        return self._weighted(rows)

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        check_is_fitted(self)
        return self._weighted(self._unit_blocks(self._kept_counts(X)))

    def keep(self, positions: np.ndarray) -> None:
        """Drop all the other output columns."""
        self.columns_, self.idf_ = self.columns_[positions], self.idf_[positions]

    @property
    def blocks(self) -> np.ndarray:
        """The block of each output column."""
        return self.columns_ // BLOCK_WIDTH

    def _kept_counts(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        index, positions = pd.Index(self.columns_), np.empty(X.nnz, np.int32)
        for _, entries in _stretches(X):
            positions[entries] = index.get_indexer(X.indices[entries])
        kept = positions >= 0
        starts = X.indptr - np.searchsorted(np.flatnonzero(~kept), X.indptr)
        shape = (X.shape[0], len(self.columns_))
        return sparse.csr_matrix((X.data[kept], positions[kept], starts), shape)

    def _unit_blocks(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        values, blocks = np.log(counts.data), self.blocks
        for lengths, entries in _stretches(counts):
            columns = counts.indices[entries]
            own = (1 + values[entries]) * self.idf_[columns]
            cells = np.repeat(np.arange(len(lengths)) * len(BLOCKS), lengths) + blocks[columns]
            values[entries] = own / np.sqrt(np.bincount(cells, own * own))[cells]
        return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)

    def _weighted(self, rows: sparse.csr_matrix) -> sparse.csr_matrix:
        weights = self.weights_[self.blocks]
        for _, entries in _stretches(rows):
            rows.data[entries] *= weights[rows.indices[entries]]
        return rows


def _shares(
    rows: sparse.csr_matrix, targets: np.ndarray, sites: np.ndarray, blocks: np.ndarray
) -> np.ndarray:
    """The share of its weight that each block keeps, up to the last one that has a column."""
    found = skills(rows, targets, sites, blocks)
    # Each is given the benefit of its sampling error, which is large with few pages or sites.
    doubt = 1 / np.sqrt(len(np.unique(sites * (targets.max() + 1) + targets)))
    if found.max() < doubt:
        return np.ones(len(found))
    return np.clip((found + doubt / 2) / (FULL_SKILL * found.max()), LEAST_SHARE, 1)


def _stretches(X: sparse.csr_matrix) -> Iterator[tuple[np.ndarray, slice]]:
    """The lengths and entries of a few rows at a time, so that no step copies the whole matrix."""
    for row in range(0, X.shape[0], _ROWS_A_STRETCH):
        starts = X.indptr[row : row + _ROWS_A_STRETCH + 1]
        yield np.diff(starts), slice(starts[0], starts[-1])
