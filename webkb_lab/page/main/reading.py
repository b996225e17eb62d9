"""One page's blocks with their chances, and from them its main text, headline, author and date."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from turbohtml import Element

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.page.declared import Declared
from webkb_lab.page.main.description import Description
from webkb_lab.page.main.facts.author import AUTHOR
from webkb_lab.page.main.facts.clues import Evidence
from webkb_lab.page.main.facts.headline import HEADLINE
from webkb_lab.page.main.facts.published import PUBLISHED
from webkb_lab.page.main.layout import laid_out
from webkb_lab.page.main.nesting import as_rows
from webkb_lab.page.main.outline import Block, Outline, outline_of
from webkb_lab.page.main.repeats import said_once
from webkb_lab.page.main.scored_columns import chance_columns, lexical_columns
from webkb_lab.page.main.status import EMPTY, OK, status_of
from webkb_lab.page.main.weights import Weights, shipped_weights
from webkb_lab.page.parsing import parse
from webkb_lab.page.plain import MARK
from webkb_lab.page.values.language import spoken_in

FIELDS = {"headline": HEADLINE, "author": AUTHOR, "published": PUBLISHED}
# Declared text is often a little longer than the shown one, and then it is the worse of the two.
_DECLARED_BY_SHOWN = 2.5
_LONGEST_NOTICE = 200
# The model learned from templates, and doubts too much where there is none. On the pages of 1997,
# most blocks above this chance are content.
_LEAST_ON_A_BARE_PAGE = 0.2
_OF_TEMPLATES = frozenset("main article nav header footer aside".split())
_OF_BLOCKS = {"tag": TEXT_DTYPE, "text": TEXT_DTYPE, "chance": float, "kept": bool}


class Main(NamedTuple):
    main_text: str = ""
    headline: str = ""
    author: str = ""
    published: str = ""
    language: str = ""
    status: str = EMPTY


class Reading:
    """The one run of the main-text model on a page.

    `shown` are the blocks of the page's tree, and `chances` each one's of being main text. A page
    that shows nothing without its scripts has none, and the model reads what it declares instead.
    """

    def __init__(self, root: Element, declared: Declared, weights: Weights | None = None) -> None:
        self._root, self._declared, self._weights = root, declared, weights or shipped_weights()
        outline, self._is_plain = outline_of(root), MARK in root.attrs
        self.shown = [] if _awaits_scripts(outline, root) else outline.blocks
        self.outline = outline if self.shown else self._declared_outline
        self.chances = np.zeros(0)
        if self._is_plain:
            self.chances = np.ones(len(self.shown))
        elif self.outline.blocks:
            self.description = page = Description(self.outline, declared)
            forests = self._weights.forests
            self._columns = page.columns | lexical_columns(page, self._weights.lexicons)
            self._columns |= chance_columns(page, forests["first"].chances(as_rows(self._columns)))
            if self.shown:
                self.chances = forests["second"].chances(as_rows(self._columns))

    @cached_property
    def _declared_outline(self) -> Outline:
        return outline_of(parse(self._declared.body.encode(errors="ignore"))[0])

    @cached_property
    def kept(self) -> tuple[Outline, np.ndarray]:
        """The page and the blocks to keep; or all it declares, if it shows little of that."""
        if self._is_plain:
            return self.outline, self.chances > 0
        if self.shown:
            kept = most_likely(self.chances, self.description.size)
            kept |= _is_bare(self.outline) & (self.chances > _LEAST_ON_A_BARE_PAGE)
            kept[1:-1] |= _are_no_prose(self.outline)[1:-1] & kept[:-2] & kept[2:]
            kept = said_once(self.outline, kept)
            least = _DECLARED_BY_SHOWN * self.description.size[kept].sum()
            is_short = len(self._declared.body.encode(errors="ignore")) <= least
            if is_short or _size(self._declared_outline.blocks) <= least:
                return self.outline, kept
        return self._declared_outline, np.ones(len(self._declared_outline.blocks), bool)

    def main(self, url: str = "") -> Main:
        if not self.outline.blocks:
            return Main(status=status_of(self._root, self._declared, ""))
        if self._is_plain:
            text = laid_out(*self.kept)
            return Main(text, language=spoken_in(text), status=OK)
        evidence, forests = Evidence(self.description, self._columns, url), self._weights.forests
        values = {name: field.best(evidence, forests[name]) for name, field in FIELDS.items()}
        text = laid_out(*self.kept)
        status = status_of(self._root, self._declared, text, **values)
        return Main(text, **values, language=evidence.language, status=status)

    def table(self) -> pd.DataFrame:
        """A row a block. Text that the page only declares has the tag `json-ld`."""
        outline, kept = self.kept
        is_shown = outline.blocks is self.shown
        rows: list[tuple[object, ...]] = [
            (self.outline.elements.tags[block.holder], block.text, chance, is_shown and kept[at])
            for at, (block, chance) in enumerate(zip(self.shown, self.chances, strict=True))
        ]
        if not is_shown:
            rows += [("json-ld", block.text, 1, True) for block in outline.blocks]
        return pd.DataFrame(rows, columns=list(_OF_BLOCKS)).astype(_OF_BLOCKS)


def most_likely(chances: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The blocks to keep: as many of the likeliest as give the highest expected F1."""
    order = np.argsort(-chances, kind="stable")
    found = np.cumsum((chances * sizes)[order])
    expected = found / (np.cumsum(sizes[order]) + found[-1])
    return chances >= chances[order[expected.argmax()]]


def _is_bare(outline: Outline) -> bool:
    """Whether no class, id or tag tells the page's parts, as on one that was written by hand."""
    tags, names = outline.elements.tags, outline.elements.names
    return names[2:] == tags[2:] and _OF_TEMPLATES.isdisjoint(tags)


def _are_no_prose(outline: Outline) -> np.ndarray:
    """Code, rows and terms look like clutter by themselves, and belong to what surrounds them."""
    elements, holders = outline.elements, [block.holder for block in outline.blocks]
    parts = ("tr", "caption", "dt")
    return np.array([elements.within[n].code > 0 or elements.tags[n] in parts for n in holders])


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text.encode()) + 1 for block in blocks)


def _awaits_scripts(outline: Outline, root: Element) -> bool:
    """Whether it shows only a `<noscript>` line that asks for JavaScript."""
    text = " ".join(block.text for block in outline.blocks[:_LONGEST_NOTICE]).lower()
    return len(text) < _LONGEST_NOTICE and "javascript" in text and bool(root.find("noscript"))
