"""Protocols: the ways of dividing labelled pages into training and test sets."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from webkb_lab.corpus.select import sites_of
from webkb_lab.errors import InputError, check_choice, check_seed, listing, warn
from webkb_lab.models.split import PercentageSplit
from webkb_lab.text.pages import text_column

Fold = tuple[np.ndarray, np.ndarray]

PROTOCOLS = ("split:P", "cv", "by-site", "by-university")
FOLDS = 5
ALWAYS_TRAINING = "misc"


def folds_of(
    pages: pd.DataFrame, protocol: str, seed: int = 1, rare_classes: bool = False
) -> list[Fold]:
    """The (training, test) row positions of each fold.

    `rare_classes` allows classes with fewer pages than folds, as the leaves of a tree may be.
    """
    check_seed(seed)
    if protocol.startswith("split:"):
        return list(PercentageSplit(_percent(protocol), seed).split(pages))
    check_choice("protocol", protocol, PROTOCOLS)
    if protocol == "by-university":
        return _by_university(pages)
    if protocol == "by-site":
        return _by_site(pages, seed, rare_classes)
    strata = _strata(pages, FOLDS, rare_classes)
    return list(StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(pages, strata))


def repeated_splits(pages: int, repeats: int, seed: int = 1) -> list[Fold]:
    """70/30 splits, each with its training rows in random order."""
    random, cut = np.random.default_rng(seed), min(round(0.7 * pages), pages - 1)
    orders = [random.permutation(pages) for _ in range(repeats)]
    return [(order[:cut], order[cut:]) for order in orders]


def is_random(protocol: str) -> bool:
    return not protocol.startswith("by-")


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
    sites = sites_of(pages)
    if missing := pages["page"][sites == ""].tolist():
        raise InputError(
            f"by-site needs each page's URL, and {len(missing)} of {len(pages)} have none "
            f"({listing(missing, 2)}); add a labels.csv with file, url and label columns, or use cv"
        )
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
