"""Models fitted and timed on the same folds, with the steps that they share run once."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from webkb_lab.base.memory_cache import uncached_clock
from webkb_lab.corpus.select import sites_of, without_labels
from webkb_lab.features.discretizer import Discretizer
from webkb_lab.models.answers import checked_labels, scores_by_view
from webkb_lab.models.as_pipeline import PAGE_READERS, Candidate
from webkb_lab.models.base import SparseClassifier, leads
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.best.ratio_svm import RatioSVM
from webkb_lab.models.folds import Fold
from webkb_lab.models.hierarchy.hierarchical_svm import HierarchicalSVM
from webkb_lab.models.parts import fresh_copy, parts_of
from webkb_lab.models.pooling import pooled, votes_of

_COMPILED: set[str] = set()


class Trial(NamedTuple):
    """One model on one fold. The seconds include those of any step that it shares.

    `answers` has each test page's `predicted` class, its `lead` and the `view` that judged it.
    `prepare` is the work on all pages that serves every fold. `build` is the part of `fit` that
    follows the step that reads the pages: what WEKA calls the time to build the model.
    """

    answers: pd.DataFrame
    features: int | None
    prepare: float
    fit: float
    build: float
    predict: float
    model: Pipeline | None
    pooled: pd.DataFrame | None = None


class _Stage(NamedTuple):
    """A fold's two sides after some steps."""

    train: Any
    test: Any
    fitted: tuple[Any, ...] = ()
    prepare: float = 0.0
    fit: float = 0.0
    build: float = 0.0
    predict: float = 0.0


def run_trials(
    models: Sequence[Candidate],
    pages: pd.DataFrame,
    folds: Sequence[Fold],
    seed: int,
    keep_models: bool = False,
    progress: Callable[[float], None] = lambda share: None,
    pool_sites: bool = False,
) -> dict[str, list[Trial]]:
    bench = _Bench(pages, seed, keep_models, pool_sites)
    trials: dict[str, list[Trial]] = {model.name: [] for model in models}
    progress(0)
    for number, fold in enumerate(folds, start=1):
        stages: dict[tuple[int, ...], _Stage] = {}
        for model in models:
            trials[model.name].append(model.attempt(partial(bench.trial, fold, stages)))
        progress(number / len(folds))
    return trials


class _Bench:
    def __init__(self, pages: pd.DataFrame, seed: int, keep_models: bool, pool_sites: bool) -> None:
        self.pages, self.labels = without_labels(pages), pages["label"].to_numpy(object)
        self.sites = sites_of(pages)
        self.seed, self.keep_models, self.pool_sites = seed, keep_models, pool_sites
        self.readers: list[Any] = []
        self.tokenising: dict[int, float] = {}
        self.prepared: dict[int, tuple[Any, Any, float]] = {}

    def trial(self, fold: Fold, stages: dict[tuple[int, ...], _Stage], form: Pipeline) -> Trial:
        *transformers, classifier = shared = [self._shared(step) for _, step in form.steps]
        tokenising = sum(map(self._tokenised, shared))
        labels = self.labels[fold[0]]
        stage = None if transformers else self._pages_of(fold)
        for depth, step in enumerate(transformers, start=1):
            key = tuple(map(id, transformers[:depth]))
            if key not in stages:
                stages[key] = (
                    _after(self._fresh(step, fold), stage, labels)
                    if stage
                    else self._read(step, fold)
                )
            stage = stages[key]
        assert stage is not None
        classifier = self._fresh(classifier, fold)
        start = perf_counter()
        classifier.fit(_protected(stage.train), labels)
        built = perf_counter()
        predicted = classifier.predict(_protected(stage.test))
        done = perf_counter()
        steps = list(zip(dict(form.steps), (*stage.fitted, classifier), strict=True))
        own, together = self._answers(classifier, _protected(stage.test), fold, predicted)
        return Trial(
            own,
            _width(stage.train),
            stage.prepare + tokenising,
            stage.fit + built - start,
            stage.build + built - start,
            stage.predict + done - built,
            Pipeline(steps) if self.keep_models else None,
            together,
        )

    def _answers(
        self, classifier: Any, rows: Any, fold: Fold, predicted: Any
    ) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """Page by page, and if asked for, from all the test pages of each site."""
        predicted = checked_labels(predicted, len(fold[1]), self.labels)
        if not hasattr(classifier, "classes_"):
            classifier.classes_ = np.unique(self.labels[fold[0]])
        scores, views = scores_by_view(classifier, rows, predicted)
        scores = scores[views, np.arange(len(views))]
        own = pd.DataFrame({"predicted": predicted, "lead": leads(scores), "view": views})
        if not self.pool_sites:
            return own, None
        sites = self.sites[fold[1]]
        scores = pooled(votes_of(classifier, rows, scores), sites)
        labels = np.asarray(classifier.classes_, object)[scores.argmax(axis=1)]
        labels = np.where(sites == "", predicted, labels)
        return own, pd.DataFrame({"predicted": labels, "lead": leads(scores), "view": 0})

    def _shared(self, step: Any) -> Any:
        """Readers of pages count as one step if their settings are equal."""
        if not isinstance(step, PAGE_READERS):
            return step
        for known in self.readers:
            if type(known) is type(step) and _settings_of(known) == _settings_of(step):
                return known
        self.readers.append(step)
        return step

    def _tokenised(self, step: Any) -> float:
        """Does the work that all folds will look up, and gives the seconds that it first took."""
        if id(step) not in self.tokenising:
            start = uncached_clock()
            for part in [] if _sees_all_pages(step) else parts_of(step):
                if isinstance(part, PAGE_READERS):
                    part.tokenise(self.pages)
            self.tokenising[id(step)] = uncached_clock() - start
        return self.tokenising[id(step)]

    def _pages_of(self, fold: Fold) -> _Stage:
        return _Stage(*(self.pages.iloc[side] for side in fold))

    def _read(self, step: Any, fold: Fold) -> _Stage:
        """The first step. If it may see every page, it runs once for all folds, without labels."""
        if not _sees_all_pages(step):
            stage = _after(self._fresh(step, fold), self._pages_of(fold), self.labels[fold[0]])
            return stage._replace(build=0.0)
        if id(step) not in self.prepared:
            fitted, start = self._fresh(step, fold), uncached_clock()
            rows = fitted.fit_transform(self.pages)
            self.prepared[id(step)] = fitted, rows, uncached_clock() - start
        fitted, rows, seconds = self.prepared[id(step)]
        take = rows.iloc if isinstance(rows, pd.DataFrame) else rows
        return _Stage(take[fold[0]], take[fold[1]], (fitted,), seconds)

    def _fresh(self, step: Any, fold: Fold) -> Any:
        """An unfitted copy, whose inner loops have met a toy problem and so are compiled."""
        for part in parts_of(step):
            part = RatioSVM() if isinstance(part, FieldSVM | HierarchicalSVM) else part
            is_ours = type(part).__module__.startswith("webkb_lab.")
            if is_ours and isinstance(part, SparseClassifier | Discretizer):
                compile_inner_loops(part)
        return fresh_copy(step, self.seed, self.labels[fold[0]], self.sites[fold[0]])


def _sees_all_pages(step: Any) -> bool:
    return getattr(step, "sees_all_pages", False)


def _settings_of(reader: Any) -> dict[str, Any]:
    return vars(clone(reader))


def _after(step: Any, stage: _Stage, labels: np.ndarray) -> _Stage:
    rows, start = _protected(stage.train), perf_counter()
    if hasattr(step, "fit_transform"):
        train = step.fit_transform(rows, labels)
    else:
        train = step.fit(rows, labels).transform(rows)
    fitting = perf_counter() - start
    test = step.transform(_protected(stage.test))
    return _Stage(
        train, test, (*stage.fitted, step), stage.prepare, stage.fit + fitting,
        stage.build + fitting, stage.predict + perf_counter() - start - fitting,
    )  # fmt: skip


def _width(rows: Any) -> int | None:
    return rows.shape[1] if len(getattr(rows, "shape", ())) == 2 else None


def _protected(rows: Any) -> Any:
    """A step may change its input in place, and other models share that input."""
    if isinstance(rows, pd.DataFrame):
        return rows.copy(deep=False)
    return rows.copy() if hasattr(rows, "copy") else rows


def compile_inner_loops(estimator: Any) -> None:
    if (kind := repr((type(estimator), estimator.get_params()))) not in _COMPILED:
        X, y = np.arange(1.0, 41).reshape(-1, 2), np.arange(20) // 5 % 2
        fitted = clone(estimator).fit(X, y)
        fitted.predict(X) if hasattr(fitted, "predict") else fitted.transform(X)
        _COMPILED.add(kind)
