"""The verdict on each of the thesis's claims, computed from the runs of its sweep.

Claims that name no classifier are judged on the thesis's favourite: Naive Bayes on tf-idf.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.compat.claims import BASELINE, THESIS_SIZE
from webkb_lab.compat.paired import FAILS, HOLDS, UNDECIDED, difference, verdict
from webkb_lab.models.catalogue import MODELS
from webkb_lab.text.settings import THESIS

FAVOURITE = "naive-bayes"
# The thesis's gain from tf-idf. An option that moves accuracy as much counts as critical.
CLAIMED_GAIN = 0.03
_INSTANT = 1e-6


class Verdict(NamedTuple):
    claim: str
    verdict: str
    evidence: str

    def __str__(self) -> str:
        return f"Verdict: {self.verdict}. {self.evidence}."


def _of(runs: pd.DataFrame, model: str = FAVOURITE) -> pd.DataFrame:
    return runs[runs["model"] == model]


def _gain(claim: str, what: str, better: pd.DataFrame, worse: pd.DataFrame) -> Verdict:
    if better.empty or worse.empty:
        return Verdict(claim, UNDECIDED, "The corpus is too small for this comparison")
    gain = difference(better, worse)
    return Verdict(claim, verdict(gain), f"{what}: {gain}")


def tfidf_beats_binary(runs: pd.DataFrame) -> Verdict:
    """It holds if the interval has the claimed gain and not zero, and fails without that gain."""
    by_weighting = _of(runs).groupby("weighting")
    gain = difference(by_weighting.get_group("tfidf"), by_weighting.get_group("binary"))
    plausible = gain.low <= CLAIMED_GAIN <= gain.high
    outcome = FAILS if not plausible else HOLDS if gain.low > 0 else UNDECIDED
    claim = "(a) tf-idf beats binary by about 3 points"
    return Verdict(claim, outcome, f"tf-idf minus binary: {gain}")


def bayes_beats_c45(runs: pd.DataFrame) -> Verdict:
    claim = "(b) Naive Bayes is more accurate than C4.5"
    return _gain(claim, "Naive Bayes minus C4.5, on both data sets", _of(runs), _of(runs, "c45"))


def bayes_is_faster(runs: pd.DataFrame) -> Verdict:
    logged = runs.assign(seconds=np.log(runs["seconds"] + _INSTANT))
    gain = difference(_of(logged, "c45"), _of(logged), "seconds")
    mean, low, high = np.exp(gain)
    evidence = f"C4.5 takes {mean:.1f} times as long to build ({low:.1f} to {high:.1f})"
    return Verdict("(b) Naive Bayes is faster than C4.5", verdict(gain), evidence)


def discretization_hurts(runs: pd.DataFrame) -> Verdict:
    return _gain(
        "(c) discretization lowers accuracy", "Plain minus discretized, on both data sets",
        _of(runs), _of(runs, "naive-bayes-discretized"),
    )  # fmt: skip


def more_pages_overfit(curve: pd.DataFrame) -> Verdict:
    """The evidence adds the other classifiers, to show whether the learner is at fault."""
    most = curve["pages"].max()
    few = curve[curve["pages"] == THESIS_SIZE]
    many = curve[(curve["pages"] == most) & (most > THESIS_SIZE)]
    claim = f"(d) about {THESIS_SIZE} pages is best, and more overfit"
    found = _gain(claim, f"{THESIS_SIZE} pages minus all {most:,}", _of(few), _of(many))
    others = [
        f"; {MODELS[model].title}: {difference(runs, _of(many, model))}"
        for model, runs in few.groupby("model", sort=False)
        if model != FAVOURITE and len(many)
    ]
    return found._replace(evidence=found.evidence + "".join(others))


def more_of_the_page_helps(sweep: pd.DataFrame) -> Verdict:
    runs = _of(sweep)
    return _gain(
        "(e) using more of each page helps", "Shares above 50% minus those up to 50%",
        runs[runs["page_percent"] > 50], runs[runs["page_percent"] <= 50],
    )  # fmt: skip


def word_length_is_critical(sweep: pd.DataFrame) -> Verdict:
    """It holds if some length differs surely, and by 3 points; it fails if surely none does."""
    claim = "(f) the minimum word length is critical"
    lengths = dict(list(_of(sweep).groupby("min_length")))
    own = lengths.pop(THESIS.min_length, None)
    if own is None or not lengths:
        return Verdict(claim, UNDECIDED, "The sweep lacks the thesis's length, or any other")
    gaps = {n: difference(runs, own, comparisons=len(lengths)) for n, runs in lengths.items()}
    critical = [
        n for n, gap in gaps.items() if gap.low * gap.high > 0 and abs(gap.mean) >= CLAIMED_GAIN
    ]
    flat = all(gap.low > -CLAIMED_GAIN and gap.high < CLAIMED_GAIN for gap in gaps.values())
    length = max(critical or gaps, key=lambda n: abs(gaps[n].mean))
    evidence = f"A minimum of {length} minus the thesis's {THESIS.min_length}: {gaps[length]}"
    if critical:
        evidence += f"; only {', '.join(map(str, critical))} can be told from it"
    return Verdict(claim, HOLDS if critical else FAILS if flat else UNDECIDED, evidence)


def fewer_classes_help(subsets: pd.DataFrame) -> Verdict:
    runs, most = _of(subsets), subsets["classes"].max()
    return _gain(
        "(g) fewer classes raise accuracy", f"2 classes minus {most}",
        runs[runs["classes"] == 2], runs[(runs["classes"] == most) & (most > 2)],
    )  # fmt: skip


def unrelated_classes_help(subsets: pd.DataFrame) -> Verdict:
    pairs = _of(subsets).dropna(subset="similarity")
    middle = pairs.groupby("split")["similarity"].transform("median")
    return _gain(
        "(g) unrelated classes raise accuracy", "The less similar half of all pairs minus the rest",
        pairs[pairs["similarity"] < middle], pairs[pairs["similarity"] >= middle],
    )  # fmt: skip


def worth(ablation: pd.DataFrame) -> pd.DataFrame:
    """What each `change` does to each model's accuracy: `gain`, from `low` to `high`."""
    is_base = ablation["change"] == BASELINE
    rows = [
        (change, model, *difference(runs, _of(ablation[is_base], model)))
        for (change, model), runs in ablation[~is_base].groupby(["change", "model"], sort=False)
    ]
    return pd.DataFrame(rows, columns=["change", "model", "gain", "low", "high"])
