"""Models fitted and timed on the same folds, with the steps that they share run once.

A step that several models share counts in full for each of them, as does reading a cached page.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from webkb_lab.base.disk_cache import uncached_clock
from webkb_lab.corpus.select import without_labels
from webkb_lab.evaluation.protocols import Division
from webkb_lab.features.discretizer import Discretizer
from webkb_lab.models.answers import pooled, votes_of
from webkb_lab.models.as_pipeline import PAGE_READERS, Candidate, fresh_copy, parts_of
from webkb_lab.models.base import SparseClassifier, decided, leads
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.best.ratio_svm import RatioSVM
from webkb_lab.models.folds import Fold
from webkb_lab.models.hierarchy.hierarchical_svm import HierarchicalSVM
from webkb_lab.models.label_sets import LabelSets
from webkb_lab.models.scoring import checked_labels, scores_by_view


class Trial(NamedTuple):
    """One model on one fold.

    `answers` has each test page's `predicted` class, its `lead` and the `view` that judged it, and
    `pooled` the same from all the test pages of each site. `prepare` is the seconds of reading all
    the pages, which serves every fold. `build` is the part of `fit` that follows the step that
    reads the pages: what WEKA calls the time to build the model.
    """

    answers: pd.DataFrame
    pooled: pd.DataFrame | None
    model: Pipeline | None
    features: int | None
    prepare: float
    fit: float
    build: float
    predict: float


class _Stage(NamedTuple):
    """A fold's two sides after some steps, with those steps and their seconds."""

    train: Any
    test: Any
    fitted: tuple[Any, ...] = ()
    fit: tuple[float, ...] = ()
    predict: float = 0.0


@dataclass(eq=False)
class _Step:
    """A step of one or more models. One that may see all pages is fitted, and has their `rows`."""

    given: Any
    fitted: Any = None
    rows: Any = None
    prepare: float = 0.0


class Bench:
    def __init__(self, division: Division, keep_models: bool, pool_sites: bool) -> None:
        self._division, self._keep_models, self._pool_sites = division, keep_models, pool_sites
        self._pages = without_labels(division.pages)
        self._steps: list[_Step] = []

    def run(
        self, models: Sequence[Candidate], progress: Callable[[float], None]
    ) -> dict[str, list[Trial]]:
        trials: dict[str, list[Trial]] = {model.name: [] for model in models}
        progress(0)
        for number, fold in enumerate(self._division.folds, start=1):
            stages: dict[tuple[_Step, ...], _Stage] = {}
            for model in models:
                trials[model.name].append(model.attempt(partial(self._trial, fold, stages)))
            progress(number / len(self._division.folds))
        return trials

    def _trial(self, fold: Fold, stages: dict[tuple[_Step, ...], _Stage], form: Pipeline) -> Trial:
        steps = tuple(self._prepared(step) for _, step in form.steps)
        stage, labels = self._stage(steps[:-1], fold, stages), self._division.labels[fold[0]]
        classifier, start = self._fresh(form[-1], fold), perf_counter()
        classifier.fit(_protected(stage.train), labels)
        built = perf_counter()
        predicted = classifier.predict(_protected(stage.test))
        done = perf_counter()
        if not hasattr(classifier, "classes_"):
            classifier.classes_ = np.unique(labels)
        model = Pipeline(list(zip(form.named_steps, (*stage.fitted, classifier), strict=True)))
        return Trial(
            *self._answers(classifier, _protected(stage.test), fold[1], predicted),
            model=model if self._keep_models else None,
            features=stage.train.shape[1] if getattr(stage.train, "ndim", 0) == 2 else None,
            prepare=sum(step.prepare for step in steps),
            fit=sum(stage.fit) + built - start,
            build=sum(stage.fit[1:]) + built - start,
            predict=stage.predict + done - built,
        )

    def _stage(
        self, steps: tuple[_Step, ...], fold: Fold, stages: dict[tuple[_Step, ...], _Stage]
    ) -> _Stage:
        """The fold after these steps. `stages` has what other models have made of it so far."""
        if steps in stages:
            return stages[steps]
        if not steps:
            stage = _Stage(self._pages.iloc[fold[0]], self._pages.iloc[fold[1]])
        elif len(steps) == 1 and steps[0].rows is not None:
            rows = getattr(steps[0].rows, "iloc", steps[0].rows)
            stage = _Stage(rows[fold[0]], rows[fold[1]], (steps[0].fitted,), (0.0,))
        else:
            before, labels = self._stage(steps[:-1], fold, stages), self._division.labels[fold[0]]
            stage = _after(self._fresh(steps[-1].given, fold), before, labels)
        stages[steps] = stage
        return stage

    def _prepared(self, given: Any) -> _Step:
        """The step, after the work that serves every fold: compiling, and reading the pages."""
        for step in self._steps:
            if _is_same(step.given, given):
                return step
        compile_inner_loops(given)
        step = _Step(given)
        start = uncached_clock()
        for reader in (part for part in parts_of(given) if isinstance(part, PAGE_READERS)):
            if reader is given and reader.sees_all_pages:
                step.fitted = clone(reader)
                step.rows = step.fitted.fit_transform(self._pages)
            else:
                reader.tokenise(self._pages)
            step.prepare = uncached_clock() - start
        self._steps.append(step)
        return step

    def _fresh(self, step: Any, fold: Fold) -> Any:
        division = self._division
        return fresh_copy(step, division.seed, division.labels[fold[0]], division.sites[fold[0]])

    def _answers(
        self, classifier: Any, rows: Any, test: np.ndarray, predicted: Any
    ) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        predicted = checked_labels(predicted, len(test), self._division.labels)
        scores, views = scores_by_view(classifier, rows, predicted)
        scores = scores[views, np.arange(len(views))]
        lead = decided(classifier.classes_, scores, isinstance(classifier, LabelSets))[1]
        own = pd.DataFrame({"predicted": predicted, "lead": lead, "view": views}, test)
        if not self._pool_sites:
            return own, None
        sites = self._division.sites[test]
        scores = pooled(votes_of(classifier, rows, scores), sites)
        labels = np.asarray(classifier.classes_, object)[scores.argmax(axis=1)]
        labels = np.where(sites == "", predicted, labels)
        return own, own.assign(predicted=labels, lead=leads(scores), view=0)


def _is_same(one: Any, other: Any) -> bool:
    """Readers of pages also count as one step if their settings are equal."""
    if isinstance(one, PAGE_READERS) and type(one) is type(other):
        return one is other or vars(clone(one)) == vars(clone(other))
    return one is other


def _after(step: Any, stage: _Stage, labels: np.ndarray) -> _Stage:
    rows, start = _protected(stage.train), perf_counter()
    if hasattr(step, "fit_transform"):
        train = step.fit_transform(rows, labels)
    else:
        train = step.fit(rows, labels).transform(rows)
    fitted = perf_counter()
    test = step.transform(_protected(stage.test))
    predicting = stage.predict + perf_counter() - fitted
    return _Stage(train, test, (*stage.fitted, step), (*stage.fit, fitted - start), predicting)


def _protected(rows: Any) -> Any:
    """A step may change its input in place, and other models share that input."""
    if isinstance(rows, pd.DataFrame):
        return rows.copy(deep=False)
    return rows.copy() if hasattr(rows, "copy") else rows


def compile_inner_loops(estimator: Any) -> None:
    """Let the package's learners in it meet a toy problem, so that compiling is not timed."""
    X, y = np.arange(1.0, 41).reshape(-1, 2), np.arange(20) // 5 % 2
    for part in parts_of(estimator):
        part = RatioSVM() if isinstance(part, FieldSVM | HierarchicalSVM) else part
        is_ours = type(part).__module__.startswith("webkb_lab.")
        if is_ours and isinstance(part, SparseClassifier | Discretizer):
            fitted = clone(part).fit(X, y)
            fitted.predict(X) if hasattr(fitted, "predict") else fitted.transform(X)
