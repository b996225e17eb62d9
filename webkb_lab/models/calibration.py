"""From a classifier's margin to the chance that its answer is right (after Platt, 1999).

The same margin is worth less on a site that training never saw, or on a page without links, so
each such circumstance has its own curve.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from webkb_lab.errors import warn

FOLDS = 5
# Once this many pages have been held out, further folds would hardly move a curve.
ENOUGH_PAGES = 1500
LEAST_PAGES = 20
NO_SITE, KNOWN_SITE, NEW_SITE = range(3)


class Calibration(NamedTuple):
    """`curves[view, familiarity]` is a logistic curve's slope and intercept."""

    curves: np.ndarray
    sites: frozenset[str]

    def confidence(self, scores: np.ndarray, views: np.ndarray, sites: np.ndarray) -> np.ndarray:
        slope, intercept = self.curves[views, _familiarity(sites, self.sites)].T
        return expit(slope * _margins(scores) + intercept)


class HeldOut(NamedTuple):
    """What a model that was fitted without some rows says of them."""

    classes: np.ndarray
    scores: np.ndarray
    views: np.ndarray


def calibrate(
    held_out: Callable[[np.ndarray, np.ndarray], HeldOut],
    labels: np.ndarray,
    sites: np.ndarray,
    seed: int,
) -> Calibration:
    """Fit the curves to what `held_out(training rows, test rows)` says, over some folds."""
    if len(labels) < LEAST_PAGES:
        warn(f"with only {len(labels)} training pages, the confidences are rough guesses")
    margins, right, fullest, familiarity = [], [], [], []
    for train, test in _folds(sites, seed):
        classes, scores, views = held_out(train, test)
        margins.append(_margins(scores))
        right.append(classes[scores.argmax(axis=-1)] == labels[test])
        fullest.append(views)
        familiarity.append(_familiarity(sites[test], frozenset(sites[train])))
    pooled = (np.concatenate(parts, axis=-1) for parts in (margins, right, fullest, familiarity))
    return Calibration(_curves(*pooled), frozenset(sites) - {""})


def _folds(sites: np.ndarray, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Half of the small sites are held out whole, and all other pages one by one."""
    random = np.random.default_rng(seed)
    numbers, names = pd.factorize(sites)
    whole = (random.random(len(names)) < 0.5) & (np.bincount(numbers) <= len(sites) / FOLDS)
    whole &= names != ""
    groups = np.where(whole[numbers], numbers, len(names) + np.arange(len(sites)))
    groups = np.unique(groups, return_inverse=True)[1]
    folds = random.permutation(groups.max() + 1)[groups] % FOLDS
    for fold in np.unique(folds):
        if np.sum(folds < fold) < ENOUGH_PAGES:
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def _familiarity(sites: np.ndarray, known: frozenset[str]) -> np.ndarray:
    kinds = [KNOWN_SITE if site in known else NEW_SITE for site in sites]
    return np.where(sites == "", NO_SITE, kinds)


def _margins(scores: np.ndarray) -> np.ndarray:
    """The best score's lead, compressed because Naive Bayes's can run into the hundreds."""
    ranked = np.sort(scores, axis=-1)[..., -2:]
    return np.arcsinh(ranked[..., -1] - ranked[..., 0])


def _curves(
    margins: np.ndarray, right: np.ndarray, fullest: np.ndarray, familiarity: np.ndarray
) -> np.ndarray:
    """Each is fitted to the most similar held-out pages of which there are enough."""
    curves = np.empty((len(margins), 3, 2))
    for view, kind in np.ndindex(curves.shape[:2]):
        has_view = fullest <= view
        choices = (has_view & (familiarity == kind), has_view)
        used = next((rows for rows in choices if rows.sum() >= LEAST_PAGES), slice(None))
        curves[view, kind] = _logistic_curve(margins[view, used], right[view, used])
    return curves


def _logistic_curve(margins: np.ndarray, right: np.ndarray) -> np.ndarray:
    # Platt's softened targets keep a few pages, all of them right, from promising certainty.
    hits, misses = right.sum(), (~right).sum()
    targets = np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))

    def loss(curve: np.ndarray) -> float:
        odds = curve[0] * margins + curve[1]
        return -np.mean(targets * log_expit(odds) + (1 - targets) * log_expit(-odds))

    return minimize(loss, [0, 0], bounds=[(0, None), (None, None)]).x
