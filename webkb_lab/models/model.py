"""A trained model: one that predicts, explains itself and is saved."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, check_choice, warn
from webkb_lab.base.files import PathLike
from webkb_lab.corpus.links import linked_share, without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import sites_of
from webkb_lab.models.answers import rows_for, scores_by_view
from webkb_lab.models.base import leads
from webkb_lab.models.calibration import Calibration, Tests, kinds_of
from webkb_lab.models.curves import chances, margins_of
from webkb_lab.models.evidence import evidence_of, explanations, in_brief
from webkb_lab.models.familiarity import familiarities
from webkb_lab.models.model_file import read_model, write_model
from webkb_lab.models.model_json import stored_steps
from webkb_lab.models.pooling import votes_of
from webkb_lab.models.predictions import (
    Answers,
    Asked,
    capped,
    details_of,
    fingerprints,
    finished,
    name_hashes,
)
from webkb_lab.models.ready import NAMES, PAGE_TYPES, PAGE_TYPES_FILE
from webkb_lab.models.ready.names import CAUTION, Names
from webkb_lab.models.review import beside_tests

# Pages with far fewer links than the training pages had are scraps of their sites. Their links
# would make them look unimportant, so they are judged without.
LEAST_LINKED = 0.5


@dataclass(frozen=True, repr=False)
class Model:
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

    @property
    def tests(self) -> Tests | None:
        return self.calibration.tests

    def predict(
        self,
        pages: Source,
        *,
        links: bool = True,
        explain: bool = False,
        pool_sites: bool = False,
        accept: float | None = None,
        details: bool = False,
    ) -> pd.DataFrame:
        """`page`, `label`, and `confidence`: the estimated chance that the label is right.

        Parameters
        ----------
        explain : add the `runner_up`, and the `fields` and `terms` that most favour the label.
        pool_sites : give all the pages of a host one label, and keep their own as `page_label`.
        accept : add `review`, so that at least this share of the pages without it are right.
        details : add `url`, `headline`, `published`, `review` and `trained_on`. A label that a
            person gave then stands, and the model's is beside it in `predicted`.
        """
        asked = Asked(explain, pool_sites, accept, details)
        return _predicted(self, self._corpus(pages, links), asked)

    def answers(self, corpus: pd.DataFrame, asked: Asked) -> Answers:
        classifier, rows, sites = (
            self.pipeline[-1],
            rows_for(self.pipeline, corpus),
            sites_of(corpus),
        )
        by_view, views = scores_by_view(classifier, rows)
        scores = by_view[views, np.arange(len(views))]
        margins, kinds = margins_of(leads(by_view)), kinds_of(sites, self.calibration.sites)
        known = familiarities(self.pipeline, corpus)
        trust = self.calibration.trust(known)
        blind = self.calibration.blind_chance(views, known[:, 0], len(self.classes))
        confidence = chances(self.calibration.curves[views, kinds], margins_of(leads(scores)))
        table = corpus[["page"]].assign(
            label=np.array(self.classes, object)[scores.argmax(axis=1)],
            confidence=capped(confidence, trust, blind),
        )
        if asked.explain:
            table[["runner_up", "fields", "terms"]] = [
                (one.rival, *in_brief(one.found)) for one in evidence_of(self.pipeline, corpus)
            ]
        if asked.level:
            signs = beside_tests(self.calibration, margins, views, kinds, known[:, 0])
            table = table.join([signs.set_axis(table.index), self._taught(corpus)])
        table = table.join(details_of(corpus)) if asked.details else table
        votes = votes_of(classifier, rows, scores) if asked.pool_sites else scores[:, :0]
        return Answers(table, sites, votes, trust)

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
    model: Model | PathLike, classes: Iterable[str] | Mapping[str, str] | None
) -> Model | Names:
    if _is_built_in(model, NAMES):
        names = Names(classes)
        warn(CAUTION)
        return names
    if classes is not None:
        raise InputError(
            "only the model names takes classes; any other has those it was trained on"
        )
    return model if isinstance(model, Model) else load_model(model)


def predict(
    model: Model | PathLike,
    pages: Source,
    *,
    links: bool = True,
    explain: bool = False,
    pool_sites: bool = False,
    accept: float | None = None,
    details: bool = False,
    classes: Iterable[str] | Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """`Model.predict`, for a model, the path of its file, `page-types` or `names`.

    `names` needs `classes`: their names, or a dict of each name to a short description.
    """
    asked, found = Asked(explain, pool_sites, accept, details), predictor(model, classes)
    corpus = found._corpus(pages, links) if isinstance(found, Model) else load(pages, links=False)
    return _predicted(found, corpus, asked)


def _predicted(model: Model | Names, corpus: pd.DataFrame, asked: Asked) -> pd.DataFrame:
    table = finished(model, model.answers(corpus, asked), asked)
    table.attrs["skipped"] = corpus.attrs["skipped"]
    return table
