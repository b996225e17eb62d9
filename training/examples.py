"""Pages whose blocks are labelled, and altered copies that stand for pages the corpus lacks."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self
from zlib import crc32

import numpy as np
import pandas as pd

from training.alignment import main_shares, snippet_shares
from training.clutter import antiquated, cluttered
from training.truth import words_of
from webkb_lab.page.main.description import Description
from webkb_lab.page.main.outline import Outline, outline_of
from webkb_lab.page.page import Dom

_SHORT_TEXTS = (40, 600)
# Few pages are not in English, so they count more.
_WEIGHTS = {"worldnews": 2}
_CLUTTERED, _ANTIQUATED = 0.4, 0.25


@dataclass(frozen=True)
class Example:
    """`words` counts each block's words, and `shares` is how much of each is main text.

    Where the truth is only some snippets, not every block `is_known`.
    """

    truth: dict[str, Any]
    page: Description
    words: np.ndarray
    shares: np.ndarray
    is_known: np.ndarray
    is_copy: bool = False

    @property
    def site(self) -> str:
        return self.truth["site"]

    @property
    def weight(self) -> int:
        return _WEIGHTS.get(self.truth.get("corpus", ""), 1)

    def block_weights(self) -> np.ndarray:
        """About what a mistake on each block would cost the page's F1."""
        weights = self.is_known * (self.words + 3) / (self.words @ self.shares + 100)
        others = weights @ (1 - self.shares)
        weights *= self.weight
        return weights * np.where(self.shares < 0.5, min(1, 3 / (others + 1e-9)), 1)

    def shortened(self, random: np.random.Generator) -> Self | None:
        """With the middle of its main text cut out: the corpus has few short texts."""
        own = self.words * self.shares
        found, length = np.cumsum(own), np.exp(random.uniform(*np.log(_SHORT_TEXTS)))
        if found[-1] < 1.5 * length or not self.is_known.all():
            return None
        kept = (found <= max(0.85 * length, found[found > 0][0])) | (
            found - own >= found[-1] - 0.15 * length
        )
        kept |= (self.shares < 0.5) & (random.random(len(kept)) < 0.2)
        elements, blocks = self.page.outline
        outline = Outline(elements, [blocks[at] for at in np.flatnonzero(kept)])
        page = Description(outline, self.page.declared)
        return type(self)(
            self.truth, page, self.words[kept], self.shares[kept], self.is_known[kept], True
        )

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


def examples_of(pages: pd.DataFrame, seed: int = 1) -> Iterator[Example]:
    """Some of the pages get more clutter, and some articles a copy in old markup."""
    random = np.random.default_rng(seed)
    for truth in pages.to_dict("records"):
        source, is_whole = truth.pop("html"), isinstance(truth["main_text"], str)
        if is_whole and truth["label"] == "article" and random.random() < _ANTIQUATED:
            copies = _example_of(antiquated(source, random), truth)
            yield from (replace(one, is_copy=True) for one in copies)
        if is_whole and random.random() < _CLUTTERED:
            source = cluttered(source, truth["main_text"], random)
        yield from _example_of(source, truth)


def _example_of(source: str, truth: dict[Any, Any]) -> Iterator[Example]:
    dom = Dom(source.encode())
    if (outline := outline_of(dom.root)).blocks:
        page, texts = Description(outline, dom.declared), [block.text for block in outline.blocks]
        words = np.array([len(words_of(text)) for text in texts])
        if isinstance(truth["main_text"], str):
            shares = main_shares(texts, truth["main_text"])
        else:
            shares = snippet_shares(texts, page.style, truth["with"], truth["without"])
        yield Example(truth, page, words, np.nan_to_num(shares), ~np.isnan(shares))
