import pytest

import webkb_lab as lab
from webkb_lab.evaluation.percentage_split import JavaRandom


def test_the_numbers_of_javas_generator():
    random = JavaRandom(42)
    assert [random.next_int(10) for _ in range(5)] == [0, 3, 8, 4, 0]


def test_half_a_row_rounds_up_and_every_row_is_used_once():
    train, test = next(lab.PercentageSplit(65).split(range(10)))
    assert len(train) == 7
    assert sorted([*train, *test]) == list(range(10))


@pytest.mark.parametrize("percent", [0, 100, -5, float("nan"), "70", 1])
def test_a_split_with_an_empty_side_is_refused(percent):
    with pytest.raises(lab.InputError):
        next(lab.PercentageSplit(percent).split(range(10)))
