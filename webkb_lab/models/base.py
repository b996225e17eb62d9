"""What the package's learners share: input checks, and prediction from scores."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from webkb_lab.base.errors import InputError
from webkb_lab.features.matrices import Matrix, canonical


class SparseClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that works on sparse rows, and predicts the class with the highest score.

    The first class wins a tie, as in WEKA.
    """

    classes_: np.ndarray

    def predict(self, X: Matrix) -> np.ndarray:
        scores = self.class_scores(X)
        return self.classes_[scores.argmax(axis=1)]

    def class_scores(self, X: Matrix) -> np.ndarray:
        """Shape (rows, classes). Differences between scores say how sure the model is."""
        raise NotImplementedError

    def _training_set(
        self, X: Matrix, y: Any, copy: bool = True
    ) -> tuple[sparse.csr_matrix, np.ndarray]:
        """The rows, and each one's class as a position in `classes_`.

        Without `copy`, they may be the caller's own, and in single precision.
        """
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, targets = np.unique(y, return_inverse=True)
        is_ready = not copy and sparse.issparse(X) and X.has_canonical_format and X.data.all()
        return X if is_ready else canonical(X), targets

    def _rows(self, X: Matrix) -> sparse.csr_matrix:
        check_is_fitted(self)
        return canonical(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class LinearClassifier(SparseClassifier):
    """A classifier whose scores are `X @ coef_.T + intercept_`, with one row of `coef_` a class.

    A subclass's `fit` starts with `_training_set`, which checks the input and sets `classes_`.
    """

    coef_: np.ndarray
    intercept_: np.ndarray

    def class_scores(self, X: Matrix) -> np.ndarray:
        rows = self._rows(X)
        if len(self.coef_) != len(self.classes_):
            raise InputError(
                f"{type(self).__name__}.coef_ needs a row for each class, also for two"
            )
        if rows.nnz < rows.shape[1]:
            # SciPy would copy all the weights, which for one page takes longer than reading it.
            used = np.unique(rows.indices)
            return rows[:, used] @ self.coef_[:, used].T + self.intercept_
        return rows @ self.coef_.T + self.intercept_

    def decision_function(self, X: Matrix) -> np.ndarray:
        return decisions(self.class_scores(X))

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row's columns, and what each adds to the chosen class's lead over its rival."""
        lead = self.coef_[chosen, row.indices] - self.coef_[rival, row.indices]
        return row.indices, row.data * lead


def decisions(scores: np.ndarray) -> np.ndarray:
    """Class scores as scikit-learn expects them: for two classes, the second's lead."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


def log_scores(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, np.finfo(float).tiny))


def leads(scores: np.ndarray) -> np.ndarray:
    """How far each row's best score is ahead of its second."""
    ranked = np.sort(scores, axis=-1)[..., -2:]
    return ranked[..., -1] - ranked[..., 0]
