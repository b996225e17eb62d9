"""Weighing the values that a page suggests for its headline, author or date."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from webkb_lab.page.declared import type_of
from webkb_lab.page.main.description import Description
from webkb_lab.page.main.nesting import Columns
from webkb_lab.page.main.weights import Forest
from webkb_lab.page.values.language import spoken_in

# Only the first of a kind can be the page's own, and a bound keeps the time linear.
MOST_CLUES = 30
_OF_A_BLOCK = [
    *"size linked heading hidden article header nav footer aside main blockquote".split(),
    *("blocks from title", "size from title", "steps from title", "style count"),
    *("chance", "chance before", "chance 5 after", "least of names 1"),
]
_OF_OTHERS = frozenset("comment comments related review reviews".split())
_ENOUGH_TEXT = 200
_KINDS = ("article", "posting", "product", "webpage")


class Clue(NamedTuple):
    """`block` is where the page shows the value, or -1 if it only declares it."""

    value: str
    source: str
    block: int = -1


class Evidence:
    """All that is known of a page once its blocks have their first chances."""

    def __init__(self, description: Description, columns: Columns, url: str) -> None:
        self.description, self.columns = description, columns
        self.outline, self.declared = description.outline, description.declared
        self.address = url or self.declared.address
        self.host = "".join(self.address.lower().split("/")[2:3])

    @cached_property
    def language(self) -> str:
        """That of the blocks which are likely to be main text, or else of the title too."""
        likely = np.flatnonzero(self.columns["chance"] >= self.columns["chance"].max() / 2)
        text = " ".join(self.outline.blocks[at].text for at in likely)
        return spoken_in(text if len(text) > _ENOUGH_TEXT else f"{self.declared.title} {text}")

    def named(self, words: frozenset[str]) -> Iterator[tuple[int, int]]:
        """The first small elements with any of these tokens in their names, and their blocks."""
        page = self.description
        found = np.flatnonzero(self._have_any(words) & (page.nesting.count <= 2))[:MOST_CLUES]
        return ((element, self.block_of(element)) for element in found.tolist())

    def _have_any(self, words: frozenset[str]) -> np.ndarray:
        page = self.description
        return ~np.fromiter(map(words.isdisjoint, page.name_bags), bool)[page.name]

    def near_title(self, flags: np.ndarray, most: int = MOST_CLUES) -> list[int]:
        """Of the flagged blocks, those nearest to the title, in the page's order."""
        blocks = np.flatnonzero(flags)
        nearest = np.argsort(np.abs(self.columns["blocks from title"][blocks]), kind="stable")
        return sorted(blocks[nearest[:most]].tolist())

    def is_in_banner(self, at: int) -> bool:
        """Whether a block is above the title's `<main>`, or in a header with a menu below it."""
        own, title = self.columns, at - int(self.columns["blocks from title"][at])
        is_above = at < title < len(own["main"]) and own["main"][title] > own["main"][at]
        is_apart = is_above or (own["header"][at] and own["nav"][at:title].any())
        return bool(is_apart and not own["article"][at])

    def block_of(self, element: int) -> int:
        return min(bisect_left(self._last_elements, element), len(self.outline.blocks) - 1)

    @cached_property
    def of_others(self) -> np.ndarray:
        """Which blocks lie in captions, or in comments, reviews or teasers after the main text."""
        page, after = self.description, self.columns["chance before"] > 0.5
        is_named = self._have_any(_OF_OTHERS)
        is_named &= np.append(after, False)[page.nesting.start] & (page.nesting.count > 0)
        is_named |= self._have_any(frozenset(["<figcaption>"]))
        return np.append(page.nesting.along_paths(is_named, np.maximum)[page.first_owner], False)

    @cached_property
    def _last_elements(self) -> list[int]:
        return list(accumulate((max(block.owners) for block in self.outline.blocks), max))

    @cached_property
    def of_blocks(self) -> np.ndarray:
        """A row a block, and a last one for values that no block shows."""
        rows = np.array([self.columns[name] for name in _OF_A_BLOCK]).T
        return np.vstack([rows, np.full(len(_OF_A_BLOCK), -1e6)])

    @cached_property
    def of_page(self) -> list[float]:
        types = " ".join(type_of(thing) for thing, depth in self.declared.things if not depth)
        is_article = self.declared.first("og:type").lower() == "article"
        whole = [self.columns[name][0] for name in ("mass", "best fit", "page prose")]
        whole += [values[0] for name, values in self.columns.items() if name.startswith("kind")]
        return [*whole, is_article, *(kind in types for kind in _KINDS)]


class Field(NamedTuple):
    """How to find a field's clues, and what to say of each distinct value.

    `stated` gives a value that the page states so plainly that it is better than none.
    """

    sources: Sequence[str]
    clues: Callable[[Evidence], Iterable[Clue]]
    describe: Callable[[Evidence, list[str]], list[list[float]]]
    least_chance: float
    stated: Callable[[Evidence], str] = lambda page: ""

    def best(self, page: Evidence, forest: Forest) -> str:
        """The likeliest value, or none if even that is unlikely."""
        values, rows = self.candidates(page)
        chances = forest.chances(rows) if values else np.zeros(1)
        return values[chances.argmax()] if chances.max() > self.least_chance else self.stated(page)

    def candidates(self, page: Evidence) -> tuple[list[str], np.ndarray]:
        """Each distinct value, and a row of numbers that describes it."""
        groups: dict[str, list[Clue]] = {}
        ranks: dict[str, dict[str, int]] = {source: {} for source in self.sources}
        for clue in self.clues(page):
            key, seen = "".join(filter(str.isalnum, clue.value.lower())), ranks[clue.source]
            if key and len(seen) < MOST_CLUES and not page.of_others[clue.block]:
                groups.setdefault(key, []).append(clue)
                seen.setdefault(key, len(seen) + 1)
        if not groups:
            return [], np.empty((0, 0), np.float32)
        values = [clues[0].value for clues in groups.values()]
        distance = np.abs(page.of_blocks[:, _OF_A_BLOCK.index("blocks from title")])
        rows = []
        for (key, clues), own in zip(groups.items(), self.describe(page, values), strict=True):
            said = [1 / seen[key] if key in seen else -bool(seen) for seen in ranks.values()]
            nearest = min((clue.block for clue in clues), key=distance.__getitem__)
            counts = [len({clue.source for clue in clues}), len(clues), len(groups)]
            rows.append([*counts, *said, *own, *page.of_blocks[nearest].tolist(), *page.of_page])
        table = np.array(rows, np.float32)
        return values, np.column_stack([table, table[:, 0] - table[:, 0].max()])
