"""The pages and folds on which models are tried, and what their answers there come to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from webkb_lab.corpus.load import Source
from webkb_lab.corpus.select import labelled, sites_of
from webkb_lab.evaluation.leaks import baseline_accuracy, cautions
from webkb_lab.evaluation.protocols import (
    GivenRows,
    Protocol,
    folds_of,
    protocol_name,
    were_suggested,
)
from webkb_lab.evaluation.scores import Evaluation
from webkb_lab.evaluation.trials import Trial
from webkb_lab.models.as_pipeline import Candidate, load_for
from webkb_lab.models.curves import cross_fitted
from webkb_lab.models.folds import Kinship

_ROW = "row of the given table"


class Setting:
    def __init__(
        self,
        models: Sequence[Candidate],
        source: Source,
        protocol: Protocol,
        classes: Iterable[str] | None,
        links: bool,
        seed: int,
        hierarchy: bool,
    ) -> None:
        table = source if isinstance(source, pd.DataFrame) else None
        numbered = source if table is None else table.assign(**{_ROW: range(len(table))})
        corpus = load_for(models, numbered, links, hierarchy)
        if _ROW not in corpus:
            corpus[_ROW] = range(len(corpus))
        self.pages = pages = labelled(corpus, classes)
        given = GivenRows(pages.pop(_ROW).to_numpy(), len(corpus if table is None else table))
        self.labels, self.sites = pages["label"].to_numpy(object), sites_of(pages)
        self.folds = folds_of(pages, protocol, seed, hierarchy, given)
        self.protocol, self.seed, self.hierarchy = protocol_name(protocol), int(seed), hierarchy
        self.skipped = corpus.attrs["skipped"]

    @cached_property
    def warnings(self) -> list[str]:
        return list(cautions(self.pages["page"], self._kin, self.folds, self.by_site))

    @cached_property
    def baseline(self) -> float:
        return baseline_accuracy(self.labels, self.folds)

    @cached_property
    def by_site(self) -> bool:
        """Whether the folds' pages all have a site, and no fold has one on both sides."""
        sides = ((set(self.sites[a]), set(self.sites[b])) for a, b in self.folds)
        is_apart = all(a.isdisjoint(b) and "" not in a | b for a, b in sides)
        return is_apart or self.protocol == "by-university"

    @cached_property
    def tests_suggested(self) -> bool:
        is_suggested = were_suggested(self.pages)
        return any(is_suggested[test].any() for _, test in self.folds)

    @cached_property
    def _kin(self) -> Kinship:
        return Kinship.of(self.pages)

    @cached_property
    def _units(self) -> np.ndarray:
        """Pages with one number are held out together, and so are no independent tests."""
        if self.protocol == "by-university":
            return pd.factorize(self.pages["university"])[0]
        if self.by_site or self.protocol.startswith("auto"):
            return self._kin.units(self.by_site)
        return np.arange(len(self.pages))

    def evaluation(self, model: str, trials: list[Trial]) -> Evaluation:
        if trials[0].pooled is not None:
            alone = [trial._replace(pooled=None) for trial in trials]
            together = [t._replace(answers=t.pooled, pooled=None) for t in trials]
            return replace(self.evaluation(model, together), unpooled=self.evaluation(model, alone))
        tested = pd.concat(
            trial.answers.assign(fold=number).set_axis(test)
            for number, (trial, (_, test)) in enumerate(zip(trials, self.folds, strict=True), 1)
        ).sort_index(kind="stable")
        rows, pages = tested.index.to_numpy(), self.pages
        table = tested.assign(page=pages["page"], site=self.sites[rows])
        table["label"] = self.labels[rows]
        table["confidence"] = cross_fitted(table, self._units[rows])
        table = table[["page", "site", "fold", "label", "predicted", "confidence"]]
        models = [trial.model for trial in trials if trial.model is not None]
        return Evaluation(
            model=model,
            protocol=self.protocol,
            seed=self.seed,
            predictions=table.reset_index(drop=True),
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
            units=self._units[rows],
            suggested=self.tests_suggested,
        )
