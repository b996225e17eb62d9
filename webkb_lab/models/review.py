"""Which answers can be accepted unseen, and when no such promise can be made."""

import numpy as np
import pandas as pd

from webkb_lab.errors import counted, warn
from webkb_lab.models.calibration import Calibration, Tests
from webkb_lab.models.curves import chances, doubt_of

# With no mistake in n tries, the rate of mistakes may still be 3 / n.
_RULE_OF_THREE = 3
# This share of the held-out pages is doubtful. A heap may have half as many again, as new sites do.
DOUBTFUL, _MOST_DOUBTFUL = 0.1, 0.15
_STANDARD_ERRORS = 1.645
SIGNS = ["unsure", "odd"]
COLUMNS = ["cautious", *SIGNS]


def beside_tests(
    calibration: Calibration,
    margins: np.ndarray,
    views: np.ndarray,
    kinds: np.ndarray,
    known: np.ndarray,
) -> pd.DataFrame:
    """Each page beside the held-out pages that are most like it.

    `cautious` is its confidence less the doubt of the curve. It is `unsure` if its margin is among
    their lowest, and `odd` if its margin and its known share together are. Pages without text have
    neither sign, since they show nothing of a heap's classes.
    """
    found = np.zeros((len(margins), len(COLUMNS)))
    if (tests := calibration.tests) is None:
        return pd.DataFrame(found, columns=COLUMNS)
    for view, kind in set(zip(views, kinds, strict=True)):
        own, used = (views == view) & (kinds == kind), tests.like(view, kind)
        curve, theirs = calibration.curves[view, kind], tests.margins[view]
        doubt = doubt_of(curve, theirs[used], tests.right[view, used], tests.units[used])
        found[own, 0] = chances(curve, margins[own], doubt)
        used = used & ~np.isnan(tests.known)
        found[own, 1:] = _signs(theirs[used], tests.known[used], margins[own], known[own])
    found[np.isnan(known), 1:] = np.nan
    return pd.DataFrame(found, columns=COLUMNS)


def _signs(
    test_margins: np.ndarray, test_known: np.ndarray, margins: np.ndarray, known: np.ndarray
) -> np.ndarray:
    def ranks(values: np.ndarray, among: np.ndarray) -> np.ndarray:
        return np.searchsorted(np.sort(among), values, "right")

    test_sums = ranks(test_margins, test_margins) + ranks(test_known, test_known)
    sums = ranks(margins, test_margins) + ranks(known, test_known)
    lowest = DOUBTFUL * len(test_margins)
    return np.column_stack([ranks(margins, test_margins), ranks(sums, test_sums)]) < lowest


def to_review(table: pd.DataFrame, level: float, labels: int, tests: Tests | None) -> np.ndarray:
    """All but the surest pages, as many as have a mean `cautious` confidence of `level`.

    Pages that the model was trained on are no test of it, so they do not raise that mean.
    """
    is_new = ~table["trained_on"].fillna(False).to_numpy(bool)
    if cause := _obstacle(table[is_new], level, labels, tests):
        warn(f"{100 * level:g}% right cannot be promised, so all are marked for review: {cause}")
        return np.ones(len(table), bool)
    cautious = table[["cautious", "confidence"]].min(axis=1).to_numpy()
    # However sure the others are, no page is accepted at more than twice the agreed risk.
    is_fit = table["confidence"].to_numpy() > max(2 * level - 1, 0.5)
    values, counts = np.unique(-cautious[is_new & is_fit], return_counts=True)
    means = np.cumsum(-values * counts) / np.cumsum(counts)
    return ~is_fit | (cautious < np.min(-values[means >= level], initial=level))


def _obstacle(heap: pd.DataFrame, level: float, labels: int, tests: Tests | None) -> str:
    if labels < (needed := round(_RULE_OF_THREE / (1 - level))):
        return f"the model has {counted(labels, 'label')}, and that takes {needed:,} or more"
    if tests is None:
        return "this model's file is too old to hold its held-out pages; train it again"
    if not len(signs := heap[SIGNS].dropna()):
        return ""
    error = np.sqrt(DOUBTFUL * (1 - DOUBTFUL) * (1 / len(signs) + 1 / len(tests.units)))
    if (share := signs.mean().max()) > max(_MOST_DOUBTFUL, DOUBTFUL + _STANDARD_ERRORS * error):
        return (
            f"{share:.0%} of these pages are as doubtful as only {DOUBTFUL:.0%} of held-out "
            "training pages were, so many may be of classes or kinds of site that the model "
            "lacks; label some of them, and train again"
        )
    return ""
