"""The labels that are most likely to be wrong."""

import numpy as np
import pandas as pd

from webkb_lab.base.errors import check_seed
from webkb_lab.corpus.load import Source, load_in_place
from webkb_lab.corpus.select import labelled
from webkb_lab.labelling.held_out import Learner
from webkb_lab.models.as_pipeline import ModelLike, candidate
from webkb_lab.models.base import decided
from webkb_lab.models.folds import FOLDS, Kinship
from webkb_lab.models.model import warn_of_small_classes


def check_labels(
    pages: Source, model: ModelLike | None = None, seed: int = 1, *, encoder: str | None = None
) -> pd.DataFrame:
    """Every labelled `page` with its `label`, the `suggested` one and a `doubt`, the highest first.

    The doubt, from 0 to 1, is how unlikely the label is to a model that has seen neither the
    page's label nor that of a near-duplicate. A table's rows keep their index.
    """
    check_seed(seed)
    found = candidate(model, encoder=encoder)
    corpus = load_in_place(pages, found.uses_links)
    known = labelled(corpus[corpus["label"].notna()] if corpus["label"].count() else corpus)
    warn_of_small_classes(known["label"])
    learner = Learner(corpus, found, seed)
    chances = held_out_chances(learner, Kinship.of(known), seed)
    has = learner.has[learner.known]
    doubts = np.abs(has - chances) if learner.several else has * (1 - chances)
    table = corpus[["page", "label"]].iloc[learner.known]
    suggested = decided(learner.classes, chances - 0.5, learner.several)[0]
    table = table.assign(suggested=suggested, doubt=doubts.max(axis=1))
    return table.sort_values("doubt", ascending=False, kind="stable")


def held_out_chances(learner: Learner, kin: Kinship, seed: int, rounds: int = 2) -> np.ndarray:
    """Of the labelled pages. A mean over several divisions into folds is steadier."""
    random, rows = np.random.RandomState(seed), learner.known
    scores = np.zeros((len(rows), len(learner.classes)))
    for _ in range(rounds):
        for train, test in kin.separable().folds(False, FOLDS, random):
            if len(test):
                scores[test] += learner.scores(rows[train], rows[test]) / rounds
    return learner.chances(learner.curve(scores, rows), scores)
