"""`evaluate`: one model under one protocol."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import pandas as pd

from webkb_lab.base.errors import InputError, warn
from webkb_lab.corpus.load import Source
from webkb_lab.corpus.select import labelled
from webkb_lab.evaluation.intervals import site_interval, wilson_interval
from webkb_lab.evaluation.leaks import advice_to_pool, cautions
from webkb_lab.evaluation.protocols import Division, Protocol
from webkb_lab.evaluation.scores import Evaluation
from webkb_lab.evaluation.trials import Bench, Trial
from webkb_lab.models.as_pipeline import Candidate, ModelLike, candidate, load_for
from webkb_lab.models.calibration import cross_fitted
from webkb_lab.models.predictions import ONE_FOR_A_SITE
from webkb_lab.page.terms.settings import Extraction

_ROW = "row of the given table"


def evaluate(
    pages: Source,
    model: ModelLike | None = None,
    protocol: Protocol = "auto",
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
    encoder: str | None = None,
) -> Evaluation:
    """Score a model on pages that it was not trained on.

    Parameters
    ----------
    pages : a corpus, or anything that `load` takes.
    model : a name in `MODELS`, `module:name`, a pipeline on pages, or a bare classifier. By
        default `best`, or with `hierarchy`, `hierarchical-svm`.
    protocol : "auto" keeps near-duplicates in one fold, and sites too where most classes come from
        several. Or "split:70", "cv", "cv:10", "cv:5x3", "by-site", "by-university", a scikit-learn
        splitter (it gets the sites as `groups`), or a list of (training rows, test rows).
    classes : use only these classes.
    links : let the model use link context, which is computed before the classes are chosen.
    weighting, settings : for the `PageVectorizer` that a bare classifier gets.
    hierarchy : take nested folders, or labels such as `a/b/c`, for paths in a topic tree.
    keep_models : keep each fold's model, so that the result can `explain` a test page.
    progress : called with the share of the work that is done.
    pool_sites : give all the test pages of a host one label. `unpooled` keeps the other score.
    encoder : for the model `encoder`, a sentence-transformers model's name or folder.
    """
    found = candidate(model, weighting, settings, hierarchy, encoder)
    division = divided([found], pages, protocol, classes, links, seed, hierarchy)
    found = found.for_labels(division.labels, hierarchy)
    if pool_sites and division.several:
        raise InputError(ONE_FOR_A_SITE)
    if pool_sites and not division.sites.any():
        raise InputError("pooling needs to know each page's site; give the URLs in a manifest")
    trials = Bench(division, keep_models, pool_sites).run([found], progress)[found.name]
    notes = [
        *cautions(division),
        *([] if pool_sites or division.several else advice_to_pool(division)),
    ]
    for note in notes:
        warn(note)
    result = scored(found.name, division, trials, notes)
    if not pool_sites:
        return result
    pooled = [trial._replace(answers=trial.pooled) for trial in trials]
    return replace(scored(found.name, division, pooled, notes), unpooled=result)


def divided(
    models: Sequence[Candidate],
    source: Source,
    protocol: Protocol,
    classes: Iterable[str] | None,
    links: bool,
    seed: int,
    hierarchy: bool,
) -> Division:
    """The source's labelled pages, loaded for these models, in folds."""
    if isinstance(source, pd.DataFrame):
        source = source.assign(**{_ROW: range(len(source))})
    corpus = load_for(models, source, links, hierarchy)
    if _ROW not in corpus:
        corpus[_ROW] = range(len(corpus))
    pages, given = labelled(corpus, classes), source if isinstance(source, pd.DataFrame) else corpus
    positions = pd.Index(pages.pop(_ROW)).get_indexer(range(len(given)))
    return Division(pages, protocol, seed, hierarchy, positions)


def scored(model: str, division: Division, trials: list[Trial], notes: list[str]) -> Evaluation:
    """What a model's answers in all the folds come to."""
    answers = (trial.answers.assign(fold=number) for number, trial in enumerate(trials, start=1))
    tests = pd.concat(answers).sort_index(kind="stable")
    rows, pages = tests.index, division.pages
    tests = tests.assign(page=pages["page"], site=division.sites[rows], label=division.labels[rows])
    right, units = tests["label"] == tests["predicted"], division.units[rows]
    tests["confidence"] = cross_fitted(tests, units)
    if division.by_site:
        interval = site_interval(right, units, rows.nunique())
    else:
        interval = wilson_interval(float(right.mean()), len(set(units)))
    columns = ["page", "site", "fold", "label", "predicted", "confidence"]
    models = [trial.model for trial in trials if trial.model is not None]
    return Evaluation(
        model=model,
        protocol=division.protocol,
        question=division.question,
        seed=division.seed,
        predictions=tests[columns].reset_index(drop=True),
        interval=interval,
        baseline=division.baseline,
        timings={
            "prepare": trials[0].prepare,
            "fit": sum(trial.fit for trial in trials),
            "predict": sum(trial.predict for trial in trials),
        },
        skipped=pages.attrs["skipped"],
        warnings=notes,
        models=models,
        corpus=pages if models else None,
        hierarchy=division.hierarchy,
        several=division.several,
    )
