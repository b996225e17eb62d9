"""A linear SVM whose features are rescaled for each class."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from joblib import cpu_count
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.base.errors import InputError
from webkb_lab.corpus.label_names import membership
from webkb_lab.features.matrices import Matrix, Rows, pages_having
from webkb_lab.models.base import LinearClassifier

MAX_PASSES = 1000
# A step that goes a little past its row's own optimum brings the whole there sooner.
_OVERSHOOT = 1.3
# Even a feature that is spread evenly over the classes keeps a little weight.
_LEAST_RATIO = 1e-3


class RatioSVM(LinearClassifier):
    """One-against-the-rest SVMs with squared hinge loss, on rescaled features.

    For each class, a feature is multiplied by a power of its Naive Bayes log-count ratio (after
    Wang and Manning, 2012). Solved by dual coordinate descent (Hsieh et al., 2008), one class
    on each core.

    Parameters
    ----------
    C : float
        The cost of a margin error.
    ratio_power : float
        0 gives the plain SVM, the same as scikit-learn's `LinearSVC`.
    tol : float
        Stop when no row's projected gradient is steeper than this.

    Attributes
    ----------
    coef_ : ndarray of shape (classes, features)
    intercept_ : ndarray of shape (classes,)
    """

    def __init__(self, C: float = 1.0, ratio_power: float = 0.25, tol: float = 0.05) -> None:
        self.C = C
        self.ratio_power = ratio_power
        self.tol = tol

    def fit(
        self, X: Matrix, y: Any, duals: np.ndarray | None = None, several: bool = False
    ) -> Self:
        """`duals`, of shape (classes, rows), is where to start. The solution is written to it.

        With `several`, a label such as `a;b` is one of both classes.
        """
        if not self.C > 0:
            raise InputError(f"C must be above 0, not {self.C}")
        rows, targets = self._training_set(X, y, copy=False)
        has = targets[:, None] == np.arange(len(self.classes_))
        if several:
            self.classes_, has = membership(y)
        pages_with = pages_having(rows)
        alphas = np.zeros((len(self.classes_), len(targets))) if duals is None else duals
        # Unsigned indices spare the compiled loops a check for negative ones.
        columns = rows.indices.astype(np.int32, copy=False).view(np.uint32)
        arrays = (rows.indptr.astype(np.uint64), columns, rows.data)

        def solve(target: int) -> np.ndarray:
            members = has[:, target]
            scales = _squared_scales(rows[members], pages_with, self.ratio_power)
            signs = np.where(members, 1.0, -1.0)
            return _descend(arrays, signs, scales, alphas[target], 0.5 / self.C, self.tol)

        with ThreadPoolExecutor(cpu_count()) as pool:
            # The largest classes take longest, so they start first.
            order = np.argsort(-has.sum(axis=0))
            weights = np.array(list(pool.map(solve, order)))[np.argsort(order)]
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        return self


def _squared_scales(members: sparse.csr_matrix, pages_with: np.ndarray, power: float) -> np.ndarray:
    """One for each feature. The average stored entry keeps its size."""
    inside = pages_having(members) + 1
    outside = pages_with - inside + 2
    ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
    scales = (np.abs(ratios) + _LEAST_RATIO) ** (2 * power)
    mean = np.average(scales, weights=pages_with) if pages_with.any() else 1
    return (scales / mean).astype(np.float32)


# LinearSVC needs a rescaled copy of the rows for each class, and takes twice as long on WebKB.
@compiled(nogil=True)
def _descend(
    X: Rows, signs: np.ndarray, squares: np.ndarray, alphas: np.ndarray, slack: float, tol: float
) -> np.ndarray:
    """The weights for unscaled rows, and then the intercept. `squares` are the squared scales."""
    (row_starts, columns, values), rows = X, len(signs)
    # Waiting for memory takes most of the time, so each weight lies beside its scale.
    pairs, curvature = np.zeros((len(squares) + 1, 2), np.float32), np.zeros(rows)
    weights, scales = pairs[:, 0], pairs[:-1, 1]
    scales[:] = squares

    def add(row: int, amount: float) -> None:
        weights[-1] += amount
        for at in range(row_starts[row], row_starts[row + 1]):
            weights[columns[at]] += amount * np.float64(values[at]) * scales[columns[at]]

    for row in range(rows):
        if alphas[row] > 0:
            add(row, alphas[row] * signs[row])
    order, active, state, previous_steepest = np.arange(rows), rows, 1, np.inf
    for _ in range(MAX_PASSES):
        for position in range(active):
            state = state * 48271 % 2147483647
            other = state % (position + 1)
            order[position], order[other] = order[other], order[position]
        saw_all, steepest, position = active == rows, 0.0, 0
        while position < active:
            row = order[position]
            entries = range(row_starts[row], row_starts[row + 1])
            score = np.float64(weights[-1])
            for at in entries:
                score += np.float64(values[at]) * weights[columns[at]]
            slope = signs[row] * score - 1 + alphas[row] * slack
            if alphas[row] == 0 and slope > previous_steepest:
                # Far outside the margin: set aside until the others have settled.
                active -= 1
                order[position], order[active] = order[active], row
                continue
            position += 1
            steepness = abs(slope) if alphas[row] > 0 else -slope
            steepest = max(steepest, steepness)
            if steepness < tol / 4:
                # So small a step is not worth its time.
                continue
            if curvature[row] == 0:
                curvature[row] = 1 + slack
                for at in entries:
                    curvature[row] += np.float64(values[at]) ** 2 * scales[columns[at]]
            change = max(-alphas[row], -_OVERSHOOT * slope / curvature[row])
            alphas[row] += change
            add(row, change * signs[row])
        if steepest >= tol:
            previous_steepest = steepest / 4
        elif saw_all:
            break
        else:
            active = rows
    return weights
