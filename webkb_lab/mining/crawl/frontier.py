"""The links still to follow, the most promising first."""

import heapq
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from webkb_lab.mining.crawl.text_and_links import Lead
from webkb_lab.mining.keyword import Keyword, folded

MAX_WAITING = 1_000_000
# Each link costs a little, so that an endless chain of pages gives way to the rest of the site.
_STEP_COST = 0.1
_INHERITED = 0.5
_NOT_A_PAGE = re.compile(
    r"\.(?:7z|au|avi|bib|bmp|bz2|css|csv|deb|dmg|docx?|dvi|eps|exe|gif|gz|ico|iso|jar|jpe?g|mov|"
    r"mp[34g]|mpeg|ogg|pdf|png|pptx?|ps|rar|rpm|svg|tar|tgz|tiff?|ttf|txt|wav|web[mp]|woff2?|xbm|"
    r"xlsx?|xz|z|zip)$",
    re.IGNORECASE,
)


class Target(NamedTuple):
    """`heat`, from 0 to 1, says how near it lies to pages that match."""

    url: str
    depth: int
    heat: float = 0.0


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


def may_be_page(url: str) -> bool:
    """By the name alone, which spares the server a request. A wiki's `File:a.jpg` is a page."""
    name = urlsplit(url).path.rpartition("/")[2]
    return ":" in name or not _NOT_A_PAGE.search(name)


class Frontier:
    """Equal scores keep the order of discovery, so without a keyword this is breadth-first."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, str]] = []
        self._waiting: dict[str, tuple[float, Target]] = {}
        self._order = count()

    def __len__(self) -> int:
        return len(self._waiting)

    def __iter__(self) -> Iterator[str]:
        return iter(self._waiting)

    def add(self, target: Target, score: float) -> None:
        """A page that several links lead to keeps the best score and the least depth."""
        score += target.heat - _STEP_COST * target.depth
        best, known = self._waiting.get(target.url, (None, target))
        if best is None and len(self._waiting) >= MAX_WAITING:
            return
        if best is None or score > best:
            best = score
            heapq.heappush(self._heap, (-score, next(self._order), target.url))
        merged = Target(target.url, min(target.depth, known.depth), max(target.heat, known.heat))
        self._waiting[target.url] = best, merged

    def take(self, url: str) -> Target | None:
        return self._waiting.pop(url, (0, None))[1]

    def pop(self) -> Target:
        while True:
            cost, _, url = heapq.heappop(self._heap)
            # The heap keeps the old entry of a link that was taken, or scored again.
            if url in self._waiting and self._waiting[url][0] == -cost:
                return self._waiting.pop(url)[1]
