"""Known-item search: a link's anchor text is the query, and its target the one right answer."""

import numpy as np
import pandas as pd

from webkb_lab.base.errors import check_seed
from webkb_lab.mining.search.index import SearchIndex, links_within, pairs, query_terms
from webkb_lab.mining.search.ranker import Ranker, fit_ranker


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
        # For each query: the pages that match it but for its own, their features, and the answer.
        self._found = []
        for link in asked.itertuples():
            rows, features = index.features(link.text)
            others = rows != link.source
            self._found.append((rows[others], features[others], link.target))
        self._pairs = [pairs(rows, features, {answer: 1}) for rows, features, answer in self._found]

    def learn(self, queries: pd.DataFrame) -> Ranker:
        """Weights from some rows of `queries`."""
        return fit_ranker(self._pairs[number] for number in queries.index)

    def reciprocal_ranks(self, ranker: Ranker, queries: pd.DataFrame) -> list[float]:
        """For some rows of `queries`: 1 if the answer comes first, ½ if second, and so on."""
        return [_reciprocal_rank(ranker, *self._found[number]) for number in queries.index]


def _reciprocal_rank(ranker: Ranker, rows: np.ndarray, features: np.ndarray, answer: int) -> float:
    """Tied pages stand in random order, and a page that scores nothing is not found."""
    scores = features @ ranker.vector
    own = scores[rows == answer].sum()
    places = np.arange(np.sum(scores > own), np.sum(scores >= own)) + 1
    return float(np.mean(1 / places)) if own > 0 else 0.0
