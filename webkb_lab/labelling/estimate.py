"""How many of the pages that are left a model of today's labels would get right.

Training that model takes seconds. The heap's ridge regression, which teaches it, is about as often
right, and can be cross-validated in one step.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from webkb_lab.evaluation.intervals import exact_interval
from webkb_lab.models.base import leads
from webkb_lab.models.best.heap import MOST_LABELS, Heap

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
    rows = rows[np.argsort(~is_random[rows], kind="stable")][:MOST_LABELS]
    tests = is_random[rows]
    if (count := int(tests.sum())) < LEAST_RANDOM or not is_left.any():
        return None
    targets = np.unique(labels.to_numpy(object)[rows], return_inverse=True)[1]
    scores = heap.left_out_scores(rows, targets)
    right, own_leads = scores.argmax(axis=1) == targets, leads(scores)[:, None]
    share = right[tests].mean()
    if right.any() and not right.all():
        chance = LogisticRegression(C=100).fit(own_leads, right).predict_proba
        share += chance(page_leads[is_left, None])[:, 1].mean()
        share -= chance(own_leads[tests])[:, 1].mean()
    share = float(np.clip(share, 0, 1))
    return Estimate(share, *exact_interval(share, count), count)
