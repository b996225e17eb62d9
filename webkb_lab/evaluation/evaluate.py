"""`evaluate`: one model under one protocol."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from webkb_lab.corpus.load import Source
from webkb_lab.corpus.select import labelled, sites_of
from webkb_lab.errors import InputError, warn
from webkb_lab.evaluation.leaks import advice_to_pool, baseline_accuracy, cautions
from webkb_lab.evaluation.protocols import (
    Fold,
    Protocol,
    folds_of,
    keeps_sites_apart,
    protocol_name,
)
from webkb_lab.evaluation.scores import Evaluation
from webkb_lab.evaluation.trials import Trial, run_trials
from webkb_lab.models.as_pipeline import ModelLike, candidate, load_for
from webkb_lab.text.settings import Extraction


def evaluate(
    pages: Source,
    model: ModelLike | None = None,
    protocol: Protocol = "cv",
    *,
    classes: Iterable[str] | None = None,
    links: bool = True,
    seed: int = 1,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
    keep_models: bool = False,
    progress: Callable[[float], None] = lambda share: None,
    pool_sites: bool = False,
) -> Evaluation:
    """Score a model on pages that it was not trained on.

    Parameters
    ----------
    pages : a corpus, or anything that `load` takes.
    model : a name in `MODELS`, `module:name`, a pipeline on pages, or a bare classifier. By
        default `best`, or with `hierarchy`, `hierarchical-svm`.
    protocol : "split:70", "cv", "cv:10", "cv:5x3", "by-site", "by-university", a scikit-learn
        splitter (it gets the sites as `groups`), or a list of (training rows, test rows).
    classes : use only these classes.
    links : let the model use link context, which is computed before the classes are chosen.
    weighting, settings : for the `PageVectorizer` that a bare classifier gets.
    hierarchy : take nested folders, or labels such as `a/b/c`, for paths in a topic tree.
    keep_models : keep each fold's model, so that the result can `explain` a test page.
    progress : called with the share of the work that is done.
    pool_sites : give all the test pages of a host one label. `unpooled` keeps the other score.
    """
    found = candidate(model, weighting, settings, hierarchy)
    corpus = load_for([found], pages, links, hierarchy)
    chosen = labelled(corpus, classes)
    folds = folds_of(chosen, protocol, seed, rare_classes=hierarchy)
    if pool_sites and not sites_of(chosen).any():
        raise InputError("pooling needs to know each page's site; give the URLs in a manifest")
    trials = run_trials([found], chosen, folds, seed, keep_models, progress, pool_sites=pool_sites)
    setting = Setting(
        chosen, folds, protocol_name(protocol), int(seed), corpus.attrs["skipped"], hierarchy
    )
    if not pool_sites:
        setting.warnings.extend(advice_to_pool(chosen))
    for note in setting.warnings:
        warn(note)
    return setting.evaluation(found.name, trials[found.name])


@dataclass(frozen=True, repr=False, eq=False)
class Setting:
    """The pages and folds on which models were tried."""

    pages: pd.DataFrame
    folds: list[Fold]
    protocol: str
    seed: int
    skipped: list[tuple[str, str]]
    hierarchy: bool

    @cached_property
    def warnings(self) -> list[str]:
        return list(cautions(self.pages, self.folds, self.protocol))

    @cached_property
    def baseline(self) -> float:
        return baseline_accuracy(self.pages["label"].to_numpy(object), self.folds)

    @cached_property
    def by_site(self) -> bool:
        return self.protocol != "by-university" and keeps_sites_apart(self.pages, self.folds)

    def evaluation(self, model: str, trials: list[Trial]) -> Evaluation:
        if trials[0].pooled is not None:
            alone = [trial._replace(pooled=None) for trial in trials]
            together = [t._replace(predicted=np.asarray(t.pooled), pooled=None) for t in trials]
            return replace(self.evaluation(model, together), unpooled=self.evaluation(model, alone))
        pages = self.pages
        tested = pd.concat(
            pd.DataFrame({"fold": number, "predicted": trial.predicted}, index=test)
            for number, (trial, (_, test)) in enumerate(zip(trials, self.folds, strict=True), 1)
        ).sort_index(kind="stable")
        labels = pages["label"].to_numpy(object)
        about = pd.DataFrame({"page": pages["page"], "site": sites_of(pages), "label": labels})
        predictions = about.join(tested, how="right").reset_index(drop=True)
        models = [trial.model for trial in trials if trial.model is not None]
        return Evaluation(
            model=model,
            protocol=self.protocol,
            seed=self.seed,
            predictions=predictions[["page", "site", "fold", "label", "predicted"]],
            baseline=self.baseline,
            timings={
                "prepare": trials[0].prepare,
                "fit": sum(trial.fit for trial in trials),
                "predict": sum(trial.predict for trial in trials),
            },
            skipped=self.skipped,
            warnings=self.warnings,
            models=models,
            corpus=pages if models else None,
            hierarchy=self.hierarchy,
            by_site=self.by_site,
        )
