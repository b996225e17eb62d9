"""Pages to a sparse matrix of term weights."""

from collections import Counter
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.features.bags import Bag, bags_of
from webkb_lab.features.matrices import WideTransformer
from webkb_lab.features.spelling import PageWords
from webkb_lab.page.table import Pages, as_table, text_column
from webkb_lab.page.terms.settings import Extraction, as_settings

WEIGHTINGS = ("tfidf", "binary", "count", "ltc")
TFIDF_DECIMALS = 4
MAX_NGRAM = 5


class PageVectorizer(WideTransformer):
    """Turn pages into a sparse matrix with one column a term, in order of first appearance.

    Parameters
    ----------
    weighting : str
        `tfidf` is the thesis's `(count / terms in the page) * ln(pages / (1 + pages with the
        term))`, rounded to 4 decimals. `binary` is 1 where the page has the term. `count` is the
        term's count. `ltc` is `(1 + ln count) * ln((1 + pages) / pages with the term)` with each
        row scaled to unit length, the usual input of SVMs, centroids and neighbours.
    settings : Extraction, "default" or "thesis"
    ngrams : int
        2 also counts pairs of neighbouring terms, 3 triples too, and so on.
    n_jobs : int
        Processes that read the pages, -1 for one a core. They start only for over 10 s of work.

    Attributes
    ----------
    vocabulary_ : dict of term to column
    idf_ : ndarray of shape (terms,)
    """

    def __init__(
        self,
        weighting: str = "tfidf",
        settings: Extraction | str = "default",
        ngrams: int = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.weighting = weighting
        self.settings = settings
        self.ngrams = ngrams
        self.n_jobs = n_jobs

    def fit(self, X: Pages, y: Any = None) -> Self:
        self._learn(self._bags(X))
        return self

    def transform(self, X: Pages) -> sparse.csr_matrix:
        check_is_fitted(self)
        return self._output(self._weigh(self._bags(X)), X)

    def fit_transform(self, X: Pages, y: Any = None) -> sparse.csr_matrix:
        bags = self._bags(X)
        self._learn(bags)
        return self._output(self._weigh(bags), X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def in_words(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """The `field`, `block` and `term` of some columns: as the page has it, or else absent."""
        settings = as_settings(self.settings).for_weighting(self.weighting)
        words = PageWords(text_column(page, "html")[0], text_column(page, "headers")[0], settings)
        found = list(map(words.place, self.get_feature_names_out()[columns]))
        return pd.DataFrame(found, columns=["field", "block", "term"])

    def known_terms(self, X: Pages) -> tuple[np.ndarray, np.ndarray]:
        """How many of each page's distinct terms are in the vocabulary, and how many it has."""
        bags = [terms for terms, _ in self._bags(X)]
        known = [sum(map(self.vocabulary_.__contains__, terms)) for terms in bags]
        return np.array(known), np.array(list(map(len, bags)))

    @property
    def sees_all_pages(self) -> bool:
        """Whether to fit on test pages too, as the thesis did. `evaluate` and `dataset` obey it."""
        return as_settings(self.settings).vocabulary_from_all_pages

    def tokenise(self, X: Pages) -> None:
        """Do the slow part for some pages now. `fit` and `transform` will find it done."""
        self._bags(X)

    def _bags(self, X: Pages) -> list[Bag]:
        check_choice("weighting", self.weighting, WEIGHTINGS)
        pages, settings = as_table(X), as_settings(self.settings).for_weighting(self.weighting)
        check_choice("n-gram length", self.ngrams, range(1, MAX_NGRAM + 1))
        return bags_of(pages, settings, self.ngrams, self.n_jobs)

    def _learn(self, bags: list[Bag]) -> None:
        pages_with = Counter(chain.from_iterable(terms for terms, _ in bags))
        if not pages_with:
            raise InputError(
                "no page has any term left; lower the minimum word length or use more of each page"
            )
        self.vocabulary_ = {term: column for column, term in enumerate(pages_with)}
        frequency = np.fromiter(pages_with.values(), float, len(pages_with))
        if self.weighting == "ltc":
            self.idf_ = np.log((1 + len(bags)) / frequency)
        else:
            self.idf_ = np.log(len(bags) / (1 + frequency))

    def _weigh(self, bags: list[Bag]) -> sparse.csr_matrix:
        terms = chain.from_iterable(terms for terms, _ in bags)
        columns = np.fromiter(map(self.vocabulary_.get, terms, repeat(-1)), np.int32)
        counts = np.concatenate([np.empty(0), *(counts for _, counts in bags)])
        rows = np.repeat(np.arange(len(bags)), [len(terms) for terms, _ in bags])
        page_lengths = np.bincount(rows, counts, len(bags))
        known = columns >= 0
        rows, columns, weights = rows[known], columns[known], counts[known]
        if self.weighting == "binary":
            weights = np.ones_like(weights)
        elif self.weighting == "tfidf":
            weights = np.round(weights / page_lengths[rows] * self.idf_[columns], TFIDF_DECIMALS)
        elif self.weighting == "ltc":
            weights = (1 + np.log(weights)) * self.idf_[columns]
        matrix = sparse.csr_matrix((weights, (rows, columns)), (len(bags), len(self.idf_)))
        matrix.eliminate_zeros()
        return normalize(matrix) if self.weighting == "ltc" and bags else matrix
