"""How often the interval of a score on unseen sites holds the truth, in a seeded simulation."""

from itertools import product

import numpy as np
import pandas as pd

from webkb_lab.evaluation.intervals import site_interval


def coverage(
    sites: int, accuracy: float, correlation: float, draws: int = 1000
) -> tuple[float, float]:
    """Also the mean width. A site has 5 to 60 pages, and an accuracy from a beta distribution."""
    random, spread, ends = np.random.default_rng(1), 1 / correlation - 1, []
    for _ in range(draws):
        of_page = np.arange(sites).repeat(random.integers(5, 61, sites))
        own = random.beta(accuracy * spread, (1 - accuracy) * spread, sites)
        right = pd.Series(random.random(len(of_page)) < own[of_page])
        ends.append(site_interval(right, of_page, len(right)))
    low, high = np.array(ends).T
    return np.mean((low <= accuracy) & (accuracy <= high)), np.mean(high - low)


if __name__ == "__main__":
    names = ["sites", "accuracy", "correlation"]
    cases = product((2, 3, 4, 5, 10, 20, 30), (0.5, 0.8, 0.95), (0.02, 0.1, 0.3))
    rows = [(*case, *coverage(*case)) for case in cases]
    table = pd.DataFrame(rows, columns=[*names, "coverage", "width"])
    print(table.pivot(index=names[1:], columns="sites").round(3).to_string())
