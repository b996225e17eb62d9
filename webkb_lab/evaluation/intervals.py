"""95% intervals: of one accuracy, and of a mean over several splits of the same pages.

A table of runs has one row for each split and condition, with `split`, the sizes `train` and
`test`, and the measurements. `Comparison.runs` is one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv, ndtri, stdtr, stdtrit

from webkb_lab.base.errors import InputError

Z_95 = float(ndtri(0.975))
# A few sites that happen to agree do not show that all do. So the pages of a site are taken to be
# right and wrong together with at least this correlation.
_LEAST_CORRELATION = 0.05


def wilson_interval(share: float, trials: float) -> tuple[float, float]:
    pull = Z_95**2 / trials
    margin = Z_95 * np.sqrt(share * (1 - share) / trials + pull / (4 * trials))
    low, high = ((share + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def exact_interval(share: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's. Wilson's is too narrow where few trials have few mistakes."""
    hits, misses = share * trials, (1 - share) * trials
    return (
        float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0,
        float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0,
    )


def site_interval(right: pd.Series, sites: np.ndarray, pages: int) -> tuple[float, float]:
    """Korn and Graubard's (1998): the exact one, on as many pages as the sites are worth.

    One site says nothing of how sites differ.
    """
    share = right.mean()
    of_sites = (right - share).groupby(sites).agg(["sum", "size"]) / len(right)
    if len(of_sites) < 2:
        return 0.0, 1.0
    usual_size = pages * (of_sites["size"] ** 2).sum()
    worth = pages / (1 + (usual_size - 1) * _LEAST_CORRELATION)
    # A large site pulls the mean toward itself, which hides a part of its own distance from it.
    if variance := (of_sites["sum"] ** 2 / (1 - of_sites["size"])).sum():
        worth = min(worth, share * (1 - share) / variance)
    worth *= (Z_95 / stdtrit(len(of_sites) - 1, 0.975)) ** 2
    return exact_interval(share, worth)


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


class OverSplits:
    """The mean of one value a split, each weighted by its test pages, and how sure that mean is.

    The training sets overlap, so its error is Nadeau and Bengio's (2003):
    `s * sqrt(1 / splits + test / train)`. One split gives none.
    """

    def __init__(self, values: pd.Series, runs: pd.DataFrame) -> None:
        values = values.dropna()
        sizes = runs.groupby("split").agg(train=("train", "max"), test=("test", "mean"))
        # Folds of whole sites can differ much in size.
        shares = sizes["test"][values.index] / sizes["test"][values.index].sum()
        self.mean, self.error = float((values * shares).sum(min_count=1)), np.nan
        self.degrees = len(values) - 1
        if self.degrees > 0:
            train, test = sizes.mean()
            # Splits that happen to agree are no certainty: one is taken to differ by a page.
            spread = max(values.std(), 1 / test / np.sqrt(len(values)))
            self.error = spread * np.sqrt((shares**2).sum() + test / train)

    def estimate(self, comparisons: int = 1) -> Estimate:
        """With several `comparisons`, the intervals hold together (Bonferroni)."""
        margin = float(stdtrit(self.degrees, 1 - 0.025 / comparisons) * self.error)
        return Estimate(self.mean, self.mean - margin, self.mean + margin)

    def p_value(self) -> float:
        """The two-sided chance of a mean so far from zero."""
        return float(2 * stdtr(self.degrees, -abs(self.mean) / self.error))


def gaps(one: pd.DataFrame, other: pd.DataFrame, of: str = "accuracy") -> OverSplits:
    if len(one) and len(other) and set(one["split"]) != set(other["split"]):
        raise InputError("these runs have different splits, and are no pairs; use one protocol")
    values = one.groupby("split")[of].mean() - other.groupby("split")[of].mean()
    return OverSplits(values, pd.concat([one, other]))


def paired_gain(
    one: pd.DataFrame, other: pd.DataFrame, of: str = "accuracy", comparisons: int = 1
) -> Estimate:
    """How far some runs lie above others, split by split. Rows of one split are averaged.

    A split's number must stand for the same division of the pages on both sides.
    """
    gain = gaps(one, other, of).estimate(comparisons)
    return Estimate(*np.clip(gain, -1, 1).tolist()) if of.endswith("accuracy") else gain


def summarise(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The `accuracy` of each condition, with its interval from `low` to `high`."""
    rows = []
    for key, own in runs.groupby(list(by), sort=False):
        accuracy = OverSplits(own.groupby("split")["accuracy"].mean(), runs).estimate()
        rows.append((*key, *np.clip(accuracy, 0, 1)))
    return pd.DataFrame(rows, columns=[*by, "accuracy", "low", "high"])


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) adjustment: those below a level stand together at that level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
