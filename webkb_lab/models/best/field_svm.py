"""The classifier of the model `best`."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from webkb_lab.corpus.label_names import membership, rarest_codes
from webkb_lab.features.blocks import BLOCKS
from webkb_lab.features.page_features import PageFeatures
from webkb_lab.models.base import FieldClassifier
from webkb_lab.models.best.block_weights import BlockWeights
from webkb_lab.models.best.ratio_svm import RatioSVM

# The fields that each view does without: a page may lack link context, and a URL too.
VIEWS = ((), ("anchors", "links"), ("anchors", "links", "url"))
_FIELDS = [block.field for block in BLOCKS.values()]
# Solving more exactly changes about one label in a thousand, as often for the worse.
_TOLERANCE = 0.1


class FieldSVM(FieldClassifier):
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

    UNREAD = np.array([np.isin(_FIELDS, fields) for fields in VIEWS])

    def __init__(self, C: float = 2.0, max_features: int | None = None, balance: float = 0) -> None:
        self.C = C
        self.max_features = max_features
        self.balance = balance

    def fit(self, X: sparse.csr_matrix, y: Any, several: bool = False) -> Self:
        self._check(X, PageFeatures)
        self.classes_, sizes = np.unique(np.asarray(y), return_counts=True)
        if several:
            self.classes_, has = membership(y)
            sizes = has.sum(axis=0)
        self.weights_ = BlockWeights()
        rows = self.weights_.fit_transform(X, rarest_codes(np.asarray(y)) if several else y)
        if self.max_features and rows.shape[1] > self.max_features:
            spread = RatioSVM(self.C).fit(rows, y).coef_.std(axis=0)
            worth = spread * np.ravel(rows.sum(axis=0)) ** 0.5
            self.weights_.keep(np.sort(np.argsort(-worth, kind="stable")[: self.max_features]))
            rows = self.weights_.transform(X)
        self.centre_ = np.ravel(rows.mean(axis=0)).astype(np.float32) * self._uses(len(VIEWS) - 1)
        self.svms_: list[RatioSVM] = []
        self.view_svms_ = []
        # The views are much alike, so each SVM starts from the solution of the one before.
        duals = np.zeros((len(sizes), rows.shape[0]))
        for used in map(self._uses, range(len(VIEWS))):
            if not self.svms_ or used.sum() < self.svms_[-1].n_features_in_:
                svm = RatioSVM(self.C, tol=_TOLERANCE)
                svm.fit(rows if used.all() else rows[:, used], y, duals, several)
                svm.intercept_ = (svm.intercept_ - self.balance * np.log(sizes)).astype(np.float32)
                self.svms_.append(svm)
            self.view_svms_.append(len(self.svms_) - 1)
        return self

    def class_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        return self.view_scores(X)[self.views_of(X), np.arange(X.shape[0])]

    def view_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        check_is_fitted(self)
        self._check(X, PageFeatures)
        rows, svms = self.weights_.transform(X), [self.svms_[at] for at in self.view_svms_]
        return np.array([svm.class_scores(rows[:, self._uses(n)]) for n, svm in enumerate(svms)])

    def familiarity(self, X: sparse.csr_matrix) -> np.ndarray:
        share = self._known_share(X, list(BLOCKS).index("main text"), self.weights_.columns_)
        # A file of version 1 has no centre.
        if not hasattr(self, "centre_"):
            return np.column_stack([share, np.ones(len(share))])
        # Squared, the likeness falls off about as quickly as the share does.
        return np.column_stack([share, (self.weights_.transform(X) @ self.centre_) ** 2])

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
        used = ~self.UNREAD[view, self.weights_.blocks]
        return used if used.any() or view == 0 else self._uses(view - 1)
