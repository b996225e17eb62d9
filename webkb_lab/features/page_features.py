"""Pages to the token counts of every block, for the model `best`."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.errors import check_choice
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.memory_cache import digest
from webkb_lab.features.block_wording import WORDINGS
from webkb_lab.features.blocks import BLOCKS, Subject
from webkb_lab.features.hashing import (
    BLOCK_WIDTH,
    ROWS,
    Row,
    StatelessTransformer,
    described,
    hashed_row,
    reworded,
    stacked,
)
from webkb_lab.page.page import Page
from webkb_lab.page.table import LINK_COUNTS, LINK_TEXTS, Pages, as_table, pages_of, text_column

FEATURE_FIELDS = tuple(dict.fromkeys(block.field for block in BLOCKS.values() if block.field))


class PageFeatures(StatelessTransformer):
    """Count each block's tokens, in columns given by their hashes. It learns nothing.

    It reads `html`, `url` and the link columns, and never `page`, `headers` or `label`.

    Parameters
    ----------
    fields : the fields to use, of the six and `markup` and `links`; None for all.
    retired : also count the blocks that only models from release 0.1 use.
    main_text : read the main text in place of the whole body.
    """

    FIELDS = FEATURE_FIELDS
    # One that was stored before it had this parameter counted them all.
    retired = True

    def __init__(
        self, fields: Sequence[str] | None = None, retired: bool = False, main_text: bool = False
    ) -> None:
        self.fields = fields
        self.retired = retired
        self.main_text = main_text

    @collector_paused()
    def transform(self, X: Pages) -> sparse.csr_matrix:
        pages = as_table(X)
        options = repr((self.retired, self.main_text))
        keys = [digest(page.key, page.url, repr(links), options) for page, links in _inputs(pages)]
        matrix = stacked(ROWS.get_all(keys, _inputs(pages), partial(starmap, self._row)))
        if self.fields is not None:
            for field in self.fields:
                check_choice("field", field, FEATURE_FIELDS)
            wanted = np.array([block.field in ("", *self.fields) for block in BLOCKS.values()])
            matrix.data *= wanted[matrix.indices // BLOCK_WIDTH]
            matrix.eliminate_zeros()
        return matrix

    def _row(self, page: Page, links: dict[str, Any]) -> Row:
        subject = Subject(page, links, self.main_text)
        return hashed_row(
            [
                block.tokens(subject) if block.weight or self.retired or not block.field else ()
                for block in BLOCKS.values()
            ]
        )

    def describe(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """The `field`, `block` and `term` of some columns of a one-row table's features."""
        return _described(Subject(*next(_inputs(page)), self.main_text), columns)

    def in_words(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """`describe` for people: the page's own words and numbers in place of tokens."""
        source = Subject(*next(_inputs(page)), self.main_text)
        return reworded(
            _described(source, columns),
            lambda block: WORDINGS[block](source) if block in WORDINGS else str,
        )


def _described(page: Subject, columns: np.ndarray) -> pd.DataFrame:
    blocks = ((block.field, name, block.tokens(page)) for name, block in BLOCKS.items())
    return described(blocks, columns)


def _inputs(pages: pd.DataFrame) -> Iterator[tuple[Page, dict[str, Any]]]:
    counts = pages.reindex(columns=LINK_COUNTS).fillna(0).astype(int).to_dict("list")
    context = counts | {name: text_column(pages, name) for name in LINK_TEXTS}
    links = (dict(zip(context, row, strict=True)) for row in zip(*context.values(), strict=True))
    return zip(pages_of(pages), links, strict=True)
