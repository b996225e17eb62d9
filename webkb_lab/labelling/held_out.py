"""Each class's chance for pages whose own labels the model has not seen."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.pipeline import Pipeline

from webkb_lab.corpus.label_names import are_several, membership
from webkb_lab.corpus.select import sites_of, without_labels
from webkb_lab.models.answers import rows_for
from webkb_lab.models.as_pipeline import Candidate, fresh_copy
from webkb_lab.models.best.heap import Heap
from webkb_lab.models.label_sets import LabelSets, fitted_odds, odds_by, of_all, rows_at
from webkb_lab.models.scoring import own_scores


class Learner:
    """A model that is fitted again and again to some of a corpus's labelled pages.

    `known` are the rows with a label, and `has` says of each row whether it has each class.
    """

    def __init__(self, corpus: pd.DataFrame, model: Candidate, seed: int) -> None:
        self._labels = corpus["label"].to_numpy(object)
        self.known = np.flatnonzero(corpus["label"].notna())
        self.classes, has = membership(self._labels[self.known])
        self.has = np.zeros((len(corpus), len(self.classes)), bool)
        self.has[self.known] = has
        self.several = are_several(self._labels)
        self._model, self._seed = model.for_labels(self._labels), seed
        self._rows, self._sites = without_labels(corpus), sites_of(corpus)
        # Features that need no labels are made once, for all the fits.
        reader = model.pipeline[0]
        self._is_read = len(model.forms) == 1 and getattr(reader, "sees_all_pages", False)
        if self._is_read:
            self._rows = fresh_copy(reader, seed, self._labels, self._sites).fit_transform(
                self._rows
            )
        self._heap = Heap(self._rows, seed) if model.is_best else None

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Shape (test rows, classes). `best` is helped by the shape of all the pages."""
        labels = self._labels[train]
        if len(set(labels)) < 2:
            return np.zeros((len(test), len(self.classes)))
        scores = self._model.attempt(lambda form: self._scores(form, train, test))
        if self._heap:
            scores = scores / 2 + self._heap.scores(train, labels)[test]
        return of_all(self.classes, membership(labels)[0], scores)

    def _scores(self, form: Pipeline, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        labels, rows = self._labels[train], rows_at(self._rows, train)
        fitted = fresh_copy(form[int(self._is_read) :], self._seed, labels, self._sites[train])
        if isinstance(last := fitted[-1], LabelSets):
            last.fit_members(
                fitted[:-1].fit_transform(rows, labels) if fitted[:-1] else rows, labels
            )
            return last.member_scores(rows_for(fitted, rows_at(self._rows, test)))
        fitted.fit(rows, labels)
        if not hasattr(last, "classes_"):
            last.classes_ = np.unique(labels)
        scores = own_scores(last, rows_for(fitted, rows_at(self._rows, test)))
        # Naive Bayes's scores can run into the hundreds.
        return scores if self._heap else np.arcsinh(scores - scores.max(axis=1, keepdims=True))

    def curve(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """What `chances` needs, from the held-out scores of these rows."""
        return fitted_odds(scores, self.has[rows])

    def chances(self, curve: np.ndarray, scores: np.ndarray) -> np.ndarray:
        own = expit(odds_by(curve, scores))
        return own if self.several else own / own.sum(axis=1, keepdims=True)
