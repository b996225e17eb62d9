"""Why a fitted pipeline chose a class: what each term and field added to its lead."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.pipeline import Pipeline

from webkb_lab.errors import InputError, check_choice
from webkb_lab.features.set_output import dense
from webkb_lab.models.answers import rows_for, scorer_of
from webkb_lab.models.best.block_weights import BlockWeights


def evidence_of(pipeline: Pipeline, pages: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each page's label, runner-up, and the `field`, `block`, `term` and `weight` of its terms."""
    scorer = scorer_of(pipeline[-1])
    if scorer is None or not hasattr(pipeline[0], "describe"):
        raise InputError(
            f"a {type(pipeline[0 if scorer else -1]).__name__} cannot say which terms decided; "
            "only the package's classifiers and linear ones can, over its vectorizers"
        )
    kept = [_kept_columns(step) for _, step in pipeline.steps[1:-1]]
    rows = sparse.csr_matrix(rows_for(pipeline, pages))
    ranking = np.argsort(-scorer.class_scores(rows), axis=1, kind="stable")
    for row, order in enumerate(ranking):
        chosen, rival = order[0], order[min(1, len(order) - 1)]
        columns, weights = scorer.evidence(rows[row], chosen, rival)
        for origins in reversed(kept):
            columns = columns if origins is None else origins[columns]
        found = pipeline[0].describe(pages.iloc[row : row + 1], columns).assign(weight=weights)
        yield scorer.classes_[chosen], scorer.classes_[rival], found


def _kept_columns(step: Any) -> np.ndarray | None:
    """The input column behind each of a step's output columns, or None if they are the same."""
    if isinstance(step, SelectorMixin):
        return step.get_support(indices=True)
    if isinstance(step, BlockWeights):
        return step.columns_
    if isinstance(step, OneToOneFeatureMixin) or getattr(step, "func", None) is dense:
        return None
    raise InputError(
        f"the columns of {type(step).__name__} are not terms, so the model cannot say which decided"
    )


def explanations(pipeline: Pipeline, pages: pd.DataFrame, by: str, top: int | None) -> pd.DataFrame:
    check_choice("kind of explanation", by, ("term", "field"))
    tables = []
    for page, (label, rival, found) in zip(
        pages["page"], evidence_of(pipeline, pages), strict=True
    ):
        found = _by_field(found) if by == "field" else found
        found = found.sort_values("weight", key=np.abs, ascending=False, kind="stable")[:top]
        about = {"page": page, "label": label, "runner_up": rival}
        tables.append(pd.DataFrame(about, found.index).join(found))
    return pd.concat(tables, ignore_index=True)


def in_brief(evidence: pd.DataFrame) -> tuple[str, str]:
    """The fields, and the terms, that most favour the label."""
    fields = _by_field(evidence).nlargest(3, "weight").query("weight > 0")
    terms = evidence.nlargest(5, "weight").query("weight > 0")
    return (
        "; ".join(f"{row.field} {row.weight:+.2f}" for row in fields.itertuples()),
        "; ".join(f"{row.block}: {row.term}" for row in terms.itertuples()),
    )


def _by_field(evidence: pd.DataFrame) -> pd.DataFrame:
    return evidence.groupby("field", as_index=False)["weight"].sum()
