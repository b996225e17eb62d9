"""Supervised discretization by minimum description length (Fayyad and Irani, 1993)."""

import math
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from webkb_lab.base.compiled import compiled
from webkb_lab.features.levels import LN2, Entries, sorted_entries, spread, tally, xlogx_table
from webkb_lab.features.matrices import Matrix, canonical


class BinsMixin:
    """The cuts of all columns, in `cut_points_`. `cut_starts_` bounds those of each column."""

    def cuts(self, column: int) -> np.ndarray:
        """One column's cut points, ascending."""
        return self.cut_points_[self.cut_starts_[column] : self.cut_starts_[column + 1]]

    def _learn_cuts(self, X: sparse.csr_matrix, targets: np.ndarray) -> None:
        entries, xlogx = sorted_entries(X, targets), xlogx_table(len(targets))
        cuts = _all_cuts(entries, X.shape[1], np.bincount(targets), xlogx)
        self.cut_starts_, self.cut_points_ = cuts

    def _bins(self, columns: np.ndarray, values: np.ndarray | float) -> np.ndarray:
        """Numbered across all columns. A value on a cut falls in the bin below."""
        cut_columns = np.repeat(np.arange(len(self.cut_starts_) - 1), np.diff(self.cut_starts_))
        # Complex numbers sort as pairs do: by column, then by value.
        return columns + np.searchsorted(cut_columns + 1j * self.cut_points_, columns + 1j * values)


class Discretizer(BinsMixin, OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace each value by the number of its bin, as WEKA's supervised `Discretize` does.

    Bins are numbered from 0 in each column, and a value on a cut falls in the bin below. A column
    in which no cut pays for itself becomes all zeros. Sparse rows stay sparse. `cuts` gives the
    cut points of a column.
    """

    def fit(self, X: Matrix, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self._learn_cuts(canonical(X), np.unique(y, return_inverse=True)[1])
        return self

    def transform(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        rows, columns = canonical(X), np.arange(X.shape[1])
        zero_bins = self._bins(columns, 0)
        rows.data[:] = self._bins(rows.indices, rows.data) - zero_bins[rows.indices]
        # Where a cut lies below zero, the entries that are not stored are in a higher bin too.
        of_zero = sparse.csr_matrix(zero_bins - self.cut_starts_[:-1] - columns)
        binned = rows + sparse.csr_matrix(np.ones((rows.shape[0], 1))) @ of_zero
        return binned if sparse.issparse(X) else binned.toarray()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


@compiled()
def _all_cuts(
    entries: Entries, width: int, totals: np.ndarray, xlogx: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    starts = np.searchsorted(entries.columns, np.arange(width + 1))
    cut_starts, points, found = np.zeros(width + 1, np.int64), np.empty(len(entries.values)), 0
    for column in range(width):
        own = slice(starts[column], starts[column + 1])
        levels, below = tally(entries.values[own], entries.targets[own], totals)
        # Ranges are finished from left to right, so the cuts come out in ascending order.
        first, range_ends = 0, [len(levels)]
        while range_ends:
            cut = _accepted_cut(below, first, range_ends[-1], xlogx)
            if cut:
                range_ends.append(cut)
                continue
            first = range_ends.pop()
            if range_ends:
                points[found] = (levels[first - 1] + levels[first]) / 2
                found += 1
        cut_starts[column + 1] = found
    return cut_starts, points[:found].copy()


@compiled()
def _accepted_cut(below: np.ndarray, first: int, last: int, xlogx: np.ndarray) -> int:
    """The level that starts the upper side of the best cut, or 0 if no cut pays for itself."""
    whole, rows = spread(below, first, last, xlogx)
    best, least = 0, whole / rows
    for cut in range(first + 1, last):
        remaining = _spread_after_cut(below, first, cut, last, xlogx) / rows
        if remaining < least:
            best, least = cut, remaining
    if best == 0:
        return 0
    classes = _classes_present(below, first, last)
    cost = math.log2(rows - 1) + math.log2(3.0**classes - 2) - classes * whole / rows / LN2
    for start, end in ((first, best), (best, last)):
        side, side_rows = spread(below, start, end, xlogx)
        cost += _classes_present(below, start, end) * side / side_rows / LN2
    return best if (whole / rows - least) / LN2 > cost / rows else 0


@compiled(inline="always")
def _spread_after_cut(
    below: np.ndarray, first: int, cut: int, last: int, xlogx: np.ndarray
) -> float:
    """One running sum over both sides. Rounding in it settles ties between cuts as WEKA does."""
    total = 0.0
    for start, end in ((first, cut), (cut, last)):
        rows = 0
        for c in range(below.shape[1]):
            rows += below[end, c] - below[start, c]
            total -= xlogx[below[end, c] - below[start, c]]
        total += xlogx[rows]
    return total


@compiled(inline="always")
def _classes_present(below: np.ndarray, first: int, last: int) -> int:
    present = 0
    for c in range(below.shape[1]):
        present += below[last, c] > below[first, c]
    return present
