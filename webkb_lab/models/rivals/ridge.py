"""The classifier of the model `encoder`."""

from typing import Any, Self

import numpy as np
from sklearn.linear_model import RidgeCV

from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import LinearClassifier


class VectorRidge(LinearClassifier):
    """Ridge regression on each class, with the penalty that best predicts left-out pages."""

    def fit(self, X: Matrix, y: Any) -> Self:
        rows, targets = self._training_set(X, y)
        wanted = np.eye(len(self.classes_))[targets]
        # One page leaves none to predict it from.
        copies = 1 + (len(targets) == 1)
        ridge = RidgeCV(np.logspace(-2, 1, 7))
        ridge.fit(rows.toarray().repeat(copies, axis=0), wanted.repeat(copies, axis=0))
        self.coef_, self.intercept_ = np.atleast_2d(ridge.coef_), np.atleast_1d(ridge.intercept_)
        return self
