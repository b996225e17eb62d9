"""`evaluate`: one model under one protocol."""

from collections.abc import Callable, Iterable

from webkb_lab.base.errors import InputError, warn
from webkb_lab.corpus.load import Source
from webkb_lab.evaluation.leaks import advice_to_pool
from webkb_lab.evaluation.protocols import Protocol
from webkb_lab.evaluation.scores import Evaluation
from webkb_lab.evaluation.setting import Setting
from webkb_lab.evaluation.trials import run_trials
from webkb_lab.models.as_pipeline import ModelLike, candidate
from webkb_lab.page.terms.settings import Extraction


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
    """
    found = candidate(model, weighting, settings, hierarchy)
    setting = Setting([found], pages, protocol, classes, links, seed, hierarchy)
    if not pool_sites:
        setting.warnings.extend(advice_to_pool(setting.pages))
    elif not setting.sites.any():
        raise InputError("pooling needs to know each page's site; give the URLs in a manifest")
    trials = run_trials(
        [found], setting.pages, setting.folds, seed, keep_models, progress, pool_sites
    )
    for note in setting.warnings:
        warn(note)
    return setting.evaluation(found.name, trials[found.name])
