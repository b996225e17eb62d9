import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import webkb_lab as lab


def cuts(values, labels):
    model = lab.NaiveBayes(discretize=True).fit(np.reshape(values, (-1, 1)), list(labels))
    return model.cuts(0).tolist()


@pytest.mark.parametrize("log_space", [False, True])
def test_worked_example(log_space):
    # Class a: mean 1/3, deviation 0.471, mass 0.355 around 1. Class b: deviation 1/6, mass 0.997.
    model = lab.NaiveBayes(log_space=log_space).fit([[0], [0], [1], [1], [1], [1]], list("aaabbb"))
    assert model.predict_proba([[1]])[0, 1] == pytest.approx(0.737, abs=5e-4)


def test_a_class_far_behind_underflows_unless_logarithms_are_summed():
    X, y = np.repeat([[0] * 500, [1] * 500], 3, axis=0), list("aaabbb")
    mostly_b = [[0] * 200 + [1] * 300]
    assert lab.NaiveBayes().fit(X, y).predict_proba(mostly_b).tolist() == [[1, 0]]
    assert lab.NaiveBayes(log_space=True).fit(X, y).predict(mostly_b) == ["b"]


def test_mdl_cuts_worked_by_hand():
    # Gain 1 bit against a cost of (log2 3 + log2 7 - 2) / 4 = 0.598.
    assert cuts([1, 2, 3, 4], "aabb") == [2.5]
    # Gain 0.311 against (log2 3 + log2 7 - 2 + 2 * 0.918) / 4 = 1.057.
    assert cuts([1, 2, 3, 4], "abab") == []
    # Gain 0.918 against (log2 11 + log2 25 - 3 * 1.585 + 2) / 12 = 0.446, then 1 against 0.452.
    assert cuts([-2] * 4 + [0] * 4 + [5] * 4, "aaaabbbbcccc") == [-1, 2.5]


def test_the_cost_of_a_cut_counts_rows_and_not_distinct_values():
    # Gain 0.459. The cost is (log2 5 + 2.644) / 6 = 0.828; with one candidate it would be 0.441.
    assert cuts([0, 0, 1, 1, 1, 1], "aaabbb") == []


def test_bins_are_counted_with_laplace_and_a_cut_belongs_below():
    model = lab.NaiveBayes(discretize=True).fit([[1], [2], [3], [4]], list("aabb"))
    assert model.predict_proba([[2.5], [2.6]]).tolist() == [[0.75, 0.25], [0.25, 0.75]]


@given(arrays(float, (12, 4), elements=st.integers(-2, 3)), st.booleans())
def test_log_space_equals_the_product_when_nothing_underflows(X, discretize):
    y = np.arange(12) % 3
    product, summed = (lab.NaiveBayes(discretize, flag).fit(X, y) for flag in (False, True))
    assert product.predict_proba(X) == pytest.approx(summed.predict_proba(X))
