"""Fitting and predicting against the clock, without one-off compilation."""

from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone

from webkb_lab.models.c45 import C45
from webkb_lab.models.field_svm import FieldSVM
from webkb_lab.models.naive_bayes import NaiveBayes
from webkb_lab.models.ratio_svm import RatioSVM


class Trial(NamedTuple):
    model: BaseEstimator
    predicted: np.ndarray
    build_seconds: float
    predict_seconds: float


def trial(model: BaseEstimator, train: Any, labels: np.ndarray, test: Any) -> Trial:
    """Fit a fresh copy of the model, and predict the test rows."""
    model = clone(model)
    classifier = model[-1] if hasattr(model, "steps") else model
    if isinstance(classifier, NaiveBayes | C45 | FieldSVM | RatioSVM):
        _compile_inner_loops()
    start = perf_counter()
    model.fit(train, labels)
    built = perf_counter()
    predicted = model.predict(test)
    return Trial(model, predicted, built - start, perf_counter() - built)


@cache
def _compile_inner_loops() -> None:
    X, y = np.arange(20.0).reshape(-1, 1), np.arange(20) // 10
    for classifier in (NaiveBayes(), NaiveBayes(discretize=True), C45(), RatioSVM()):
        classifier.fit(X, y).predict(X)
