"""Naive Bayes for numeric attributes, as WEKA computes it (John and Langley, 1995)."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import ndtr, softmax

from webkb_lab.base.compiled import compiled
from webkb_lab.features.discretizer import BinsMixin
from webkb_lab.features.levels import by_column_and_value
from webkb_lab.features.matrices import Matrix, Rows, entry_rows, in_parts, pages_having
from webkb_lab.models.base import SparseClassifier, log_scores

CONSTANT_PRECISION = 0.01
LEAST_LIKELIHOOD = 1e-75
RESCALE = 1e75
_ROWS_AT_ONCE = 1000


class NaiveBayes(BinsMixin, SparseClassifier):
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
        products = []
        for part in in_parts(rows, _ROWS_AT_ONCE):
            likelihoods = part.indptr, part.indices, self._likelihood(part)
            products.append(_running_product(likelihoods, at_zero, columns, self.prior_))
        joint = np.vstack(products)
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

    def _fit_bins(self, X: sparse.csr_matrix, targets: np.ndarray, totals: np.ndarray) -> None:
        self._learn_cuts(X, targets)
        bins, zero_bins = np.diff(self.cut_starts_) + 1, self._bins(np.arange(X.shape[1]), 0)
        counts, entry_targets = np.zeros((bins.sum(), len(totals))), targets[entry_rows(X)]
        # Every row starts in the bin of zero, and each stored entry moves it to its own.
        counts[zero_bins] = totals
        np.add.at(counts, (zero_bins[X.indices], entry_targets), -1)
        np.add.at(counts, (self._bins(X.indices, X.data), entry_targets), 1)
        self.bin_likelihood_ = (counts + 1) / (totals + np.repeat(bins, bins)[:, None])

    def _fit_normals(self, X: sparse.csr_matrix, targets: np.ndarray, totals: np.ndarray) -> None:
        self.precision_ = _precisions(X)
        rounded = _rounded(X.data, self.precision_[X.indices])
        cells = X.indices.astype(np.int64) * len(totals) + targets[entry_rows(X)]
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
            return self.bin_likelihood_[self._bins(X.indices, X.data)]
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
        shifts = np.zeros((X.shape[0], len(self.prior_)))
        for number, part in enumerate(in_parts(X, _ROWS_AT_ONCE)):
            of_entries = np.log(self._likelihood(part)) - at_zero[part.indices]
            np.add.at(shifts, number * _ROWS_AT_ONCE + entry_rows(part), of_entries)
        return np.log(self.prior_) + at_zero.sum(axis=0) + shifts


def _rounded(values: np.ndarray, precision: np.ndarray) -> np.ndarray:
    return np.rint(values / precision) * precision


def _precisions(X: sparse.csr_matrix) -> np.ndarray:
    """Gaps are added one by one: the last bit decides how a value halfway between two rounds."""
    with_zero = np.flatnonzero(pages_having(X) < X.shape[0])
    columns, values = np.append(X.indices, with_zero), np.append(X.data, np.zeros(len(with_zero)))
    order = by_column_and_value(columns, values)
    columns, gaps = columns[order], np.diff(values[order])
    is_gap = (np.diff(columns) == 0) & (gaps > 0)
    owners = columns[1:][is_gap]
    sums, counts = (
        np.bincount(owners, gaps[is_gap], X.shape[1]),
        np.bincount(owners, None, X.shape[1]),
    )
    return np.where(counts > 0, sums / np.maximum(counts, 1), CONSTANT_PRECISION)


@compiled()
def _running_product(
    likelihoods: Rows, at_zero: np.ndarray, columns: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    row_starts, entry_columns, at_entry = likelihoods
    joint = np.empty((len(row_starts) - 1, len(prior)))
    for row in range(len(joint)):
        joint[row] = prior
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
                joint[row] *= RESCALE
    return joint
