import numpy as np
import pytest

import webkb_lab as lab
from webkb_lab.models.weka.c45_learning import estimated_errors


def test_the_threshold_is_a_seen_value_and_the_earlier_attribute_wins():
    X = [[value, value] for value in (1, 2, 4, 10, 11, 12)]
    model = lab.C45().fit(X, list("aaabbb"))
    assert model.to_text(["early", "late"]) == "early <= 4: a (3.0)\nearly > 4: b (3.0)"
    assert model.predict([[5, 0]]) == ["b"]


def test_a_split_that_lowers_no_error_collapses():
    model = lab.C45(pruned=False).fit([[0]] * 4 + [[1]] * 5, list("aaaaaaabb"))
    assert model.to_text() == ": a (9.0/2.0)"


def test_error_estimates_of_pure_leaves():
    # 1 - 0.25 ** (1 / rows) is 0.206, 0.143 and 0.750.
    expected = 6 * 0.206 + 9 * 0.143 + 0.750
    assert estimated_errors(np.array([[6, 0], [9, 0], [0, 1]]), 0.25) == pytest.approx(
        expected, abs=0.01
    )


def test_the_tree_can_be_drawn(sample):
    data = lab.make_dataset(sample, "binary")
    model = lab.C45().fit(data.matrix, data.labels)
    texts = [text.get_text() for text in lab.draw_tree(model, data.terms, depth=3).axes[0].texts]
    assert f"{data.terms[model.tree_.attribute[0]]} > 0?" in texts


@pytest.mark.parametrize("options", [{"confidence": 0}, {"confidence": 0.9}, {"min_leaf": 0}])
def test_options_out_of_range(options):
    with pytest.raises(lab.InputError, match=next(iter(options))):
        lab.C45(**options).fit([[0], [1]], [0, 1])
