"""What any fitted model says of pages: each class's score, and how familiar the page is."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, listing
from webkb_lab.features.matrices import members
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.base import Classifier, FieldClassifier, known_share, log_scores
from webkb_lab.models.folds import site_groups
from webkb_lab.models.linear_weights import is_linear, linear_weights
from webkb_lab.page.table import pages_of


class Verdicts(NamedTuple):
    """A model's scores of some pages, before any calibration.

    Attributes
    ----------
    scores : shape (views, pages, classes). Only a `FieldClassifier` has more than one view.
    views : the view in which each page is judged.
    votes : what each page adds to its site's scores.
    familiarity : shape (pages, 2). The share of a page's terms that the model knows, NaN if it
        has none; and its likeness to the training pages, which only `best` measures.
    """

    classes: np.ndarray
    scores: np.ndarray
    views: np.ndarray
    votes: np.ndarray
    familiarity: np.ndarray


def verdicts_of(model: Any, X: Any) -> Verdicts:
    """Of a pipeline and its input, or of a classifier and its rows."""
    first, last, rows = None, model, X
    if isinstance(model, Pipeline):
        first, last, rows = model[0], model[-1], rows_for(model, X)
    scores, views = scores_by_view(last, rows)
    votes = votes_of(last, rows, scores[views, np.arange(len(views))])
    if isinstance(last, FieldClassifier):
        familiarity = last.familiarity(rows)
    else:
        familiarity = np.column_stack([_known_shares(first, X), np.ones(len(views))])
    return Verdicts(np.asarray(last.classes_), scores, views, votes, familiarity)


def rows_for(pipeline: Pipeline, pages: pd.DataFrame) -> Any:
    """What the pipeline's last step gets."""
    rows = pages
    for _, step in pipeline.steps[:-1]:
        rows = step.transform(rows)
    return rows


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
    scores = scorer.class_scores(rows) if scorer else _own_scores(classifier, rows, predicted)
    return scores[None], np.zeros(len(scores), int)


def checked_labels(predicted: Any, count: int, known: np.ndarray) -> np.ndarray:
    """Class numbers in place of names would otherwise score as a plain 0%."""
    labels = np.asarray(predicted, dtype=object)
    if labels.shape not in ((count,), (count, 1)):
        raise InputError(f"predict must give {count} labels, and gave the shape {labels.shape}")
    if strange := sorted(map(repr, set(labels.ravel()) - set(known))):
        raise InputError(f"predict gave {listing(strange, 3)}, which is no class")
    return labels.ravel()


def votes_of(classifier: Any, rows: Any, scores: np.ndarray) -> np.ndarray:
    """What each page adds to its site's scores."""
    return scores + classifier.name_scores(rows) if hasattr(classifier, "name_scores") else scores


def pooled(votes: np.ndarray, sites: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Each page gets the mean of its site's votes. A page without a site stands alone."""
    groups = site_groups(sites)
    weights = np.ones(len(sites)) if weights is None else weights + 1e-6
    sums = members(groups) @ (votes * weights[:, None])
    return sums[groups] / np.bincount(groups, weights)[groups, None]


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


def _known_shares(first_step: Any, X: Any) -> np.ndarray:
    """Without a vocabulary, it can only be told whether a page has text."""
    if isinstance(first_step, PageVectorizer):
        return known_share(*first_step.known_terms(X))
    if isinstance(X, pd.DataFrame) and "html" in X:
        return np.where([bool(page.parts.body) for page in pages_of(X)], 1, np.nan)
    return np.ones(X.shape[0])
