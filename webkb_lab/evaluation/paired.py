"""Intervals and tests on several splits of the same pages, whose training sets overlap.

A table of runs has one row for each split and condition, with `split`, the sizes `train` and
`test`, and the measurements. `Comparison.runs` is one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from webkb_lab.base.errors import InputError


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.mean):
            return "too few pages to compare"
        # An end that only just clears zero must not look as if it touched it.
        digits = [1, *(2 if 0.005 <= abs(100 * end) < 0.05 else 1 for end in self[1:])]
        texts = (f"{100 * value:+z.{n}f}" for value, n in zip(self, digits, strict=True))
        mean, low, high = (text.replace("-", "−") for text in texts)
        return f"{mean} points" + (f" ({low} to {high})" if np.isfinite(self.low) else "")


def estimate(values: pd.Series, runs: pd.DataFrame, comparisons: int = 1) -> Estimate:
    """The mean of one value a split, with its 95% interval. One split gives none.

    With several `comparisons`, the intervals hold together (Bonferroni).
    """
    mean = _mean(values, runs)
    margin = float(stdtrit(values.count() - 1, 1 - 0.025 / comparisons) * _error(values, runs))
    return Estimate(mean, mean - margin, mean + margin)


def p_value(values: pd.Series, runs: pd.DataFrame) -> float:
    """The two-sided chance of a mean so far from zero."""
    return float(2 * stdtr(values.count() - 1, -abs(_mean(values, runs)) / _error(values, runs)))


def _shares(values: pd.Series, runs: pd.DataFrame) -> pd.Series:
    """Each split's share of the test pages. Folds of whole sites can differ much in size."""
    sizes = runs.groupby("split")["test"].mean()[values.dropna().index]
    return sizes / sizes.sum()


def _mean(values: pd.Series, runs: pd.DataFrame) -> float:
    return float((values * _shares(values, runs)).sum(min_count=1))


def _error(values: pd.Series, runs: pd.DataFrame) -> float:
    """Nadeau and Bengio's (2003) standard error: `s * sqrt(1 / splits + test / train)`."""
    if values.count() < 2:
        return np.nan
    sizes = runs.groupby("split").agg(train=("train", "max"), test=("test", "mean")).mean()
    # Splits that happen to agree do not pass for certainty: one is taken to differ by a page.
    spread = max(values.std(), 1 / sizes["test"] / np.sqrt(values.count()))
    return spread * np.sqrt((_shares(values, runs) ** 2).sum() + sizes["test"] / sizes["train"])


def gaps(one: pd.DataFrame, other: pd.DataFrame, of: str = "accuracy") -> pd.Series:
    return one.groupby("split")[of].mean() - other.groupby("split")[of].mean()


def paired_gain(
    one: pd.DataFrame, other: pd.DataFrame, of: str = "accuracy", comparisons: int = 1
) -> Estimate:
    """How far some runs lie above others, split by split. Rows of one split are averaged.

    A split's number must stand for the same division of the pages on both sides.
    """
    if len(one) and len(other) and set(one["split"]) != set(other["split"]):
        raise InputError("these runs have different splits, and are no pairs; use one protocol")
    gain = estimate(gaps(one, other, of), pd.concat([one, other]), comparisons)
    return Estimate(*np.clip(gain, -1, 1).tolist()) if of.endswith("accuracy") else gain


def summarise(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The `accuracy` of each condition, with its interval from `low` to `high`."""
    rows = [
        (*key, *np.clip(estimate(group.groupby("split")["accuracy"].mean(), runs), 0, 1))
        for key, group in runs.groupby(list(by), sort=False)
    ]
    return pd.DataFrame(rows, columns=[*by, "accuracy", "low", "high"])


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) adjustment: those below a level stand together at that level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
