"""Other libraries' linear classifiers as plain weights, which can be saved and explained."""

from typing import Any

import numpy as np
from scipy import sparse

from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import LinearClassifier

_BY_DECISION = """LinearClassifier LinearSVC LogisticRegression LogisticRegressionCV Perceptron
    PassiveAggressiveClassifier RidgeClassifier RidgeClassifierCV SGDClassifier""".split()
_BY_PROBABILITY = ["BernoulliNB", "ComplementNB", "MultinomialNB"]
_PREDICTING = {"predict", "predict_proba", "decision_function", "class_scores"}


class LinearWeights(LinearClassifier):
    """Made by `linear_weights`. With a `threshold_`, a value counts as 1 above it and else as 0."""

    threshold_: float | None = None

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        return super().evidence(self._rows(row), chosen, rival)

    def _rows(self, X: Matrix) -> sparse.csr_matrix:
        rows = sparse.csr_matrix(X, dtype=np.float64)
        return rows if self.threshold_ is None else (rows > self.threshold_).astype(np.float64)


def is_selector(step: Any) -> bool:
    return hasattr(step, "get_support")


def is_linear(classifier: Any) -> bool:
    return _linear_kind(classifier) is not None


def linear_weights(fitted: Any) -> LinearWeights:
    """A classifier that predicts as the fitted linear one does."""
    kind, weights = _linear_kind(fitted), LinearWeights()
    if kind in _BY_PROBABILITY:
        coef, intercept = fitted.feature_log_prob_, fitted.class_log_prior_
        if kind == "ComplementNB":
            intercept = 0
        elif kind == "BernoulliNB":
            absent = np.log1p(-np.exp(coef))
            coef, intercept = coef - absent, intercept + absent.sum(axis=1)
            weights.threshold_ = fitted.binarize
    else:
        coef, intercept = fitted.coef_, fitted.intercept_
    coef = np.atleast_2d(coef.toarray() if sparse.issparse(coef) else coef)
    intercept = np.zeros(len(coef)) + intercept
    if len(coef) == 1 < len(fitted.classes_):
        coef, intercept = np.vstack([-coef, coef]) / 2, np.append(-intercept, intercept) / 2
    weights.classes_, weights.coef_, weights.intercept_ = fitted.classes_, coef, intercept
    return weights


def _linear_kind(classifier: Any) -> str | None:
    """The known class that it predicts by. A subclass may learn in its own way, but not predict."""
    for kind in type(classifier).__mro__:
        is_known = kind.__module__.partition(".")[0] in ("sklearn", "webkb_lab")
        if is_known and kind.__name__ in (*_BY_DECISION, *_BY_PROBABILITY):
            return kind.__name__
        if not is_known and _PREDICTING & set(vars(kind)):
            return None
    return None
