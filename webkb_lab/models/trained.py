"""`train`, and the model it gives: one that predicts, explains itself and is saved."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.corpus.links import linked_share, without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import labelled, sites_of, without_labels
from webkb_lab.errors import InputError, check_seed
from webkb_lab.files import PathLike
from webkb_lab.models.answers import rows_for, scores_by_view
from webkb_lab.models.as_pipeline import ModelLike, candidate, load_for, seeded
from webkb_lab.models.calibration import Calibration, HeldOut, calibrate
from webkb_lab.models.evidence import evidence_of, explanations, in_brief
from webkb_lab.models.model_file import read_model, write_model
from webkb_lab.models.model_json import stored_steps
from webkb_lab.text.settings import Extraction

# Pages with far fewer links than the training pages had are scraps of their sites. Their links
# would make them look unimportant, so they are judged without.
LEAST_LINKED = 0.5


@dataclass(frozen=True, repr=False)
class Model:
    """Made by `train` or `load_model`.

    Attributes
    ----------
    name : its name in `MODELS`, its `module:name`, or its classifier's class.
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
        return list(map(str, self.pipeline[-1].classes_))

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
        scores, views = scores_by_view(self.pipeline[-1], rows_for(self.pipeline, corpus))
        scores = scores[views, np.arange(len(views))]
        table = pd.DataFrame(
            {
                "page": corpus["page"],
                "label": np.array(self.classes, object)[scores.argmax(axis=1)],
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
) -> Model:
    """Fit a model to all labelled pages. The arguments are those of `evaluate`.

    `seed` chooses the pages that are held out to calibrate the confidence, and goes to any
    estimator that has no `random_state` of its own.
    """
    found = candidate(model, weighting, settings, hierarchy)
    check_seed(seed)
    corpus = labelled(load_for([found], pages, links, hierarchy), classes)
    labels, unlabelled = corpus["label"].to_numpy(object), without_labels(corpus)

    def fitted(form: Pipeline, rows: np.ndarray | slice) -> Pipeline:
        pipeline = seeded(form, seed).fit(unlabelled.iloc[rows], labels[rows])
        if not hasattr(pipeline[-1], "classes_"):
            pipeline[-1].classes_ = np.unique(labels[rows])
        return pipeline

    def held_out(train: np.ndarray, test: np.ndarray) -> HeldOut:
        def answers(form: Pipeline) -> HeldOut:
            pipeline = fitted(form, train)
            scores = scores_by_view(pipeline[-1], rows_for(pipeline, unlabelled.iloc[test]))
            return HeldOut(np.asarray(pipeline[-1].classes_), *scores)

        return found.attempt(answers)

    calibration = calibrate(held_out, labels, sites_of(corpus), seed)
    pipeline = found.attempt(lambda form: fitted(form, slice(None)))
    linked = linked_share(corpus) if found.uses_links else 0.0
    return Model(found.name, len(corpus), linked, pipeline, calibration)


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
