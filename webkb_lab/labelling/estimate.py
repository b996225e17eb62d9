"""How many of the pages that are left a model of today's labels would get right.

Training that model takes seconds. The heap's ridge regression, which teaches it, is about as often
right, and can be cross-validated in one step.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv
from sklearn.linear_model import LogisticRegression

from webkb_lab.models.base import leads
from webkb_lab.models.best.heap import _MOST_LABELS, _OF_DIRECTIONS, _RIDGE, Heap

LEAST_RANDOM = 5


class Estimate(NamedTuple):
    """With a 95% interval, which rests on so many `pages` that were drawn at random."""

    accuracy: float
    low: float
    high: float
    pages: int


def estimated(
    heap: Heap, labels: pd.Series, is_random: np.ndarray, page_leads: np.ndarray
) -> Estimate | None:
    """Each page that was drawn at random is judged by all the other labels.

    Hard pages have been labelled since it was drawn, so those that are left are easier. Their leads
    say by how much (a regression estimator, as in surveys).
    """
    is_left, rows = labels.isna().to_numpy(), np.flatnonzero(labels.notna())
    rows = rows[np.argsort(~is_random[rows], kind="stable")][:_MOST_LABELS]
    tests = is_random[rows]
    if (count := int(tests.sum())) < LEAST_RANDOM or not is_left.any():
        return None
    targets = np.unique(labels.to_numpy(object)[rows], return_inverse=True)[1]
    scores = left_out_scores(heap, rows, targets)
    right, own_leads = scores.argmax(axis=1) == targets, leads(scores)[:, None]
    share = right[tests].mean()
    if right.any() and not right.all():
        chance = LogisticRegression(C=100).fit(own_leads, right).predict_proba
        share += chance(page_leads[is_left, None])[:, 1].mean()
        share -= chance(own_leads[tests])[:, 1].mean()
    # Clopper and Pearson's interval. Wilson's is too narrow where a sample has few mistakes.
    hits = float(np.clip(share, 0, 1)) * count
    low = betaincinv(hits, count - hits + 1, 0.025) if hits else 0
    high = betaincinv(hits + 1, count - hits, 0.975) if hits < count else 1
    return Estimate(hits / count, float(low), float(high), count)


def left_out_scores(heap: Heap, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """What `Heap.scores` gives each of these rows if it learns from the others."""
    own, directions, to_mean = heap._rows[rows], heap._directions[rows], heap._to_mean
    kernel = (own @ own.T).toarray() + _OF_DIRECTIONS * directions @ directions.T
    kernel += 1 + to_mean.mean() - to_mean[rows] - to_mean[rows, None]
    sizes = np.bincount(targets)
    inverse = np.linalg.inv(kernel + np.diag(_RIDGE * sizes[targets] * len(sizes) / len(rows)))
    wanted = np.eye(len(sizes))[targets]
    shares = inverse @ wanted
    errors = shares / np.diag(inverse)[:, None]
    # The kernel is centred, so the mean score of the whole heap is the sum of the shares.
    means = shares.sum(axis=0) - inverse.sum(axis=0)[:, None] * errors
    return wanted - errors - means / 2
