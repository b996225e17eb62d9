"""Pages to the token counts of every block, for the model `best`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.batches import in_steps
from webkb_lab.base.errors import check_choice
from webkb_lab.base.memory_cache import digest
from webkb_lab.base.startup import collector_paused
from webkb_lab.features.block_wording import WORDINGS
from webkb_lab.features.blocks import BLOCKS, Page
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
from webkb_lab.page.markup import naming_refusals
from webkb_lab.page.table import LINK_COUNTS, LINK_TEXTS, Pages, as_table, each_text, text_column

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
        jobs = (
            (
                digest(html, url, repr((links, self.retired, self.main_text))),
                partial(Page, html, url, links, self.main_text),
            )
            for html, url, links in _inputs(pages)
        )
        with naming_refusals(pages):
            matrix = stacked(ROWS.get_all(jobs, partial(_rows, retired=self.retired)))
        if self.fields is not None:
            for field in self.fields:
                check_choice("field", field, FEATURE_FIELDS)
            wanted = np.array([block.field in ("", *self.fields) for block in BLOCKS.values()])
            matrix.data *= wanted[matrix.indices // BLOCK_WIDTH]
            matrix.eliminate_zeros()
        return matrix

    def describe(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """The `field`, `block` and `term` of some columns of a one-row table's features."""
        return _described(Page(*next(_inputs(page)), self.main_text), columns)

    def in_words(self, page: pd.DataFrame, columns: np.ndarray) -> pd.DataFrame:
        """`describe` for people: the page's own words and numbers in place of tokens."""
        source = Page(*next(_inputs(page)), self.main_text)
        return reworded(
            _described(source, columns),
            lambda block: WORDINGS[block](source) if block in WORDINGS else str,
        )


def _described(page: Page, columns: np.ndarray) -> pd.DataFrame:
    blocks = ((block.field, name, block.tokens(page)) for name, block in BLOCKS.items())
    return described(blocks, columns)


def _inputs(pages: pd.DataFrame) -> Iterator[tuple[str, str, dict[str, Any]]]:
    counts = pages.reindex(columns=LINK_COUNTS).fillna(0).astype(int).to_dict("list")
    context = counts | {name: text_column(pages, name) for name in LINK_TEXTS}
    links = (dict(zip(context, row, strict=True)) for row in zip(*context.values(), strict=True))
    return zip(each_text(pages, "html"), text_column(pages, "url"), links, strict=True)


def _rows(pages: list[Page], retired: bool) -> list[Row]:
    used = [retired or block.weight or not block.field for block in BLOCKS.values()]
    rows: list[Row] = []
    for some in in_steps(pages, lambda page: len(page.html)):
        by_block = [
            [block.tokens(page) if is_used else () for page in some]
            for block, is_used in zip(BLOCKS.values(), used, strict=True)
        ]
        rows += map(hashed_row, zip(*by_block, strict=True))
    return rows
