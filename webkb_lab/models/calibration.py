"""What held-out training pages show of how far a model's answers can be trusted.

The same margin is worth less on a site that training never saw, or on a page without links, so
each such circumstance has its own curve.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.base.errors import warn
from webkb_lab.models.base import leads
from webkb_lab.models.curves import (
    LEAST_PAGES,
    cautious_curves,
    chances,
    fitted_curve,
    least_chances,
    margins_of,
    with_enough,
)
from webkb_lab.models.folds import FOLDS, Fold, Kinship, dealt
from webkb_lab.models.pooling import pooled

# Once this many pages have been held out, further folds would hardly move a curve.
ENOUGH_PAGES = 1500
# With fewer pages of known sites, a curve of their own is more noise than gain.
_MANY_PAGES = 100
# Confidence is lost from this far below what all but the most unusual held-out pages reach.
_UNUSUAL, _SLACK = 0.02, 0.7
NO_SITE, KNOWN_SITE, NEW_SITE = range(3)


class Tests(NamedTuple):
    """The held-out pages. `margins` and `right` have a row for each view, and `known` is the share
    of a page's terms that was known: NaN if it has none."""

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
            return with_enough(has_view & is_new, is_new, has_view, self.kinds >= 0)
        if np.sum(has_view & ~is_new) >= _MANY_PAGES:
            return has_view & ~is_new
        return with_enough(has_view, self.kinds >= 0)


class Calibration(NamedTuple):
    """`curves[view, kind of site]` is for a page, and `of_sites` for a whole site's decision.

    `least_known` has the `familiarities` below which a page loses confidence.
    Files of version 1 have only `curves` and `sites`, and those of version 2 no `tests`.
    """

    curves: np.ndarray
    sites: frozenset[str]
    of_sites: np.ndarray | None = None
    least_known: np.ndarray | float = 0
    tests: Tests | None = None
    cautious_of_sites: np.ndarray | None = None

    def site_confidence(self, scores: np.ndarray, cautious: bool = False) -> np.ndarray:
        curve = self.curves[0, NEW_SITE] if self.of_sites is None else self.of_sites
        if cautious and self.cautious_of_sites is not None:
            return least_chances(self.cautious_of_sites, margins_of(leads(scores)))
        return chances(curve, margins_of(leads(scores)))

    def trust(self, known: np.ndarray) -> np.ndarray:
        """From 1 for a page like the training pages, to 0 for one that is half as familiar."""
        shares = np.nan_to_num(known) / np.maximum(self.least_known, 1e-9)
        return np.clip(2 * shares - 1, 0, 1).min(axis=1)

    def blind_chance(self, views: np.ndarray, known: np.ndarray, classes: int) -> np.ndarray:
        """That of a guess. For a page without text, what such pages earned by address and links."""
        if (tests := self.tests) is None:
            return np.full(len(views), 1 / classes)
        tried = np.isnan(tests.known) & (tests.views == np.arange(len(self.curves))[:, None])
        earned = ((tried & tests.right).sum(axis=1) + 1) / (tried.sum(axis=1) + classes)
        return np.where(np.isnan(known), earned[views], 1 / classes)


class HeldOut(NamedTuple):
    """What a model that was fitted without some rows says of them."""

    classes: np.ndarray
    scores: np.ndarray
    views: np.ndarray
    votes: np.ndarray
    known: np.ndarray


def calibrate(
    held_out: Callable[[np.ndarray, np.ndarray], HeldOut], kin: Kinship, seed: int
) -> Calibration:
    """Fit the curves to what `held_out(training rows, test rows)` says, over some folds."""
    labels, sites, _ = kin = kin.separable()
    if len(labels) < LEAST_PAGES:
        warn(f"with only {len(labels)} training pages, the confidences are rough guesses")
    parts, of_sites, known = [], [], []
    site_units = kin.units(by_site=True)
    for train, test in _folds(kin, seed):
        classes, scores, views, votes, shares = held_out(train, test)
        kinds = kinds_of(sites[test], frozenset(sites[train]))
        units = np.where(kinds == NEW_SITE, site_units[test], kin.copies[test])
        right = classes[scores.argmax(axis=-1)] == labels[test]
        parts.append((margins_of(leads(scores)), right, views, kinds, units, shares[:, 0]))
        together = pooled(votes, sites[test])
        is_right = classes[together.argmax(axis=1)] == labels[test]
        of_sites.append((margins_of(leads(together)), is_right))
        known.append(shares[~np.isnan(shares[:, 0])])
    tests = Tests(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))
    curves = np.empty((len(tests.margins), 3, 2))
    for view, kind in np.ndindex(curves.shape[:2]):
        used = tests.like(view, kind)
        curves[view, kind] = fitted_curve(tests.margins[view, used], tests.right[view, used])
    is_new = with_enough(tests.kinds == NEW_SITE, tests.kinds >= 0)
    margins, right = (np.concatenate(column)[is_new] for column in zip(*of_sites, strict=True))
    curve, texts = fitted_curve(margins, right), np.concatenate(known)
    return Calibration(
        curves,
        frozenset(sites) - {""},
        curve,
        _SLACK * np.quantile(texts, _UNUSUAL, axis=0) if len(texts) else 0,
        tests,
        cautious_curves(curve, margins, right, tests.units[is_new]),
    )


def _folds(kin: Kinship, seed: int) -> Iterator[Fold]:
    """Whole sites are held out where `auto` would, and with them a few pages of the others."""
    random, by_site = np.random.RandomState(seed), kin.has_sites
    places = kin.places(by_site, None, random)
    has_company = pd.Series(kin.copies).groupby(kin.sites).transform("nunique").to_numpy() > 1
    is_spare = by_site & has_company & (places >= 0)
    spare = np.where(is_spare, dealt(kin.copies, kin.labels, 2 * FOLDS, random), -1)
    for place in range(places.max() + 1):
        train, test = kin.fold(places, (places == place) | (spare == place))
        if np.isin(places, range(place)).sum() < ENOUGH_PAGES and len(train):
            yield train, test


def kinds_of(sites: np.ndarray, known: frozenset[str]) -> np.ndarray:
    kinds = [KNOWN_SITE if site in known else NEW_SITE for site in sites]
    return np.where(sites == "", NO_SITE, kinds)
