from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.mining.timeline.periods import find_periods


def squares(years, periods):
    inside = ([year for year in years if start <= year <= end] for start, end in periods)
    return sum(np.var(group) * len(group) for group in inside)


@given(st.lists(st.integers(1980, 2020), min_size=1, max_size=10), st.integers(1, 4))
def test_no_other_split_has_a_smaller_sum_of_squares(years, count):
    values = sorted(set(years))
    count = min(count, len(values))
    splits = (
        [(values[a], values[b - 1]) for a, b in pairwise([0, *cuts, len(values)])]
        for cuts in combinations(range(1, len(values)), count - 1)
    )
    found = find_periods(years, count)
    assert len(found) == count and found == find_periods(years[::-1], count)
    assert squares(years, found) == pytest.approx(min(squares(years, split) for split in splits))


@pytest.mark.parametrize(
    "periods",
    [
        [],
        [(2003, 2003)],
        [(1950, 1959), (2000, 2002)],
        [(1950, 1952), (1990, 1992), (2000, 2002)],
        [(1901, 1904), (1930, 1931), (1960, 1965), (1990, 1993), (2020, 2021)],
    ],
)
def test_the_data_choose_the_number(periods):
    years = [year for start, end in periods for year in range(start, end + 1)]
    assert find_periods(years) == find_periods(years * 3) == periods


def test_one_early_event_does_not_leave_all_others_in_one_period():
    assert len(find_periods([1200, *list(range(1970, 2000)) * 5])) > 2


def test_more_periods_than_years():
    with pytest.warns(lab.LabWarning, match="2 years"):
        assert find_periods([2003, 2007], 5) == [(2003, 2003), (2007, 2007)]
