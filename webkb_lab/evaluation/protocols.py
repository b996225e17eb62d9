"""Protocols: the ways of dividing labelled pages into training and test sets."""

import re
import warnings
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from inspect import signature
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator, PredefinedSplit, RepeatedStratifiedKFold

from webkb_lab.base.errors import InputError, check_choice, check_seed, in_one_line, listing
from webkb_lab.corpus.label_names import are_several, rarest_codes
from webkb_lab.corpus.select import sites_of
from webkb_lab.evaluation.percentage_split import PercentageSplit
from webkb_lab.models.folds import FOLDS, Fold, Kinship
from webkb_lab.models.importing import import_named
from webkb_lab.page.table import text_column

# A name, a number of folds for `cv`, a scikit-learn splitter, or the folds themselves.
Protocol: TypeAlias = str | int | BaseCrossValidator | Iterable[Fold]

PROTOCOLS = ("auto", "split:P", "cv", "cv:10", "cv:5x3", "by-site", "by-university", "module:name")
MAX_FOLDS = 10_000
ALWAYS_TRAINING = "misc"
_LEAST_FAIR_TESTS = 20


class Division:
    """Labelled pages and their `folds`, each the positions of its training and its test pages.

    `positions` says where each row of the user's table is among the pages, or -1 if it is not.
    """

    def __init__(
        self,
        pages: pd.DataFrame,
        protocol: Protocol,
        seed: int = 1,
        hierarchy: bool = False,
        positions: np.ndarray | None = None,
    ) -> None:
        check_seed(seed)
        self.pages, self.seed, self.hierarchy = pages, int(seed), hierarchy
        self.labels, self.sites = pages["label"].to_numpy(object), sites_of(pages)
        self.several = are_several(self.labels)
        self._is_suggested = np.array(text_column(pages, "drawn"), object) == "suggested"
        self.protocol = name = _name_of(protocol)
        kind = name.partition(":")[0]
        if not isinstance(protocol, str | int):
            self.folds = self._own_folds(protocol, positions)
        elif name.startswith("split:"):
            self.folds = list(PercentageSplit(_percent(name), seed).split(pages))
        elif kind == "cv":
            self.folds = self._cross_validation()
        elif kind in ("auto", "by-site"):
            self.folds = self._keeping_kin(by_site=kind == "by-site")
        elif ":" in name:
            self.folds = self._own_folds(import_named(name), positions)
        else:
            check_choice("protocol", name, PROTOCOLS)
            self.folds = self._by_university()

    @cached_property
    def kin(self) -> Kinship:
        return Kinship.of(self.pages)

    @cached_property
    def by_site(self) -> bool:
        """Whether the folds' pages all have a site, and no fold has one on both sides."""

        def are_apart(sites: np.ndarray) -> bool:
            sides = ((set(sites[a]), set(sites[b])) for a, b in self.folds)
            return all(a.isdisjoint(b) and "" not in a | b for a, b in sides)

        keeps_kin = self.protocol.startswith(("auto", "by-site"))
        is_apart = are_apart(self.sites) and (keeps_kin or are_apart(self.kin.owners))
        return is_apart or self.protocol == "by-university"

    @cached_property
    def question(self) -> str:
        """What a score is of, in words that can follow "the model's accuracy"."""
        where = "sites that it has not seen" if self.by_site else "more pages of these same sites"
        if any(self._is_suggested[test].any() for _, test in self.folds):
            return f"on {where}, if they are as hard as those that were suggested"
        return f"on {where}"

    @cached_property
    def units(self) -> np.ndarray:
        """Pages with one number are held out together, and so are no independent tests."""
        if self.protocol == "by-university":
            return pd.factorize(self.pages["university"])[0]
        if self.by_site or self.protocol.startswith("auto"):
            return self.kin.units(self.by_site)
        return np.arange(len(self.pages))

    @cached_property
    def baseline(self) -> float:
        """The accuracy of always answering the largest class of the training pages."""
        labels = self.pages["label"]
        right = [labels.iloc[test] == labels.iloc[train].mode()[0] for train, test in self.folds]
        return float(np.concatenate(right).mean())

    def _keeping_kin(self, by_site: bool) -> list[Fold]:
        count, repeats = _counts(self.protocol)
        if by_site:
            self._check_sites()
            if len(set(self.sites)) < 2:
                only = self.sites[0]
                raise InputError(
                    f"by-site needs two sites or more, but all pages are on {only}; use auto"
                )
        kin, random = self.kin.separable(), np.random.RandomState(self.seed)
        holds_sites, most = by_site or kin.has_sites, count if ":" in self.protocol else None
        folds = [fold for _ in range(repeats) for fold in kin.folds(holds_sites, most, random)]
        # With as few sites as folds, a repeat is the same test, and would only seem to add proof.
        folds = list({test.tobytes(): (train, test) for train, test in folds}.values())
        can_learn = (np.isin(kin.strata[test], kin.strata[train]).any() for train, test in folds)
        if not (all(len(train) for train, _ in folds) and (by_site or any(can_learn))):
            raise InputError(
                "no class has pages both to train and to test on; add more pages of each, "
                + ("from other sites" if holds_sites else "and not copies")
            )
        # Pages that were suggested for being hard are no fair test, if there are others.
        is_fair = ~self._is_suggested
        if not by_site and is_fair.sum() >= _LEAST_FAIR_TESTS:
            return [(train, test[is_fair[test]]) for train, test in folds if is_fair[test].any()]
        return folds

    def _cross_validation(self) -> list[Fold]:
        count, repeats = _counts(self.protocol)
        strata = pd.Series(rarest_codes(self.labels))
        sizes = strata.value_counts().sort_index()
        if (self.hierarchy or self.several) and len(strata) >= count:
            # A tree's leaves may have fewer pages than there are folds. They are dealt as one.
            is_rare = strata.map(sizes) < count
            strata = strata.mask(is_rare, "" if is_rare.sum() >= count else sizes.idxmax())
        elif small := [f"{name!r} has {size}" for name, size in sizes[sizes < count].items()]:
            raise InputError(
                f"{count} folds need at least {count} pages of each class, but {listing(small)}; "
                "add pages, leave such classes out with --classes, or use auto"
            )
        cv = RepeatedStratifiedKFold(n_splits=count, n_repeats=repeats, random_state=self.seed)
        return list(cv.split(self.pages, strata))

    def _by_university(self) -> list[Fold]:
        places = np.array(text_column(self.pages, "university"), dtype=object)
        held_out = sorted(set(places) - {ALWAYS_TRAINING, ""})
        if not held_out or len(set(places)) < 2:
            raise InputError(
                "by-university needs a `university` column with two values or more, "
                "as WebKB and the sample have; use by-site"
            )
        return [(np.flatnonzero(places != one), np.flatnonzero(places == one)) for one in held_out]

    def _own_folds(self, protocol: Any, positions: np.ndarray | None) -> list[Fold]:
        name, is_splitter = self.protocol, hasattr(protocol, "split")
        if isinstance(protocol, type):
            raise InputError(
                f"the protocol is a class; make one of it, as in {protocol.__name__}()"
            )
        if not is_splitter and not isinstance(protocol, Iterable):
            raise InputError(
                f"a {type(protocol).__name__} is no protocol; give a name such as auto, "
                "a scikit-learn splitter, or a list of (training rows, test rows)"
            )
        # Folds that were made beforehand count the rows of the user's table, also unused ones.
        if positions is None or (is_splitter and not isinstance(protocol, PredefinedSplit)):
            positions = np.arange(len(self.pages))
        if isinstance(protocol, PredefinedSplit) and len(protocol.test_fold) != len(positions):
            raise InputError(
                f"the PredefinedSplit has {len(protocol.test_fold):,} rows and the table of pages "
                f"{len(positions):,}; give a fold, or -1, for every row"
            )
        try:
            given = self._split_by(protocol) if is_splitter else islice(protocol, MAX_FOLDS + 1)
            sides = ((positions[train], positions[test]) for train, test in given)
            folds = [(train[train >= 0], test[test >= 0]) for train, test in sides]
        except Exception as error:
            if "groups" in str(error):
                self._check_sites()
            raise InputError(f"the protocol {name} failed: {in_one_line(error)}") from error
        if not 0 < len(folds) <= MAX_FOLDS:
            raise InputError(f"the protocol {name} must give 1 to {MAX_FOLDS:,} folds")
        for number, (train, test) in enumerate(folds, start=1):
            if not (len(train) and len(test)):
                raise InputError(f"the protocol {name} leaves one side of fold {number} empty")
            if np.isin(test, train).any():
                raise InputError(f"the protocol {name} tests on training pages in fold {number}")
        return folds

    def _split_by(self, splitter: Any) -> list[Fold]:
        """It gets the seed if it has none, and the sites if it takes groups."""
        if getattr(splitter, "random_state", 0) is None:
            splitter = copy(splitter)
            splitter.random_state = self.seed
        takes_groups = "groups" in signature(splitter.split).parameters and self.sites.all()
        groups = {"groups": self.kin.owners} if takes_groups else {}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored|The number of uniq")
            return list(
                islice(
                    splitter.split(self.pages, rarest_codes(self.labels), **groups), MAX_FOLDS + 1
                )
            )

    def _check_sites(self) -> None:
        if missing := self.pages["page"][self.sites == ""].tolist():
            raise InputError(
                f"{self.protocol} needs each page's URL, and {len(missing)} of {len(self.pages)} "
                f"have none ({listing(missing, 2)}); list them in a manifest with a url column, "
                "or use auto"
            )


def _name_of(protocol: Protocol) -> str:
    if isinstance(protocol, str | int):
        return protocol if isinstance(protocol, str) else f"cv:{protocol}"
    if not hasattr(protocol, "split"):
        return "given folds"
    has_repr = type(protocol).__repr__ is not object.__repr__
    return " ".join(repr(protocol).split())[:120] if has_repr else type(protocol).__name__


def _counts(protocol: str) -> tuple[int, int]:
    """The number of folds, and of repeats."""
    found = re.fullmatch(r"[a-z-]+(?::\s*(\d{1,9})(?:\s*[xX×*]\s*(\d{1,9}))?)?", protocol)
    count, repeats = (int(found[1] or FOLDS), int(found[2] or 1)) if found else (0, 0)
    if count < 2 or not 0 < count * repeats <= MAX_FOLDS:
        kind = protocol.partition(":")[0]
        raise InputError(
            f"{protocol!r} needs 2 to {MAX_FOLDS:,} folds in all; write {kind}:10 for ten folds, "
            f"or {kind}:5x3 for five folds three times"
        )
    return count, repeats


def _percent(protocol: str) -> float:
    try:
        return float(protocol.removeprefix("split:").removesuffix("%"))
    except ValueError:
        raise InputError(f"{protocol!r} needs a train percent, as in split:70") from None
