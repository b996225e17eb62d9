"""What any fitted model says of pages: each class's score, and how familiar the page is."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.features.matrices import members
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.base import FieldClassifier, decided, known_share
from webkb_lab.models.folds import site_groups
from webkb_lab.models.label_sets import LabelSets
from webkb_lab.models.scoring import scores_by_view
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
    several : whether a page may get several of the classes.
    """

    classes: np.ndarray
    scores: np.ndarray
    views: np.ndarray
    votes: np.ndarray
    familiarity: np.ndarray
    several: bool = False

    @property
    def labels(self) -> np.ndarray:
        """Shape (views, pages)."""
        return np.array([decided(self.classes, own, self.several)[0] for own in self.scores])

    @property
    def margins(self) -> np.ndarray:
        """Their leads are compressed, because Naive Bayes's can run into the hundreds."""
        return np.arcsinh([decided(self.classes, own, self.several)[1] for own in self.scores])

    def own(self, by_view: np.ndarray) -> np.ndarray:
        """Each page's value in the view that judges it."""
        return by_view[self.views, np.arange(len(self.views))]


def verdicts_of(model: Any, X: Any) -> Verdicts:
    """Of a pipeline and its input, or of a classifier and its rows."""
    first, last, rows = None, model, X
    if isinstance(model, Pipeline):
        first, last, rows = model[0], model[-1], rows_for(model, X)
    scores, views = scores_by_view(last, rows)
    votes = votes_of(last, rows, scores[views, np.arange(len(views))])
    several = isinstance(last, LabelSets)
    if isinstance(reader := last.members_[0] if several else last, FieldClassifier):
        familiarity = reader.familiarity(rows)
    else:
        familiarity = np.column_stack([_known_shares(first, X), np.ones(len(views))])
    return Verdicts(np.asarray(last.classes_), scores, views, votes, familiarity, several)


def rows_for(pipeline: Pipeline, pages: pd.DataFrame) -> Any:
    """What the pipeline's last step gets."""
    rows = pages
    for _, step in pipeline.steps[:-1]:
        rows = step.transform(rows)
    return rows


def votes_of(classifier: Any, rows: Any, scores: np.ndarray) -> np.ndarray:
    """What each page adds to its site's scores."""
    return scores + classifier.name_scores(rows) if hasattr(classifier, "name_scores") else scores


def pooled(votes: np.ndarray, sites: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Each page gets the mean of its site's votes. A page without a site stands alone."""
    groups = site_groups(sites)
    weights = np.ones(len(sites)) if weights is None else weights + 1e-6
    sums = members(groups) @ (votes * weights[:, None])
    return sums[groups] / np.bincount(groups, weights)[groups, None]


def _known_shares(first_step: Any, X: Any) -> np.ndarray:
    """Without a vocabulary, it can only be told whether a page has text."""
    if isinstance(first_step, PageVectorizer):
        return known_share(*first_step.known_terms(X))
    if isinstance(X, pd.DataFrame) and "html" in X:
        return np.where([bool(page.parts.body) for page in pages_of(X)], 1, np.nan)
    return np.ones(X.shape[0])
