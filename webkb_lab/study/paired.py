"""Intervals and verdicts from repeated splits, whose training sets overlap.

A table of runs has one row for each split and condition, with `split`, the sizes `train` and
`test`, and the measurements.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "cannot tell"
# A gain of under one point of accuracy counts as none.
NEGLIGIBLE = 0.01


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        mean, low, high = (f"{100 * value:+z.1f}".replace("-", "−") for value in self)
        return f"{mean} points" + (f" ({low} to {high})" if np.isfinite(self.low) else "")


def estimate(values: pd.Series, runs: pd.DataFrame, comparisons: int = 1) -> Estimate:
    """The mean of one value a split, with Nadeau and Bengio's (2003) corrected 95% interval.

    The variance of the mean is `s² * (1 / splits + test / train)`. `s` is taken to be at least
    one test page, so that a few pages that always agree do not pass for certainty. With several
    `comparisons`, the intervals hold together (Bonferroni).
    """
    mean, splits = float(values.mean()), int(values.count())
    if splits < 2:
        return Estimate(mean, -np.inf, np.inf)
    train, test = runs["train"].max(), runs["test"].mean()
    error = max(values.std(), 1 / test) * np.sqrt(1 / splits + test / train)
    margin = float(stats.t.ppf(1 - 0.025 / comparisons, splits - 1) * error)
    return Estimate(mean, mean - margin, mean + margin)


def difference(
    one: pd.DataFrame, other: pd.DataFrame, of: str = "accuracy", comparisons: int = 1
) -> Estimate:
    """How far some runs lie above others, split by split. Rows of one split are averaged."""
    gaps = one.groupby("split")[of].mean() - other.groupby("split")[of].mean()
    return estimate(gaps, pd.concat([one, other]), comparisons)


def summarise(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The `accuracy` of each condition, with its interval from `low` to `high`."""
    rows = [
        (*key, *np.clip(estimate(group.groupby("split")["accuracy"].mean(), runs), 0, 1))
        for key, group in runs.groupby(list(by), sort=False)
    ]
    return pd.DataFrame(rows, columns=[*by, "accuracy", "low", "high"])


def verdict(gain: Estimate) -> str:
    """On a claim that a gain is real."""
    if gain.low > 0:
        return HOLDS
    return FAILS if gain.high < NEGLIGIBLE else UNDECIDED


def all_hold(verdicts: Sequence[str]) -> str:
    """On a claim that needs every one of its parts."""
    if FAILS in verdicts:
        return FAILS
    return HOLDS if set(verdicts) == {HOLDS} else UNDECIDED
