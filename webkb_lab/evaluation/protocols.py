"""Protocols: the ways of dividing labelled pages into training and test sets."""

import re
import warnings
from collections.abc import Iterable
from copy import copy
from inspect import signature
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    BaseCrossValidator,
    RepeatedStratifiedKFold,
    StratifiedGroupKFold,
    StratifiedKFold,
)

from webkb_lab.corpus.select import sites_of
from webkb_lab.errors import InputError, check_choice, check_seed, in_one_line, listing, warn
from webkb_lab.evaluation.percentage_split import PercentageSplit
from webkb_lab.models.importing import import_named
from webkb_lab.text.pages import text_column

Fold = tuple[np.ndarray, np.ndarray]

# A name, a scikit-learn splitter, or the folds themselves.
Protocol: TypeAlias = str | int | BaseCrossValidator | Iterable[Fold]

PROTOCOLS = ("split:P", "cv", "cv:10", "cv:5x3", "by-site", "by-university", "module:name")
FOLDS = 5
MAX_FOLDS = 10_000
ALWAYS_TRAINING = "misc"


def folds_of(
    pages: pd.DataFrame, protocol: Protocol, seed: int = 1, rare_classes: bool = False
) -> list[Fold]:
    """The (training, test) row positions of each fold.

    `rare_classes` allows classes with fewer pages than folds, as the leaves of a tree may be.
    """
    check_seed(seed)
    if isinstance(protocol, int):
        protocol = f"cv:{protocol}"
    if not isinstance(protocol, str):
        return _own_folds(pages, protocol, protocol_name(protocol), seed)
    if protocol.startswith("split:"):
        return list(PercentageSplit(_percent(protocol), seed).split(pages))
    if protocol == "cv" or protocol.startswith("cv:"):
        return _cross_validation(pages, protocol, seed, rare_classes)
    if ":" in protocol:
        return _own_folds(pages, import_named(protocol), protocol, seed)
    check_choice("protocol", protocol, PROTOCOLS)
    if protocol == "by-university":
        return _by_university(pages)
    return _by_site(pages, seed, rare_classes)


def protocol_name(protocol: Protocol) -> str:
    if isinstance(protocol, str | int):
        return protocol if isinstance(protocol, str) else f"cv:{protocol}"
    if not hasattr(protocol, "split"):
        return "given folds"
    has_repr = type(protocol).__repr__ is not object.__repr__
    return " ".join(repr(protocol).split())[:120] if has_repr else type(protocol).__name__


def keeps_sites_apart(pages: pd.DataFrame, folds: list[Fold]) -> bool:
    """Whether every page has a site, and no fold has one on both sides."""
    sites = sites_of(pages)
    return "" not in sites and all(set(sites[a]).isdisjoint(sites[b]) for a, b in folds)


def _cross_validation(
    pages: pd.DataFrame, protocol: str, seed: int, rare_classes: bool
) -> list[Fold]:
    found = re.fullmatch(r"cv(?::\s*(\d{1,9})(?:\s*[xX×*]\s*(\d{1,9}))?)?", protocol)
    count, repeats = (int(found[1] or FOLDS), int(found[2] or 1)) if found else (0, 0)
    if count < 2 or not 0 < count * repeats <= MAX_FOLDS:
        raise InputError(
            f"{protocol!r} needs 2 to {MAX_FOLDS:,} folds in all; write cv:10 for ten folds, "
            "or cv:5x3 for five folds three times"
        )
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    if repeats > 1:
        splitter = RepeatedStratifiedKFold(n_splits=count, n_repeats=repeats, random_state=seed)
    return list(splitter.split(pages, _strata(pages, count, rare_classes)))


def _own_folds(pages: pd.DataFrame, protocol: Any, name: str, seed: int) -> list[Fold]:
    if isinstance(protocol, type):
        raise InputError(f"the protocol is a class; make one of it, as in {protocol.__name__}()")
    if getattr(protocol, "random_state", 0) is None:
        protocol = copy(protocol)
        protocol.random_state = seed
    if not hasattr(protocol, "split") and not isinstance(protocol, Iterable):
        raise InputError(
            f"a {type(protocol).__name__} is no protocol; give a name such as cv, "
            "a scikit-learn splitter, or a list of (training rows, test rows)"
        )
    sites, positions = sites_of(pages), np.arange(len(pages))
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored|The number of uniq")
            if hasattr(protocol, "split"):
                wanted = "groups" in signature(protocol.split).parameters and "" not in sites
                groups = {"groups": sites} if wanted else {}
                protocol = protocol.split(pages, pages["label"].to_numpy(object), **groups)
            folds = [
                (positions[train], positions[test])
                for train, test in islice(protocol, MAX_FOLDS + 1)
            ]
    except Exception as error:
        if "groups" in str(error) and "" in sites:
            _check_sites(pages, name)
        raise InputError(f"the protocol {name} failed: {in_one_line(error)}") from error
    if not 0 < len(folds) <= MAX_FOLDS:
        raise InputError(f"the protocol {name} must give 1 to {MAX_FOLDS:,} folds")
    for number, (train, test) in enumerate(folds, start=1):
        if not (train.ndim == test.ndim == 1 and len(train) and len(test)):
            raise InputError(f"the protocol {name} leaves one side of fold {number} empty")
        if np.isin(test, train).any():
            raise InputError(f"the protocol {name} tests on training pages in fold {number}")
    return folds


def _check_sites(pages: pd.DataFrame, name: str) -> None:
    if missing := pages["page"][sites_of(pages) == ""].tolist():
        raise InputError(
            f"{name} needs each page's URL, and {len(missing)} of {len(pages)} have none "
            f"({listing(missing, 2)}); add a labels.csv with file, url and label columns, or use cv"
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
            "add pages, leave such classes out with --classes, or use split:70"
        )
    return labels


def _by_site(pages: pd.DataFrame, seed: int, rare_classes: bool) -> list[Fold]:
    _check_sites(pages, "by-site")
    sites = sites_of(pages)
    count = min(FOLDS, len(set(sites)))
    if count < 2:
        raise InputError(
            f"by-site needs two sites or more, but all pages are on {sites[0]}; use cv"
        )
    if count < FOLDS:
        warn(f"there are only {count} sites, so by-site has {count} folds instead of {FOLDS}")
    strata = _strata(pages, count, rare_classes)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        # It says that many sites "could represent a regression problem".
        warnings.filterwarnings("ignore", "The number of unique classes")
        return [fold for fold in splitter.split(pages, strata, sites) if len(fold[1])]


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
