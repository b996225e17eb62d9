"""Balanced Winnow (Littlestone, 1988; for text, Dagan, Karov and Roth, 1997)."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.base.errors import InputError
from webkb_lab.features.matrices import Matrix, Rows, arrays_of
from webkb_lab.models.base import LinearClassifier

# Weights stop growing well before they overflow.
_LARGEST_EXPONENT = 200.0


class Winnow(LinearClassifier):
    """One mistake-driven learner for each class against the rest.

    A feature has a positive and a negative weight, both 1 at first, and counts by their
    difference. On a mistake, the weight on the right side is multiplied by `promotion` to the
    power of the feature's value, and the other is divided by the same. The intercept is a
    feature that is always 1.

    Parameters
    ----------
    promotion : float above 1
    passes : the most passes over the training rows.
    shuffle : take the rows in a new, seeded order in each pass.
    """

    def __init__(self, promotion: float = 1.1, passes: int = 20, shuffle: bool = True) -> None:
        self.promotion = promotion
        self.passes = passes
        self.shuffle = shuffle

    def fit(self, X: Matrix, y: Any) -> Self:
        if not self.promotion > 1 or self.passes < 1:
            raise InputError("Winnow needs a promotion above 1 and at least one pass")
        rows, targets = self._training_set(X, y)
        rows = sparse.hstack([rows, np.ones((len(targets), 1))], format="csr")
        orders = np.tile(np.arange(len(targets)), (self.passes, 1))
        if self.shuffle:
            orders = np.random.default_rng(0).permuted(orders, axis=1)
        arrays, width, rate = arrays_of(rows), rows.shape[1], np.log(self.promotion)
        signs = np.where(targets == np.arange(len(self.classes_))[:, None], 1.0, -1.0)
        weights = np.array([_learn(arrays, width, orders, own, rate) for own in signs])
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        return self


@compiled()
def _learn(
    rows: Rows, width: int, orders: np.ndarray, signs: np.ndarray, rate: float
) -> np.ndarray:
    """The two weights are always e^x and e^-x, so one exponent stands for both."""
    row_starts, columns, values = rows
    exponents, weights = np.zeros(width), np.zeros(width)
    for order in orders:
        mistakes = 0
        for row in order:
            entries = range(row_starts[row], row_starts[row + 1])
            score = 0.0
            for at in entries:
                score += values[at] * weights[columns[at]]
            if signs[row] * score > 0:
                continue
            mistakes += 1
            for at in entries:
                moved = exponents[columns[at]] + signs[row] * rate * values[at]
                exponents[columns[at]] = min(max(moved, -_LARGEST_EXPONENT), _LARGEST_EXPONENT)
                weights[columns[at]] = 2 * np.sinh(exponents[columns[at]])
        if mistakes == 0:
            break
    return weights
