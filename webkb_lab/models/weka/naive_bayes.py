"""Naive Bayes for numeric attributes, as WEKA computes it (John and Langley, 1995)."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import ndtr, softmax

from webkb_lab.base.compiled import compiled
from webkb_lab.features.discretizer import Cuts, bin_counts, bin_numbers, mdl_cuts
from webkb_lab.features.matrices import Matrix, sorted_columns
from webkb_lab.models.base import SparseClassifier, log_scores

CONSTANT_PRECISION = 0.01
LEAST_LIKELIHOOD = 1e-75
RESCALE = 1e75
_ROWS_AT_ONCE = 1000


class NaiveBayes(SparseClassifier):
    """WEKA's `NaiveBayes`, which is not scikit-learn's `GaussianNB`.

    Each attribute has a precision: the mean gap between its distinct training values. Values are
    rounded to it, and a value's likelihood is the class's normal mass within half a precision.

    Parameters
    ----------
    discretize : bool
        Cut each attribute into bins by MDL and count them instead, as WEKA's `-D` does.
    log_space : bool
        Sum logarithms. WEKA multiplies in column order, so a class that falls far behind
        underflows to zero and stays there; the default does the same.

    Attributes
    ----------
    prior_ : ndarray of shape (classes,)
    precision_ : ndarray of shape (attributes,), without `discretize`
    mean_, deviation_ : ndarray of shape (attributes, classes), without `discretize`
    cut_starts_, cut_points_ : the MDL cuts, with `discretize`; see `cuts`
    bin_likelihood_ : ndarray of shape (bins of all attributes, classes), with `discretize`
    """

    def __init__(self, discretize: bool = False, log_space: bool = False) -> None:
        self.discretize = discretize
        self.log_space = log_space

    def fit(self, X: Matrix, y: Any) -> Self:
        rows, targets = self._training_set(X, y)
        totals = np.bincount(targets)
        self.prior_ = (totals + 1) / (len(targets) + len(totals))
        if self.discretize:
            self._fit_bins(rows, targets, totals)
        else:
            self._fit_normals(rows, targets, totals)
        return self

    def predict_proba(self, X: Matrix) -> np.ndarray:
        rows = self._rows(X)
        if self.log_space:
            return softmax(self._log_joint(rows), axis=1)
        at_zero = self._likelihood_at_zero()
        # A column without cuts multiplies by exactly 1, but still gives rescaling a turn.
        columns = np.arange(len(at_zero))
        if self.discretize:
            has_cuts = np.diff(self.cut_starts_) > 0
            columns = np.flatnonzero(has_cuts | np.roll(has_cuts, 1))
        joint = np.vstack(
            [
                _running_product(
                    part.indptr, part.indices, self._likelihood(part), at_zero, columns, self.prior_
                )
                for part in _in_parts(rows)
            ]
        )
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X: Matrix) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    def class_scores(self, X: Matrix) -> np.ndarray:
        if self.log_space:
            return self.exact_scores(X)
        return log_scores(self.predict_proba(X))

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row's columns, and how far each moves the log odds from what a zero would give."""
        shift = np.log(self._likelihood(row)) - np.log(self._likelihood_at_zero()[row.indices])
        return row.indices, shift[:, chosen] - shift[:, rival]

    def exact_scores(self, X: Matrix) -> np.ndarray:
        """`class_scores` without underflow, so that far-behind classes can be told apart."""
        return self._log_joint(self._rows(X))

    def cuts(self, attribute: int) -> np.ndarray:
        """One attribute's MDL cut points."""
        return self.cut_points_[self.cut_starts_[attribute] : self.cut_starts_[attribute + 1]]

    def _fit_bins(self, X: sparse.csr_matrix, targets: np.ndarray, totals: np.ndarray) -> None:
        cuts = mdl_cuts(X, targets)
        self.cut_starts_, self.cut_points_ = cuts
        bins = np.diff(cuts.starts) + 1
        smoothed_totals = totals + np.repeat(bins, bins)[:, None]
        self.bin_likelihood_ = (bin_counts(X, targets, cuts) + 1) / smoothed_totals

    def _fit_normals(self, X: sparse.csr_matrix, targets: np.ndarray, totals: np.ndarray) -> None:
        columns = sorted_columns(X)
        self.precision_ = _precisions(columns.starts, columns.values, len(targets))
        rounded = _rounded(X.data, self.precision_[X.indices])
        cells = X.indices.astype(np.int64) * len(totals) + np.repeat(targets, np.diff(X.indptr))
        sums, squares = (
            np.bincount(cells, weights, X.shape[1] * len(totals)).reshape(-1, len(totals))
            for weights in (rounded, rounded * rounded)
        )
        self.mean_ = sums / totals
        deviation = np.sqrt(np.abs(squares - self.mean_ * sums) / totals)
        self.deviation_ = np.maximum(deviation, self.precision_[:, None] / 6)

    def _likelihood(self, X: sparse.csr_matrix) -> np.ndarray:
        """Shape (stored entries, classes)."""
        if self.discretize:
            return self.bin_likelihood_[bin_numbers(X, Cuts(self.cut_starts_, self.cut_points_))[0]]
        precision = self.precision_[X.indices, None]
        deviation = self.deviation_[X.indices]
        distance = _rounded(X.data[:, None], precision) - self.mean_[X.indices]
        # The difference cancels to nothing far in the upper tail, in WEKA too.
        upper = ndtr((distance + precision / 2) / deviation)
        lower = ndtr((distance - precision / 2) / deviation)
        return np.maximum(upper - lower, LEAST_LIKELIHOOD)

    def _likelihood_at_zero(self) -> np.ndarray:
        """Shape (attributes, classes)."""
        width = self.n_features_in_
        zeros = sparse.csr_matrix((np.zeros(width), np.arange(width), [0, width]), (1, width))
        return self._likelihood(zeros)

    def _log_joint(self, X: sparse.csr_matrix) -> np.ndarray:
        at_zero = np.log(self._likelihood_at_zero())
        shifts = []
        for part in _in_parts(X):
            entries = np.arange(part.nnz)
            owner = sparse.csr_matrix(
                (np.ones(part.nnz), entries, part.indptr), (part.shape[0], part.nnz)
            )
            shifts.append(owner @ (np.log(self._likelihood(part)) - at_zero[part.indices]))
        return np.log(self.prior_) + at_zero.sum(axis=0) + np.vstack(shifts)


def _in_parts(X: sparse.csr_matrix) -> list[sparse.csr_matrix]:
    """A few rows at a time, to bound the table of likelihoods."""
    return [X[start : start + _ROWS_AT_ONCE] for start in range(0, X.shape[0], _ROWS_AT_ONCE)]


def _rounded(values: np.ndarray, precision: np.ndarray) -> np.ndarray:
    return np.rint(values / precision) * precision


@compiled()
def _precisions(starts: np.ndarray, values: np.ndarray, rows: int) -> np.ndarray:
    """Gaps are added one by one: the last bit decides how a value halfway between two rounds."""
    precisions = np.full(len(starts) - 1, CONSTANT_PRECISION)
    for column in range(len(precisions)):
        at, end = starts[column], starts[column + 1]
        zero_pending = end - at < rows
        total, gaps, previous = 0.0, 0, np.nan
        while at < end or zero_pending:
            if zero_pending and (at == end or values[at] > 0):
                value, zero_pending = 0.0, False
            else:
                value = values[at]
                at += 1
            if value > previous:
                total += value - previous
                gaps += 1
            previous = value
        if gaps:
            precisions[column] = total / gaps
    return precisions


@compiled()
def _running_product(
    row_starts: np.ndarray,
    entry_columns: np.ndarray,
    at_entry: np.ndarray,
    at_zero: np.ndarray,
    columns: np.ndarray,
    prior: np.ndarray,
) -> np.ndarray:
    joint = np.empty((len(row_starts) - 1, len(prior)))
    for row in range(len(joint)):
        for c in range(len(prior)):
            joint[row, c] = prior[c]
        entry, end = row_starts[row], row_starts[row + 1]
        for column in columns:
            while entry < end and entry_columns[entry] < column:
                entry += 1
            stored = entry < end and entry_columns[entry] == column
            largest = 0.0
            for c in range(len(prior)):
                joint[row, c] *= at_entry[entry, c] if stored else at_zero[column, c]
                largest = max(largest, joint[row, c])
            if largest < LEAST_LIKELIHOOD:
                for c in range(len(prior)):
                    joint[row, c] *= RESCALE
    return joint
