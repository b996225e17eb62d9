"""Fitting and predicting against the clock, without one-off compilation."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone

from webkb_lab.models.base import SparseClassifier
from webkb_lab.models.field_svm import FieldSVM
from webkb_lab.models.hierarchical_svm import HierarchicalSVM
from webkb_lab.models.ratio_svm import RatioSVM

_COMPILED: set[str] = set()


class Trial(NamedTuple):
    model: BaseEstimator
    predicted: np.ndarray
    build_seconds: float
    predict_seconds: float


def trial(model: BaseEstimator, train: Any, labels: np.ndarray, test: Any) -> Trial:
    """Fit a fresh copy of the model, and predict the test rows."""
    model = clone(model)
    _compile_inner_loops(model[-1] if hasattr(model, "steps") else model)
    start = perf_counter()
    model.fit(train, labels)
    built = perf_counter()
    predicted = model.predict(test)
    return Trial(model, predicted, built - start, perf_counter() - built)


def _compile_inner_loops(classifier: BaseEstimator) -> None:
    """Run the classifier once on a toy problem that no line separates."""
    if isinstance(classifier, FieldSVM | HierarchicalSVM):
        classifier = RatioSVM()
    kind = f"{type(classifier).__name__} {vars(classifier)}"
    if isinstance(classifier, SparseClassifier) and kind not in _COMPILED:
        X, y = np.arange(1.0, 41).reshape(-1, 2), np.arange(20) // 5 % 2
        clone(classifier).fit(X, y).predict(X)
        _COMPILED.add(kind)
