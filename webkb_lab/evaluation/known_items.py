"""Known-item search: a link's anchor text is the query, and its target the one right answer."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.base.errors import check_seed
from webkb_lab.mining.search.index import SearchIndex, links_within, pairs, query_terms
from webkb_lab.mining.search.ranker import Ranker, fit_ranker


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


class KnownItems:
    """One random link to each page as a query. All of those links are left out of the index.

    Attributes
    ----------
    queries : the `text` of each, and the rows of its `source` and its `target` among the pages.
    """

    def __init__(self, pages: pd.DataFrame, seed: int = 1) -> None:
        check_seed(seed)
        pages = pages.reset_index(drop=True)
        links = links_within(pages)
        worded = links.loc[[bool(query_terms(text)) for text in links["text"]]]
        asked = worded.sample(frac=1, random_state=seed).drop_duplicates("target")
        self.queries = asked.reset_index(drop=True)
        index = SearchIndex(pages, set(zip(asked["source"], asked["target"], strict=True)))
        self._found = []
        for link in asked.itertuples():
            rows, features = index.features(link.text)
            others = rows != link.source
            self._found.append(Query(rows[others], features[others], link.target))
        self._pairs = [pairs(one.rows, one.features, {one.answer: 1}) for one in self._found]

    def learn(self, queries: pd.DataFrame) -> Ranker:
        """Weights from some rows of `queries`."""
        return fit_ranker(self._pairs[number] for number in queries.index)

    def reciprocal_ranks(self, ranker: Ranker, queries: pd.DataFrame) -> list[float]:
        """For some rows of `queries`: 1 if the answer comes first, ½ if second, and so on."""
        return [self._found[number].reciprocal_rank(ranker) for number in queries.index]
