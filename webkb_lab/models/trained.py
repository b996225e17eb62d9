"""`train`: from pages with labels, on all of them or on a few, to a model."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import check_seed, listing, warn
from webkb_lab.corpus.links import linked_share
from webkb_lab.corpus.load import Source
from webkb_lab.corpus.select import labelled, of_classes, without_labels
from webkb_lab.features.page_features import PageFeatures
from webkb_lab.models.answers import held_out_answers
from webkb_lab.models.as_pipeline import ModelLike, candidate, load_for
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.best.heap import Heap
from webkb_lab.models.calibration import HeldOut, calibrate
from webkb_lab.models.folds import Kinship
from webkb_lab.models.model import Model
from webkb_lab.models.parts import fresh_copy
from webkb_lab.models.predictions import fingerprints, name_hashes
from webkb_lab.page.terms.settings import Extraction

FEW_LABELS = 5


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

    `best` also learns from the pages without a label. `seed` chooses the pages that are held out to
    calibrate the confidence, and goes to any estimator that has no `random_state` of its own.
    """
    found = candidate(model, weighting, settings, hierarchy)
    check_seed(seed)
    everything = of_classes(load_for([found], pages, links, hierarchy), classes)
    known = np.flatnonzero(everything["label"].notna())
    is_best = [type(step) for step in found.forms[0]] == [PageFeatures, FieldSVM]
    uses_all = is_best and 0 < len(known) < len(everything)
    corpus = labelled(everything.iloc[known] if uses_all else everything)
    kin, bare = Kinship.of(corpus), without_labels(corpus)
    labels = kin.labels
    warn_of_small_classes(corpus["label"])
    heap = Heap(found.forms[0][0].transform(without_labels(everything)), seed) if uses_all else None

    def fitted(form: Pipeline, rows: np.ndarray | slice) -> Pipeline:
        pipeline = fresh_copy(form, seed, labels[rows], kin.sites[rows])
        if heap:
            heap.taught(pipeline[-1], known[rows], labels[rows])
        else:
            pipeline.fit(bare.iloc[rows], labels[rows])
        if not hasattr(pipeline[-1], "classes_"):
            pipeline[-1].classes_ = np.unique(labels[rows])
        return pipeline

    def held_out(train: np.ndarray, test: np.ndarray) -> HeldOut:
        return found.attempt(lambda form: held_out_answers(fitted(form, train), bare.iloc[test]))

    calibration = calibrate(held_out, kin, seed)
    pipeline = found.attempt(lambda form: fitted(form, slice(None)))
    linked = linked_share(everything if heap else corpus) if found.uses_links else 0.0
    others = len(everything) - len(corpus) if heap else 0
    seen, names = fingerprints(corpus), name_hashes(corpus)
    return Model(
        found.name, len(corpus), linked, pipeline, calibration, seen, others, names, labels
    )


def warn_of_small_classes(labels: pd.Series) -> None:
    counts = labels.value_counts().sort_index().sort_values(kind="stable")
    if small := [f"{name} ({count})" for name, count in counts.items() if count < FEW_LABELS]:
        warn(
            f"a class with fewer than {FEW_LABELS} labelled pages may seldom or never be "
            f"predicted: {listing(small)}; label more of its pages"
        )
