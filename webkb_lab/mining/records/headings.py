"""The headings that each record of a page stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webkb_lab.mining.records.node import Node, Record
from webkb_lab.mining.records.regions import surrounds
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.bare_years import LIKELY_YEARS
from webkb_lab.page.values.dates import Mention, is_date, mentions
from webkb_lab.page.values.vocabulary import date_order

LONGEST_HEADING = 80
# Below h6: a short line that acts as a heading.
_LABEL = 7
_TITLES = frozenset({"caption", "summary", "legend", "dt", "th", "b", "strong"})
_NOT_ITS_YEAR = re.compile(
    r"\b(?:updated?|modified|revised|copyright|"
    r"since|before|pre|after|until|prior|earlier|as of)\b|©",
    re.IGNORECASE,
)
_SPAN = re.compile(r"(\d{4})(?:s|\D{1,4}(\d{4}|[2-9]\d|1[3-9]|present|now))", re.IGNORECASE)


class Heading(NamedTuple):
    """It holds up to the leaf `until`. `is_date` says that it is a date or a span and no more."""

    text: str
    level: int
    tags: tuple[str, ...]
    until: int
    date: Mention | None
    is_date: bool

    @property
    def is_one_year(self) -> bool:
        """A season such as 2003-04 is, and a decade or a reign is not."""
        span = _SPAN.search(self.text)
        is_long = span and not (span[2] and str(int(span[1]) + 1).endswith(span[2]))
        return not is_long and len(mentions(self.text)) == 1

    @property
    def is_title(self) -> bool:
        return self.level < _LABEL or not _TITLES.isdisjoint(self.tags)


def headings_above(root: Node, records: Sequence[Record]) -> dict[Node, tuple[Heading, ...]]:
    """For the first node of each record, its headings from the outermost in."""
    openers = {record[0] for record in records}
    members = {node for record in records for node in record}
    ends = sorted(node.last for node in members)

    def holds_one(node: Node) -> bool:
        return bisect_right(ends, node.first) < bisect_right(ends, node.last)

    found: dict[Node, tuple[Heading, ...]] = {}
    active: list[Heading] = []
    stack = [(kid, root) for kid in reversed(root.kids)]
    while stack and len(found) < len(openers):
        node, parent = stack.pop()
        active = [heading for heading in active if heading.until > node.first]
        if node in members:
            if node in openers:
                found[node] = tuple(active)
        elif (node.tag in HEADINGS or node.length <= LONGEST_HEADING) and not holds_one(node):
            for heading in _headings_in(node, parent, root):
                active = [*(old for old in active if not _ends(heading, old)), heading]
        else:
            stack += [(kid, node) for kid in reversed(node.kids)]
    return found


def _ends(new: Heading, old: Heading) -> bool:
    if new.level < _LABEL or old.level < _LABEL:
        return new.level <= old.level
    return new.tags == old.tags or (new.date is not None and old.date is not None)


def _headings_in(node: Node, parent: Node, root: Node) -> Iterator[Heading]:
    marked = [below for below in node.walk() if below.tag in HEADINGS and below.length]
    for tag in marked:
        until = root.last if tag.tag == "h1" else parent.last
        yield Heading(tag.text, int(tag.tag[1]), (), until, *_date_of(tag, is_title=True))
    # A linked year is a way to another page, and dates nothing on this one.
    if not marked and node.length > 2 * node.link_length and not surrounds(node):
        tags = tuple(below.tag for below in node.walk() if below.length >= node.length - 2)
        date = _date_of(node, is_title=not _TITLES.isdisjoint(tags))
        if not any(sum(bool(c.length) for c in n.kids) > 1 for n in node.walk() if n.row):
            yield Heading(node.text, _LABEL, tags, parent.last, *date)


def is_date_line(text: str, language: str) -> bool:
    return len(text) <= LONGEST_HEADING and is_date(text.strip(" :*-–—[]()"), language)


def _date_of(node: Node, is_title: bool) -> tuple[Mention | None, bool]:
    text, language = node.text, node.language
    found = mentions(text, language, date_order(language))
    if not 0 < len(found) <= 2 or _NOT_ITS_YEAR.search(text):
        return None, False
    if is_date_line(re.sub(r"\[.*?\]|\(.*?\)|[¶#§]", "", text) or text, language):
        return found[0], True
    is_likely = found[0].is_certain or found[0].year in LIKELY_YEARS
    return found[0] if is_title and is_likely else None, False
