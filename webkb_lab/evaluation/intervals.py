"""The 95% interval of an accuracy."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv, ndtri, stdtrit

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
