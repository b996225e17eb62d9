"""Ranking a corpus's pages for a query, by BM25 on each field and by PageRank."""

from collections import Counter
from collections.abc import Collection, Iterable
from urllib.parse import unquote

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.errors import InputError, listing, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.urls import page_key
from webkb_lab.corpus.label_names import code_counts, find_node, is_under
from webkb_lab.corpus.links import addresses_of, references_of
from webkb_lab.corpus.load import Source, load
from webkb_lab.mining.search.ranker import Ranker, fit_ranker, load_ranker
from webkb_lab.page.table import FIELDS, fields_of
from webkb_lab.page.terms.stems import stems
from webkb_lab.page.terms.words import split_searchable

K1, B = 1.2, 0.75
_DAMPING, _ROUNDS, _SETTLED = 0.85, 200, 1e-10
# A relevant page is compared with the rivals that any one weighting could put near the top.
_RIVALS = 30


def query_terms(text: str) -> Counter[str]:
    return Counter(stems(split_searchable(text)))


def links_within(corpus: pd.DataFrame) -> pd.DataFrame:
    """The `source` and `target` positions, and the `text`, of each link between its pages."""
    positions: dict[str, list[int]] = {}
    for row, address in enumerate(addresses_of(corpus)):
        positions.setdefault(page_key(address), []).append(row)
    rows = [
        (source, target, link.text)
        for source, link in references_of(corpus)
        for target in positions.get(link.target, ())
    ]
    table = pd.DataFrame(rows, columns=["source", "target", "text"])
    return table.astype({"source": int, "target": int})


def pagerank(sources: np.ndarray, targets: np.ndarray, pages: int) -> np.ndarray:
    """Each page's rank (Brin and Page, 1998), from links given by positions. They average 1.

    Several links between two pages count once, and a page without links leads anywhere.
    """
    links = sparse.csr_matrix((np.ones(len(sources)), (targets, sources)), (pages, pages)).sign()
    leaving = np.maximum(np.bincount(links.indices, minlength=pages), 1)
    ranks = np.ones(pages)
    for _ in range(_ROUNDS):
        followed = _DAMPING * (links @ (ranks / leaving))
        ranks, before = followed + 1 - followed.mean(), ranks
        if np.abs(ranks - before).max() < _SETTLED:
            break
    return ranks


class SearchIndex:
    """An index of a corpus, to ask many queries of.

    Parameters
    ----------
    pages : anything that `load` takes.
    without : (source, target) positions of links to leave out of the anchors and of PageRank.
    """

    def __init__(self, pages: Source, without: Collection[tuple[int, int]] = ()) -> None:
        corpus = load(pages, links=False, hierarchy=True)
        links = links_within(corpus)
        links = links[~links.set_index(["source", "target"]).index.isin(list(without))]
        fields = fields_of(corpus)
        fields["url"] = [unquote(url.partition("://")[2]) for url in fields["url"]]
        anchors = links.groupby("target")["text"].agg(" ".join)
        fields["anchors"] = anchors.reindex(fields.index, fill_value="")
        self.pages = corpus[["page", "url", "label"]].assign(title=fields["title"])
        self.ranks = pagerank(links["source"].to_numpy(), links["target"].to_numpy(), len(corpus))
        self._columns, whole = _counted(text for name in FIELDS for text in fields[name])
        counts = [whole[at : at + len(corpus)] for at in range(0, whole.shape[0], len(corpus))]
        # A word's rarity is judged over all fields: "home" is not rare for being in few keywords.
        pages_with = np.bincount(sum(counts[1:], counts[0]).indices, None, len(self._columns))
        self._idf = np.log1p((len(corpus) - pages_with + 0.5) / (pages_with + 0.5))
        self._saturated = [_saturated(matrix).tocsc() for matrix in counts]

    def features(self, query: str) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the pages with any of the query's words, and a row of `FEATURES` each.

        BM25 is divided by the most that the query could score, so that weights suit any query.
        """
        columns = [self._columns[term] for term in query_terms(query) if term in self._columns]
        idf = self._idf[columns] / self._idf[columns].sum()
        bm25 = np.column_stack([field[:, columns] @ idf for field in self._saturated])
        rows = np.flatnonzero(bm25.any(axis=1))
        return rows, np.column_stack([bm25[rows], np.log(self.ranks[rows] / self.ranks.min())])

    def search(
        self, query: str, category: str | None = None, *, ranker: Ranker | None = None,
        top: int | None = None,
    ) -> pd.DataFrame:  # fmt: skip
        """`page`, `score` and `title` of the pages with any of its words, the best first."""
        check_query(query, top)
        rows, features = self.features(query)
        found = self.pages.iloc[rows].assign(score=features @ (ranker or Ranker()).vector)
        if category is not None:
            node = find_node(category, code_counts(self.pages["label"]).index)
            found = found[is_under(found["label"], node)]
        ranked = found.sort_values("score", ascending=False, kind="stable", ignore_index=True)
        return ranked[["page", "score", "title"]][:top]

    def learn(self, judgments: pd.DataFrame) -> Ranker:
        """Weights from a table of `query`, `page` and `relevance`. Unjudged pages count as 0."""
        keys = map(page_key, self.pages["url"].fillna(""))
        positions = {key: row for row, key in enumerate(keys) if key}
        names = {name: row for row, name in enumerate(self.pages["page"])}
        rows = [
            names.get(page, names.get(page.replace("\\", "/"), positions.get(page_key(page), -1)))
            for page in judgments["page"]
        ]
        judged = judgments.assign(row=rows)
        missing = judged["page"][judged["row"] < 0].unique().tolist()
        if max(rows, default=-1) < 0:
            raise InputError(
                f"no judged page is in the corpus ({listing(missing, 2)}); name each by its URL, "
                f"or as search does: {self.pages['page'].iloc[0]}"
            )
        if missing:
            warn(f"these judged pages are not in the corpus: {listing(missing, 3)}")
        return fit_ranker(
            pairs(*self.features(str(query)), dict(zip(own["row"], own["relevance"], strict=True)))
            for query, own in judged.groupby("query")
        )


def _counted(texts: Iterable[str]) -> tuple[dict[str, int], sparse.csr_matrix]:
    """Each term's column, and a row of counts for each text."""
    bags, known = [query_terms(text) for text in texts], dict[str, int]()
    columns = [known.setdefault(term, len(known)) for bag in bags for term in bag]
    counts = [count for bag in bags for count in bag.values()]
    starts = np.cumsum([0, *map(len, bags)])
    return known, sparse.csr_matrix((counts, columns, starts), (len(bags), len(known)), float)


def _saturated(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """BM25's term weight, from 0 to 1. The usual length is that of the pages with the field."""
    lengths = np.asarray(counts.sum(axis=1)).ravel()
    relative = lengths / (lengths.sum() / max(1, np.count_nonzero(lengths)) or 1)
    damping = np.repeat(K1 * (1 - B + B * relative), np.diff(counts.indptr))
    weights = counts.data / (counts.data + damping)
    return sparse.csr_matrix((weights, counts.indices, counts.indptr), counts.shape)


def pairs(rows: np.ndarray, features: np.ndarray, relevance: dict[int, float]) -> np.ndarray:
    """One query's rows of a more relevant page's features minus a less relevant one's."""
    grades = pd.Series(relevance, dtype=float).reindex(rows).to_numpy()
    views = np.column_stack([features, features @ Ranker().vector])
    near_top = np.unique(np.argsort(-views, axis=0, kind="stable")[:_RIVALS])
    compared = np.union1d(near_top, np.flatnonzero(~np.isnan(grades)))
    grades, features = np.nan_to_num(grades[compared]), features[compared]
    better, worse = np.nonzero((grades[:, None] > grades) & (grades[:, None] > 0))
    return features[better] - features[worse]


def check_query(query: str, top: int | None) -> None:
    if not query_terms(query):
        raise InputError(f"the query {query!r} has no word or number to search for")
    if top is not None and top < 1:
        raise InputError(f"the number of results must be 1 or more, not {top}")


def search(
    pages: Source, query: str, category: str | None = None, *,
    ranker: Ranker | PathLike | None = None, top: int | None = None,
) -> pd.DataFrame:  # fmt: skip
    """`SearchIndex.search` for one query. `category` is any node of the corpus's topic tree."""
    check_query(query, top)
    weights = ranker if ranker is None or isinstance(ranker, Ranker) else load_ranker(ranker)
    return SearchIndex(pages).search(query, category, ranker=weights, top=top)
