"""The rows of a page: its data records, and the items of lists too short or uneven to be found."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from webkb_lab.mining.records.depta import Depta
from webkb_lab.mining.records.headings import LONGEST_HEADING, is_date_line
from webkb_lab.mining.records.node import Node, Record, length_of, text_of
from webkb_lab.mining.records.regions import surrounds
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.dates import mentions

# A longer item that DEPTA did not take for a record lays out a page, or holds a chapter.
_LONGEST_ITEM = 1_000
# The items of one record, such as "Born 1950", are shorter than those that are events.
_SHORTEST_EVENT = 40
_MOST_LEVELS = 6
_YEAR_ALONE = re.compile(r"\W*\d{4}(?:\W\d{2}|\W+\d{4})?\W*")

Group = list[Record]


class Rows:
    """The rows of each of `groups` share their columns. No two rows overlap."""

    def __init__(self, depta: Depta) -> None:
        self.root = depta.roots[0]
        self.groups: list[Group] = []
        self._taken = np.zeros(self.root.last, bool)
        asides: set[Node] = set()
        for rank, region in enumerate(depta.regions):
            if not region.is_aside or (rank == 0 and region.length > 0.3 * self.root.length):
                self._take(region.records)
            else:
                asides.update(record[0] for record in region.records)
        for items in _lists([self.root], nested=True):
            self._take([i for i in items if length_of(i) <= _LONGEST_ITEM and i[0] not in asides])

    def overlap(self, node: Node) -> bool:
        return bool(self._taken[node.first : node.last].any())

    def _take(self, records: Sequence[Record], level: int = 0) -> None:
        group = []
        free = [(one, _items(one)) for one in records if not any(map(self.overlap, one))]
        are_sections = any(_is_dated_section(record, items) for record, items in free)
        for record, items in free:
            if not _is_row(record):
                continue
            if level < _MOST_LEVELS and (parts := _parts(record, items, are_sections)):
                self._take(parts, level + 1)
                continue
            group.append(record)
            for node in record:
                self._taken[node.first : node.last] = True
        if group:
            self.groups.append(group)


def _is_row(record: Record) -> bool:
    """A date alone is the heading of the rows below it. `1971 2003` in two cells is a row."""
    text = text_of(record)
    if not text or (all(node.tag in HEADINGS for node in record) and not record[0].link_length):
        return False
    cells = record[0].row.cells.values() if record[0].row else ()
    has_cells = sum(bool(cell.length) for cell in cells) > 1
    return has_cells or not is_date_line(text, record[0].language)


def _items(record: Record) -> Group:
    return [item for found in _lists(record, nested=False) for item in found]


def _is_dated_section(record: Record, items: Group) -> bool:
    head = record[0]
    above = head.page.text[head.start : items[0][0].start] if items else ""
    return is_date_line(above, head.language)


def _parts(record: Record, items: Group, among_sections: bool) -> Group:
    """The rows in a record that is really a section, such as a year with its list; else none."""
    head, *rest = record
    are_alike = len({(node.tag, node.classes) for node in rest}) == 1 < len(rest)
    if are_alike and head.tag != "td" and _YEAR_ALONE.fullmatch(head.text):
        return [[node] for node in rest]
    inside = sum(map(length_of, items))
    if not items or length_of(record) - inside > max(LONGEST_HEADING, 0.3 * inside):
        return []
    if _is_dated_section(record, items):
        return items if length_of(record) - inside < inside + 10 else []
    if among_sections:
        return items
    are_dated = sum(bool(mentions(text_of(item))) for item in items) > max(1, len(items) / 2)
    return items if are_dated and fmean(map(length_of, items)) >= _SHORTEST_EVENT else []


def _lists(nodes: Sequence[Node], nested: bool) -> Iterator[Group]:
    """The items of each marked-up list or table below the nodes, and with `nested` within items."""
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        if not node.kids or surrounds(node):
            continue
        items: list[list[Node]] = []
        for kid in node.kids:
            if kid.tag == "dd" and items and items[-1][0].tag == "dt":
                items[-1].append(kid)
            elif kid.tag in ("li", "dt", "dd") or _is_table_row(kid, node):
                items.append([kid])
        if items:
            yield list(items)
        inner = set() if nested else {part for item in items for part in item}
        stack += [kid for kid in reversed(node.kids) if kid not in inner]


def _is_table_row(node: Node, parent: Node) -> bool:
    return bool(node.row and node.row.is_data and (node.row.names or len(parent.kids) > 1))
