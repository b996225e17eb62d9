"""`evaluate`: one model under one protocol."""

from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from webkb_lab.corpus.load import Source
from webkb_lab.corpus.select import labelled, sites_of
from webkb_lab.errors import warn
from webkb_lab.models.catalogue import default_model, load_for, make_model
from webkb_lab.study.evaluation import Evaluation
from webkb_lab.study.leaks import baseline_accuracy, cautions
from webkb_lab.study.protocols import folds_of
from webkb_lab.study.timing import trial
from webkb_lab.text.settings import Extraction


def evaluate(
    pages: Source,
    model: str | BaseEstimator | None = None,
    protocol: str = "cv",
    *,
    classes: Iterable[str] | None = None,
    links: bool = True,
    seed: int = 1,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
    keep_models: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> Evaluation:
    """Score a model on pages that it was not trained on.

    Parameters
    ----------
    pages : a corpus, or anything that `load` takes.
    model : a name in `MODELS`, or an estimator that takes a table of pages. By default
        `best`, or with `hierarchy`, `hierarchical-svm`.
    protocol : "split:70" (or another percent), "cv", "by-site" or "by-university".
    classes : use only these classes.
    links : let the model use link context, which is computed before the classes are chosen.
    weighting, settings : for a named model's `PageVectorizer`.
    hierarchy : take nested folders, or labels such as `a/b/c`, for paths in a topic tree.
    keep_models : keep each fold's model, so that the result can `explain` a test page.
    progress : called with the share of the work that is done.
    """
    model = default_model(hierarchy) if model is None else model
    estimator = make_model(model, weighting, settings) if isinstance(model, str) else model
    corpus = load_for(model, pages, links, hierarchy)
    chosen = labelled(corpus, classes)
    folds = folds_of(chosen, protocol, seed, rare_classes=hierarchy)
    labels = chosen["label"].to_numpy(object)
    unlabelled = chosen.drop(columns=["label", "topic"], errors="ignore")

    start = perf_counter()
    progress(0)
    rows, shared, estimator = _shared_work(estimator, unlabelled)
    prepared = perf_counter() - start
    take = rows.iloc if isinstance(rows, pd.DataFrame) else rows
    tested, models = [], []
    timings = {"prepare": prepared, "fit": 0.0, "predict": 0.0}
    for number, (train, test) in enumerate(folds, start=1):
        result = trial(estimator, take[train], labels[train], take[test])
        timings["fit"] += result.build_seconds
        timings["predict"] += result.predict_seconds
        tested.append(pd.DataFrame({"fold": number, "predicted": result.predicted}, index=test))
        if keep_models:
            models.append(Pipeline(shared + result.model.steps) if shared else result.model)
        progress(number / len(folds))

    notes = list(cautions(chosen, folds, protocol))
    for note in notes:
        warn(note)
    about = pd.DataFrame({"page": chosen["page"], "site": sites_of(chosen), "label": labels})
    predictions = about.join(pd.concat(tested), how="inner").reset_index(drop=True)
    return Evaluation(
        model=model if isinstance(model, str) else type(model).__name__,
        protocol=protocol,
        seed=int(seed),
        predictions=predictions[["page", "site", "fold", "label", "predicted"]],
        baseline=baseline_accuracy(np.asarray(labels), folds),
        timings=timings,
        skipped=corpus.attrs["skipped"],
        warnings=notes,
        models=models,
        corpus=chosen if keep_models else None,
        hierarchy=hierarchy,
    )


def _shared_work(model: BaseEstimator, pages: pd.DataFrame) -> tuple[Any, list[Any], BaseEstimator]:
    """Run a pipeline's first step once for all folds, without labels, if it may see every page.

    Returns the rows, the steps that made them, and the rest of the model.
    """
    if isinstance(model, Pipeline) and getattr(model[0], "sees_all_pages", False):
        first = clone(model[:1])
        return first.fit_transform(pages), first.steps, model[1:]
    return pages, [], model
