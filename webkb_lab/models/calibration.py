"""From a classifier's margin to the chance that its answer is right (after Platt, 1999).

A *curve* is the slope and intercept of a logistic function of the margin, fitted on held-out
training pages. The same margin is worth less on a site that training never saw, or on a page
without links, so each such circumstance has its own curve.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, stdtrit

from webkb_lab.base.errors import warn
from webkb_lab.models.answers import Verdicts, pooled
from webkb_lab.models.base import leads
from webkb_lab.models.folds import FOLDS, Fold, Kinship, dealt

# A curve needs the first number of pages. Beyond the second, further folds would hardly move it.
LEAST_PAGES, ENOUGH_PAGES = 20, 1500
# With fewer pages of known sites, a curve of their own is more noise than gain.
_MANY_PAGES = 100
# Confidence is lost from this far below what all but the most unusual held-out pages reach.
_UNUSUAL, _SLACK = 0.02, 0.7
# How sure a cautious confidence is to be no higher than the true one.
_CAUTION = 0.9
NO_SITE, KNOWN_SITE, NEW_SITE = range(3)


class Tests(NamedTuple):
    """The held-out pages. `margins` and `right` have a row for each view.

    `kinds` are those of `kinds_of`, pages with one number in `units` were held out together, and
    `known` is the share of a page's terms that was known: NaN if it has none.
    """

    margins: np.ndarray
    right: np.ndarray
    views: np.ndarray
    kinds: np.ndarray
    units: np.ndarray
    known: np.ndarray

    def like(self, view: int, kind: int) -> np.ndarray:
        """The most similar of which there are enough. New sites are the safer stand-in."""
        has_view, is_new = self.views <= view, self.kinds == NEW_SITE
        if kind != KNOWN_SITE:
            return _with_enough(has_view & is_new, is_new, has_view)
        if np.sum(has_view & ~is_new) >= _MANY_PAGES:
            return has_view & ~is_new
        return _with_enough(has_view)


class Calibration(NamedTuple):
    """`curves[view, kind of site]` is for a page, and `of_sites` for a whole site's decision.

    `least_known` has the familiarity below which a page loses confidence. Such a page has
    the chance of a guess, unless `of_strangers` is a curve from pages in other languages.
    A model that learned from its guesses at a heap is surer of that heap than of later pages, so
    `later_tests` has the held-out pages again, as if they had not been in it.
    Files of version 1 have only `curves` and `sites`, and those of version 2 no `tests`.
    """

    curves: np.ndarray
    sites: frozenset[str]
    of_sites: np.ndarray | None = None
    least_known: np.ndarray | float = 0
    tests: Tests | None = None
    cautious_of_sites: np.ndarray | None = None
    of_strangers: np.ndarray | None = None
    later_tests: Tests | None = None

    def confidence(self, verdicts: Verdicts, kinds: np.ndarray) -> np.ndarray:
        views, classes = verdicts.views, len(verdicts.classes)
        margins = verdicts.own(verdicts.margins)
        blind = np.full(len(views), 1 / classes)
        if self.of_strangers is not None:
            blind = np.maximum(blind, chances(self.of_strangers, margins))
        if (tests := self.tests) is not None:
            # A page without text gets what such held-out pages earned by address and links.
            tried = np.isnan(tests.known) & (tests.views == np.arange(len(self.curves))[:, None])
            earned = ((tried & tests.right).sum(axis=1) + 1) / (tried.sum(axis=1) + classes)
            blind = np.where(np.isnan(verdicts.familiarity[:, 0]), earned[views], blind)
        return capped(chances(self.curves[views, kinds], margins), self.trust(verdicts), blind)

    def site_confidence(self, scores: np.ndarray, cautious: bool = False) -> np.ndarray:
        if cautious and self.cautious_of_sites is not None:
            return least_chances(self.cautious_of_sites, margins_of(scores))
        curve = self.curves[0, NEW_SITE] if self.of_sites is None else self.of_sites
        return chances(curve, margins_of(scores))

    def trust(self, verdicts: Verdicts) -> np.ndarray:
        """From 1 for a page like the training pages, to 0 for one that is half as familiar."""
        shares = np.nan_to_num(verdicts.familiarity) / np.maximum(self.least_known, 1e-9)
        return np.clip(2 * shares - 1, 0, 1).min(axis=1)


def calibrate(
    held_out: Callable[[np.ndarray, np.ndarray], Verdicts], kin: Kinship, seed: int
) -> Calibration:
    """Fit the curves to what `held_out(training rows, test rows)` says, over some folds."""
    labels, sites, _ = kin = kin.separable()
    if len(labels) < LEAST_PAGES:
        warn(f"with only {len(labels)} training pages, the confidences are rough guesses")
    of_pages, of_sites, familiar = [], [], []
    site_units = kin.units(by_site=True)
    for train, test in _folds(kin, seed):
        classes, _, views, votes, familiarity, _ = verdicts = held_out(train, test)
        kinds, known = kinds_of(sites[test], frozenset(sites[train])), familiarity[:, 0]
        units = np.where(kinds == NEW_SITE, site_units[test], kin.copies[test])
        of_pages.append(
            Tests(verdicts.margins, verdicts.labels == labels[test], views, kinds, units, known)
        )
        together = pooled(votes, sites[test])
        of_sites.append((margins_of(together), classes[together.argmax(axis=1)] == labels[test]))
        familiar += list(familiarity[~np.isnan(known)])
    tests = Tests(*(np.hstack(column) for column in zip(*of_pages, strict=True)))
    curves = np.empty((len(tests.margins), 3, 2))
    for view, kind in np.ndindex(curves.shape[:2]):
        used = tests.like(view, kind)
        curves[view, kind] = fitted_curve(tests.margins[view, used], tests.right[view, used])
    is_new = _with_enough(tests.kinds == NEW_SITE)
    margins, right = (np.hstack(column)[is_new] for column in zip(*of_sites, strict=True))
    curve = fitted_curve(margins, right)
    cautious = cautious_curves(curve, margins, right, tests.units[is_new])
    least_known = _SLACK * np.quantile(familiar, _UNUSUAL, axis=0) if familiar else 0
    return Calibration(curves, frozenset(sites) - {""}, curve, least_known, tests, cautious)


def _folds(kin: Kinship, seed: int) -> Iterator[Fold]:
    """Whole sites are held out where `auto` would, and with them a few pages of the others."""
    random, by_site = np.random.RandomState(seed), kin.has_sites
    places = kin.places(by_site, None, random)
    has_company = pd.Series(kin.copies).groupby(kin.sites).transform("nunique").to_numpy() > 1
    is_spare = by_site & has_company & (places >= 0)
    spare = np.where(is_spare, dealt(kin.copies, kin.strata, 2 * FOLDS, random), -1)
    for place in range(places.max() + 1):
        train, test = kin.fold(places, (places == place) | (spare == place))
        if np.isin(places, range(place)).sum() < ENOUGH_PAGES and len(train):
            yield train, test


def cross_fitted(tests: pd.DataFrame, units: np.ndarray) -> np.ndarray:
    """Each test's confidence, by a curve that is fitted to the tests of other units."""
    margins, views = np.arcsinh(tests["lead"].to_numpy()), tests["view"].to_numpy()
    right, parts = (tests["label"] == tests["predicted"]).to_numpy(), pd.factorize(units)[0] % FOLDS
    confidence = np.empty(len(tests))
    for part, view in set(zip(parts, views, strict=True)):
        others, own = parts != part, (parts == part) & (views == view)
        used = np.flatnonzero(others)[_with_enough(views[others] == view)]
        confidence[own] = chances(fitted_curve(margins[used], right[used]), margins[own])
    return confidence


def kinds_of(sites: np.ndarray, known: frozenset[str]) -> np.ndarray:
    kinds = [KNOWN_SITE if site in known else NEW_SITE for site in sites]
    return np.where(sites == "", NO_SITE, kinds)


def margins_of(scores: np.ndarray) -> np.ndarray:
    """As `Verdicts.margins`, of a whole site's scores."""
    return np.arcsinh(leads(scores))


def chances(curves: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """By one curve, or by one for each margin."""
    return expit(curves[..., 0] * margins.astype(float) + curves[..., 1])


def least_chances(curves: np.ndarray, margins: np.ndarray) -> np.ndarray:
    return chances(curves[:, None], margins).min(axis=0)


def capped(confidence: np.ndarray, trust: np.ndarray, blind: np.ndarray | float) -> np.ndarray:
    """Without trust in a page's text, an answer has no more than the `blind` chance."""
    return np.minimum(confidence, trust + (1 - trust) * blind)


def fitted_curve(margins: np.ndarray, right: np.ndarray) -> np.ndarray:
    rows, targets = np.column_stack([margins, np.ones(len(margins))]), _targets(right)

    def loss(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _losses(rows @ curve, targets), (expit(rows @ curve) - targets) @ rows

    # Between two classes that tie, the chance is a half at best.
    return minimize(loss, [0, 0], jac=True, bounds=[(0, None), (None, 0)]).x


def cautious_curves(
    curve: np.ndarray, margins: np.ndarray, right: np.ndarray, units: np.ndarray
) -> np.ndarray:
    """For some intercepts, the flattest curve that these pages do not rule out by its likelihood.

    They rule out less where the pages of one unit, such as a site, err together.
    """
    odds, targets, count = curve[0] * margins + curve[1], _targets(right), max(len(set(units)), 2)
    fitted = expit(odds)
    together = (pd.Series(right - fitted).groupby(units).sum() ** 2).sum() * count / (count - 1)
    widening = max(1, together / (fitted @ (1 - fitted)))
    most = _losses(odds, targets) + widening * stdtrit(count - 1, _CAUTION) ** 2 / 2
    slopes, curves = curve[0] * np.linspace(0, 2, 201), [curve]
    for intercept in np.unique(np.minimum(curve[1] + np.linspace(-1, 1, 21), 0)):
        is_plausible = _losses(np.outer(slopes, margins) + intercept, targets) <= most
        curves += [np.array([slope, intercept]) for slope in slopes[is_plausible][:1]]
    return np.array(curves)


def _targets(right: np.ndarray) -> np.ndarray:
    """Platt's softened ones keep a few pages, all of them right, from promising certainty."""
    hits, misses = right.sum(), (~right).sum()
    return np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))


def _losses(odds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.sum(np.logaddexp(0, odds) - targets * odds, axis=-1)


def _with_enough(*choices: np.ndarray) -> np.ndarray:
    """The first choice of pages that has enough for a curve, or else all the pages."""
    return next((rows for rows in choices if rows.sum() >= LEAST_PAGES), np.ones_like(choices[0]))
