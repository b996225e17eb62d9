"""Protocols: the ways of dividing labelled pages into training and test sets."""

import re
import warnings
from collections.abc import Iterable
from copy import copy
from inspect import signature
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    BaseCrossValidator,
    PredefinedSplit,
    RepeatedStratifiedKFold,
    StratifiedKFold,
)

from webkb_lab.base.errors import InputError, check_choice, check_seed, in_one_line, listing
from webkb_lab.corpus.select import sites_of
from webkb_lab.evaluation.percentage_split import PercentageSplit
from webkb_lab.models.folds import FOLDS, Fold, Kinship
from webkb_lab.models.importing import import_named
from webkb_lab.page.table import text_column

# A name, a scikit-learn splitter, or the folds themselves.
Protocol: TypeAlias = str | int | BaseCrossValidator | Iterable[Fold]

PROTOCOLS = ("auto", "split:P", "cv", "cv:10", "cv:5x3", "by-site", "by-university", "module:name")
MAX_FOLDS = 10_000
ALWAYS_TRAINING = "misc"
_LEAST_FAIR_TESTS = 20


class GivenRows(NamedTuple):
    """Where the pages stood in the user's table, and how many rows that has."""

    numbers: np.ndarray
    total: int


def folds_of(
    pages: pd.DataFrame,
    protocol: Protocol,
    seed: int = 1,
    rare_classes: bool = False,
    given: GivenRows | None = None,
) -> list[Fold]:
    """The (training, test) row positions of each fold.

    `rare_classes` lets `cv` have classes with fewer pages than folds, as a tree's leaves may be.
    """
    check_seed(seed)
    name = protocol_name(protocol)
    kind = name.partition(":")[0]
    if not isinstance(protocol, str | int):
        return _own_folds(pages, protocol, name, seed, given)
    if name.startswith("split:"):
        return list(PercentageSplit(_percent(name), seed).split(pages))
    if kind == "cv":
        return _cross_validation(pages, name, seed, rare_classes)
    if kind in ("auto", "by-site"):
        return _keeping_kin(pages, name, seed)
    if ":" in name:
        return _own_folds(pages, import_named(name), name, seed, given)
    check_choice("protocol", name, PROTOCOLS)
    return _by_university(pages)


def protocol_name(protocol: Protocol) -> str:
    if isinstance(protocol, str | int):
        return protocol if isinstance(protocol, str) else f"cv:{protocol}"
    if not hasattr(protocol, "split"):
        return "given folds"
    has_repr = type(protocol).__repr__ is not object.__repr__
    return " ".join(repr(protocol).split())[:120] if has_repr else type(protocol).__name__


def were_suggested(pages: pd.DataFrame) -> np.ndarray:
    return np.array(text_column(pages, "drawn"), object) == "suggested"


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


def _keeping_kin(pages: pd.DataFrame, protocol: str, seed: int) -> list[Fold]:
    (count, repeats), random = _counts(protocol), np.random.RandomState(seed)
    kin = Kinship.of(pages).separable()
    if by_site := protocol.startswith("by-site"):
        _check_sites(pages, "by-site")
        if len(set(kin.sites)) < 2:
            raise InputError(
                f"by-site needs two sites or more, but all pages are on {kin.sites[0]}; use auto"
            )
    holds_sites, most = by_site or kin.has_sites, count if ":" in protocol else None
    folds = [fold for _ in range(repeats) for fold in kin.folds(holds_sites, most, random)]
    # With as few sites as folds, a repeat is the same test again, and would only seem to add proof.
    folds = list({test.tobytes(): (train, test) for train, test in folds}.values())
    can_learn = (np.isin(kin.labels[test], kin.labels[train]).any() for train, test in folds)
    if not (all(len(train) for train, _ in folds) and (by_site or any(can_learn))):
        raise InputError(
            "no class has pages both to train and to test on; add more pages of each, "
            + ("from other sites" if holds_sites else "and not copies")
        )
    # Pages that were suggested for being hard are no fair test, if there are others.
    if not by_site and (is_fair := ~were_suggested(pages)).sum() >= _LEAST_FAIR_TESTS:
        folds = [(train, test[is_fair[test]]) for train, test in folds if is_fair[test].any()]
    return folds


def _cross_validation(
    pages: pd.DataFrame, protocol: str, seed: int, rare_classes: bool
) -> list[Fold]:
    count, repeats = _counts(protocol)
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    if repeats > 1:
        splitter = RepeatedStratifiedKFold(n_splits=count, n_repeats=repeats, random_state=seed)
    return list(splitter.split(pages, _strata(pages, count, rare_classes)))


def _own_folds(
    pages: pd.DataFrame, protocol: Any, name: str, seed: int, given: GivenRows | None
) -> list[Fold]:
    if isinstance(protocol, type):
        raise InputError(f"the protocol is a class; make one of it, as in {protocol.__name__}()")
    if getattr(protocol, "random_state", 0) is None:
        protocol = copy(protocol)
        protocol.random_state = seed
    if not hasattr(protocol, "split") and not isinstance(protocol, Iterable):
        raise InputError(
            f"a {type(protocol).__name__} is no protocol; give a name such as auto, "
            "a scikit-learn splitter, or a list of (training rows, test rows)"
        )
    sites, positions = sites_of(pages), np.arange(len(pages))
    if given and (isinstance(protocol, PredefinedSplit) or not hasattr(protocol, "split")):
        # These count the rows of the user's table, of which some may not be in use.
        positions = pd.Index(given.numbers).get_indexer(range(given.total))
    if isinstance(protocol, PredefinedSplit) and len(protocol.test_fold) != len(positions):
        raise InputError(
            f"the PredefinedSplit has {len(protocol.test_fold):,} rows and the table of pages "
            f"{len(positions):,}; give a fold, or -1, for every row"
        )
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored|The number of uniq")
            if hasattr(protocol, "split"):
                wanted = "groups" in signature(protocol.split).parameters and "" not in sites
                groups = {"groups": sites} if wanted else {}
                protocol = protocol.split(pages, pages["label"].to_numpy(object), **groups)
            sides = ((positions[a], positions[b]) for a, b in islice(protocol, MAX_FOLDS + 1))
            folds = [(train[train >= 0], test[test >= 0]) for train, test in sides]
    except Exception as error:
        if "groups" in str(error) and "" in sites:
            _check_sites(pages, name)
        raise InputError(f"the protocol {name} failed: {in_one_line(error)}") from error
    if not 0 < len(folds) <= MAX_FOLDS:
        raise InputError(f"the protocol {name} must give 1 to {MAX_FOLDS:,} folds")
    for number, (train, test) in enumerate(folds, start=1):
        if not (len(train) and len(test)):
            raise InputError(f"the protocol {name} leaves one side of fold {number} empty")
        if np.isin(test, train).any():
            raise InputError(f"the protocol {name} tests on training pages in fold {number}")
    return folds


def _check_sites(pages: pd.DataFrame, name: str) -> None:
    if missing := pages["page"][sites_of(pages) == ""].tolist():
        raise InputError(
            f"{name} needs each page's URL, and {len(missing)} of {len(pages)} have none "
            f"({listing(missing, 2)}); list them in a manifest with a url column, or use auto"
        )


def _percent(protocol: str) -> float:
    try:
        return float(protocol.removeprefix("split:").removesuffix("%"))
    except ValueError:
        raise InputError(f"{protocol!r} needs a train percent, as in split:70") from None


def _strata(pages: pd.DataFrame, folds: int, rare_classes: bool) -> pd.Series:
    """What the folds share out evenly: the labels, with any rare ones merged."""
    labels, sizes = pages["label"], pages["label"].value_counts().sort_index()
    if rare_classes and len(pages) >= folds:
        is_rare = labels.map(sizes) < folds
        return labels.mask(is_rare, "" if is_rare.sum() >= folds else sizes.idxmax())
    if small := [f"{name!r} has {size}" for name, size in sizes[sizes < folds].items()]:
        raise InputError(
            f"{folds} folds need at least {folds} pages of each class, but {listing(small)}; "
            "add pages, leave such classes out with --classes, or use auto"
        )
    return labels


def _by_university(pages: pd.DataFrame) -> list[Fold]:
    universities = np.array(text_column(pages, "university"), dtype=object)
    held_out = sorted(set(universities) - {ALWAYS_TRAINING, ""})
    if not held_out or len(set(universities)) < 2:
        raise InputError(
            "by-university needs a `university` column with two values or more, "
            "as WebKB and the sample have; use by-site"
        )
    return [
        (np.flatnonzero(universities != name), np.flatnonzero(universities == name))
        for name in held_out
    ]
