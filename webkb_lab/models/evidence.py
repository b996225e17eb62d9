"""Why a fitted pipeline chose a class: what each term and field added to its lead."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.features.matrices import dense
from webkb_lab.features.spelling import ABSENT, UNREAD
from webkb_lab.models.answers import rows_for
from webkb_lab.models.best.block_weights import BlockWeights
from webkb_lab.models.label_sets import LabelSets
from webkb_lab.models.linear_weights import is_selector
from webkb_lab.models.scoring import scorer_of


class Reasons(NamedTuple):
    """`found` has the `field`, `block`, `term` and `weight` of each. `lead` is the whole of it."""

    label: str
    rival: str
    found: pd.DataFrame
    lead: float


def evidence_of(
    pipeline: Pipeline, pages: pd.DataFrame, against: str | None = None
) -> Iterator[Reasons]:
    """Each page's rival is `against`, or the runner-up if that class is its label or unknown."""
    scorer, vectorizer = scorer_of(pipeline[-1]), pipeline[0]
    if isinstance(scorer, LabelSets):
        raise InputError("reasons set one label against the next, so they need one label a page")
    if scorer is None or not hasattr(vectorizer, "in_words"):
        raise InputError(
            f"a {type(pipeline[0 if scorer else -1]).__name__} cannot say which terms decided; "
            "only the package's classifiers and linear ones can, over its vectorizers"
        )
    kept = [_kept_columns(step) for _, step in pipeline.steps[1:-1]]
    rows = sparse.csr_matrix(rows_for(pipeline, pages))
    scores = scorer.class_scores(rows)
    exact = scorer.exact_scores(rows) if hasattr(scorer, "exact_scores") else scores
    for row, chosen in enumerate(scores.argmax(axis=1)):
        order = np.lexsort((-exact[row], -scores[row], scorer.classes_ != against))
        rival = next((other for other in order if other != chosen), chosen)
        columns, weights = scorer.evidence(rows[row], chosen, rival)
        for origins in reversed(kept):
            columns = columns if origins is None else origins[columns]
        found = vectorizer.in_words(pages.iloc[row : row + 1], columns).assign(weight=weights)
        if hasattr(scorer, "passed_as_zero"):
            # The word is there, but what counted is that the page has too little of it.
            is_rare = scorer.passed_as_zero(rows[row]) & ~found["block"].isin([ABSENT, UNREAD])
            found.loc[is_rare, "block"] = "too rare"
        found = found.groupby(["field", "block", "term"], as_index=False, sort=False).sum()
        lead = exact[row, chosen] - exact[row, rival]
        if lead < min(0, scored_lead := scores[row, chosen] - scores[row, rival]):
            term = f"WEKA's running product for {scorer.classes_[rival]} fell to zero"
            found.loc[len(found)] = ["underflow", "underflow", term, scored_lead - lead]
            lead = scored_lead
        yield Reasons(scorer.classes_[chosen], scorer.classes_[rival], found, lead)


def _kept_columns(step: Any) -> np.ndarray | None:
    """The input column behind each of a step's output columns, or None if they are the same."""
    if is_selector(step):
        return step.get_support(indices=True)
    if isinstance(step, BlockWeights):
        return step.columns_
    if isinstance(step, OneToOneFeatureMixin) or getattr(step, "func", None) is dense:
        return None
    raise InputError(
        f"the columns of {type(step).__name__} are not terms, so the model cannot say which decided"
    )


def explanations(
    pipeline: Pipeline,
    pages: pd.DataFrame,
    by: str,
    top: int | None,
    against: str | None = None,
    rest: bool = False,
) -> pd.DataFrame:
    check_choice("kind of explanation", by, ("term", "field"))
    tables = []
    for page, (label, rival, found, lead) in zip(
        pages["page"], evidence_of(pipeline, pages, against), strict=True
    ):
        found = _by_field(found) if by == "field" else found
        found = found.sort_values("weight", key=np.abs, ascending=False, kind="stable")[:top]
        if rest:
            last = dict.fromkeys(found, "all else") | {"weight": lead - found["weight"].sum()}
            found = pd.DataFrame([*found.to_dict("records"), last])
        about = {"page": page, "label": label, "runner_up": rival}
        tables.append(pd.DataFrame(about, found.index).join(found))
    return pd.concat(tables, ignore_index=True)


def in_brief(evidence: pd.DataFrame) -> tuple[str, str]:
    """The fields, and the terms, that most favour the label."""
    fields = _by_field(evidence).nlargest(3, "weight").query("weight >= 0.005")
    terms = evidence.nlargest(5, "weight").query("weight > 0")
    return (
        "; ".join(f"{row.field} {row.weight:+.2f}" for row in fields.itertuples()),
        "; ".join(f"{row.block}: {row.term}" for row in terms.itertuples()),
    )


def _by_field(evidence: pd.DataFrame) -> pd.DataFrame:
    return evidence.groupby("field", as_index=False)["weight"].sum()
