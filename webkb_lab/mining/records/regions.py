"""Step 2: data regions, which are runs of similar generalized nodes.

Parents at the same tag path are read together, so a list that is cut into several boxes, rows or
pages is one region. Children are sorted into kinds by comparison with a few examples of each,
which keeps the time linear.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from statistics import fmean, median
from typing import TypeVar

from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import FORMATTING_TAGS, TEXT_TAG, Node, Record, Shape, length_of
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.page.tags import HEADINGS

LIST_ITEMS = frozenset({"li", "tr", "dt", "dd", "article"})
SAMPLE = 40
_RECENT_KINDS = 12
_EXAMPLES = 4
_MOST_OPENERS = 8
# A sibling that fewer of the records have is a heading or an advert between them.
_LEAST_SHARED = 0.3
_CLEARLY = 0.25
_SURROUNDING_TAGS = frozenset({"nav", "footer", "header", "aside", "dialog"})
_SURROUNDING_NAMES = re.compile(
    r"(?<![a-z])(?:\w*nav(?:bar|igation|box)?|\w*menus?|\w*footer|header|masthead|sidebar|aside|"
    r"breadcrumbs?|pagination|pager|dropdown|filters?|facets?|related|cookies?|modal|popup|toc|"
    r"drawer|banner|contentinfo|complementary|references|footnotes|hidden)(?![a-z])"
)
_RECOMMENDING = re.compile(
    r"(?i) ?(?:you (?:may|might)|(?:customers|people) (?:also|who)|recently viewed|related|similar|"
    r"recommended for|das könnte|ähnliche|vous aimerez|también te|potrebbe)"
)

Item = TypeVar("Item")
Rows = list[list[Node]]


@dataclass(eq=False)
class Region:
    """`groups` has the records of each parent. `is_aside` marks menus, footers and the like.

    `copies` are the texts of items elsewhere on the page that repeat one of its records.
    """

    groups: list[list[Record]]
    is_aside: bool
    copies: Sequence[str] = ()

    @cached_property
    def records(self) -> list[Record]:
        return [record for group in self.groups for record in group]

    @cached_property
    def length(self) -> int:
        return sum(map(length_of, self.records))

    @cached_property
    def fields(self) -> float:
        """How many different parts a typical record has."""
        return median(sum(n.shape.leaves for n in record) for record in spread(self.records))

    @property
    def opener(self) -> Node:
        return self.records[0][0]


def in_groups(nodes: Iterable[Node], parents: dict[Node, Node]) -> list[list[Record]]:
    """Records of one node each, as the `groups` of a region."""
    return [[[node] for node in run] for _, run in groupby(nodes, parents.get)]


def share_of(items: Collection[Item], test: Callable[[Item], object]) -> float:
    return sum(map(bool, map(test, items))) / len(items)


def spread(records: list[Item]) -> list[Item]:
    """A few records from all over a region, which stand for the rest."""
    return records[:: len(records) // SAMPLE + 1]


class RegionFinder:
    def __init__(self, matcher: Matcher, settings: RecordSettings) -> None:
        self.matcher, self.settings = matcher, settings

    def regions(self, roots: Sequence[Node]) -> Iterator[Region]:
        """Every candidate, though they overlap."""
        for rows, is_aside in _siblings_by_path(roots):
            if max(map(len, rows)) > 1 or _is_headed(rows[0][0]):
                for groups in map(_outermost, self._readings(rows)):
                    yield from (Region(part, is_aside) for part in _by_content(groups))

    def _readings(self, rows: Rows) -> Iterator[list[list[Record]]]:
        """The ways to cut siblings into records. `rows` has the children of each parent."""
        if all(_fills_its_table(node) for row in rows for node in row):
            yield [[[node] for node in row] for row in rows]
            return
        kinds = self._kinds(rows)
        members: dict[int, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
        for number, row in enumerate(rows):
            for node in row:
                members[kinds[node]][number].append(node)
        lists = {
            kind: list(by_parent.values())
            for kind, by_parent in members.items()
            if _is_repeated(list(by_parent.values()))
        }
        for found in lists.values():
            size = self._period(found)
            yield [[run[at : at + size] for at in range(0, len(run), size)] for run in found]
        if self.settings.max_nodes > 1:
            commonest = sorted(lists, key=lambda kind: -sum(map(len, lists[kind])))
            for kind in commonest[:_MOST_OPENERS] if len(members) > 1 else ():
                if lists[kind][0][0].tag != "dd":
                    yield from self._opened_by(kind, rows, kinds)
            yield from self._between_gaps(rows)

    def _kinds(self, rows: Rows) -> dict[Node, int]:
        """A number for each node, which those that are alike share."""
        known: dict[Shape, int] = {}
        recent: dict[int, list[Node]] = {}
        for node in (node for row in rows for node in row if node.shape not in known):
            fits = {kind: self._fit(node, examples) for kind, examples in recent.items()}
            kind = max(fits, key=fits.__getitem__, default=0)
            kind = known[node.shape] = kind if fits.get(kind, 0) >= 1 else len(known)
            examples = recent.pop(kind, [])
            recent[kind] = [*examples[:1], *examples[1:][2 - _EXAMPLES :], node]
            if len(recent) > _RECENT_KINDS:
                del recent[next(iter(recent))]
        return {node: known[node.shape] for row in rows for node in row}

    def _fit(self, node: Node, examples: list[Node]) -> float:
        """Similarity as a multiple of what is needed, which is less if the markup says alike."""
        best, threshold = 0.0, self.settings.threshold
        if _fills_its_table(node) and _fills_its_table(examples[0]):
            return 1
        for other in examples:
            similarity = self.matcher.similarity(node.shape, other.shape)
            if similarity and _declared_alike(node, other):
                is_plain = not (node.shape.has_classes or other.shape.has_classes)
                similarity += (1 - similarity) * (0.6 if is_plain else 0.4)
            elif node.classes != other.classes or node.tag == "tr":
                similarity *= 0.9
            best = max(best, similarity / threshold)
        return best

    def _period(self, runs: Rows) -> int:
        """Siblings of one kind may still take turns, as a name, a price, a name, a price."""
        run = max(runs, key=len)[:SAMPLE]

        def at_distance(lag: int) -> float:
            return fmean(map(self.matcher.resemblance, run, run[lag:]))

        sizes = range(2, min(self.settings.max_nodes, len(run) // 2) + 1)
        next_door = at_distance(1) if sizes else 1
        if next_door > 1 - _CLEARLY or run[0].tag in ("li", "td"):
            return 1
        fitting = (size for size in sizes if all(len(run) % size == 0 for run in runs))
        return next((size for size in fitting if at_distance(size) > next_door + _CLEARLY), 1)

    def _opened_by(
        self, kind: int, rows: Rows, kinds: dict[Node, int]
    ) -> Iterator[list[list[Record]]]:
        """Generalized nodes that each start at a node of one kind, and may differ in length."""
        groups = []
        for row in rows:
            starts = [at for at, node in enumerate(row) if kinds[node] == kind]
            ends = [*starts[1:], len(row)]
            groups.append([row[at:end] for at, end in zip(starts, ends, strict=False)])
        runs = [run for group in groups for run in group]
        holders = Counter(found for run in runs for found in {kinds[node] for node in run})
        least = max(2, _LEAST_SHARED * len(runs))
        for run in runs:
            while len(run) > 1 and run[-1].tag != "dd" and holders[kinds[run[-1]]] < least:
                run.pop()
        longest = max(map(len, runs[:-1]), default=1)
        del runs[-1][longest:]
        yield from self._if_regular(groups)

    def _between_gaps(self, rows: Rows) -> Iterator[list[list[Record]]]:
        """Lines that rules or blank lines set apart, as in pages without class names."""
        groups = []
        for row in (row for row in rows if sum(node.gap for node in row[1:]) > 1):
            runs: Rows = []
            for before, node in zip([row[0], *row], row, strict=False):
                follows_heading = before.tag in HEADINGS and not before.gap
                if not runs or node.gap or (follows_heading and len(runs) == 1):
                    runs.append([])
                runs[-1].append(node)
            for run in runs:
                while len(run) > 1 and run[-1].tag in HEADINGS:
                    run.pop()
            opening = Counter(run[0].tag for run in runs).most_common(1)[0][0]
            groups.append([run for run in runs if run[0].tag == opening])
        yield from self._if_regular(groups)

    def _if_regular(self, groups: list[Rows]) -> Iterator[list[list[Record]]]:
        most = self.settings.max_nodes
        sizes = [len(run) for group in groups for run in group]
        if len(sizes) > 1 and sum(1 < size <= most for size in sizes) > 0.6 * len(sizes):
            kept: list[list[Record]] = [[r for r in group if len(r) <= most] for group in groups]
            yield list(filter(None, kept))


def _siblings_by_path(roots: Sequence[Node]) -> Iterator[tuple[Rows, bool]]:
    """The children of the parents that are read together, and whether they lie in a margin."""
    paths: dict[tuple[int, str], int] = {}
    found: dict[tuple[object, ...], Rows] = defaultdict(list)
    stack = [(root, 0, False) for root in reversed(roots)]
    while stack:
        node, path, is_aside = stack.pop()
        kids = [kid for kid in node.kids if kid.tag != TEXT_TAG and kid.leaves]
        kids = [kid for kid in kids if not kid.row or kid.row.is_data]
        if not kids or node.tag == "select":
            continue
        if node.tag not in FORMATTING_TAGS and node.tag not in ("thead", "tbody"):
            path = paths.setdefault((path, node.tag), len(paths) + 1)
        is_aside, mains = is_aside or surrounds(node), list(filter(_is_main, kids))
        stack += [(k, path, is_aside or bool(mains and k not in mains)) for k in reversed(kids)]
        if not _is_headed(node) and not _is_prose(node):
            row = kids[0].row
            columns = row and (row.names or len(row.cells))
            name = node.attribute("class").split()[0].rstrip("0123456789") if node.classes else ""
            found[is_aside, path, name, columns].append(kids)
    return ((rows, bool(key[0])) for key, rows in found.items())


def _is_main(node: Node) -> bool:
    is_marked = node.tag == "main" or node.attributes.get("role") == "main"
    return is_marked and node.length > 0.15 * len(node.page.text)


def surrounds(node: Node) -> bool:
    """A box that holds most of the page, or of its main text, is no sidebar, whatever its name."""
    if node.length > 0.7 * len(node.page.text):
        return node.tag in ("nav", "footer")
    if node.tag in _SURROUNDING_TAGS:
        return True
    if not node.kids or node.main_length > max(node.page.main_length / 2, node.length / 3):
        return False
    names = f"{node.attribute('class')} {node.attribute('id')} {node.attribute('role')}"
    return _names_surroundings(names) or _recommends(node)


def _recommends(node: Node) -> bool:
    """Whether it stands well below the headline, and under its own "You may also like" alone."""
    if node.start < node.page.headline_end + 150 or not _RECOMMENDING.match(
        node.page.text, node.start
    ):
        return False
    first, *others = [below for below in node.walk() if below.tag in HEADINGS] or [node]
    return first.start == node.start and all(first.tag < other.tag for other in others)


@lru_cache(maxsize=20_000)
def _names_surroundings(names: str) -> bool:
    # "has-sidebar" names what lies beside a box, and "md:hidden" a narrow screen.
    own = [n for n in names.split() if not re.search(r"\b(?:has|with|no|overflow)[-_]|:|result", n)]
    return _SURROUNDING_NAMES.search(" ".join(own).lower()[:300]) is not None


def _is_headed(node: Node) -> bool:
    return bool(node.row and node.row.names)


def _fills_its_table(node: Node) -> bool:
    """A row with a cell under most headers is a record, however unlike the next it looks."""
    return bool(node.row and 2 * len(node.row.cells) > len(node.row.names) > 1)


def _is_prose(node: Node) -> bool:
    """The links in a sentence are no list."""
    return any(kid.tag == TEXT_TAG and kid.length > 4 for kid in node.kids)


def _is_repeated(runs: Rows) -> bool:
    """One in each parent is a field of the parents, and not a list."""
    repeats = sum(map(len, runs)) >= 1.4 * len(runs)
    return repeats or _is_headed(runs[0][0])


def _declared_alike(one: Node, other: Node) -> bool:
    if one.row and other.row:
        return len(one.row.cells) == len(other.row.cells)
    if one.classes or other.classes:
        return 2 * len(one.classes & other.classes) >= min(len(one.classes), len(other.classes)) > 0
    return one.tag in LIST_ITEMS or one.tag == other.tag in ("p", *HEADINGS)


def _outermost(groups: list[list[Record]]) -> list[list[Record]]:
    """A `<font>` adds nothing to a path, so its children may be read with the record it is in."""

    def holds(group: list[Record], leaf: int) -> bool:
        before = bisect_right(group, leaf, key=lambda record: record[0].first)
        return before > 0 and leaf < group[before - 1][-1].last

    kept: list[list[Record]] = []
    around: list[list[Record]] = []
    for group in groups:
        leaf = group[0][0].first
        around = [outer for outer in around if leaf < outer[-1][-1].last]
        if not any(holds(outer, leaf) for outer in around):
            kept.append(group)
            around.append(group)
    return kept


def _by_content(groups: list[list[Record]]) -> Iterator[list[list[Record]]]:
    """Plain lists in different boxes are one only if their items are about as long."""
    if len(groups) == 1 or Region(groups, False).fields >= 4 or _is_headed(groups[0][0][0]):
        yield groups
        return
    lengths = [10 + median(map(length_of, group)) for group in groups]
    # Each class of lengths forms around the list that has the most text.
    centres: list[float] = []
    for at in sorted(range(len(groups)), key=lambda at: -lengths[at] * len(groups[at])):
        if not any(1 / 2.5 < lengths[at] / centre < 2.5 for centre in centres):
            centres.append(lengths[at])
    classes = [next(c for c in centres if 1 / 2.5 < length / c < 2.5) for length in lengths]
    for centre in sorted(set(classes)):
        yield [group for group, own in zip(groups, classes, strict=True) if own == centre]
