"""The plain linear SVM."""

from typing import Any, Self

import numpy as np
from sklearn.svm import LinearSVC

from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import LinearClassifier
from webkb_lab.models.linear_weights import linear_weights


class LinearSVM(LinearClassifier):
    """scikit-learn's `LinearSVC`, kept as plain arrays so that it can be saved and explained."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Matrix, y: Any) -> Self:
        rows, targets = self._training_set(X, y)
        self.coef_, self.intercept_ = np.zeros((1, rows.shape[1])), np.zeros(1)
        if len(self.classes_) > 1:
            fitted = linear_weights(LinearSVC(C=self.C, random_state=0).fit(rows, targets))
            self.coef_, self.intercept_ = fitted.coef_, fitted.intercept_
        return self
