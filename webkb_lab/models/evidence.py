"""Why a fitted pipeline chose a class: what each term and field added to its lead."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.errors import check_choice


def evidence_of(pipeline: Pipeline, pages: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each page's label, runner-up, and the `field`, `block`, `term` and `weight` of its terms."""
    rows = pipeline[:-1].transform(pages)
    ranking = np.argsort(-pipeline[-1].class_scores(rows), axis=1, kind="stable")
    for row, order in enumerate(ranking):
        chosen, rival = order[0], order[min(1, len(order) - 1)]
        columns, weights = pipeline[-1].evidence(rows[row], chosen, rival)
        found = pipeline[0].describe(pages.iloc[row : row + 1], columns).assign(weight=weights)
        yield pipeline.classes_[chosen], pipeline.classes_[rival], found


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
