"""Flat against hierarchical classification, under the same folds."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from webkb_lab.compat.paired import Estimate, difference
from webkb_lab.compat.rivals import fold_runs, quietly
from webkb_lab.corpus.select import sites_of
from webkb_lab.evaluation.protocols import FOLDS
from webkb_lab.evaluation.scores import Evaluation
from webkb_lab.features.field_terms import FieldTerms

FLAT, STRICT, PATHS = MODELS = ("flat-svm", "hierarchical-svm-strict", "hierarchical-svm")

Results = Mapping[tuple[str, str], Evaluation]


def has_tree(pages: pd.DataFrame) -> bool:
    return bool(pages["label"].str.contains("/", regex=False).any())


def protocols_for(pages: pd.DataFrame) -> list[str]:
    """Random folds, and then folds by site if every page has one. The last is the stricter."""
    if len(pages) < 2 * FOLDS:
        return ["split:70"]
    sites = set(sites_of(pages))
    return ["cv", "by-site"] if "" not in sites and len(sites) > 1 else ["cv"]


def compare(pages: pd.DataFrame, seed: int = 1) -> Results:
    """By (protocol, model). Without a tree the three models are the same, so only one runs."""
    # Pages are tokenised before the clock starts, or the first model would pay for them all.
    FieldTerms().transform(pages)
    return {
        (protocol, model): quietly(pages, model, protocol, seed=seed, hierarchy=True)
        for protocol in protocols_for(pages)
        for model in (MODELS if has_tree(pages) else [PATHS])
    }


def gains(results: Results, pages: int) -> pd.DataFrame:
    """Each hierarchical model's `gain` over the flat one, for whole paths and at the top level."""
    rows = [
        (protocol, level, model, *_gain(result, results[protocol, FLAT], pages, depth))
        for (protocol, model), result in results.items()
        if model != FLAT and (protocol, FLAT) in results
        for level, depth in (("whole path", None), ("top level", 1))
    ]
    return pd.DataFrame(rows, columns=["protocol", "level", "model", "gain", "low", "high"])


def _gain(one: Evaluation, other: Evaluation, pages: int, depth: int | None) -> Estimate:
    def runs(result: Evaluation) -> pd.DataFrame:
        paths = result.predictions[["label", "predicted"]]
        cut = paths.map(lambda path: "/".join(path.split("/")[:depth]))
        return fold_runs(replace(result, predictions=result.predictions.assign(**cut)), pages)

    return difference(runs(one), runs(other))
