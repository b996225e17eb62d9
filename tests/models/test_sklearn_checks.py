import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import webkb_lab as lab

IN_THE_CATALOGUE = [entry.classifier() for entry in lab.MODELS.values() if entry.weighting]


@parametrize_with_checks(
    [*IN_THE_CATALOGUE, lab.NaiveBayes(log_space=True), lab.RatioSVM(), lab.Discretizer()]
)
def test_scikit_learn_accepts(estimator, check):
    if check.func.__name__ == "check_array_api_input":
        pytest.skip("these estimators take NumPy and SciPy arrays only")
    check(estimator)
