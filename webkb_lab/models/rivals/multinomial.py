"""Multinomial Naive Bayes, plain and refined."""

from typing import Any, NoReturn, Self

import numpy as np
from scipy.special import softmax
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils import Tags

from webkb_lab.base.errors import InputError
from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import LinearClassifier
from webkb_lab.models.rivals.drag_pushing import refined


class MultinomialBayes(LinearClassifier):
    """scikit-learn's `MultinomialNB`, whose word counts DragPushing can then refine.

    Parameters
    ----------
    rounds : passes of DragPushing over the training rows; 0 for plain Naive Bayes.
    step : how much of a misclassified row's counts moves.
    alpha : what is added to every count.
    """

    def __init__(self, rounds: int = 0, step: float = 1.0, alpha: float = 1.0) -> None:
        self.rounds = rounds
        self.step = step
        self.alpha = alpha

    def fit(self, X: Matrix, y: Any) -> Self:
        if not self.alpha > 0:
            raise InputError(f"alpha must be above 0, not {self.alpha}")
        rows, targets = self._training_set(X, y)
        if rows.nnz and rows.data.min() < 0:
            raise InputError("Negative values in data are not counts; use the weighting count")
        plain = MultinomialNB(alpha=self.alpha).fit(rows, targets)
        self.intercept_ = plain.class_log_prior_
        counts = refined(
            rows, targets, plain.feature_count_,
            lambda counts: rows @ self._log_shares(counts).T + self.intercept_,
            self.rounds, self.step, self.alpha,
        )  # fmt: skip
        self.coef_ = self._log_shares(counts)
        return self

    def predict_proba(self, X: Matrix) -> np.ndarray:
        return softmax(self.class_scores(X), axis=1)

    @property
    def decision_function(self) -> NoReturn:
        """Like scikit-learn's Naive Bayes, it has probabilities instead."""
        raise AttributeError("decision_function")

    def _log_shares(self, counts: np.ndarray) -> np.ndarray:
        smoothed = counts + self.alpha
        return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True
        return tags
