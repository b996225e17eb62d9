"""`train`, and the model it gives: one that predicts, explains itself and is saved."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.corpus.links import linked_share, without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import labelled, sites_of
from webkb_lab.errors import InputError, check_choice, check_seed, warn
from webkb_lab.files import PathLike
from webkb_lab.models.calibration import LEAST_PAGES, Calibration, calibrate, scores_by_view
from webkb_lab.models.catalogue import load_for, make_model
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
        rows, scores, views = self._scored(corpus)
        table = pd.DataFrame(
            {
                "page": corpus["page"],
                "label": self.pipeline.classes_[scores.argmax(axis=1)],
                "confidence": self.calibration.confidence(scores, views, sites_of(corpus)),
            }
        )
        if explain:
            table["runner_up"] = self.pipeline.classes_[_ranking(scores)[:, 1]]
            reasons = [_in_brief(found) for found in self._evidence(corpus, rows, scores)]
            table[["fields", "terms"]] = reasons
        table.attrs["skipped"] = corpus.attrs["skipped"]
        return table

    def explain(
        self, pages: Source, *, by: str = "term", top: int | None = 10, links: bool = True
    ) -> pd.DataFrame:
        """The `top` terms or fields of each page that weighed most, for its label or against.

        `weight` is what each adds to the lead of the `label` over the `runner_up`.
        """
        check_choice("kind of explanation", by, ("term", "field"))
        corpus = self._corpus(pages, links)
        rows, scores, _ = self._scored(corpus)
        tables = []
        for page, (label, runner_up), found in zip(
            corpus["page"],
            self.pipeline.classes_[_ranking(scores)[:, :2]],
            self._evidence(corpus, rows, scores),
            strict=True,
        ):
            found = _by_field(found) if by == "field" else found
            found = found.sort_values("weight", key=np.abs, ascending=False, kind="stable")[:top]
            about = {"page": page, "label": label, "runner_up": runner_up}
            tables.append(pd.DataFrame(about, found.index).join(found))
        return pd.concat(tables, ignore_index=True)

    def save(self, path: PathLike) -> None:
        write_model({**vars(self), "pipeline": self.pipeline.steps}, path)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.classes)} classes, {self.pages:,} training pages>"

    def _corpus(self, pages: Source, links: bool) -> pd.DataFrame:
        links = links and self.linked > 0
        corpus = load(pages, links=links)
        enough = links and linked_share(corpus) >= LEAST_LINKED * self.linked
        return corpus if enough else without_links(corpus)

    def _scored(self, corpus: pd.DataFrame) -> tuple[Any, np.ndarray, np.ndarray]:
        rows = self.pipeline[:-1].transform(corpus)
        scores, views = scores_by_view(self.pipeline[-1], rows)
        return rows, scores[views, np.arange(len(views))], views

    def _evidence(
        self, corpus: pd.DataFrame, rows: Any, scores: np.ndarray
    ) -> Iterable[pd.DataFrame]:
        """For each page, the `field`, `block`, `term` and `weight` of all that counted."""
        for row, (chosen, rival) in enumerate(_ranking(scores)[:, :2]):
            columns, weights = self.pipeline[-1].evidence(rows[row], chosen, rival)
            yield self.pipeline[0].describe(corpus.iloc[[row]], columns).assign(weight=weights)


def train(
    pages: Source,
    model: str = "best",
    *,
    classes: Iterable[str] | None = None,
    links: bool = True,
    seed: int = 1,
    weighting: str | None = None,
    settings: Extraction | str = "default",
) -> Model:
    """Fit a model of the catalogue to all labelled pages. The arguments are those of `evaluate`.

    `seed` only chooses the pages that are held out to calibrate the confidence.
    """
    pipeline = make_model(model, weighting, settings)
    check_seed(seed)
    corpus = labelled(load_for(model, pages, links), classes)
    if len(corpus) < LEAST_PAGES:
        warn(f"with only {len(corpus)} training pages, the confidences are rough guesses")
    labels, unlabelled = corpus["label"].to_numpy(object), corpus.drop(columns="label")
    pipeline.fit(unlabelled, labels)
    calibration = calibrate(pipeline, unlabelled, labels, sites_of(corpus), seed)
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


def _ranking(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, axis=1, kind="stable")


def _by_field(evidence: pd.DataFrame) -> pd.DataFrame:
    return evidence.groupby("field", as_index=False)["weight"].sum()


def _in_brief(evidence: pd.DataFrame) -> tuple[str, str]:
    fields = _by_field(evidence).nlargest(3, "weight").query("weight > 0")
    terms = evidence.nlargest(5, "weight").query("weight > 0")
    return (
        "; ".join(f"{row.field} {row.weight:+.2f}" for row in fields.itertuples()),
        "; ".join(f"{row.block}: {row.term}" for row in terms.itertuples()),
    )
