"""The links still to follow, the most promising first."""

import heapq
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from webkb_lab.mining.crawl.text_and_links import Lead
from webkb_lab.mining.keyword import Keyword, folded

MAX_WAITING = 1_000_000
# Each link costs a little, so that an endless chain of pages gives way to the rest of the site.
_STEP_COST = 0.1
_INHERITED = 0.5


class Target(NamedTuple):
    """`heat`, from 0 to 1, says how near it lies to pages that match."""

    url: str
    depth: int
    heat: float = 0.0
    score: float = 0.0


def page_heat(matches: int, inherited: float) -> float:
    """A page without the keyword passes on half of what it got, so a trail cools step by step."""
    return max(matches / (matches + 1), _INHERITED * inherited)


def promise(lead: Lead, keyword: Keyword) -> float:
    """What the link itself says: its words count most, then its address, then its neighbours."""
    parts = urlsplit(lead.url)
    address = unquote(f"{parts.path} {parts.query}")
    clues = ((3, lead.anchor), (2, address), (1, lead.nearby))
    return sum(weight * _share(keyword, folded(text)) ** 2 for weight, text in clues)


def _share(keyword: Keyword, text: str) -> float:
    return sum(word in text for word in keyword.words) / max(len(keyword.words), 1)


class Frontier:
    """Equal scores keep the order of discovery, so without a keyword this is breadth-first."""

    def __init__(self) -> None:
        self.waiting: dict[str, Target] = {}
        self._heap: list[tuple[float, int, str]] = []
        self._order = count()

    def add(self, url: str, depth: int, heat: float = 0, gain: float = 0) -> None:
        """A page that several links lead to keeps the best score and the least depth."""
        known, score = self.waiting.get(url), gain + (heat - _STEP_COST * depth)
        if not known and len(self.waiting) >= MAX_WAITING:
            return
        if not known or score > known.score:
            heapq.heappush(self._heap, (-score, next(self._order), url))
        if known:
            depth, heat = min(depth, known.depth), max(heat, known.heat)
        self.waiting[url] = Target(url, depth, heat, max(score, known.score) if known else score)

    def pop(self) -> Target:
        while True:
            cost, _, url = heapq.heappop(self._heap)
            # The heap keeps the old entry of a link that was taken, or scored again.
            if url in self.waiting and self.waiting[url].score == -cost:
                return self.waiting.pop(url)
