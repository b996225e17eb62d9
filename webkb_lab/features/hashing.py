"""Bags of tokens as sparse rows, in columns given by their hashes: one range for each block.

Nothing is learned, so separate processes agree on the columns. Saved models depend on them.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any, Self
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Tags

from webkb_lab.base.disk_cache import Store
from webkb_lab.features.matrices import WideTransformer
from webkb_lab.features.spelling import ABSENT
from webkb_lab.page.table import Pages

BLOCK_WIDTH = 2**26
# Room for blocks to come, so that the matrix keeps its shape.
WIDTH = 31 * BLOCK_WIDTH
# Its one token is the page's host. It only tells a learner which pages belong together.
SITE_BLOCK = 0

Row = tuple[np.ndarray, np.ndarray]


def _unpacked(packed: bytes) -> Row:
    columns, counts = np.frombuffer(packed, np.int32).reshape(2, -1)
    return columns, counts.view(np.float32)


ROWS: Store[Row] = Store(
    size=lambda row: 50 + len(row[0]),
    capacity=30_000_000,
    pack=lambda row: row[0].tobytes() + row[1].tobytes(),
    unpack=_unpacked,
)


class StatelessTransformer(WideTransformer):
    """It learns nothing, so folds can share its rows, and workers can make them apart."""

    sees_all_pages = True

    def fit(self, X: Pages, y: Any = None) -> Self:
        return self

    def tokenise(self, X: Pages) -> None:
        """Do the slow part for some pages now. `transform` will find it done."""
        self.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


def _columns(block: int | np.ndarray, tokens: Iterable[str]) -> np.ndarray:
    hashes = np.fromiter(map(crc32, map(str.encode, tokens)), np.int64)
    return (hashes % BLOCK_WIDTH + block * BLOCK_WIDTH).astype(np.int32)


def hashed_row(bags: Sequence[Iterable[str]]) -> Row:
    """Each bag is one block's tokens, with their repeats."""
    blocks = list(map(list, bags))
    numbers = np.arange(len(blocks)).repeat(list(map(len, blocks)))
    columns, counts = np.unique(_columns(numbers, chain.from_iterable(blocks)), return_counts=True)
    return columns, counts.astype(np.float32)


def stacked(rows: Sequence[Row]) -> sparse.csr_matrix:
    columns = np.concatenate([np.empty(0, np.int32), *(row[0] for row in rows)])
    counts = np.concatenate([np.empty(0, np.float32), *(row[1] for row in rows)])
    starts = np.cumsum([0, *(len(row[0]) for row in rows)])
    return sparse.csr_matrix((counts, columns, starts), (len(rows), WIDTH))


def described(
    blocks: Iterable[tuple[str, str, Iterable[str]]], columns: np.ndarray
) -> pd.DataFrame:
    """The `field`, `block` and `term` of some columns, given those of one page's blocks."""
    names = {}
    for number, (field, block, bag) in enumerate(blocks):
        tokens = sorted(set(bag))
        for column, token in zip(_columns(number, tokens).tolist(), tokens, strict=True):
            names[column] = (field, block, token)
    # A hash has no way back to its token, so one that the page lacks has no name.
    unnamed = (ABSENT, ABSENT, "features of other pages")
    found = [names.get(column, unnamed) for column in columns.tolist()]
    return pd.DataFrame(found, columns=["field", "block", "term"])


def reworded(
    found: pd.DataFrame, wording_of: Callable[[str], Callable[[str], str]]
) -> pd.DataFrame:
    """What `described` gave, with each term in the wording of its block."""
    wording_of = cache(wording_of)
    pairs = zip(found["block"], found["term"], strict=True)
    return found.assign(
        term=[term if block == ABSENT else wording_of(block)(term) for block, term in pairs]
    )
