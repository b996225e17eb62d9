"""Known-item search: a link's anchor text is the query, and its target the one right answer."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.corpus.select import sites_of
from webkb_lab.errors import InputError, check_seed
from webkb_lab.mining.ranker import Ranker, fit_ranker
from webkb_lab.mining.search import SearchIndex, links_within, pairs, query_terms
from webkb_lab.study.protocols import ALWAYS_TRAINING, FOLDS
from webkb_lab.text.pages import text_column

BODY, DEFAULT, LEARNED = "BM25 on the body", "default weights", "learned weights"


class Query(NamedTuple):
    """The pages that match it, without the one that it was taken from."""

    rows: np.ndarray
    features: np.ndarray
    answer: int

    def reciprocal_rank(self, ranker: Ranker) -> float:
        """Tied pages stand in random order, and a page that scores nothing is not found."""
        scores = self.features @ ranker.vector
        own = scores[self.rows == self.answer].sum()
        if own <= 0:
            return 0.0
        return float(np.mean(1 / np.arange(np.sum(scores > own) + 1, np.sum(scores >= own) + 1)))


def known_items(pages: pd.DataFrame, seed: int = 1) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each query's `reciprocal_rank` under each `ranker`, and the weights learned for each group.

    One random link to each page is a query, and all of those are left out of the index. A group
    is a university, or else a fifth of the sites; its ranker is learned from the other groups.
    """
    check_seed(seed)
    pages = pages.reset_index(drop=True)
    links = links_within(pages)
    worded = links.loc[[bool(query_terms(text)) for text in links["text"]]]
    asked = worded.sample(frac=1, random_state=seed).drop_duplicates("target")
    if len(asked) < FOLDS:
        raise InputError(
            f"known-item search needs links to {FOLDS} of the pages or more, and these have "
            f"{len(asked)}; use a crawl, or pages that were saved with their URLs"
        )
    index = SearchIndex(pages, set(zip(asked["source"], asked["target"], strict=True)))
    groups = _groups(pages.iloc[asked["target"]])
    held_out = sorted(set(groups) - {ALWAYS_TRAINING})
    examples, tested = [], []
    for link in asked.itertuples():
        rows, features = index.features(link.text)
        query = Query(rows[rows != link.source], features[rows != link.source], link.target)
        examples.append(pairs(query.rows, query.features, {query.answer: 1}))
        tested.append(query)
    scores, weights = [], []
    for group in held_out:
        learned = fit_ranker(examples[number] for number in np.flatnonzero(groups != group))
        weights.append({"group": group, **learned.weights})
        rankers = {BODY: Ranker({"body": 1}), DEFAULT: Ranker(), LEARNED: learned}
        scores += [
            (group, number, name, tested[number].reciprocal_rank(ranker))
            for number in np.flatnonzero(groups == group)
            for name, ranker in rankers.items()
        ]
    columns = ["group", "query", "ranker", "reciprocal_rank"]
    return pd.DataFrame(scores, columns=columns), pd.DataFrame(weights)


def _groups(targets: pd.DataFrame) -> np.ndarray:
    universities = np.array(text_column(targets, "university"), object)
    if len(set(universities)) > 1:
        return universities
    sites = pd.factorize(sites_of(targets))[0]
    numbers, kind = (sites, "sites") if sites.max() else (np.arange(len(sites)), "pages")
    return np.array([f"{kind} {number % FOLDS + 1}" for number in numbers], object)
