"""`train`, and the model it gives: one that predicts, explains itself and is saved."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from webkb_lab.corpus.links import linked_share, without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import labelled, sites_of
from webkb_lab.errors import InputError, check_seed
from webkb_lab.files import PathLike
from webkb_lab.models.calibration import Calibration, HeldOut, calibrate, scores_by_view
from webkb_lab.models.catalogue import default_model, load_for, make_model
from webkb_lab.models.evidence import evidence_of, explanations, in_brief
from webkb_lab.models.storage import read_model, write_model
from webkb_lab.text.settings import Extraction

# Pages with far fewer links than the training pages had are scraps of their sites. Their links
# would make them look unimportant, so they are judged without.
LEAST_LINKED = 0.5


@dataclass(frozen=True, repr=False)
class Model:
    """Made by `train` or `load_model`.

    Attributes
    ----------
    name : its name in `MODELS`.
    pages : how many pages it was trained on.
    linked : the share of them that other pages link to; 0 if it does not use links.
    pipeline : the fitted scikit-learn pipeline.
    """

    name: str
    pages: int
    linked: float
    pipeline: Pipeline
    calibration: Calibration

    @property
    def classes(self) -> list[str]:
        return self.pipeline.classes_.tolist()

    def predict(self, pages: Source, *, links: bool = True, explain: bool = False) -> pd.DataFrame:
        """`page`, `label`, and `confidence`: the estimated chance that the label is right.

        `explain` adds the `runner_up`, and the `fields` and `terms` that most favour the label.
        """
        corpus = self._corpus(pages, links)
        table = self.predict_loaded(corpus, explain)
        table.attrs["skipped"] = corpus.attrs["skipped"]
        return table

    def predict_loaded(self, corpus: pd.DataFrame, explain: bool = False) -> pd.DataFrame:
        """`predict` for rows of a corpus as they are, with or without their link columns."""
        scores, views = scores_by_view(self.pipeline[-1], self.pipeline[:-1].transform(corpus))
        scores = scores[views, np.arange(len(views))]
        table = pd.DataFrame(
            {
                "page": corpus["page"],
                "label": self.pipeline.classes_[scores.argmax(axis=1)],
                "confidence": self.calibration.confidence(scores, views, sites_of(corpus)),
            }
        )
        if explain:
            table[["runner_up", "fields", "terms"]] = [
                (rival, *in_brief(found)) for _, rival, found in evidence_of(self.pipeline, corpus)
            ]
        return table

    def explain(
        self, pages: Source, *, by: str = "term", top: int | None = 10, links: bool = True
    ) -> pd.DataFrame:
        """The `top` terms or fields of each page that weighed most, for its label or against.

        `weight` is what each adds to the lead of the `label` over the `runner_up`.
        """
        return explanations(self.pipeline, self._corpus(pages, links), by, top)

    def trusts_links(self, corpus: pd.DataFrame) -> bool:
        """Whether the pages are about as well linked as the training pages were."""
        return linked_share(corpus) >= LEAST_LINKED * self.linked > 0

    def save(self, path: PathLike) -> None:
        write_model({**vars(self), "pipeline": self.pipeline.steps}, path)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.classes)} classes, {self.pages:,} training pages>"

    def _corpus(self, pages: Source, links: bool) -> pd.DataFrame:
        links = links and self.linked > 0
        corpus = load(pages, links=links)
        return corpus if links and self.trusts_links(corpus) else without_links(corpus)


def train(
    pages: Source,
    model: str | None = None,
    *,
    classes: Iterable[str] | None = None,
    links: bool = True,
    seed: int = 1,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
) -> Model:
    """Fit a model of the catalogue to all labelled pages. The arguments are those of `evaluate`.

    `seed` only chooses the pages that are held out to calibrate the confidence.
    """
    model = model or default_model(hierarchy)
    pipeline = make_model(model, weighting, settings)
    check_seed(seed)
    corpus = labelled(load_for(model, pages, links, hierarchy), classes)
    labels, unlabelled = corpus["label"].to_numpy(object), corpus.drop(columns="label")

    def held_out(train: np.ndarray, test: np.ndarray) -> HeldOut:
        fitted = clone(pipeline).fit(unlabelled.iloc[train], labels[train])
        rows = fitted[:-1].transform(unlabelled.iloc[test])
        return HeldOut(fitted.classes_, *scores_by_view(fitted[-1], rows))

    calibration = calibrate(held_out, labels, sites_of(corpus), seed)
    pipeline.fit(unlabelled, labels)
    return Model(model, len(corpus), linked_share(corpus), pipeline, calibration)


def load_model(path: PathLike) -> Model:
    state = read_model(path)
    try:
        return Model(**state | {"pipeline": Pipeline(list(map(tuple, state["pipeline"])))})
    except (TypeError, KeyError) as error:
        raise InputError(f"the model {path} is incomplete; train it anew") from error


def predict(
    model: Model | PathLike, pages: Source, *, links: bool = True, explain: bool = False
) -> pd.DataFrame:
    """`Model.predict`, for a model or the path of its file."""
    loaded = model if isinstance(model, Model) else load_model(model)
    return loaded.predict(pages, links=links, explain=explain)
