import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import webkb_lab as lab


@given(arrays(float, (30, 3), elements=st.sampled_from([-2, -1, 0, 0.5, 3])))
def test_bins_count_the_cuts_below_a_value_whether_sparse_or_dense(X):
    y = np.sign(X[:, 0])
    fitted, bayes = lab.Discretizer().fit(X, y), lab.NaiveBayes(discretize=True).fit(X, y)
    expected = np.column_stack([np.searchsorted(bayes.cuts(j), X[:, j]) for j in range(3)])
    assert np.array_equal(fitted.transform(X), expected)
    assert np.array_equal(fitted.transform(sparse.csr_matrix(X)).toarray(), expected)


def test_three_classes_in_a_row_get_two_cuts():
    X, y = np.arange(-15.0, 15)[:, None], np.repeat(list("abc"), 10)
    fitted = lab.Discretizer().fit(X, y)
    assert fitted.cuts(0) == pytest.approx([-5.5, 4.5])
    assert fitted.transform([[-99], [-5.5], [0], [99]]).ravel().tolist() == [0, 0, 1, 2]
