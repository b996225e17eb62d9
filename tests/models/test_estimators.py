from sklearn.utils.estimator_checks import parametrize_with_checks

import webkb_lab as lab

ESTIMATORS = [
    lab.NaiveBayes(),
    lab.NaiveBayes(discretize=True),
    lab.NaiveBayes(log_space=True),
    lab.C45(),
    lab.RatioSVM(),
    lab.Centroid(),
    lab.Centroid(rounds=5),
    lab.MultinomialBayes(),
    lab.MultinomialBayes(rounds=5),
    lab.Neighbours(),
    lab.Winnow(),
    lab.LinearSVM(),
]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learn_accepts(estimator, check):
    # This check needs an array library other than NumPy, which none of these claims to support.
    if check.func.__name__ != "check_array_api_input":
        check(estimator)
