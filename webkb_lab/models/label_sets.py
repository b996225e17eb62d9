"""Several labels a page: one yes-or-no classifier for each label, and a learned threshold."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from webkb_lab.corpus.label_names import membership
from webkb_lab.models.base import Classifier, decided
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.scoring import own_scores

_INNER_FOLDS = 4
_THRESHOLDS = np.linspace(0.2, 0.7, 26)
# A label's own intercept is held near zero, unless it has many pages.
_OWN_INTERCEPT = 0.5


class LabelSets(Classifier):
    """Learns from labels such as `a;b`, and answers so. Every page gets one label at least.

    Scores become chances by a logistic curve. That, and the chance from which a label is given,
    are chosen on inner folds of the training pages, for the highest micro-F1.

    Attributes
    ----------
    classes_ : the single labels.
    members_ : a classifier for each. `FieldSVM` learns them all at once, and is the only one.
    curve_ : the weights of `fitted_odds`.
    threshold_ : that chance.
    """

    def __init__(self, estimator: Any = None, random_state: int | None = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        labels = np.asarray(y, object)
        classes, has = membership(labels)
        places = np.random.RandomState(self.random_state).permutation(len(labels)) % _INNER_FOLDS
        scores = np.zeros(has.shape)
        for place in set(places.tolist()) if len(labels) > 1 else ():
            train, test = np.flatnonzero(places != place), np.flatnonzero(places == place)
            inner = clone(self).fit_members(rows_at(X, train), labels[train])
            scores[test] = of_all(classes, inner.classes_, inner.member_scores(rows_at(X, test)))
        self.curve_ = fitted_odds(scores, has)
        odds = odds_by(self.curve_, scores)

        def micro_f1(threshold: float) -> float:
            given = (odds > logit(threshold)) | (odds == odds.max(axis=1, keepdims=True))
            return 2 * (given & has).sum() / (given.sum() + has.sum())

        # Neighbouring thresholds are averaged, so that one lucky page decides nothing.
        smooth = np.convolve(list(map(micro_f1, _THRESHOLDS)), np.ones(7), "valid")
        self.threshold_ = float(_THRESHOLDS[3 + smooth.argmax()])
        return self.fit_members(X, labels)

    def fit_members(self, X: Any, labels: np.ndarray) -> Self:
        """A label that every page has needs no classifier."""
        self.classes_, has = membership(labels)
        if isinstance(self.estimator, FieldSVM):
            self.members_ = [clone(self.estimator).fit(X, labels, several=True)]
        else:
            self.members_ = [
                None if own.all() else clone(self.estimator, safe=False).fit(X, _said(own))
                for own in has.T
            ]
        return self

    def member_scores(self, X: Any) -> np.ndarray:
        """Shape (rows, classes), above 0 for yes."""
        if isinstance(self.members_[0], FieldSVM):
            return self.members_[0].class_scores(X)
        count = X.shape[0] if hasattr(X, "shape") else len(X)
        scores = (
            own_scores(one, X) if one is not None else np.eye(2)[[1] * count]
            for one in self.members_
        )
        return np.column_stack([np.arcsinh(own[:, 1] - own[:, 0]) for own in scores])

    def class_scores(self, X: Any) -> np.ndarray:
        """How far each label's log-odds lie above the threshold's."""
        return odds_by(self.curve_, self.member_scores(X)) - logit(self.threshold_)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each label's own chance. They need not add up to 1."""
        return expit(odds_by(self.curve_, self.member_scores(X)))

    def predict(self, X: Any) -> np.ndarray:
        return decided(self.classes_, self.class_scores(X), several=True)[0]


def rows_at(X: Any, rows: np.ndarray) -> Any:
    """Of a matrix, a table or a list of texts."""
    return [X[row] for row in rows] if isinstance(X, list) else getattr(X, "iloc", X)[rows]


def _said(has: np.ndarray) -> np.ndarray:
    return np.where(has, "yes", "no").astype(object)


def of_all(classes: np.ndarray, known: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """With a column for each of the classes. One that a fold never saw gets the lowest score."""
    whole = np.full((len(scores), len(classes)), scores.min(initial=0.0))
    whole[:, np.searchsorted(classes, known)] = scores
    return whole


def _evidence(scores: np.ndarray) -> np.ndarray:
    """For each page and label: its score, and how far that is behind the page's best."""
    return np.stack([scores, scores - scores.max(axis=1, keepdims=True)], axis=-1)


def fitted_odds(scores: np.ndarray, has: np.ndarray) -> np.ndarray:
    """Two slopes that all labels share, and then an intercept for each."""
    count, labels = scores.shape
    if has.all():
        return np.append([0, 0], np.ones(labels))
    own = np.tile(_OWN_INTERCEPT * np.eye(labels), (count, 1))
    rows = np.hstack([_evidence(scores).reshape(-1, 2), own])
    curve = LogisticRegression(max_iter=1000).fit(rows, has.ravel())
    return np.append(curve.coef_[0, :2], curve.intercept_ + _OWN_INTERCEPT * curve.coef_[0, 2:])


def odds_by(curve: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return _evidence(scores) @ curve[:2] + curve[2:]
