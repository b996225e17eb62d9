"""Training and prediction on workers, from the parts of extracted Parquet."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from webkb_lab.cluster.workers import Workers
from webkb_lab.corpus.duplicates import first_alike, phrases_of
from webkb_lab.corpus.formats.parquet import Part
from webkb_lab.corpus.links import linked_share, without_links
from webkb_lab.corpus.select import sites_of
from webkb_lab.features.field_terms import CONTEXT, FieldTerms
from webkb_lab.features.hashing import StatelessTransformer
from webkb_lab.models.answers import Verdicts, verdicts_of
from webkb_lab.models.calibration import calibrate
from webkb_lab.models.folds import Kinship
from webkb_lab.models.hierarchy.hierarchical_svm import HierarchicalSVM
from webkb_lab.models.model import Model, fingerprints, name_hashes
from webkb_lab.models.predictions import Answers, Asked
from webkb_lab.models.ready.names import Names
from webkb_lab.page.table import FIELDS

_CATALOGUE_COLUMNS = ["page", "url", "site", "label", "topic", "folder", "fetched", "in_degree"]


def catalogue_of(parts: Sequence[Part]) -> pd.DataFrame:
    """What the coordinator knows of each page: no text, but its `part` and its `row` there."""
    tables = [part.read(_CATALOGUE_COLUMNS).assign(part=n) for n, part in enumerate(parts)]
    return pd.concat(tables).rename_axis("row").reset_index()


def fit(
    workers: Workers,
    parts: Sequence[Part],
    chosen: pd.DataFrame,
    name: str,
    pipeline: Pipeline,
    seed: int,
) -> Model:
    """Train on the `chosen` rows of the catalogue, with links if it has their column."""
    labels = chosen["label"].to_numpy(object)
    # A vocabulary is learned in one place, so a model with one gets the pages themselves.
    hashing = pipeline[0] if isinstance(pipeline[0], StatelessTransformer) else None
    learner = pipeline if not hashing else pipeline[-1] if len(pipeline) == 2 else pipeline[1:]
    tasks = [
        (hashing, parts[number], rows.to_numpy(), "in_degree" in chosen)
        for number, rows in chosen.groupby("part")["row"]
    ]
    X = workers.submit(_joined, workers.start("vectorising", _vectorised, tasks))
    # The order of the rows decides which pages calibrate, so it must be that of one machine.
    places = np.argsort(np.argsort(chosen["part"].to_numpy(), kind="stable"))
    if not chosen["part"].is_monotonic_increasing:
        X = workers.submit(_rows_of, X, places)
    noted = workers.start("noting pages", _noted, [task[1:3] for task in tasks])
    seen, copies = workers.result(workers.submit(_seen_and_copies, noted, places))

    def fitted(rows: np.ndarray | None) -> Any:
        targets = workers.share(labels if rows is None else labels[rows])
        if not isinstance(learner, HierarchicalSVM):
            return workers.submit(_fitted, learner, X, rows, targets)
        plan = workers.submit(_planned, learner, X, rows, targets)
        count = workers.result(workers.submit(_node_count, plan))
        nodes = workers.start("training", _node, list(zip(repeat(plan), range(count))))
        return workers.submit(_assembled, plan, nodes)

    def held_out(train: np.ndarray, test: np.ndarray) -> Verdicts:
        return workers.result(workers.submit(_held_out, fitted(train), X, test))

    calibration = calibrate(held_out, Kinship(labels, sites_of(chosen), copies), seed)
    learned = workers.result(fitted(None))
    steps = learned.steps if isinstance(learned, Pipeline) else [(pipeline.steps[1][0], learned)]
    whole = Pipeline([pipeline.steps[0], *steps] if hashing else steps)
    linked, names = linked_share(chosen), name_hashes(chosen)
    return Model(name, len(chosen), linked, whole, calibration, seen, 0, names, labels)


def predict(
    workers: Workers, parts: Sequence[Part], model: Model | Names, links: bool, asked: Asked
) -> pd.DataFrame:
    degrees = pd.concat(part.read(["in_degree"]) for part in parts)
    links = links and isinstance(model, Model) and model.trusts_links(degrees)
    shared = workers.share(model)
    tasks = [(shared, part, links, asked) for part in parts]
    return model.finished(Answers.joined(workers.map("predicting", _answers, tasks)), asked)


def _pages(transformer: BaseEstimator | None, part: Part, links: bool) -> pd.DataFrame:
    """The six fields are stored, so a model that needs no more does not parse the pages again."""
    stored = isinstance(transformer, FieldTerms) and not transformer.main_text
    pages = part.read(["page", "site", *FIELDS, *CONTEXT] if stored else None)
    return pages if links else without_links(pages)


def _vectorised(hashing: BaseEstimator | None, part: Part, rows: np.ndarray, links: bool) -> Any:
    pages = _pages(hashing, part, links).iloc[rows]
    return hashing.transform(pages) if hashing else pages[["html", "headers"]]


def _joined(pieces: list[Any]) -> Any:
    return sparse.vstack(pieces, "csr") if sparse.issparse(pieces[0]) else pd.concat(pieces)


def _rows_of(X: Any, rows: np.ndarray | None) -> Any:
    return X if rows is None else X[rows] if sparse.issparse(X) else X.iloc[rows]


def _fitted(learner: BaseEstimator, X: Any, rows: np.ndarray | None, y: np.ndarray) -> Any:
    return clone(learner).fit(_rows_of(X, rows), y)


def _planned(learner: HierarchicalSVM, X: Any, rows: np.ndarray | None, y: np.ndarray) -> Any:
    learner = clone(learner)
    return learner, *learner.plan(_rows_of(X, rows), y)


def _node_count(plan: Any) -> int:
    return len(plan[0].nodes_)


def _node(plan: Any, number: int) -> Any:
    learner, rows, targets = plan
    return learner.fit_node(rows, targets, number)


def _assembled(plan: Any, nodes: list[Any]) -> HierarchicalSVM:
    return plan[0].assemble(nodes)


def _held_out(learned: Any, X: Any, test: np.ndarray) -> Verdicts:
    return verdicts_of(learned, _rows_of(X, test))


def _noted(part: Part, rows: np.ndarray) -> list[tuple[int, np.ndarray]]:
    pages = part.read(["html"]).iloc[rows]
    return list(zip(fingerprints(pages), phrases_of(pages), strict=True))


def _seen_and_copies(noted: list[Any], places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pages = list(chain.from_iterable(noted))
    prints, phrases = zip(*(pages[place] for place in places), strict=True)
    return np.array(prints), first_alike(phrases)


def _answers(model: Model | Names, part: Part, links: bool, asked: Asked) -> Answers:
    reader = model.pipeline[0] if isinstance(model, Model) and not asked.level else None
    return model.answers(_pages(reader, part, links), asked)
