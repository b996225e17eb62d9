"""The plain linear SVM."""

from typing import Any, Self

import numpy as np
from sklearn.svm import LinearSVC

from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import LinearClassifier


class LinearSVM(LinearClassifier):
    """scikit-learn's `LinearSVC`, kept as plain arrays so that it can be saved and explained."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Matrix, y: Any) -> Self:
        rows, targets = self._training_set(X, y)
        weights = np.zeros((1, rows.shape[1] + 1))
        if len(self.classes_) > 1:
            svm = LinearSVC(C=self.C, random_state=0).fit(rows, targets)
            weights = np.column_stack([svm.coef_, svm.intercept_])
        if len(self.classes_) == 2:
            weights = np.vstack([-weights, weights]) / 2
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        return self
