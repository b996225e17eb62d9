"""Pages to a sparse matrix of token counts, one range of columns for each block."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Self
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from webkb_lab.errors import check_choice
from webkb_lab.text.blocks import BLOCKS, Page
from webkb_lab.text.memo import Codec, Memo, digest
from webkb_lab.text.pages import LINK_COUNTS, LINK_TEXTS, Pages, as_table, text_column

BLOCK_WIDTH = 2**26
# Room for blocks to come, so that the matrix keeps its shape.
WIDTH = 31 * BLOCK_WIDTH
FEATURE_FIELDS = tuple(dict.fromkeys(block.field for block in BLOCKS.values() if block.field))

Row = tuple[np.ndarray, np.ndarray]


def _unpacked(packed: bytes) -> Row:
    columns, counts = np.frombuffer(packed, np.int32).reshape(2, -1)
    return columns, counts.view(np.float32)


ROWS: Memo[Row] = Memo(
    size=lambda row: 50 + len(row[0]),
    capacity=30_000_000,
    codec=Codec(lambda row: row[0].tobytes() + row[1].tobytes(), _unpacked),
)


class PageFeatures(TransformerMixin, BaseEstimator):
    """Count each block's tokens, in columns given by their hashes. It learns nothing.

    It reads `html`, `url` and the link columns, and never `page`, `headers` or `label`.

    Parameters
    ----------
    fields : the fields to use, of the six and `markup` and `links`; None for all.
    """

    sees_all_pages = True

    def __init__(self, fields: Sequence[str] | None = None) -> None:
        self.fields = fields

    def fit(self, X: Pages, y: Any = None) -> Self:
        return self

    def transform(self, X: Pages) -> sparse.csr_matrix:
        rows = ROWS.get_all(
            [
                (digest(html, url, repr(links)), partial(_row, html, url, links))
                for html, url, links in _inputs(as_table(X))
            ]
        )
        columns = np.concatenate([np.empty(0, np.int32), *(row[0] for row in rows)])
        counts = np.concatenate([np.empty(0, np.float32), *(row[1] for row in rows)])
        if self.fields is not None:
            for field in self.fields:
                check_choice("field", field, FEATURE_FIELDS)
            wanted = np.array([block.field in ("", *self.fields) for block in BLOCKS.values()])
            counts *= wanted[columns // BLOCK_WIDTH]
        starts = np.cumsum([0, *(len(row[0]) for row in rows)])
        matrix = sparse.csr_matrix((counts, columns, starts), (len(rows), WIDTH))
        matrix.eliminate_zeros()
        return matrix

    def describe(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """The `field`, `block` and `term` of some columns of a one-row table's features."""
        source, names = Page(*next(_inputs(page))), {}
        for number, (name, block) in enumerate(BLOCKS.items()):
            tokens = sorted(set(block.tokens(source)))
            for column, token in zip(_columns(number, tokens).tolist(), tokens, strict=True):
                names[column] = (block.field, name, token)
        described = [names[column] for column in columns.tolist()]
        return pd.DataFrame(described, columns=["field", "block", "term"])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


def _inputs(pages: pd.DataFrame) -> Iterator[tuple[str, str, dict[str, Any]]]:
    counts = pages.reindex(columns=LINK_COUNTS).fillna(0).astype(int).to_dict("list")
    context = counts | {name: text_column(pages, name) for name in LINK_TEXTS}
    links = (dict(zip(context, row, strict=True)) for row in zip(*context.values(), strict=True))
    return zip(text_column(pages, "html"), text_column(pages, "url"), links, strict=True)


def _columns(block: int, tokens: Iterable[str]) -> np.ndarray:
    hashes = np.fromiter(map(crc32, map(str.encode, tokens)), np.int64)
    return hashes % BLOCK_WIDTH + block * BLOCK_WIDTH


def _row(html: str, url: str, links: dict[str, Any]) -> Row:
    page = Page(html, url, links)
    bags = [Counter(block.tokens(page)) for block in BLOCKS.values()]
    hashed = np.concatenate([_columns(number, bag) for number, bag in enumerate(bags)])
    columns, positions = np.unique(hashed, return_inverse=True)
    counts = np.bincount(positions, [count for bag in bags for count in bag.values()])
    return columns.astype(np.int32), counts.astype(np.float32)
