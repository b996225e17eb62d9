"""`webkb_lab.study.known_items`."""

import numpy as np
import pandas as pd

from webkb_lab.corpus.select import sites_of
from webkb_lab.errors import InputError
from webkb_lab.evaluation.known_items import KnownItems
from webkb_lab.evaluation.protocols import ALWAYS_TRAINING, FOLDS
from webkb_lab.mining.search.ranker import Ranker
from webkb_lab.text.pages import text_column

BODY, DEFAULT, LEARNED = "BM25 on the body", "default weights", "learned weights"


def known_items(pages: pd.DataFrame, seed: int = 1) -> tuple[pd.DataFrame, pd.DataFrame]:
    items = KnownItems(pages, seed)
    if len(items.queries) < FOLDS:
        raise InputError(f"known-item search needs links to {FOLDS} of the pages or more")
    groups, scores, weights = _groups(pages.iloc[items.queries["target"]]), [], []
    for group in sorted(set(groups) - {ALWAYS_TRAINING}):
        learned, own = items.learn(items.queries[groups != group]), items.queries[groups == group]
        weights.append({"group": group, **learned.weights})
        for name, ranker in {
            BODY: Ranker({"body": 1}),
            DEFAULT: Ranker(),
            LEARNED: learned,
        }.items():
            ranks = items.reciprocal_ranks(ranker, own)
            scores.append(
                pd.DataFrame(
                    {"group": group, "query": own.index, "ranker": name, "reciprocal_rank": ranks}
                )
            )
    return pd.concat(scores, ignore_index=True), pd.DataFrame(weights)


def _groups(targets: pd.DataFrame) -> np.ndarray:
    universities = np.array(text_column(targets, "university"), object)
    if len(set(universities)) > 1:
        return universities
    sites = pd.factorize(sites_of(targets))[0]
    numbers, kind = (sites, "sites") if sites.max() else (np.arange(len(sites)), "pages")
    return np.array([f"{kind} {number % FOLDS + 1}" for number in numbers], object)
