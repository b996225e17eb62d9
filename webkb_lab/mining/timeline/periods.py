"""Periods: k-means on the years.

In one dimension the best clustering is found exactly by dynamic programming (Wang and Song, 2011),
so there is no random start.
"""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral

import numpy as np

from webkb_lab.base.errors import InputError, counted, warn

MOST_CHOSEN = 8
# Of numbers of periods that fit almost equally well, the largest tells the reader most.
_ALMOST = 0.04
_MOST_YEARS = 4_000
_CROWD, _FEW_YEARS = 50, 7


def check_period_count(count: int | None) -> None:
    if count is not None and (not isinstance(count, Integral) or count < 1):
        raise InputError(f"the number of periods must be 1 or more, not {count!r}")


def find_periods(years: Iterable[int], count: int | None = None) -> list[tuple[int, int]]:
    """The first and last year of each. Unless `count` is given, the silhouette chooses it."""
    check_period_count(count)
    values, weights = np.unique(np.fromiter(years, int), return_counts=True)
    if len(values) > _MOST_YEARS:
        raise InputError(f"the events fall in more than {_MOST_YEARS:,} years; give a keyword")
    if count and count > len(values) > 0:
        warn(f"the events fall in {counted(len(values), 'year')}, so there are no more periods")
    choices = _best_cuts(values, weights, min(count or MOST_CHOSEN, len(values)))
    if count is None and len(choices) > 2:
        choices = [_chosen(values, weights, choices[1:])]
    cuts = choices[-1] if choices else [0]
    return [(int(values[a]), int(values[b - 1])) for a, b in pairwise(cuts)]


def _chosen(values: np.ndarray, weights: np.ndarray, choices: list[list[int]]) -> list[int]:
    """The best silhouette, or more periods if a few early events leave all others in one."""
    scores = [_silhouette(values, weights, cuts) for cuts in choices]
    best = max(at for at, score in enumerate(scores) if score >= max(scores) - _ALMOST)
    most = max(_CROWD, 0.6 * weights.sum())

    def is_readable(cuts: list[int]) -> bool:
        return all(b - a <= _FEW_YEARS or weights[a:b].sum() <= most for a, b in pairwise(cuts))

    return next(filter(is_readable, choices[best:]), choices[best])


def _best_cuts(values: np.ndarray, weights: np.ndarray, most: int) -> list[list[int]]:
    """For 1 to `most` clusters, the bounds that give the least sum of squares."""
    centred = (values - values[:1]).astype(float)
    sums = [np.r_[0, np.cumsum(weights * centred**power)] for power in (0, 1, 2)]
    size, total, squares = (running[None, :] - running[:, None] for running in sums)
    # cost[a, b] is the sum of squares of values[a:b] about their mean.
    cost = np.where(size > 0, squares - total**2 / np.maximum(size, 1), np.inf)
    least, starts, found = np.r_[0, np.full(len(values), np.inf)], [], []
    for _ in range(most):
        totals = least[:, None] + cost
        least = totals.min(axis=0)
        starts.append(totals.argmin(axis=0))
        cuts = [len(values)]
        for start in reversed(starts):
            cuts.append(int(start[cuts[-1]]))
        found.append(cuts[::-1])
    return found


def _silhouette(values: np.ndarray, weights: np.ndarray, cuts: list[int]) -> float:
    """Events of one year count as a year apart, or each year would be a perfect period."""
    distances = np.maximum(np.abs(values[:, None] - values), 1) * weights
    means = np.add.reduceat(distances, cuts[:-1], axis=1) / np.add.reduceat(weights, cuts[:-1])
    own = np.arange(len(values)), np.repeat(np.arange(len(cuts) - 1), np.diff(cuts))
    inside = means[own]
    means[own] = np.inf
    outside = means.min(axis=1)
    return float(np.average((outside - inside) / np.maximum(inside, outside), weights=weights))
