"""Signs that a score says less than it seems to."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from webkb_lab.base.errors import counted, listing
from webkb_lab.corpus.label_names import membership
from webkb_lab.evaluation.protocols import Division
from webkb_lab.models.best.across_sites import LEAST_SITES

# Hosts give labels away when they alone remove this share of the baseline's errors.
TELLING_SHARE = 1 / 3
_PURE = 0.97


def cautions(division: Division) -> Iterator[str]:
    names, folds, kin = division.pages["page"], division.folds, division.kin
    labels, sites, copies = division.labels, division.sites, kin.copies
    baseline, by_host, varied = division.baseline, _accuracy_by_host(division), kin.separable()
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
            + ("use auto" if varied is kin else "add pages that differ in their words")
        )
    is_unused = ~np.isin(np.arange(len(sites)), np.concatenate(folds[0]))
    if division.by_site and (nowhere := names[is_unused & (sites == "")].tolist()):
        yield (
            f"{counted(len(nowhere), 'page')} without a URL might be of any site, and are left "
            f"out ({listing(nowhere, 2)}); give the URLs in a manifest, or use cv"
        )
    if lone := varied.classes_on_one(varied.owners) if division.by_site else []:
        yield (
            "a class that comes from one site is not learned while that site is tested: "
            f"{listing(lone, 20)}; add its pages from other sites"
        )
    classes, has = membership(labels)
    unseen = {name for a, b in folds for name in classes[has[b].any(axis=0) & ~has[a].any(axis=0)]}
    if unseen := unseen - set(lone):
        yield (
            f"in some fold no training page has the class {listing(sorted(unseen))}, so its test "
            "pages cannot be right; add more pages of it"
        )


def advice_to_pool(division: Division) -> Iterator[str]:
    """If most pages share their site with others, and nearly all of those share its class too."""
    pages, sites = division.pages, pd.Series(division.sites)
    shared = pages["label"][sites.duplicated(keep=False) & (sites != "")]
    counts = shared.groupby(sites).value_counts().groupby(level=0).max()
    is_usual = len(counts) >= LEAST_SITES and 2 * len(shared) > len(pages)
    if is_usual and counts.sum() >= _PURE * len(shared) and shared.nunique() > 1:
        yield (
            "the pages of a site nearly always share their class; --pool-sites makes one decision "
            "from all of them, which is often more accurate"
        )


def _accuracy_by_host(division: Division) -> float:
    """Each test page gets the commonest training label of its host, or failing that of all."""
    table, right = pd.DataFrame({"site": division.sites, "label": division.labels}), []
    for train, test in division.folds:
        counts = table.iloc[train].groupby(["site", "label"]).size().unstack().sort_index(axis=1)
        commonest = counts[counts.index != ""].idxmax(axis=1).to_dict()
        largest = counts.sum().idxmax()
        right += [division.labels[at] == commonest.get(division.sites[at], largest) for at in test]
    return float(np.mean(right))
