"""`webkb_lab.study.paired`."""

from collections.abc import Sequence

from webkb_lab.evaluation.paired import Estimate, estimate, summarise
from webkb_lab.evaluation.paired import paired_gain as difference

__all__ = ["Estimate", "difference", "estimate", "summarise"]

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "cannot tell"
NEGLIGIBLE = 0.01


def verdict(gain: Estimate) -> str:
    """On a claim that a gain is real."""
    if gain.low > 0:
        return HOLDS
    return FAILS if gain.high < NEGLIGIBLE else UNDECIDED


def all_hold(verdicts: Sequence[str]) -> str:
    """On a claim that needs every one of its parts."""
    if FAILS in verdicts:
        return FAILS
    return HOLDS if set(verdicts) == {HOLDS} else UNDECIDED
