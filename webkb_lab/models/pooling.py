"""One decision for all the pages of a site."""

from typing import Any

import numpy as np
import pandas as pd

from webkb_lab.models.best.across_sites import members


def votes_of(classifier: Any, rows: Any, scores: np.ndarray) -> np.ndarray:
    """What each page adds to its site's scores."""
    return scores + classifier.name_scores(rows) if hasattr(classifier, "name_scores") else scores


def pooled(votes: np.ndarray, sites: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Each page gets the mean of its site's votes. A page without a site stands alone."""
    numbers = np.where(sites == "", -1 - np.arange(len(sites)), pd.factorize(sites)[0])
    numbers = pd.factorize(numbers)[0]
    weights = np.ones(len(sites)) if weights is None else weights + 1e-6
    sums = members(numbers).T @ (votes * weights[:, None])
    return (sums / np.bincount(numbers, weights)[:, None])[numbers]
