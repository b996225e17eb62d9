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
from webkb_lab.models.base import leads
from webkb_lab.models.pooling import pooled

FOLDS = 5
# Once this many pages have been held out, further folds would hardly move a curve.
ENOUGH_PAGES = 1500
LEAST_PAGES = 20
_UNUSUAL = 0.05
NO_SITE, KNOWN_SITE, NEW_SITE = range(3)


class Calibration(NamedTuple):
    """`curves[view, familiarity]` is a logistic curve's slope and intercept.

    `of_sites` is the curve of a whole site's decision. `least_known` has the `familiarities`
    that nearly all held-out pages reached. Files of version 1 have neither.
    """

    curves: np.ndarray
    sites: frozenset[str]
    of_sites: np.ndarray | None = None
    least_known: np.ndarray | float = 0

    def confidence(self, scores: np.ndarray, views: np.ndarray, sites: np.ndarray) -> np.ndarray:
        slope, intercept = self.curves[views, _familiarity(sites, self.sites)].T
        return expit(slope * _margins(scores) + intercept)

    def site_confidence(self, scores: np.ndarray) -> np.ndarray:
        slope, intercept = self.curves[0, NEW_SITE] if self.of_sites is None else self.of_sites
        return expit(slope * _margins(scores) + intercept)

    def trust(self, known: np.ndarray) -> np.ndarray:
        """From 1 for a page like the training pages, to 0 for one that is half as familiar."""
        return np.clip(2 * known / np.maximum(self.least_known, 1e-9) - 1, 0, 1).min(axis=1)


class HeldOut(NamedTuple):
    """What a model that was fitted without some rows says of them."""

    classes: np.ndarray
    scores: np.ndarray
    views: np.ndarray
    votes: np.ndarray
    known: np.ndarray


def calibrate(
    held_out: Callable[[np.ndarray, np.ndarray], HeldOut],
    labels: np.ndarray,
    sites: np.ndarray,
    seed: int,
) -> Calibration:
    """Fit the curves to what `held_out(training rows, test rows)` says, over some folds."""
    if len(labels) < LEAST_PAGES:
        warn(f"with only {len(labels)} training pages, the confidences are rough guesses")
    margins, right, fullest, familiarity, known, site_margins, site_right = ([] for _ in range(7))
    for train, test in _folds(sites, seed):
        classes, scores, views, votes, shares = held_out(train, test)
        known.append(shares)
        margins.append(_margins(scores))
        right.append(classes[scores.argmax(axis=-1)] == labels[test])
        fullest.append(views)
        familiarity.append(_familiarity(sites[test], frozenset(sites[train])))
        of_sites, is_new = pooled(votes, sites[test]), familiarity[-1] == NEW_SITE
        site_margins.extend(_margins(of_sites)[is_new])
        site_right.extend((classes[of_sites.argmax(axis=1)] == labels[test])[is_new])
    joined = (np.concatenate(parts, axis=-1) for parts in (margins, right, fullest, familiarity))
    has_sites = len(site_right) >= LEAST_PAGES
    return Calibration(
        _curves(*joined),
        frozenset(sites) - {""},
        _logistic_curve(np.array(site_margins), np.array(site_right)) if has_sites else None,
        np.quantile(np.concatenate(known), _UNUSUAL, axis=0),
    )


def cross_fitted(tests: pd.DataFrame, units: np.ndarray) -> np.ndarray:
    """Each test's confidence, by a curve that is fitted to the tests of other units."""
    margins, views = np.arcsinh(tests["lead"].to_numpy()), tests["view"].to_numpy()
    right, parts = (tests["label"] == tests["predicted"]).to_numpy(), pd.factorize(units)[0] % FOLDS
    confidence = np.empty(len(tests))
    for part, view in set(zip(parts, views, strict=True)):
        used = _enough((parts != part) & (views == view), parts != part)
        own = (parts == part) & (views == view)
        slope, intercept = _logistic_curve(margins[used], right[used])
        confidence[own] = expit(slope * margins[own] + intercept)
    return confidence


def _enough(*choices: np.ndarray) -> np.ndarray:
    """The first choice of pages that has enough for a curve, or else the last."""
    return next((rows for rows in choices if rows.sum() >= LEAST_PAGES), choices[-1])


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
    return np.arcsinh(leads(scores))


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
        return -np.sum(targets * log_expit(odds) + (1 - targets) * log_expit(-odds))

    # Between two classes that tie, the chance is a half at best.
    return minimize(loss, [0, 0], bounds=[(0, None), (None, 0)]).x
