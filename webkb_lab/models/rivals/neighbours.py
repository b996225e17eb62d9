"""k nearest neighbours by cosine."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.preprocessing import normalize

from webkb_lab.base.errors import InputError
from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import SparseClassifier

MOST_NEIGHBOURS = 30
_WORKING_MEGABYTES = 128


class Neighbours(SparseClassifier):
    """Each of the `k` nearest training rows, found by scikit-learn, votes with its cosine.

    Parameters
    ----------
    k : None takes the square root of the number of training rows, and 30 at most.
    """

    def __init__(self, k: int | None = None) -> None:
        self.k = k

    def fit(self, X: Matrix, y: Any) -> Self:
        if self.k is not None and self.k < 1:
            raise InputError(f"k must be 1 or more, not {self.k}")
        rows, self.targets_ = self._training_set(X, y)
        self.rows_ = normalize(rows)
        usual = min(MOST_NEIGHBOURS, round(rows.shape[0] ** 0.5))
        self.k_ = min(self.k or usual, rows.shape[0])
        return self

    def class_scores(self, X: Matrix) -> np.ndarray:
        cosines, nearest = self._nearest(self._rows(X))
        votes = np.zeros((len(nearest), len(self.classes_)))
        np.add.at(votes, (np.arange(len(nearest))[:, None], self.targets_[nearest]), cosines)
        return votes

    def predict_proba(self, X: Matrix) -> np.ndarray:
        """Each class's share of the votes. With no vote at all, the shares are equal."""
        votes = self.class_scores(X)
        # Features that can be negative give negative cosines.
        votes -= votes.min(axis=1, keepdims=True, initial=0)
        votes[~votes.any(axis=1)] = 1
        return votes / votes.sum(axis=1, keepdims=True)

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row's columns, and what each adds to the chosen class's lead in votes."""
        nearest = self._nearest(row)[1][0]
        sides = 1.0 * (self.targets_[nearest] == chosen) - (self.targets_[nearest] == rival)
        return row.indices, normalize(row).data * (sides @ self.rows_[nearest])[row.indices]

    def _nearest(self, rows: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        # Opening any model imports this module, and that import would slow every `predict`.
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=self.k_, metric="cosine").fit(self.rows_)
        with config_context(working_memory=_WORKING_MEGABYTES):
            distances, nearest = search.kneighbors(rows)
        return 1 - distances, nearest
