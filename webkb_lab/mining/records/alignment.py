"""Step 4: partial tree alignment, level by level from the records' roots.

At each level the seed is the fullest record's children. Another record's unmatched children are
inserted where their place is certain; if it is not, that record is tried again later.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, islice, pairwise
from operator import itemgetter

from webkb_lab.mining.records.grid import by_column
from webkb_lab.mining.records.matching import Matcher, agreement, best_pairs
from webkb_lab.mining.records.node import TEXT_TAG, Node, Record, Row, Shape, line_of
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, column_type, type_of

# Past this many, a node's children are a text or a list of its own, and share a cell.
_MOST_SLOTS = 60
_RETRIES = 2
_USUAL = 0.7
_SAMPLE = 20

Pattern = tuple[Shape, ...]


@dataclass
class Column:
    """For each record's number, the adjacent nodes that are its cell.

    `path` has an example of each node on the way down to it.
    """

    cells: Mapping[int, Sequence[Node]]
    path: list[Node]
    header: str = ""

    @cached_property
    def texts(self) -> dict[int, str]:
        """Those of the cells that have any."""
        texts = {number: _text_of(nodes) for number, nodes in self.cells.items()}
        return {number: text for number, text in texts.items() if text}

    @cached_property
    def parts(self) -> dict[int, tuple[str, str]]:
        """Each text as that which stands, and that which is struck through."""
        return {number: parted(self.cells[number]) for number in self.texts}

    @cached_property
    def values(self) -> dict[int, str]:
        """The texts without what is struck through, where a figure takes its place."""
        return self.texts | {
            number: standing
            for number, (standing, struck) in self.parts.items()
            if struck and any(map(str.isdecimal, standing))
        }


@dataclass(eq=False)
class _Slot:
    """A node of the seed, and the node that each record has there."""

    shapes: list[Shape]
    nodes: dict[int, Node] = field(default_factory=dict)

    @property
    def example(self) -> Node:
        return next(iter(self.nodes.values()))


def _text_of(cell: Sequence[Node]) -> str:
    return cell[0].page.text[cell[0].start : cell[-1].end].strip()


def parted(nodes: Sequence[Node]) -> tuple[str, str]:
    """A cell's text that stands, and that which is struck through."""
    page, at, end = nodes[0].page, nodes[0].start, nodes[-1].end
    standing, struck = [], []
    first, last = bisect_right(page.struck, at, key=itemgetter(1)), bisect_left(page.struck, (end,))
    for low, high in page.struck[first:last]:
        standing.append(page.text[at:low])
        struck.append(page.text[max(at, low) : (at := min(high, end))])
    return " ".join([*standing, page.text[at:end]]).strip(), " ".join(struck).strip()


class Aligner:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher

    def columns(self, records: Sequence[Record]) -> list[Column]:
        """Every leaf of every record lies in exactly one cell."""
        rows = [record[0].row for record in records if len(record) == 1 and record[0].row]
        if len(rows) == len(records):
            return _folded(self._table_columns(rows))
        members = dict(enumerate(records))
        is_apart = any(r[-1].last - r[0].first > sum(n.leaves for n in r) for r in records)
        slots = self._slots(members)
        groups = [[slot] for slot in slots] if is_apart else _grouped(slots, members, True)
        return _folded(self._of_groups(groups, [], len(groups) == 1))

    def _table_columns(self, rows: list[Row]) -> Iterator[Column]:
        cells, names = by_column(row.cells for row in rows), dict(enumerate(rows[0].names))
        for at in sorted({*cells, *names}):
            filled = {number: cell for number, cell in cells[at].items() if cell.leaves}
            # A cell of running text stays whole, as its header names it.
            is_whole = sum(map(_is_running_text, filled.values())) >= _USUAL * len(filled)
            found = [Column({n: [cell] for n, cell in filled.items()}, list(filled.values())[:1])]
            if filled and not (is_whole and (names or len(cells) > 2)):
                found = list(self._below(filled, [], len(cells) == 1))
            yield from (replace(column, header=names.get(at, "")) for column in found)

    def _below(self, nodes: dict[int, Node], path: list[Node], is_all: bool) -> Iterator[Column]:
        """The columns inside one slot. `is_all` says that it is the whole record."""
        path = [*path, next(iter(nodes.values()))]
        members: dict[int, Record] = {
            number: [node] if node.is_sealed or not node.kids else node.kids
            for number, node in nodes.items()
        }
        whole = Column({number: [node] for number, node in nodes.items()}, path)
        if all(node.is_sealed or not node.kids for node in nodes.values()) or _is_value(nodes):
            yield whole
            return
        if any(kid.is_line for kids in members.values() for kid in kids):
            members = {number: self._as_lines(kids) for number, kids in members.items()}
        groups = _grouped(self._slots(members), members, is_all)
        if len(groups) == 1 and len(groups[0]) > 1:
            yield whole
        else:
            yield from self._of_groups(groups, path, is_all and len(groups) == 1)

    def _as_lines(self, kids: Record) -> Record:
        """Running text as one line, so that it matches the lines of other records."""
        if not all(kid.is_inline for kid in kids) or any(kid in kid.kids for kid in kids):
            return kids
        self.matcher.give_shape(line := line_of(list(kids)))
        return [line]

    def _of_groups(
        self, groups: list[list[_Slot]], path: list[Node], is_all: bool
    ) -> Iterator[Column]:
        for group in groups:
            if len(group) == 1 and len(path) < 2 * _MOST_SLOTS:
                yield from self._below(group[0].nodes, path, is_all)
                continue
            cells = defaultdict(list)
            for number, node in (pair for slot in group for pair in slot.nodes.items()):
                cells[number].append(node)
            yield Column(cells, [*path, max(group, key=lambda slot: len(slot.nodes)).example])

    def _slots(self, members: Mapping[int, Record]) -> list[_Slot]:
        """The seed of one level. Records whose children have the same shapes are placed as one."""
        members = {n: self._shortened([k for k in kids if k.leaves]) for n, kids in members.items()}
        holders: dict[Pattern, list[int]] = defaultdict(list)
        for number, kids in members.items():
            holders[tuple(kid.shape for kid in kids)].append(number)
        waiting = sorted(holders, key=lambda pattern: (-len(pattern), -len(holders[pattern])))
        seed: list[_Slot] = []
        for attempt in range(_RETRIES + 1):
            unplaced = []
            for pattern in waiting:
                places = self._places(seed, pattern, must=attempt == _RETRIES)
                if places is None:
                    unplaced.append(pattern)
                    continue
                for number in holders[pattern]:
                    for slot, kid in zip(places, members[number], strict=True):
                        slot.nodes[number] = kid
            waiting = unplaced
        return seed

    def _shortened(self, kids: list[Node]) -> list[Node]:
        if len(kids) <= _MOST_SLOTS:
            return kids
        rest = line_of(kids[_MOST_SLOTS - 1 :])
        rest.is_sealed = True
        self.matcher.give_shape(rest)
        return [*kids[: _MOST_SLOTS - 1], rest]

    def _places(self, seed: list[_Slot], pattern: Pattern, must: bool) -> list[_Slot] | None:
        """A slot for each child, growing the seed; None if a new one's place is ambiguous."""
        is_full = len(seed) > 2 * _MOST_SLOTS
        pairs = best_pairs(seed, pattern, (lambda *_: 1) if is_full else self._affinity)[1]
        bounds = [(-1, -1), *pairs, (len(seed), len(pattern))]
        gaps = [(a, b) for a, b in pairwise(bounds) if b[1] - a[1] > 1]
        if not must and any(after[0] - before[0] > 1 for before, after in gaps):
            return None
        places = {child: seed[at] for at, child in pairs}
        for child, slot in places.items():
            if len(slot.shapes) < 4 and pattern[child] not in slot.shapes:
                slot.shapes.append(pattern[child])
        for (at, done), (_, upto) in reversed(gaps):
            fresh = {child: _Slot([pattern[child]]) for child in range(done + 1, upto)}
            seed[at + 1 : at + 1] = fresh.values()
            places |= fresh
        return [places[child] for child in range(len(pattern))]

    def _affinity(self, slot: _Slot, shape: Shape) -> float:
        best = 0.0
        for known in slot.shapes:
            if similarity := self.matcher.similarity(known, shape):
                same = agreement(known, shape)
                # Tags with different class names are different fields, unless their insides agree.
                if same > 0.05 or (similarity > 0.7 and shape.size > 3):
                    best = max(best, (similarity + same) * (0.6 if shape.tag == TEXT_TAG else 1))
        return best


def _is_running_text(node: Node) -> bool:
    while len(node.kids) == 1:
        node = node.kids[0]
    return all(kid.is_inline for kid in node.kids)


def _folded(columns: Iterable[Column]) -> list[Column]:
    """Join the columns of one field that lies in different wrappers in different records.

    A column joins the first like one that lies after all that its records have so far.
    """
    folded: list[Column] = []
    looks: list[tuple[object, ...]] = []
    reached: dict[int, int] = {}
    for column in columns:
        tag = next((node for node in reversed(column.path) if _means_something(node)), None)
        kind = column.texts and column_type(islice(column.texts.values(), _SAMPLE))
        look = (tag and _label(tag), kind or "", column.header)
        free = 1 + max((reached.get(number, -1) for number in column.cells), default=len(folded))
        is_cell = tag is None or tag.tag in ("td", "th")
        at = looks.index(look, free) if look in looks[free:] and not is_cell else len(folded)
        if at == len(folded):
            folded.append(column)
            looks.append(look)
        else:
            folded[at] = replace(folded[at], cells={**folded[at].cells, **column.cells})
        reached |= dict.fromkeys(column.cells, at)
    return folded


def _means_something(node: Node) -> bool:
    return bool(node.classes) or node.tag not in (TEXT_TAG, "span", "div")


def _is_value(nodes: Mapping[int, Node]) -> bool:
    """A price or a date stays whole, though its parts have tags of their own."""
    some = [node for node in islice(nodes.values(), _SAMPLE) if node.leaves > 1]
    values = [node for node in some if node.length < 40 and not node.pictures and _is_one(node)]
    return len(values) > _USUAL * len(some)


def _is_one(node: Node) -> bool:
    kind = type_of(node.text)
    return kind in (MONEY, DATE) or (kind == NUMBER and " " not in node.text)


def _grouped(slots: list[_Slot], members: Mapping[int, Record], is_all: bool) -> list[list[_Slot]]:
    """Adjacent slots that are one running text, or one list of any length, share a column."""
    counts = [Counter(map(_label, kids)) for kids in members.values()]
    labels = Counter(_label(slot.example) for slot in slots)
    has_text = (TEXT_TAG, frozenset()) in labels
    # A label is regular if most records have it equally often.
    usual = {label: Counter(count[label] for count in counts).most_common()[0] for label in labels}
    most = _USUAL * len(members)
    regular = {label: often > 0 and times >= most for label, (often, times) in usual.items()}

    def is_loose(slot: _Slot) -> bool:
        """Whether it is a piece of a text or of a list, and no field."""
        node, label = slot.example, _label(slot.example)
        is_common = len(slot.nodes) >= (0.5 if is_all else _USUAL) * len(members)
        if node.tag == TEXT_TAG:
            return True
        if node.is_inline and has_text:
            if _is_in_a_word(slot) or _is_highlight(slot):
                return True
            if node.classes or node.attribute("itemprop"):
                return labels[label] > 1 and not regular[label]
            return not (is_common and (is_all or regular[label]))
        if labels[label] > 1:
            return not (is_common and (regular[label] or (is_all and slot is slots[0])))
        return not (node.classes or is_common or node.pictures or len(slots) < 4)

    def column_of(slot: _Slot) -> object:
        if is_loose(slot):
            return None
        # A few records may have one property twice.
        name = slot.example.attribute("itemprop")
        return (_label(slot.example), name) if name else slot

    return [list(same) for _, same in groupby(slots, column_of)]


def _label(node: Node) -> tuple[str, frozenset[str]]:
    return node.tag, node.classes


def _is_in_a_word(slot: _Slot) -> bool:
    """As in `<b>C</b>ourse`."""
    ends = (node.page.text[max(0, node.end - 1) : node.end + 1] for node in slot.nodes.values())
    return not slot.example.classes and slot.example.tag != "a" and any(map(str.isalpha, ends))


def _is_highlight(slot: _Slot) -> bool:
    """The query's words, in bold wherever a search result has them."""
    texts = Counter(node.text.lower() for node in slot.nodes.values())
    text, times = texts.most_common(1)[0]
    is_marked = slot.example.tag in ("b", "strong", "em", "mark")
    return is_marked and times > max(1, 0.3 * len(slot.nodes)) and not text.endswith(":")
