"""A trained model, which predicts, explains itself and is saved; and how to get one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, check_choice, check_seed, listing, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.memory_cache import digest
from webkb_lab.corpus.label_names import code_counts
from webkb_lab.corpus.links import linked_share, without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import labelled, of_classes, sites_of, without_labels
from webkb_lab.features.encoder import MINILM
from webkb_lab.models.answers import Verdicts, verdicts_of
from webkb_lab.models.as_pipeline import ModelLike, candidate, fresh_copy, load_for
from webkb_lab.models.best.heap import Heap
from webkb_lab.models.calibration import Calibration, calibrate, kinds_of
from webkb_lab.models.evidence import evidence_of, explanations, in_brief
from webkb_lab.models.folds import Kinship
from webkb_lab.models.model_file import read_model, stored_steps, write_model
from webkb_lab.models.predictions import ONE_FOR_A_SITE, Answers, Asked, Predictor, details_of
from webkb_lab.models.ready import NAMES, PAGE_TYPES, PAGE_TYPES_FILE
from webkb_lab.models.ready.names import Classes, Names
from webkb_lab.models.review import beside_tests
from webkb_lab.page.table import pages_of, statuses_of, text_column
from webkb_lab.page.terms.settings import Extraction

# Pages with far fewer links than the training pages had are scraps of their sites. Their links
# would make them look unimportant, so they are judged without.
LEAST_LINKED = 0.5
FEW_LABELS = 5


@dataclass(frozen=True, repr=False)
class Model(Predictor):
    """Made by `train` or `load_model`.

    Attributes
    ----------
    name : its name in `MODELS`, its `module:name`, or its classifier's class.
    pages : how many labelled pages it was trained on.
    linked : the share of them that other pages link to; 0 if it does not use links.
    pipeline : the fitted scikit-learn pipeline.
    seen : the fingerprints of those pages. A file of version 1 has none.
    unlabelled : how many pages without a label it also learned from.
    names, labels : a hash of the name of each page in `seen`, and its label. From version 3.
    """

    name: str
    pages: int
    linked: float
    pipeline: Pipeline
    calibration: Calibration
    seen: np.ndarray | None = None
    unlabelled: int = 0
    names: np.ndarray | None = None
    labels: np.ndarray | None = None

    @property
    def classes(self) -> list[str]:
        return list(map(str, self.pipeline[-1].classes_))

    def answers(self, corpus: pd.DataFrame, asked: Asked) -> Answers:
        verdicts, sites = verdicts_of(self.pipeline, corpus), sites_of(corpus)
        kinds = kinds_of(sites, self.calibration.sites)
        if asked.pool_sites and verdicts.several:
            raise InputError(ONE_FOR_A_SITE)
        table = corpus[["page"]].assign(
            label=verdicts.own(verdicts.labels),
            confidence=self.calibration.confidence(verdicts, kinds),
        )
        if asked.explain:
            table[["runner_up", "fields", "terms"]] = [
                (one.rival, *in_brief(one.found)) for one in evidence_of(self.pipeline, corpus)
            ]
        if asked.level:
            signs = beside_tests(self.calibration, verdicts, kinds)
            table = table.join([signs.set_axis(table.index), self._taught(corpus)])
            table["status"] = statuses_of(corpus)
        table = table.join(details_of(corpus)) if asked.details else table
        votes = verdicts.votes if asked.pool_sites else verdicts.votes[:, :0]
        return Answers(table, sites, votes, self.calibration.trust(verdicts))

    def site_confidence(self, scores: np.ndarray, cautious: bool = False) -> np.ndarray:
        return self.calibration.site_confidence(scores, cautious)

    def _taught(self, corpus: pd.DataFrame) -> pd.DataFrame:
        """Whether it was trained on each page, and with which label."""
        prints = fingerprints(corpus)
        seen = None if self.seen is None else np.isin(prints, self.seen)
        table = pd.DataFrame({"trained_on": pd.Series(seen, corpus.index, "boolean")})
        if self.seen is None or self.names is None or self.labels is None:
            return table
        # Two files may have one source and different labels.
        of_source = dict(zip(self.seen, self.labels, strict=True))
        of_file = dict(zip(self.seen ^ self.names, self.labels, strict=True))
        keys = zip(prints, prints ^ name_hashes(corpus), strict=True)
        return table.assign(
            taught_label=[of_file.get(file, of_source.get(key)) for key, file in keys]
        )

    def explain(
        self,
        pages: Source,
        *,
        by: str = "term",
        top: int | None = 10,
        links: bool = True,
        against: str | None = None,
        rest: bool = False,
    ) -> pd.DataFrame:
        """The `top` terms or fields of each page that weighed most, for its label or against.

        `weight` is what each adds to the lead of the `label` over the `runner_up`, and `block`
        says where the term is: `absent` if the page lacks it.

        Parameters
        ----------
        against : a class to take the runner-up's place, such as the true one of a mistake.
        rest : add a row `all else` to each page, so that its weights add up to the lead.
        """
        if against is not None:
            check_choice("class", against, self.classes)
        return explanations(self.pipeline, self._corpus(pages, links), by, top, against, rest)

    def trusts_links(self, corpus: pd.DataFrame) -> bool:
        """Whether the pages are about as well linked as the training pages were."""
        return linked_share(corpus) >= LEAST_LINKED * self.linked > 0

    def save(self, path: PathLike) -> None:
        """A file holds no code: of other libraries' classifiers, only linear ones can be saved."""
        write_model({**vars(self), "pipeline": stored_steps(self.name, self.pipeline)}, path)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.classes)} classes, {self.pages:,} training pages>"

    def _corpus(self, pages: Source, links: bool) -> pd.DataFrame:
        links = links and self.linked > 0
        corpus = load(pages, links=links)
        return corpus if links and self.trusts_links(corpus) else without_links(corpus)


def train(
    pages: Source,
    model: ModelLike | None = None,
    *,
    classes: Iterable[str] | None = None,
    links: bool = True,
    seed: int = 1,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
    encoder: str | None = None,
) -> Model:
    """Fit a model to all labelled pages. The arguments are those of `evaluate`.

    `best` also learns from the pages without a label. `seed` chooses the pages that are held out to
    calibrate the confidence, and goes to any estimator that has no `random_state` of its own.
    """
    found = candidate(model, weighting, settings, hierarchy, encoder)
    check_seed(seed)
    everything = of_classes(load_for([found], pages, links, hierarchy), classes)
    known = np.flatnonzero(everything["label"].notna())
    found = found.for_labels(everything["label"], hierarchy)
    is_best = found.is_best
    uses_all = is_best and 0 < len(known) < len(everything)
    corpus = labelled(everything.iloc[known] if uses_all else everything)
    used = everything if uses_all else corpus
    kin, bare = Kinship.of(corpus), without_labels(corpus)
    warn_of_small_classes(corpus["label"])
    # These features are not learned, so all the fits share them.
    features: Any = found.pipeline[0].transform(without_labels(used)) if is_best else None
    heap = Heap(features, seed) if uses_all else None

    def fitted(form: Pipeline, rows: np.ndarray | slice, unseen: Iterable[int] = ()) -> Pipeline:
        labels = kin.labels[rows]
        pipeline = fresh_copy(form, seed, labels, kin.sites[rows])
        if heap:
            heap.taught(pipeline[-1], known[rows], labels, unseen)
        elif is_best:
            pipeline[-1].fit(features if isinstance(rows, slice) else features[rows], labels)
        else:
            pipeline.fit(bare.iloc[rows], labels)
        if not hasattr(pipeline[-1], "classes_"):
            pipeline[-1].classes_ = np.unique(labels)
        return pipeline

    def held_out(train: np.ndarray, test: np.ndarray, as_later: bool = False) -> Verdicts:
        unseen = known[test] if as_later else ()
        return found.attempt(lambda form: verdicts_of(fitted(form, train, unseen), bare.iloc[test]))

    calibration = calibrate(held_out, kin, seed)
    if heap:
        later = calibrate(partial(held_out, as_later=True), kin, seed)
        calibration = calibration._replace(least_known=later.least_known, later_tests=later.tests)
    pipeline = found.attempt(lambda form: fitted(form, slice(None)))
    linked = linked_share(used) if found.uses_links else 0.0
    seen, names, others = fingerprints(corpus), name_hashes(corpus), len(used) - len(corpus)
    return Model(
        found.name, len(corpus), linked, pipeline, calibration, seen, others, names, kin.labels
    )


def warn_of_small_classes(labels: pd.Series) -> None:
    counts = code_counts(labels).sort_values(kind="stable")
    if small := [f"{name} ({count})" for name, count in counts.items() if count < FEW_LABELS]:
        warn(
            f"a class with fewer than {FEW_LABELS} labelled pages may seldom or never be "
            f"predicted: {listing(small)}; label more of its pages"
        )


def fingerprints(pages: pd.DataFrame) -> np.ndarray:
    """A number for each page's source, which does not give the source away."""
    return np.frombuffer(b"".join(page.key[:8] for page in pages_of(pages)), "<u8")


def name_hashes(pages: pd.DataFrame) -> np.ndarray:
    return np.array([crc32(digest(name)) for name in text_column(pages, "page")], np.uint32)


def _is_built_in(model: object, name: str) -> bool:
    """A file of that name wins."""
    return isinstance(model, str | Path) and str(model) == name and not Path(name).is_file()


def load_model(path: PathLike) -> Model:
    """A model's file, or `page-types`: the ready-made model of seven kinds of page."""
    if _is_built_in(path, NAMES):
        raise InputError('names has no file; use predict("names", pages, classes=["a", "b"])')
    state = read_model(PAGE_TYPES_FILE if _is_built_in(path, PAGE_TYPES) else path)
    try:
        return Model(**state | {"pipeline": Pipeline(list(map(tuple, state["pipeline"])))})
    except (TypeError, KeyError) as error:
        raise InputError(f"the model {path} is incomplete; train it anew") from error


def predictor(
    model: Model | PathLike, classes: Classes, encoder: str | None = None
) -> Model | Names:
    if _is_built_in(model, NAMES):
        return Names(classes, encoder or MINILM)
    if classes is not None or encoder:
        raise InputError("only the model names takes classes or an encoder; any other has its own")
    return model if isinstance(model, Model) else load_model(model)


def predict(
    model: Model | PathLike,
    pages: Source,
    *,
    classes: Classes = None,
    encoder: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """`Model.predict` with its options, for a model, its file's path, `page-types` or `names`.

    `names` needs `classes`: their names, or a dict of each name to a short description. It may
    be given another `encoder`, such as a multilingual one.
    """
    return predictor(model, classes, encoder).predict(pages, **options)
