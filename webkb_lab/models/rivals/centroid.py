"""The centroid classifier, plain and refined."""

from typing import Any, Self

import numpy as np
from sklearn.preprocessing import normalize

from webkb_lab.features.matrices import Matrix, class_sums
from webkb_lab.models.base import LinearClassifier
from webkb_lab.models.rivals.drag_pushing import refined


class Centroid(LinearClassifier):
    """The class whose summed training rows have the highest cosine with the row.

    scikit-learn's `NearestCentroid` measures Euclidean distance, which is another classifier.

    Parameters
    ----------
    rounds : passes of DragPushing over the training rows; 0 for the plain centroid.
    step : how much of a misclassified row moves.
    """

    def __init__(self, rounds: int = 0, step: float = 1.0) -> None:
        self.rounds = rounds
        self.step = step

    def fit(self, X: Matrix, y: Any) -> Self:
        rows, targets = self._training_set(X, y)
        sums = refined(
            rows, targets, class_sums(rows, targets), lambda sums: rows @ normalize(sums).T,
            self.rounds, self.step,
        )  # fmt: skip
        self.coef_, self.intercept_ = normalize(sums), np.zeros(len(sums))
        return self
