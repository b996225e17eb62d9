"""Supervised discretization by minimum description length (Fayyad and Irani, 1993)."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from webkb_lab.base.compiled import compiled
from webkb_lab.features.matrices import (
    Matrix,
    canonical,
    sorted_columns,
    spread,
    tally_column,
    xlogx_table,
)

LN2 = math.log(2)


class Discretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace each value by the number of its bin, as WEKA's supervised `Discretize` does.

    Bins are numbered from 0 in each column, and a value on a cut falls in the bin below. A column
    in which no cut pays for itself becomes all zeros. Sparse rows stay sparse.

    Attributes
    ----------
    cut_starts_, cut_points_ : the cuts of all columns; see `cuts`
    """

    def fit(self, X: Matrix, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        targets = np.unique(y, return_inverse=True)[1]
        self.cut_starts_, self.cut_points_ = mdl_cuts(canonical(X), targets)
        return self

    def transform(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        rows = canonical(X)
        entry_bins, zero_bins = bin_numbers(rows, Cuts(self.cut_starts_, self.cut_points_))
        rows.data[:] = entry_bins - zero_bins[rows.indices]
        # Where a cut lies below zero, the entries that are not stored are in a higher bin too.
        of_zero = sparse.csr_matrix(zero_bins - self.cut_starts_[:-1] - np.arange(len(zero_bins)))
        binned = rows + sparse.csr_matrix(np.ones((rows.shape[0], 1))) @ of_zero
        return binned if sparse.issparse(X) else binned.toarray()

    def cuts(self, column: int) -> np.ndarray:
        """One column's cut points, ascending."""
        return self.cut_points_[self.cut_starts_[column] : self.cut_starts_[column + 1]]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class Cuts(NamedTuple):
    """Column j's cut points are `points[starts[j]:starts[j + 1]]`, ascending.

    A value equal to a cut point falls in the bin below it.
    """

    starts: np.ndarray
    points: np.ndarray


def mdl_cuts(X: sparse.csr_matrix, targets: np.ndarray) -> Cuts:
    """Each column's cuts, for rows with class numbers `targets`."""
    totals = np.bincount(targets)
    return Cuts(*_all_cuts(*sorted_columns(X), targets, totals, xlogx_table(len(targets))))


def bin_numbers(X: sparse.csr_matrix, cuts: Cuts) -> tuple[np.ndarray, np.ndarray]:
    """The bin of each stored entry, and of a zero in each column, numbered across all columns."""
    columns = np.arange(X.shape[1], dtype=X.indices.dtype)
    return _bins(X.indices, X.data, *cuts), _bins(columns, np.zeros(len(columns)), *cuts)


def bin_counts(X: sparse.csr_matrix, targets: np.ndarray, cuts: Cuts) -> np.ndarray:
    """Shape (bins of all columns, classes): how many rows of each class fall in each bin."""
    totals = np.bincount(targets)
    entry_bins, zero_bins = bin_numbers(X, cuts)
    entry_targets = np.repeat(targets, np.diff(X.indptr))
    size = (X.shape[1] + len(cuts.points)) * len(totals)
    counts = np.bincount(entry_bins * len(totals) + entry_targets, minlength=size)
    counts -= np.bincount(zero_bins[X.indices] * len(totals) + entry_targets, minlength=size)
    table = counts.reshape(-1, len(totals))
    table[zero_bins] += totals
    return table


@compiled()
def _bins(
    columns: np.ndarray, values: np.ndarray, starts: np.ndarray, points: np.ndarray
) -> np.ndarray:
    bins = np.empty(len(values), np.int64)
    for entry, column in enumerate(columns):
        cut = starts[column]
        while cut < starts[column + 1] and values[entry] > points[cut]:
            cut += 1
        bins[entry] = cut + column
    return bins


@compiled()
def _all_cuts(
    starts: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    targets: np.ndarray,
    totals: np.ndarray,
    xlogx: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    levels = np.empty(len(targets) + 1)
    below = np.empty((len(targets) + 2, len(totals)), np.int64)
    range_ends = np.empty(len(targets) + 1, np.int64)
    cut_starts = np.zeros(len(starts), np.int64)
    points = np.empty(len(values))
    found = 0
    for column in range(len(starts) - 1):
        range_ends[0] = tally_column(
            values, rows, starts[column], starts[column + 1], targets, totals, levels, below
        )
        # Ranges are finished from left to right, so the cuts come out in ascending order.
        first, top = 0, 0
        while top >= 0:
            cut = _accepted_cut(below, first, range_ends[top], xlogx)
            if cut > 0:
                top += 1
                range_ends[top] = cut
                continue
            first = range_ends[top]
            top -= 1
            if top >= 0:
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
