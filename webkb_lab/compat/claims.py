"""The sweeps that test the thesis's claims. Each gives a table of runs, as `paired` describes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from webkb_lab.compat.thesis import REPRESENTATIONS, THESIS_MODELS, is_webkb, trial
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.named import THESIS_PAGES_PER_CLASS, thesis_candidates, thesis_selection
from webkb_lab.corpus.select import draw, labelled
from webkb_lab.errors import InputError, check_seed
from webkb_lab.evaluation.protocols import Fold
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.catalogue import MODELS
from webkb_lab.models.rivals.centroid import Centroid
from webkb_lab.models.weka.naive_bayes import NaiveBayes
from webkb_lab.text.settings import DEFAULT, THESIS, Extraction

THESIS_SIZE = 600
MOST_CLASSES = 7
_LEAST_PER_CLASS = 20
BASELINE = "the thesis recipe"
ABLATIONS = {
    BASELINE: THESIS,
    "no stemming": THESIS.but(stem=False),
    "stop words kept": THESIS.but(stop_words=()),
    "every stop word dropped": THESIS.but(first_stop_word_only=False),
    "HTTP headers dropped": THESIS.but(keep_headers=False),
    "scripts and entity names dropped": THESIS.but(markup="lexbor"),
    "vocabulary from training pages": THESIS.but(vocabulary_from_all_pages=False),
    "the default recipe": DEFAULT,
}
NO_UNDERFLOW = "logarithms, so no underflow"
RUN_COLUMNS = ["split", "model", "train", "test", "accuracy", "seconds"]


class Sweeps:
    """The thesis's three classifiers on its recipe, over repeated 70/30 splits.

    Attributes
    ----------
    everything : all labelled pages, from which the sweep over classes draws.
    pool : the pages of the learning curve. For WebKB, all those of the thesis's four classes.
    pages : those of the other sweeps: `webkb-600`, or about as many of another corpus.
    notes : where the corpus made a sweep shorter.
    """

    def __init__(self, corpus: Source, repeats: int = 20, seed: int = 1) -> None:
        check_seed(seed)
        if repeats < 2:
            raise InputError(f"an interval needs two repeats or more, not {repeats}")
        self.repeats, self.seed = repeats, seed
        self.notes: list[str] = []
        self.everything = labelled(load("webkb" if is_webkb(corpus) else corpus, links=False))
        self.pool = self.pages = self.everything
        if is_webkb(corpus):
            self.pool = thesis_candidates(self.everything).reset_index(drop=True)
            self.pages = thesis_selection(self.pool)
        elif len(self.pool) > THESIS_SIZE:
            each = max(THESIS_SIZE // self.pool["label"].nunique(), _LEAST_PER_CLASS)
            self.pages = draw(self.pool, each, seed)

    def representations(self) -> pd.DataFrame:
        return _stacked("weighting", {name: self._runs(weighting=name) for name in REPRESENTATIONS})

    def option(self, name: str, values: Iterable[Any]) -> pd.DataFrame:
        """Runs with each value of one extraction option."""
        return self._recipes(name, {value: THESIS.but(**{name: value}) for value in values})

    def ablation(self) -> pd.DataFrame:
        """Runs with one `change` to the recipe, or to Naive Bayes's arithmetic."""
        logarithms = {
            "naive-bayes": NaiveBayes(log_space=True),
            "naive-bayes-discretized": NaiveBayes(discretize=True, log_space=True),
        }
        exact = self._runs(models=logarithms).assign(change=NO_UNDERFLOW)
        return pd.concat([self._recipes("change", ABLATIONS), exact], ignore_index=True)

    def learning_curve(self, sizes: Sequence[int]) -> pd.DataFrame:
        """A data set of n `pages` trains on 70% of them. All sizes share each split's test set."""
        total = len(self.pool)
        if beyond := [size for size in sizes if size >= total]:
            self.notes.append(
                f"The corpus has {total:,} pages, so the learning curve stops before {beyond[0]:,}."
            )
        X, y = PageVectorizer("tfidf", THESIS).fit_transform(self.pool), _labels(self.pool)
        splits = repeated_splits(total, self.repeats, self.seed)
        curve = {}
        for size in [*sorted(set(sizes) - set(beyond)), total]:
            count = max(1, round(len(splits[0][0]) * size / total))
            curve[size] = _measured(((X, train[:count], test) for train, test in splits), y)
        return _stacked("pages", curve)

    def class_subsets(self) -> pd.DataFrame:
        """Runs on 2 to 7 `classes`: every pair, and larger sets in which each class has its turn.

        A pair has a `similarity`: the cosine of its centroids, on that split's training pages.
        """
        names = self.everything["label"].value_counts().sort_index().nlargest(MOST_CLASSES).index
        if len(names) < MOST_CLASSES:
            self.notes.append(f"The sweep over classes stops at the corpus's {len(names)}.")
        kept = self.everything[self.everything["label"].isin(names)]
        pages = draw(kept, THESIS_PAGES_PER_CLASS, self.seed)
        y, splits = _labels(pages), repeated_splits(len(pages), self.repeats, self.seed)
        cosines = _centroid_cosines(pages, splits)
        tables = []
        for subset in _subsets(sorted(names)):
            inside = np.isin(y, subset)
            vectorizer = PageVectorizer("tfidf", THESIS)
            X = vectorizer.fit(pages[inside]).transform(pages)
            runs = _measured(((X, a[inside[a]], b[inside[b]]) for a, b in splits), y)
            if len(subset) == 2:
                runs["similarity"] = [cosines[split - 1].get(subset) for split in runs["split"]]
            tables.append(runs.assign(classes=len(subset), names=" / ".join(subset)))
        return pd.concat(tables, ignore_index=True).astype({"similarity": float})

    @cached_property
    def _splits(self) -> list[Fold]:
        return repeated_splits(len(self.pages), self.repeats, self.seed)

    def _recipes(self, column: str, recipes: Mapping[Any, Extraction]) -> pd.DataFrame:
        tables = {}
        for value, settings in recipes.items():
            try:
                tables[value] = self._runs(settings)
            except InputError:
                self.notes.append(f"No term is left with {column} {value}, so it is left out.")
        return _stacked(column, tables)

    def _runs(
        self,
        settings: Extraction = THESIS,
        weighting: str = "tfidf",
        models: Mapping[str, BaseEstimator] | None = None,
    ) -> pd.DataFrame:
        vectorizer = PageVectorizer(weighting, settings)
        shared = vectorizer.fit_transform(self.pages) if vectorizer.sees_all_pages else None

        def matrix(train: np.ndarray) -> Any:
            if shared is not None:
                return shared
            return vectorizer.fit(self.pages.iloc[train]).transform(self.pages)

        sets = ((matrix(train), train, test) for train, test in self._splits)
        return _measured(sets, _labels(self.pages), models)


def repeated_splits(pages: int, repeats: int, seed: int = 1) -> list[Fold]:
    """70/30 splits, each with its training rows in random order."""
    random, cut = np.random.default_rng(seed), min(round(0.7 * pages), pages - 1)
    orders = [random.permutation(pages) for _ in range(repeats)]
    return [(order[:cut], order[cut:]) for order in orders]


def _labels(pages: pd.DataFrame) -> np.ndarray:
    return pages["label"].to_numpy(str)


def _measured(
    sets: Iterable[tuple[Any, np.ndarray, np.ndarray]],
    y: np.ndarray,
    models: Mapping[str, BaseEstimator] | None = None,
) -> pd.DataFrame:
    """Each model on each (matrix, training rows, test rows) that has both sides."""
    models = models or {name: MODELS[name].classifier() for name in THESIS_MODELS}
    rows = []
    for split, (X, train, test) in enumerate(sets, start=1):
        for name, model in models.items() if len(train) and len(test) else ():
            rows.append((split, name, len(train), len(test), *trial(model, X, y, train, test)))
    return pd.DataFrame(rows, columns=RUN_COLUMNS)


def _stacked(column: str, tables: Mapping[Any, pd.DataFrame]) -> pd.DataFrame:
    named = [table.assign(**{column: value}) for value, table in tables.items()]
    return pd.concat(named or [pd.DataFrame(columns=[*RUN_COLUMNS, column])], ignore_index=True)


def _subsets(names: list[str]) -> Iterator[tuple[str, ...]]:
    yield from combinations(names, 2)
    for size in range(3, len(names) + 1):
        turns = (sorted((names * 2)[start : start + size]) for start in range(len(names)))
        yield from dict.fromkeys(map(tuple, turns))


def _centroid_cosines(pages: pd.DataFrame, splits: list[Fold]) -> list[dict[Any, float]]:
    X, y = PageVectorizer("ltc", THESIS).fit_transform(pages), _labels(pages)
    cosines = []
    for train, _ in splits:
        fitted = Centroid().fit(X[train], y[train])
        pairs = combinations(zip(fitted.classes_, fitted.coef_, strict=True), 2)
        cosines.append({(a, b): float(one @ other) for (a, one), (b, other) in pairs})
    return cosines
