"""The classifier of the model `best`."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from webkb_lab.base.errors import InputError
from webkb_lab.features.blocks import BLOCKS
from webkb_lab.features.hashing import BLOCK_WIDTH, WIDTH
from webkb_lab.models.base import decisions
from webkb_lab.models.best.block_weights import BlockWeights
from webkb_lab.models.best.ratio_svm import RatioSVM

# The fields that each view does without: a page may lack link context, and a URL too.
VIEWS = ((), ("anchors", "links"), ("anchors", "links", "url"))


class FieldSVM(ClassifierMixin, BaseEstimator):
    """A linear SVM over all the blocks of `PageFeatures`.

    Weights learned with links would misread a page that has none as one that nobody links to.
    So there is one SVM for each view, and a page gets the fullest view that it has.

    Parameters
    ----------
    C : the cost of a margin error.
    max_features : keep only so many of the most useful features, for a smaller file.
    balance : how much of the logarithm of its size is taken from each class's score.

    Attributes
    ----------
    weights_ : BlockWeights
    svms_ : list of RatioSVM, one for each view that differs from the one before it
    centre_ : the mean weighted row, in the fields that every page has
    view_svms_ : for each view, its position in `svms_`
    """

    def __init__(self, C: float = 2.0, max_features: int | None = None, balance: float = 0) -> None:
        self.C = C
        self.max_features = max_features
        self.balance = balance

    def fit(self, X: sparse.csr_matrix, y: Any) -> Self:
        _check_features(X)
        self.weights_ = BlockWeights()
        rows = self.weights_.fit_transform(X, y)
        if self.max_features and rows.shape[1] > self.max_features:
            worth = (
                RatioSVM(self.C).fit(rows, y).coef_.std(axis=0) * np.ravel(rows.sum(axis=0)) ** 0.5
            )
            self.weights_.keep(np.sort(np.argsort(-worth, kind="stable")[: self.max_features]))
            rows = self.weights_.transform(X)
        self.centre_ = np.ravel(rows.mean(axis=0)).astype(np.float32) * self._uses(len(VIEWS) - 1)
        self.svms_: list[RatioSVM] = []
        self.view_svms_ = []
        for view in range(len(VIEWS)):
            used = self._uses(view)
            if not self.svms_ or used.sum() < self.svms_[-1].n_features_in_:
                self.svms_.append(RatioSVM(self.C).fit(rows if used.all() else rows[:, used], y))
            self.view_svms_.append(len(self.svms_) - 1)
        self.classes_, sizes = np.unique(np.asarray(y), return_counts=True)
        for svm in self.svms_:
            svm.intercept_ = (svm.intercept_ - self.balance * np.log(sizes)).astype(np.float32)
        return self

    def predict(self, X: sparse.csr_matrix) -> np.ndarray:
        scores = self.class_scores(X)
        return self.classes_[scores.argmax(axis=1)]

    def class_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        return self.view_scores(X)[self.views_of(X), np.arange(X.shape[0])]

    def decision_function(self, X: sparse.csr_matrix) -> np.ndarray:
        return decisions(self.class_scores(X))

    def view_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        """Shape (views, rows, classes)."""
        check_is_fitted(self)
        _check_features(X)
        rows = self.weights_.transform(X)
        return np.array(
            [
                self.svms_[svm].class_scores(rows[:, self._uses(view)])
                for view, svm in enumerate(self.view_svms_)
            ]
        )

    def views_of(self, X: sparse.csr_matrix) -> np.ndarray:
        """The fullest view that each row has."""
        pages = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
        views = np.full(X.shape[0], len(VIEWS) - 1)
        for view in reversed(range(len(VIEWS) - 1)):
            added = _blocks_of(VIEWS[view + 1]) & ~_blocks_of(VIEWS[view])
            views[pages[added[X.indices // BLOCK_WIDTH]]] = view
        return views

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row's columns, and what each adds to the chosen class's lead over its rival."""
        view = self.views_of(row)[0]
        used, svm = self._uses(view), self.svms_[self.view_svms_[view]]
        columns, lead = svm.evidence(self.weights_.transform(row)[:, used], chosen, rival)
        return self.weights_.columns_[used][columns], lead

    def _uses(self, view: int) -> np.ndarray:
        """Which weighted columns a view has. One that would have none keeps them all."""
        used = ~_blocks_of(VIEWS[view])[self.weights_.blocks]
        return used if used.any() or view == 0 else self._uses(view - 1)


def _blocks_of(fields: tuple[str, ...]) -> np.ndarray:
    return np.array([block.field in fields for block in BLOCKS.values()])


def _check_features(X: Any) -> None:
    if not sparse.issparse(X) or X.format != "csr" or X.shape[1] != WIDTH:
        raise InputError(
            "FieldSVM takes the matrix that PageFeatures makes; use make_model('best')"
        )
