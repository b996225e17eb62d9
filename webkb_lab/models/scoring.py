"""Any fitted classifier's score of each class, however its library gives one."""

from typing import Any

import numpy as np

from webkb_lab.base.errors import InputError, listing
from webkb_lab.corpus.label_names import codes_of
from webkb_lab.models.base import Classifier, FieldClassifier, log_scores
from webkb_lab.models.linear_weights import is_linear, linear_weights


def scorer_of(classifier: Any) -> Any:
    """The classifier as one of the package's, if it is one or is linear; otherwise None."""
    if isinstance(classifier, Classifier) and type(classifier).__module__.startswith("webkb_lab."):
        return classifier
    return linear_weights(classifier) if is_linear(classifier) else None


def scores_by_view(
    classifier: Any, rows: Any, predicted: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The `scores` and `views` of `Verdicts`. Given `predicted`, it need not predict again."""
    scorer = scorer_of(classifier)
    if isinstance(scorer, FieldClassifier):
        return scorer.view_scores(rows), scorer.views_of(rows)
    scores = scorer.class_scores(rows) if scorer else _foreign_scores(classifier, rows, predicted)
    return scores[None], np.zeros(len(scores), int)


def own_scores(classifier: Any, rows: Any) -> np.ndarray:
    """Shape (rows, classes): each row's in its own view."""
    scores, views = scores_by_view(classifier, rows)
    return scores[views, np.arange(len(views))]


def checked_labels(predicted: Any, count: int, known: np.ndarray) -> np.ndarray:
    """Class numbers in place of names would otherwise score as a plain 0%."""
    labels = np.asarray(predicted, dtype=object)
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(f"predict must give {count} labels, and gave the shape {labels.shape}")
    codes = {code for label in set(known) for code in codes_of(str(label))}
    unknown = set(labels.ravel()) - set(known)
    if strange := sorted(repr(one) for one in unknown if not _is_made_of(codes, one)):
        raise InputError(f"predict gave {listing(strange, 3)}, which is no class")
    return labels.ravel()


def _is_made_of(codes: set[str], label: object) -> bool:
    return isinstance(label, str) and set() < set(codes_of(label)) <= codes


def _foreign_scores(classifier: Any, rows: Any, predicted: np.ndarray | None) -> np.ndarray:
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
