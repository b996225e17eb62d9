"""Folds that keep related pages together: near-duplicates, and the pages of a site."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.base.urls import domain_of
from webkb_lab.corpus.duplicates import first_copies, first_equal, first_joined
from webkb_lab.corpus.label_names import rarest_codes
from webkb_lab.corpus.select import sites_of

Fold = tuple[np.ndarray, np.ndarray]
FOLDS = 5
# A few strays on other hosts do not make a second site to learn from.
_MOST_ON_ONE_SITE = 0.9


class Kinship(NamedTuple):
    """Each page's label, its site or "", and the position of its first near-duplicate."""

    labels: np.ndarray
    sites: np.ndarray
    copies: np.ndarray

    @classmethod
    def of(cls, pages: pd.DataFrame) -> "Kinship":
        return cls(pages["label"].to_numpy(object), sites_of(pages), first_copies(pages))

    @property
    def strata(self) -> np.ndarray:
        """The class by which each page is dealt into folds."""
        return rarest_codes(self.labels)

    @property
    def has_sites(self) -> bool:
        """Whether most pages of each class have a site, and most classes come from several."""
        known = pd.Series(self.sites != "").groupby(self.strata).mean()
        return bool(known.min() > 0.5) and self._has_several(self.sites)

    @property
    def owners(self) -> np.ndarray:
        """Each page's domain, so that a firm's shop and blog are one site. If too few classes come
        from several domains, as with the departments of one university, it is the page's host."""
        domains = np.array(list(map(domain_of, self.sites)), object)
        return domains if self._has_several(domains) else self.sites

    def classes_on_one(self, sites: np.ndarray) -> list[str]:
        pages = pd.DataFrame({"label": self.strata, "site": sites, "copy": self.copies})
        distinct = pages[pages["site"] != ""].drop_duplicates(["label", "copy"])
        shares = distinct.groupby("label")["site"].value_counts(normalize=True)
        several = shares.groupby("label").max().loc[lambda most: most <= _MOST_ON_ONE_SITE]
        return sorted(set(self.strata) - set(several.index))

    def _has_several(self, sites: np.ndarray) -> bool:
        return 2 * len(self.classes_on_one(sites)) < len(set(self.strata))

    def separable(self) -> "Kinship":
        """Where a class is only ever one page many times, copies are all there is to learn from."""
        is_varied = pd.Series(self.copies).groupby(self.strata).nunique() > 1
        return self if is_varied.sum() > 1 else self._replace(copies=np.arange(len(self.copies)))

    def units(self, by_site: bool) -> np.ndarray:
        """Pages with one number share a fold. Sites that have a page in common count as one."""
        if not by_site:
            return self.copies
        sites = np.where(self.sites == "", self.copies, first_equal(self.owners))
        joined = first_joined(sites, self.copies)
        # Stock pages, such as "not found", can chain more sites than a fold holds.
        return np.where(np.bincount(joined)[joined] > len(joined) / FOLDS, sites, joined)

    def places(self, by_site: bool, count: int | None, random: np.random.RandomState) -> np.ndarray:
        """Each page's fold. A page without a site might be of any, so by site it has none: -1.

        By default there are no more folds than most classes have units. A class that only some
        folds test is the smallest in their training, and would be right less often than by chance.
        """
        is_used = self.sites != "" if by_site else np.ones(len(self.sites), bool)
        units, labels = self.units(by_site)[is_used], self.strata[is_used]
        count = count or int(np.clip(pd.Series(units).groupby(labels).nunique().median(), 2, FOLDS))
        places = np.full(len(is_used), -1)
        places[is_used] = dealt(units, labels, count, random)
        return places

    def folds(self, by_site: bool, count: int | None, random: np.random.RandomState) -> list[Fold]:
        places = self.places(by_site, count, random)
        return [self.fold(places, places == place) for place in range(places.max() + 1)]

    def fold(self, places: np.ndarray, is_test: np.ndarray) -> Fold:
        """No copy of a test page trains."""
        is_train = (places >= 0) & ~np.isin(self.copies, self.copies[is_test])
        return np.flatnonzero(is_train), np.flatnonzero(is_test)


def site_groups(sites: np.ndarray) -> np.ndarray:
    """A number for each page's site. A page without one is a group of its own."""
    return np.where(sites == "", np.arange(len(sites)), first_equal(sites))


def dealt(
    units: np.ndarray, labels: np.ndarray, count: int, random: np.random.RandomState
) -> np.ndarray:
    """Each page's fold. A unit goes to the one that has least of its classes so far.

    NumPy never changes the numbers of a `RandomState`, so the seed alone decides.
    """
    units, targets = pd.factorize(units)[0], pd.factorize(labels)[0]
    pages = np.zeros((units.max() + 1, targets.max() + 1))
    np.add.at(pages, (units, targets), 1)
    sizes, totals = pages.sum(axis=1), pages.sum(axis=0)
    held, places = np.zeros((count, len(totals))), np.empty(len(pages), int)
    # The large ones go roughly first, so that the small ones can even the folds out.
    for unit in np.argsort(-sizes * random.uniform(size=len(sizes)), kind="stable"):
        crowding = (held * pages[unit] / totals**2).sum(axis=1)
        places[unit] = np.lexsort([held.sum(axis=1), crowding])[0]
        held[places[unit]] += pages[unit]
    return places[units]
