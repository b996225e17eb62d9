"""What any fitted pipeline says of pages: its labels, and how far each class is ahead."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, listing
from webkb_lab.models.base import log_scores
from webkb_lab.models.calibration import HeldOut
from webkb_lab.models.familiarity import familiarities
from webkb_lab.models.linear_weights import is_linear, linear_weights
from webkb_lab.models.pooling import votes_of


def rows_for(pipeline: Pipeline, pages: pd.DataFrame) -> Any:
    """What the pipeline's last step gets."""
    rows = pages
    for _, step in pipeline.steps[:-1]:
        rows = step.transform(rows)
    return rows


def checked_labels(predicted: Any, count: int, known: np.ndarray) -> np.ndarray:
    """Class numbers in place of names would otherwise score as a plain 0%."""
    labels = np.asarray(predicted, dtype=object)
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(f"predict must give {count} labels, and gave the shape {labels.shape}")
    if strange := set(labels.ravel()) - set(known):
        raise InputError(
            f"predict gave {listing(sorted(map(repr, strange)), 3)}, which is no class"
        )
    return labels.ravel()


def scorer_of(classifier: Any) -> Any:
    """The classifier as one of the package's, if it is one or is linear; otherwise None."""
    if type(classifier).__module__.startswith("webkb_lab.") and hasattr(classifier, "evidence"):
        return classifier
    return linear_weights(classifier) if is_linear(classifier) else None


def scores_by_view(
    classifier: Any, rows: Any, predicted: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Scores of shape (views, rows, classes), and the fullest view of each row.

    Only the classifiers that read links have more than one view. `predicted` spares a classifier
    that has been asked already.
    """
    scorer = scorer_of(classifier)
    if hasattr(scorer, "view_scores"):
        return scorer.view_scores(rows), scorer.views_of(rows)
    scores = (
        scorer.class_scores(rows)
        if scorer is not None
        else _own_scores(classifier, rows, predicted)
    )
    return scores[None], np.zeros(len(scores), int)


def held_out_answers(model: Any, X: Any) -> HeldOut:
    """Of a pipeline and its input, or of a classifier and its rows."""
    last, rows = (model[-1], rows_for(model, X)) if isinstance(model, Pipeline) else (model, X)
    scores, views = scores_by_view(last, rows)
    votes = votes_of(last, rows, scores[views, np.arange(len(views))])
    return HeldOut(np.asarray(last.classes_), scores, views, votes, familiarities(model, X))


def _own_scores(classifier: Any, rows: Any, predicted: np.ndarray | None) -> np.ndarray:
    """Its probabilities or decisions, if it has any, with the class that it predicts ahead."""
    classes = np.asarray(classifier.classes_, dtype=object)
    count = rows.shape[0] if hasattr(rows, "shape") else len(rows)
    predicted = classifier.predict(rows) if predicted is None else predicted
    is_chosen = checked_labels(predicted, count, classes)[:, None] == classes
    scores = np.zeros(0)
    if hasattr(classifier, "predict_proba"):
        scores = log_scores(np.asarray(classifier.predict_proba(rows)))
    elif hasattr(classifier, "decision_function"):
        scores = np.asarray(classifier.decision_function(rows), dtype=float)
        scores = np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores
    if scores.shape != is_chosen.shape:
        return is_chosen.astype(float)
    return np.where(is_chosen, np.nextafter(scores.max(axis=1, keepdims=True), np.inf), scores)
