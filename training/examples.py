"""Pages whose blocks are labelled, and altered copies that stand for pages the corpus lacks."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self
from zlib import crc32

import numpy as np
import pandas as pd

from training.alignment import main_shares
from training.truth import words_of
from webkb_lab.page.main.description import Description
from webkb_lab.page.main.outline import Outline
from webkb_lab.page.page import Page

_SHORT_TEXTS = (60, 600)


@dataclass(frozen=True)
class Example:
    """`words` counts each block's words, and `shares` is how much of each is main text."""

    truth: dict[str, Any]
    page: Description
    words: np.ndarray
    shares: np.ndarray

    @property
    def site(self) -> str:
        return self.truth["site"]

    def block_weights(self) -> np.ndarray:
        """About what a mistake on each block would cost the page's F1."""
        weights = (self.words + 3) / (self.words @ self.shares + 100)
        others = weights @ (1 - self.shares)
        return weights * np.where(self.shares < 0.5, min(1, 3 / (others + 1e-9)), 1)

    def shortened(self, random: np.random.Generator) -> Self | None:
        """With the middle of its main text cut out: the corpus has few short texts."""
        own = self.words * self.shares
        found, length = np.cumsum(own), np.exp(random.uniform(*np.log(_SHORT_TEXTS)))
        if found[-1] < 1.5 * length:
            return None
        kept = (found <= max(0.85 * length, found[found > 0][0])) | (
            found - own >= found[-1] - 0.15 * length
        )
        kept |= (self.shares < 0.5) & (random.random(len(kept)) < 0.2)
        elements, blocks = self.page.outline
        outline = Outline(elements, [blocks[at] for at in np.flatnonzero(kept)])
        page = Description(outline, self.page.declared)
        return replace(self, page=page, words=self.words[kept], shares=self.shares[kept])

    def estranged(self, random: np.random.Generator) -> Self:
        """Perhaps with most words unknown, as in another language, or most names."""
        page = copy(self.page)

        def is_known(token: str, one_in: int) -> bool:
            return crc32(f"{token.lstrip('.')} {self.site}".encode()) % one_in == 0

        if random.random() < 0.5:
            page.text_bags = [
                [token if not token.isalpha() or is_known(token, 5) else "" for token in bag]
                for bag in page.text_bags
            ]
        if random.random() < 0.25:
            page.name_bags = [
                tuple(token for token in bag if token[0] == "<" or is_known(token, 3))
                for bag in page.name_bags
            ]
        return replace(self, page=page)


def examples_of(pages: pd.DataFrame) -> Iterator[Example]:
    for row in pages.itertuples(index=False):
        truth = row._asdict()
        dom = Page(truth.pop("html")).dom
        if dom.blocks.outline.blocks:
            page = dom.blocks.description
            texts = [block.text for block in page.outline.blocks]
            words = np.array([len(words_of(text)) for text in texts])
            yield Example(truth, page, words, main_shares(texts, truth["main_text"]))
