"""Step 3: the records of each region. A generalized node may hold several, or part of one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean

from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import TEXT_TAG, Node, Record, length_of, text_of
from webkb_lab.mining.records.regions import (
    LIST_ITEMS,
    SAMPLE,
    Region,
    in_groups,
    share_of,
    spread,
    surrounds,
)
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.dates import mentions

_LONGEST_ENTRY = 600
_LEVELS_BETWEEN = 5


def is_list(region: Region) -> bool:
    """Whether it is more than the paragraphs of a text, or two things that happen to be alike."""
    count, opener = len(region.records), region.opener
    if not region.length:
        return count > 2
    if opener.row and opener.row.names:
        return True
    if opener.tag == "p" and not opener.classes:
        return count > 2 and share_of(spread(region.records), _is_entry) >= 0.6
    if opener.tag in HEADINGS and region.fields < 2:
        return count > 2 and 2 * sum(r[0].link_length for r in region.records) > region.length
    return count > 2 or (count == 2 and (opener.tag in LIST_ITEMS or region.fields > 1))


def _is_entry(record: Record) -> bool:
    """A paragraph that has the parts, the link or the year of an entry in a list."""
    if length_of(record) > _LONGEST_ENTRY:
        return False
    has_tags = any(kid.tag != TEXT_TAG for node in record for kid in node.kids)
    return has_tags or len(record) > 1 or bool(mentions(text_of(record)))


def at_one_level(
    regions: list[Region], parents: dict[Node, Node], matcher: Matcher
) -> list[Region]:
    """Drop the regions that only box the real records, and those that are records' fields."""
    holding = defaultdict(list)
    for region in regions:
        for node in (node for record in region.records for node in record):
            holding[node].append(region)
    boxes, fields, parts = set(), defaultdict(list), defaultdict(list)
    for inner in regions:
        for outer in _around(inner, parents, holding):
            inside = _inside(outer, inner)
            count = sum(map(len, inside))
            if count <= sum(map(bool, inside)):
                continue
            is_table = bool(inner.opener.row and inner.opener.row.names and not outer.opener.row)
            is_free = is_table or _stand_alone(inner, outer, inside, matcher)
            if (is_table and inner.length > 0.4 * outer.length) or (
                is_free and _fill(outer, inside, inner.fields)
            ):
                boxes.add(outer)
            elif not is_free and count > 0.7 * len(inner.records):
                fields[inner].append(outer)
            elif is_free and inner.opener.tag == "li" and count == len(inner.records):
                parts[outer].append(inner)
    # Items of two kinds may fill the boxes together, as under the letters of an index.
    joined = []
    for outer, inners in parts.items():
        both = Region(in_groups(_items_in(outer), parents), outer.is_aside)
        is_found = sum(len(inner.records) for inner in inners) >= 0.9 * len(both.records) > 0
        if outer not in boxes and is_found and _fill(outer, _inside(outer, both), both.fields):
            boxes |= {outer, *inners}
            joined.append(both)
    return [r for r in regions if r not in boxes and boxes.issuperset(fields[r])] + joined


def _items_in(outer: Region) -> Iterator[Node]:
    """The outermost list items below its records."""
    stack = [kid for record in outer.records for node in record for kid in node.kids][::-1]
    while stack:
        if (node := stack.pop()).tag == "li":
            yield node
        else:
            stack += node.kids[::-1]


def _around(
    inner: Region, parents: dict[Node, Node], holding: dict[Node, list[Region]]
) -> Iterator[Region]:
    node: Node | None = inner.records[len(inner.records) // 2][0]
    for _ in range(_LEVELS_BETWEEN):
        if node is not None:
            yield from (outer for outer in holding.get(node, ()) if outer is not inner)
            node = parents.get(node)


def _inside(outer: Region, inner: Region) -> list[list[Record]]:
    """For each outer record, the inner ones that it holds."""
    starts = [record[0].first for record in outer.records]
    inside: list[list[Record]] = [[] for _ in starts]
    for record in inner.records:
        at = bisect_right(starts, record[0].first) - 1
        if at >= 0 and record[-1].last <= outer.records[at][-1].last:
            inside[at].append(record)
    return inside


def _fill(outer: Region, inside: list[list[Record]], fields: float) -> bool:
    """Whether the outer records hold little else but a heading."""
    held = [record for records in inside for record in records]
    leaves = sum(node.leaves for record in outer.records for node in record)
    others = (leaves - sum(node.leaves for record in held for node in record)) / len(inside)
    share = sum(map(length_of, held)) / (outer.length or 1)
    is_headed = share >= 0.6 and others <= (1.3 if fields < 2 else 3)
    return is_headed or share >= (0.8 if fields > 2 else 0.95)


def _stand_alone(
    inner: Region, outer: Region, inside: list[list[Record]], matcher: Matcher
) -> bool:
    """Whether the inner nodes are records in their own right, and not the outer ones' fields."""
    filled = [records for records in inside if records]
    if len(filled) < max(2, 0.5 * len(inside)):
        return True
    tag, each = inner.opener.tag, fmean(map(len, filled))
    if tag == "p":
        is_section = outer.opener.tag in HEADINGS and (each > 3 or outer.opener.text.isdigit())
        if not (is_section or each > 8):
            return False
    elif (
        tag not in LIST_ITEMS and inner.fields < 2 and not (tag == "a" and _fill(outer, inside, 1))
    ):
        return False
    rows = [[record[0] for record in records[:SAMPLE]] for records in filled[:SAMPLE]]
    if rows[2:] and each < 5 and len({tuple(node.text for node in row) for row in rows}) == 1:
        return False  # the same labels in each
    across, down = _across_and_down(rows, matcher)
    is_ragged = len({len(row) for row in rows[:-1]}) > 1 and tag != "td"
    return across > down - (0.2 if is_ragged else 0.08)


def _across_and_down(rows: list[list[Node]], matcher: Matcher) -> tuple[float, float]:
    """How much cells resemble their neighbours in the row, and in the column."""
    across = [matcher.resemblance(*pair) for row in rows for pair in pairwise(row)]
    down = [value for pair in pairwise(rows) for value in map(matcher.resemblance, *pair)]
    return fmean(across or [0]), fmean(down or [0])


def non_contiguous(
    roots: Sequence[Node], matcher: Matcher, settings: RecordSettings
) -> list[Region]:
    """Records whose names stand in one row and prices in the next."""
    joined: dict[tuple[object, ...], Region] = {}
    stack = list(reversed(roots))
    while stack:
        if (parent := stack.pop()).leaves < 4 or surrounds(parent):
            continue
        stack += reversed(parent.kids)
        for rows in _strips(parent):
            for band in _bands(rows, matcher, settings):
                template = tuple((row[0].tag, row[0].classes) for row in band)
                region = joined.setdefault((parent.tag, *template), Region([], False))
                region.groups.append(list(zip(*band, strict=True)))
    return list(joined.values())


def _strips(parent: Node) -> Iterator[list[list[Node]]]:
    """Runs of its children that are each a row of like cells. A table with headers has none."""
    kids = [kid for kid in parent.kids if kid.leaves]
    if len(kids) > 1 and not (kids[0].row and kids[0].row.names):
        rows = [[cell for cell in kid.kids if cell.leaves] for kid in kids]
        for is_strip, same in groupby(rows, key=_is_strip):
            if is_strip and len(strips := list(same)) > 1:
                yield strips


def _is_strip(cells: list[Node]) -> bool:
    tags = {cell.tag for cell in cells}
    return len(cells) > 1 and len(tags) == 1 and TEXT_TAG not in tags and not cells[0].is_line


def _bands(
    rows: list[list[Node]], matcher: Matcher, settings: RecordSettings
) -> list[list[list[Node]]]:
    """The rows in bands of equal height, each of whose columns is a record; else none."""
    if len(rows[0]) != len(rows[1]):
        return []
    some = [row[:SAMPLE] for row in rows[: 2 * settings.max_nodes]]
    across, down = _across_and_down(some, matcher)
    if across < max(0.8, down + 0.25):
        return []
    repeats = (n for n in range(2, len(some)) if matcher.resemblance(some[0][0], some[n][0]) > 0.8)
    height = next((n for n in repeats if len(rows) % n == 0), len(rows))
    bands = [rows[at : at + height] for at in range(0, len(rows), height)]
    is_even = all(len(set(map(len, band))) == 1 for band in bands)
    # Two lists that are merely as long as each other each have whole records.
    are_parts = all(row[0].shape.leaves <= 3 for row in some)
    return bands if is_even and are_parts and height <= settings.max_nodes else []
