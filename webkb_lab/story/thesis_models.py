"""Any classifier on the thesis's data sets."""

from collections.abc import Mapping

from sklearn.base import BaseEstimator
from sklearn.feature_selection import chi2
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

import webkb_lab as lab
from webkb_lab.features.matrices import Matrix
from webkb_lab.models.as_pipeline import parts_of


def adapted(models: Mapping[str, BaseEstimator]) -> dict[str, BaseEstimator]:
    """In the thesis's tf-idf, a term of every page weighs just below zero.

    A classifier that takes no negative values, such as multinomial Naive Bayes, gets zero there.
    """
    return {
        name: make_pipeline(FunctionTransformer(_at_least_zero), model)
        if lab.takes_recipe(model) and any(map(_refuses_negatives, parts_of(model)))
        else model
        for name, model in models.items()
    }


def _refuses_negatives(part: object) -> bool:
    is_tagged = isinstance(part, BaseEstimator) and get_tags(part).input_tags.positive_only
    return is_tagged or getattr(part, "score_func", None) is chi2


def _at_least_zero(weights: Matrix) -> Matrix:
    return (weights + abs(weights)) / 2
