"""Signs that a score says less than it seems to."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from webkb_lab.base.errors import counted, listing
from webkb_lab.corpus.select import sites_of
from webkb_lab.models.best.across_sites import LEAST_SITES
from webkb_lab.models.folds import Fold, Kinship

# Hosts give labels away when they alone remove this share of the baseline's errors.
TELLING_SHARE = 1 / 3
_PURE = 0.97


def baseline_accuracy(labels: np.ndarray, folds: list[Fold]) -> float:
    """The accuracy of always answering the largest class of the training pages."""
    return _accuracy_by_group(labels, np.full(len(labels), ""), folds)


def cautions(names: pd.Series, kin: Kinship, folds: list[Fold], by_site: bool) -> Iterator[str]:
    labels, sites, copies = kin
    baseline, by_host = baseline_accuracy(labels, folds), _accuracy_by_group(labels, sites, folds)
    if by_host - baseline > TELLING_SHARE * (1 - baseline):
        yield (
            f"hosts give labels away: the host alone predicts {by_host:.0%} of test pages, against "
            f"a baseline of {baseline:.0%}; for the score on new sites, "
            + ("use by-site" if kin.has_sites else "add pages of each class from more sites")
        )
    twins = {row for train, test in folds for row in test[np.isin(copies[test], copies[train])]}
    if twins:
        yield (
            f"{len(twins)} test pages have a duplicate among their training pages, which flatters "
            f"the score ({listing(names[sorted(twins)].tolist(), 2)}); "
            + ("use auto" if kin.separable() is kin else "add pages that differ in their words")
        )
    is_unused = ~np.isin(np.arange(len(sites)), np.concatenate(folds[0]))
    if by_site and (nowhere := names[is_unused & (sites == "")].tolist()):
        yield (
            f"{counted(len(nowhere), 'page')} without a URL might be of any site, and are left "
            f"out ({listing(nowhere, 2)}); give the URLs in a manifest, or use cv"
        )
    varied = kin.separable()
    if lone := varied.classes_on_one(varied.owners) if by_site else []:
        yield (
            "a class that comes from one site is not learned while that site is tested: "
            f"{listing(lone, 20)}; add its pages from other sites"
        )
    unseen = {name for train, test in folds for name in set(labels[test]) - set(labels[train])}
    if unseen := unseen - set(lone):
        yield (
            f"in some fold no training page has the class {listing(sorted(unseen))}, so its test "
            "pages cannot be right; add more pages of it"
        )


def advice_to_pool(pages: pd.DataFrame) -> Iterator[str]:
    """If most pages share their site with others, and nearly all of those share its class too."""
    sites = pd.Series(sites_of(pages), pages.index)
    shared = pages["label"][sites.duplicated(keep=False) & (sites != "")]
    counts = shared.groupby(sites).value_counts().groupby(level=0).max()
    is_usual = len(counts) >= LEAST_SITES and 2 * len(shared) > len(pages)
    if is_usual and counts.sum() >= _PURE * len(shared) and shared.nunique() > 1:
        yield (
            "the pages of a site nearly always share their class; --pool-sites makes one decision "
            "from all of them, which is often more accurate"
        )


def _accuracy_by_group(labels: np.ndarray, groups: np.ndarray, folds: list[Fold]) -> float:
    """Each test page gets the commonest training label of its group, or failing that of all."""
    table = pd.DataFrame({"group": groups, "label": labels})
    right = []
    for train, test in folds:
        counts = table.iloc[train].value_counts(sort=False).sort_index()
        ranked = counts.sort_values(ascending=False, kind="stable").reset_index()
        commonest = (
            ranked.drop_duplicates("group").set_index("group")["label"].drop("", errors="ignore")
        )
        overall = table["label"].iloc[train].mode()[0]
        guesses = [commonest.get(group, overall) for group in groups[test]]
        right.append(labels[test] == np.array(guesses, dtype=object))
    return float(np.concatenate(right).mean())
