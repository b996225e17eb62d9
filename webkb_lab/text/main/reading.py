"""One page's main text, headline, author and date."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.memory_cache import Memo, digest
from webkb_lab.text.main.columns import Columns, as_rows
from webkb_lab.text.main.description import Description
from webkb_lab.text.main.facts.author import AUTHOR
from webkb_lab.text.main.facts.clues import Evidence
from webkb_lab.text.main.facts.headline import HEADLINE
from webkb_lab.text.main.facts.published import PUBLISHED
from webkb_lab.text.main.layout import laid_out
from webkb_lab.text.main.scored_columns import chance_columns, lexical_columns
from webkb_lab.text.main.weights import Weights, shipped_weights

FIELDS = {"headline": HEADLINE, "author": AUTHOR, "published": PUBLISHED}
_TEXTS: Memo[str] = Memo(lambda text: 200 + len(text), capacity=100_000_000)


class Main(NamedTuple):
    main_text: str = ""
    headline: str = ""
    author: str = ""
    published: str = ""


def read_main(html: str, url: str = "", weights: Weights | None = None) -> Main:
    page = Description.of(html)
    if page is None:
        return Main()
    weights = weights or shipped_weights()
    first, chances = chances_of(page, weights)
    evidence = Evidence(page, first, url)
    values = {name: field.best(evidence, weights.forests[name]) for name, field in FIELDS.items()}
    return Main(laid_out(page.outline, most_likely(chances, page.size)), **values)


def main_text_of(html: str) -> str:
    """It is remembered, for the other folds and recipes that will ask."""
    return _TEXTS.get(digest(html), lambda: read_main(html).main_text)


def page_blocks(html: str) -> pd.DataFrame:
    """A row for each of a page's blocks: `tag`, `text`, `chance` of being main text, `kept`."""
    if (page := Description.of(html)) is None:
        kinds = {"tag": "str", "text": "str", "chance": float, "kept": bool}
        return pd.DataFrame(columns=list(kinds)).astype(kinds)
    _, chances = chances_of(page, shipped_weights())
    elements, blocks = page.outline
    return pd.DataFrame(
        {
            "tag": [elements.tags[block.holder] for block in blocks],
            "text": [block.text for block in blocks],
            "chance": chances,
            "kept": most_likely(chances, page.size),
        }
    )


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
