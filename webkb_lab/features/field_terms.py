"""Pages to the stems of their six fields, for the models that follow a topic tree."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.memory_cache import digest
from webkb_lab.base.urls import bare_host, is_network_url, page_key, site_of
from webkb_lab.features.hashing import (
    ROWS,
    StatelessTransformer,
    described,
    hashed_row,
    reworded,
    stacked,
)
from webkb_lab.features.spelling import speller
from webkb_lab.page.table import FIELDS, Pages, as_table, fields_of, pages_of, text_column
from webkb_lab.page.terms.stems import stem, stems
from webkb_lab.page.terms.words import split_tokens

# What the pages that link to a page say of themselves.
CONTEXT = ["linking_titles", "linking_openings"]
TERM_BLOCKS = ["site", *FIELDS, *CONTEXT]


class FieldTerms(StatelessTransformer):
    """Count the stems of each of the six fields, and of the linking pages' titles and openings.

    A stem has the same hash in every field's range of columns. A table without `html` must hold
    the fields themselves, as extracted Parquet does. `main_text` reads that in place of the body.
    """

    def __init__(self, main_text: bool = False) -> None:
        self.main_text = main_text

    def transform(self, X: Pages) -> sparse.csr_matrix:
        inputs = list(_inputs(X, self.main_text))
        keys = [digest("terms", *texts) for texts in inputs]
        return stacked(ROWS.get_all(keys, inputs, lambda new: map(hashed_row, map(_bags, new))))

    def describe(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """The `field`, `block` and `term` of some columns of a one-row table's features."""
        bags = _bags(next(_inputs(page, self.main_text)))
        blocks = (
            ("links" if name in CONTEXT else name, name.replace("_", " "), bag)
            for name, bag in zip(TERM_BLOCKS, bags, strict=True)
        )
        return described(blocks, columns)

    def in_words(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """`describe` for people: the page's own words and numbers in place of stems."""
        url, *others = next(_inputs(page, self.main_text))
        texts = dict(zip(TERM_BLOCKS, ["", page_key(url), *others], strict=True))
        found = self.describe(page, columns)
        return reworded(found, lambda block: speller(texts[block.replace(" ", "_")], stem))


def _inputs(pages: Pages, main_text: bool) -> Iterator[tuple[str, ...]]:
    body = "main_text" if main_text else "body"
    extracted = isinstance(pages, pd.DataFrame) and "html" not in pages and body in pages
    table: pd.DataFrame = pages if extracted else as_table(pages)
    fields = table if extracted else fields_of(table)
    if main_text and not extracted:
        fields[body] = [page.main.main_text for page in pages_of(table)]
    texts = [text_column(fields, body if name == "body" else name) for name in FIELDS]
    return zip(*texts, *(text_column(table, name) for name in CONTEXT), strict=True)


def _bags(texts: tuple[str, ...]) -> list[Iterable[str]]:
    url, *others = texts
    url = url if is_network_url(url) else ""
    site = bare_host(site_of(url) or "")
    found = (stems(split_tokens(text)) for text in (page_key(url), *others))
    return [filter(None, [site]), *found]
