"""The thesis's experiment: its 18 cells, the published figures, and their spread over draws."""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

import webkb_lab as lab
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.named import THESIS_PAGES_PER_CLASS
from webkb_lab.corpus.named import thesis_results as published
from webkb_lab.corpus.select import draw, labelled
from webkb_lab.errors import check_choice
from webkb_lab.evaluation.percentage_split import PercentageSplit
from webkb_lab.evaluation.trials import compile_inner_loops
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.files import PathLike
from webkb_lab.models.catalogue import MODELS

REPRESENTATIONS = ("tfidf", "binary")
TRAIN_PERCENTS = (60, 65, 70)
THESIS_MODELS = ("naive-bayes", "naive-bayes-discretized", "c45")
CELL = ["representation", "train_percent", "classifier", "discretized"]
COLUMNS = [*CELL, "attributes", "accuracy", "build_seconds"]


def is_webkb(corpus: Source) -> bool:
    return isinstance(corpus, str) and corpus in ("webkb", "webkb-600")


def thesis_pages(corpus: Source) -> pd.DataFrame:
    """What the thesis study runs on: `webkb-600` for WebKB, and any other corpus whole."""
    return labelled(load("webkb-600" if is_webkb(corpus) else corpus, links=False))


def results_table(
    pages: pd.DataFrame,
    representation: str = "tfidf",
    train_percents: Sequence[float] = (70,),
    discretization: bool = True,
    seed: int = 1,
) -> pd.DataFrame:
    """One row for each classifier and split, on one data set made by the thesis recipe."""
    check_choice("representation", representation, REPRESENTATIONS)
    X = PageVectorizer(representation, "thesis").fit_transform(pages)
    y = pages["label"].to_numpy(object)
    rows = []
    for percent in train_percents:
        train, test = next(PercentageSplit(percent, seed).split(X))
        for model in THESIS_MODELS:
            classifier = model.removesuffix("-discretized")
            if classifier != model and not discretization:
                continue
            cell = (representation, percent, classifier, classifier != model)
            rows.append((*cell, X.shape[1], *trial(MODELS[model].classifier(), X, y, train, test)))
    return pd.DataFrame(rows, columns=COLUMNS)


def trial(model: Any, X: Any, y: np.ndarray, train: Any, test: Any) -> tuple[float, float]:
    """The accuracy, and the seconds to build."""
    compile_inner_loops(model)
    model, rows, start = clone(model), X[train], perf_counter()
    model.fit(rows, y[train])
    seconds = perf_counter() - start
    return np.mean(model.predict(X[test]) == y[test]), seconds


def thesis_tables(corpus: str, seed: int, out: PathLike) -> pd.DataFrame:
    grid = {"representation": REPRESENTATIONS, "train_percent": TRAIN_PERCENTS}
    return lab.sweep("table", {"corpus": corpus, **grid, "seed": seed}, out, jobs=2)[COLUMNS]


def all_cells(pages: pd.DataFrame, seed: int = 1) -> pd.DataFrame:
    tables = [results_table(pages, name, TRAIN_PERCENTS, seed=seed) for name in REPRESENTATIONS]
    return pd.concat(tables, ignore_index=True)


def page_draws(candidates: pd.DataFrame, draws: int, seed: int = 1) -> pd.DataFrame:
    """The 18 cells on each random draw of 150 pages a class. Draw k has the seed k."""
    return _stacked(
        [
            all_cells(draw(candidates, THESIS_PAGES_PER_CLASS, number), seed)
            for number in range(1, draws + 1)
        ]
    )


def split_draws(pages: pd.DataFrame, draws: int) -> pd.DataFrame:
    """The 18 cells on each random draw of the training pages. Draw k has the seed k."""
    return _stacked([all_cells(pages, number) for number in range(1, draws + 1)])


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    numbered = pd.concat(tables, keys=range(1, len(tables) + 1), names=["draw"])
    return numbered.reset_index(level="draw").reset_index(drop=True)


def compare(ours: pd.DataFrame, draws: pd.DataFrame, with_published: bool) -> pd.DataFrame:
    """Each cell with its `model` name and the `low`, `mean` and `high` of its draws.

    With the published figures, `position` says whether each is above, within or below that range.
    """
    spread = draws.groupby(CELL)["accuracy"].agg(low="min", mean="mean", high="max")
    table = ours.join(spread, on=CELL)
    table["model"] = table["classifier"] + np.where(table["discretized"], "-discretized", "")
    if not with_published:
        return table
    table = table.merge(published(), on=CELL, suffixes=("", "_published"))
    # The thesis printed six digits, so a tie must not count as a difference.
    above = table["accuracy_published"] > table["high"] + 1e-6
    below = table["accuracy_published"] < table["low"] - 1e-6
    return table.assign(position=np.select([above, below], ["above", "below"], "within"))
