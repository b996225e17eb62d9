"""One page's main text, headline, author and date."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.memory_cache import Memo, digest
from webkb_lab.base.startup import collector_paused
from webkb_lab.page.main.columns import Columns, as_rows
from webkb_lab.page.main.description import Description
from webkb_lab.page.main.facts.author import AUTHOR
from webkb_lab.page.main.facts.clues import Evidence
from webkb_lab.page.main.facts.headline import HEADLINE
from webkb_lab.page.main.facts.published import PUBLISHED
from webkb_lab.page.main.layout import laid_out
from webkb_lab.page.main.scored_columns import chance_columns, lexical_columns
from webkb_lab.page.main.weights import Weights, shipped_weights

FIELDS = {"headline": HEADLINE, "author": AUTHOR, "published": PUBLISHED}
# Declared text is often a little longer than the shown one, and then it is the worse of the two.
_DECLARED_BY_SHOWN = 2.5
_OF_BLOCKS = {"tag": TEXT_DTYPE, "text": TEXT_DTYPE, "chance": float, "kept": bool}
_TEXTS: Memo[str] = Memo(lambda text: 200 + len(text), capacity=100_000_000)


class Main(NamedTuple):
    main_text: str = ""
    headline: str = ""
    author: str = ""
    published: str = ""


@collector_paused()
def read_main(html: str, url: str = "", weights: Weights | None = None) -> Main:
    if (page := Description.of(html)) is None:
        return Main()
    weights = weights or shipped_weights()
    columns, chances = chances_of(page, weights)
    evidence = Evidence(page, columns, url)
    values = {name: field.best(evidence, weights.forests[name]) for name, field in FIELDS.items()}
    source, kept = _chosen(page, chances)
    return Main(laid_out(source.outline, kept), **values)


def main_text_of(html: str) -> str:
    """It is remembered, for the other folds and recipes that will ask."""
    return _TEXTS.get(digest(html), lambda: read_main(html).main_text)


def page_blocks(html: str) -> pd.DataFrame:
    """A row a block: its `tag`, its `text`, its `chance` of being main text, and if it is `kept`.

    Text that the page only declares has the tag `json-ld`.
    """
    if not isinstance(html, str):
        raise InputError(f"expected one page's HTML as a string, not a {type(html).__name__}")
    rows: list[tuple[object, ...]] = []
    if page := Description.of(html):
        _, chances = chances_of(page, shipped_weights())
        source, kept = _chosen(page, chances)
        if not page.is_declared:
            elements, blocks = page.outline
            shown = zip(
                blocks, chances, np.zeros(len(blocks)) if source.is_declared else kept, strict=True
            )
            rows += [(elements.tags[block.holder], block.text, *said) for block, *said in shown]
        if source.is_declared:
            rows += [("json-ld", block.text, 1, True) for block in source.outline.blocks]
    return pd.DataFrame(rows, columns=list(_OF_BLOCKS)).astype(_OF_BLOCKS)


def _chosen(page: Description, chances: np.ndarray) -> tuple[Description, np.ndarray]:
    """The page and which blocks to keep; or all that it declares, if it shows little of that."""
    kept = most_likely(chances, page.size)
    least = _DECLARED_BY_SHOWN * page.size[kept].sum()
    if not page.is_declared and len(page.declared.body().encode(errors="ignore")) > least:
        whole = Description.of_body(page.declared)
        page = whole if whole and whole.size.sum() > least else page
    return page, np.ones(len(page.size), bool) if page.is_declared else kept


def chances_of(page: Description, weights: Weights) -> tuple[Columns, np.ndarray]:
    """All the columns that describe the blocks, and each block's chance of being main text."""
    columns = page.columns | lexical_columns(page, weights.lexicons)
    columns |= chance_columns(page, weights.forests["first"].chances(as_rows(columns)))
    return columns, weights.forests["second"].chances(as_rows(columns))


def most_likely(chances: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The blocks to keep: as many of the likeliest as give the highest expected F1."""
    order = np.argsort(-chances, kind="stable")
    found = np.cumsum((chances * sizes)[order])
    expected = found / (np.cumsum(sizes[order]) + found[-1])
    return chances >= chances[order[expected.argmax()]]
