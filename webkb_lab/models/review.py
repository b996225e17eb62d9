"""Which answers can be accepted unseen, and when no such promise can be made."""

import numpy as np
import pandas as pd

from webkb_lab.base.errors import counted, warn
from webkb_lab.models.answers import Verdicts
from webkb_lab.models.calibration import Calibration, cautious_curves, least_chances
from webkb_lab.page.main.status import OK

# With no mistake in n tries, the rate of mistakes may still be 3 / n.
_RULE_OF_THREE = 3
_ODD_SHARE = 0.1
SIGNS = ["unsure", "odd"]
# A smaller shift of each sign, in standard deviations, is usual between two heaps.
_MOST_SHIFT = np.array([0.15, 0.1])
_STANDARD_ERRORS = 1.5
# How far whole sites differ in each sign. A model is surer on some sites than on others.
_BETWEEN_SITES = np.array([0.2, 0])
COLUMNS = ["cautious", *SIGNS, "compared"]


def beside_tests(calibration: Calibration, verdicts: Verdicts, kinds: np.ndarray) -> pd.DataFrame:
    """Each page beside the held-out pages that are most like it, if the model has those.

    `cautious` is its confidence less the doubt of the curve. `unsure` says how low its margin ranks
    among theirs, and `odd` whether its margin and known share together are among their lowest.
    On held-out pages each sign has the mean 0 and the deviation 1. A page without text has none.
    `compared` counts the held-out pages.
    """
    margins, views, known = verdicts.margins, verdicts.views, verdicts.familiarity[:, 0]
    if (tests := calibration.tests) is None:
        return pd.DataFrame({"cautious": np.zeros(len(views))})
    found, later = pd.DataFrame(0.0, range(len(views)), COLUMNS), calibration.later_tests or tests
    for view, kind in set(zip(views, kinds, strict=True)):
        own, used = (views == view) & (kinds == kind), tests.like(view, kind)
        curve, theirs = calibration.curves[view, kind], tests.margins[view]
        curves = cautious_curves(curve, theirs[used], tests.right[view, used], tests.units[used])
        found.loc[own, "cautious"] = least_chances(curves, margins[view, own])
        used = used & ~np.isnan(tests.known)
        # Links make a model surer on some whole sites than on others, which would hide a shift.
        unlinked = max(view, min(1, len(margins) - 1))
        ranks = _ranks(margins[unlinked, own], later.margins[unlinked, used])
        found.loc[own, "unsure"] = (0.5 - ranks) * np.sqrt(12)
        theirs, their_known = later.margins[view, used], later.known[used]
        sums = _ranks(margins[view, own], theirs) + _ranks(known[own], their_known)
        their_sums = _ranks(theirs, theirs) + _ranks(their_known, their_known)
        is_odd = _ranks(sums, their_sums) < _ODD_SHARE
        found.loc[own, "odd"] = (is_odd - _ODD_SHARE) / np.sqrt(_ODD_SHARE * (1 - _ODD_SHARE))
        found.loc[own, "compared"] = used.sum()
    found.loc[np.isnan(known), SIGNS] = np.nan
    return found


def _ranks(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """From 0 to 1. A tie counts half."""
    among = np.sort(among)
    below, up_to = np.searchsorted(among, values), np.searchsorted(among, values, "right")
    return (below + up_to + 1) / (2 * len(among) + 2)


def to_review(table: pd.DataFrame, level: float, labels: int) -> np.ndarray:
    """All but the surest pages, as many as have a mean `cautious` confidence of `level`.

    Pages that the model was trained on are no test of it, so they do not raise that mean. A wall
    or an error page is never accepted.
    """
    is_content = (table["status"] == OK).to_numpy()
    is_new = is_content & ~table["trained_on"].fillna(False).to_numpy(bool)
    review = ~is_content | _too_doubtful(table, is_new, level)
    cause = _obstacle(table[is_new], level, labels)
    if not cause and is_new.any() and review[is_new].all():
        cause = f"{labels:,} labels make no new page sure enough; label more, or ask for less"
    if cause:
        warn(f"{100 * level:g}% right cannot be promised, so all are marked for review: {cause}")
    return review | bool(cause)


def _too_doubtful(table: pd.DataFrame, is_new: np.ndarray, level: float) -> np.ndarray:
    cautious = table[["cautious", "confidence"]].min(axis=1).to_numpy()
    # However sure the others are, no page is accepted at more than twice the agreed risk.
    is_fit = table["confidence"].to_numpy() > max(2 * level - 1, 0.5)
    values, counts = np.unique(-cautious[is_new & is_fit], return_counts=True)
    means = np.cumsum(-values * counts) / np.cumsum(counts)
    return ~is_fit | (cautious < np.min(-values[means >= level], initial=level))


def _obstacle(heap: pd.DataFrame, level: float, labels: int) -> str:
    if labels < (needed := round(_RULE_OF_THREE / (1 - level))):
        return f"the model has {counted(labels, 'label')}, and that takes {needed:,} or more"
    if "unsure" not in heap:
        return "this model's file is too old to hold its held-out pages; train it again"
    if not len(signs := heap.dropna(subset=SIGNS)):
        return ""
    shares = signs["site"][signs["site"] != ""].value_counts() / len(signs)
    of_sampling = 1 / len(signs) + np.mean(1 / signs["compared"])
    errors = np.sqrt(of_sampling + _BETWEEN_SITES**2 * (shares @ shares))
    if (signs[SIGNS].mean() > np.maximum(_MOST_SHIFT, _STANDARD_ERRORS * errors)).any():
        return (
            "the model is far less sure of these pages than of the training pages that it held "
            "out, so many may be of classes or kinds of site that it lacks; label some of them, "
            "and train a model on those too"
        )
    return ""
