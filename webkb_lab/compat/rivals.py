"""Classifiers side by side under the same folds, and what each field adds to `best`."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator

from webkb_lab.compat.paired import all_hold, difference, verdict
from webkb_lab.compat.thesis import THESIS_MODELS
from webkb_lab.compat.verdicts import FAVOURITE, Verdict
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import labelled
from webkb_lab.errors import LabWarning
from webkb_lab.evaluation.evaluate import evaluate
from webkb_lab.evaluation.protocols import FOLDS
from webkb_lab.evaluation.scores import Evaluation
from webkb_lab.features.page_features import FEATURE_FIELDS
from webkb_lab.models.catalogue import make_model

WEBKB_4 = ("course", "faculty", "project", "student")
# The thesis's Table 5.7, which quotes Tan et al. (CIKM 2005).
TABLE_5_7 = {
    "centroid": 0.7847,
    "refined-centroid": 0.8802,
    "multinomial-nb": 0.8601,
    "refined-nb": 0.9063,
    "knn": 0.7015,
    "winnow": 0.7785,
    "svm": 0.8766,
}
CONTENDERS = (*THESIS_MODELS, *TABLE_5_7, "best")


def study_pages(
    corpus: Source, classes: Iterable[str] | None = None, links: bool = True
) -> pd.DataFrame:
    """The labelled pages. Of `webkb`, unless classes are named, the four of the literature."""
    four = classes is None and isinstance(corpus, str) and corpus == "webkb"
    pages = labelled(load(corpus, links=links), WEBKB_4 if four else classes)
    if four:
        pages.attrs["corpus"] = "WebKB-4"
    return pages


def workable_protocol(pages: pd.DataFrame, protocol: str) -> tuple[str, str]:
    """The protocol, or one split where a class is too small for folds; and a note if so."""
    least = pages["label"].value_counts().min()
    if protocol != "cv" or least >= FOLDS:
        return protocol, ""
    return "split:70", (
        f"The smallest class has too few pages ({least}) for {FOLDS} folds, "
        "so this run uses one 70% split."
    )


def quietly(pages: pd.DataFrame, model: str | BaseEstimator, *how: Any, **more: Any) -> Evaluation:
    """`evaluate`, for a study that reports the result's warnings once instead of for each run."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", LabWarning)
        return evaluate(pages, model, *how, **more)


def contest(
    pages: pd.DataFrame, models: Sequence[str], protocol: str, seed: int = 1
) -> dict[str, Evaluation]:
    """The thesis's classifiers get its recipe, and the others the default one."""
    results = {}
    for name in models:
        settings = "thesis" if name in THESIS_MODELS else "default"
        # Pages are tokenised before the clock starts, or the first model would pay for them all.
        make_model(name, settings=settings)[0].fit_transform(pages)
        results[name] = quietly(pages, name, protocol, seed=seed, settings=settings)
    return results


def standings(results: Mapping[str, Evaluation]) -> pd.DataFrame:
    """One row a model, the most accurate first."""
    table = pd.concat([result.summary.assign(model=name) for name, result in results.items()])
    return table.sort_values("accuracy", ascending=False, kind="stable", ignore_index=True)


def fold_runs(result: Evaluation, pages: int) -> pd.DataFrame:
    """An evaluation on that many pages, as a table of runs for `paired`."""
    found = result.predictions
    right = (found["label"] == found["predicted"]).groupby(found["fold"].rename("split"))
    runs = right.agg(accuracy="mean", test="size").reset_index()
    return runs.assign(train=pages - runs["test"])


def beats_table_5_7(results: Mapping[str, Evaluation], pages: int) -> Verdict:
    """Claim (h): Naive Bayes on the thesis's tf-idf beats every one of the seven."""
    own = fold_runs(results[FAVOURITE], pages)
    gains = {
        name: difference(own, fold_runs(results[name], pages), comparisons=len(TABLE_5_7))
        for name in TABLE_5_7
    }
    strongest = min(gains, key=lambda name: gains[name].mean)
    return Verdict(
        "(h) the thesis's Naive Bayes beats the classifiers of Table 5.7",
        all_hold([verdict(gain) for gain in gains.values()]),
        f"It is ahead of {sum(gain.mean > 0 for gain in gains.values())} of the {len(gains)}; "
        f"against the strongest, {strongest}: {gains[strongest]}",
    )


def field_worth(pages: pd.DataFrame, whole: Evaluation) -> pd.DataFrame:
    """For each field, `best` on it `alone`, and the `gain` from adding it to all the others."""

    def scored(fields: list[str]) -> Evaluation:
        model = make_model("best").set_params(vectorize__fields=fields)
        return quietly(pages, model, whole.protocol, seed=whole.seed)

    rows = []
    for field in FEATURE_FIELDS:
        alone, without = scored([field]), scored([f for f in FEATURE_FIELDS if f != field])
        gain = difference(fold_runs(whole, len(pages)), fold_runs(without, len(pages)))
        rows.append((field, alone.accuracy, *alone.interval, without.accuracy, *gain))
    columns = ["field", "alone", "alone_low", "alone_high", "without", "gain", "low", "high"]
    return pd.DataFrame(rows, columns=columns)
