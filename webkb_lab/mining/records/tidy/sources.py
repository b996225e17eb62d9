"""Where in a list's records a column can be taken from, and what a recipe calls each place.

Most places are called by a selector such as `div.meta > a`, which is a small part of CSS.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from webkb_lab.mining.records.alignment import Aligner, Column
from webkb_lab.mining.records.columns import distinct, link_targets, row_groups, says_something
from webkb_lab.mining.records.grid import by_column
from webkb_lab.mining.records.headings import Heading, headings_above
from webkb_lab.mining.records.node import TEXT_TAG, Node, Record, path_in
from webkb_lab.mining.records.tidy.declared import DECLARED, declared_of

RECORD, HEADING, HEADER = "whole record", "heading above", "header "
_STEP = r"(?:[a-z][\w-]*)?(?:\.[\w-]+)*"
SELECTOR = re.compile(rf"(?=\S){_STEP}(?:(?: ?> ?| )(?=[\w.]){_STEP})*")
_MOST_STEPS = 8

Parents = Mapping[Node, Node]


class Sources:
    """`columns` has the cells at each place, and `texts` what is in no cell.

    A real table's places are its headers. Those of other lists are their aligned columns, which
    are `fields`, and the boxes around those.
    """

    def __init__(self, records: Sequence[Record], aligner: Aligner, parents: Parents) -> None:
        self.records, self.parents, self.language = records, parents, records[0][0].language
        self.targets = link_targets(records)
        self.is_table = all(len(r) == 1 and r[0].row and any(r[0].row.names) for r in records)
        self.fields = self._headed() if self.is_table else self._aligned(aligner.columns(records))
        self.columns = self.fields | ({} if self.is_table else self._boxes())
        declared = declared_of(records, self.targets)
        self.texts = {name: declared.get(name, {}) for name in DECLARED}
        self.texts[HEADING] = self._headings()
        self._names: dict[int, list[Counter[str]]] = {}
        self._others = {RECORD: Column(dict(enumerate(records)), [])}

    def column(self, source: str) -> Column:
        """A selector that a person wrote takes its first match in each record."""
        if source in self.columns:
            return self.columns[source]
        if source not in self._others:
            cells: dict[int, Record] = {}
            if source not in self.texts and SELECTOR.fullmatch(source):
                for number, node, _ in self._nodes:
                    if number not in cells and matches(node, source, self.parents):
                        cells[number] = [node]
            self._others[source] = Column(cells, [])
        return self._others[source]

    def names(self, number: int) -> list[Counter[str]]:
        """The words by which a record's links, pictures and declared data call it."""
        if number not in self._names:
            nodes = [node for part in self.records[number] for node in part.walk()]
            said = {node.attribute("alt") for node in nodes} | {self.texts[DECLARED[0]].get(number)}
            links = [*dict.fromkeys(filter(None, map(self.targets.get, nodes)))][:1]
            said |= {part for link in links for part in link.partition("?")[0].split("/")[3:]}
            bags = (Counter(re.findall(r"[^\W_]+", text.lower())) for text in filter(None, said))
            self._names[number] = list(filter(None, bags))
        return self._names[number]

    @cached_property
    def _nodes(self) -> list[tuple[int, Node, Node]]:
        """Each with the number of its record, and the part of that record in which it lies."""
        parts = ((number, part) for number, record in enumerate(self.records) for part in record)
        return [(number, node, part) for number, part in parts for node in part.walk()]

    def _headed(self) -> dict[str, Column]:
        rows = [record[0].row for record in self.records if record[0].row]
        cells, names = by_column(row.cells for row in rows), dict(enumerate(rows[0].names))
        places = sorted({*cells, *(at for at, name in names.items() if name)})
        headers = distinct([names.get(at) or f"column {at + 1}" for at in places])
        return {
            HEADER + header: Column({n: [c] for n, c in cells[at].items()}, [], names.get(at, ""))
            for at, header in zip(places, headers, strict=True)
        }

    def _aligned(self, aligned: Sequence[Column]) -> dict[str, Column]:
        found, counts = {}, Counter[str]()
        for column in filter(says_something, aligned):
            number = next(iter(column.texts))
            node, *rest = column.cells[number]
            while node.tag == TEXT_TAG and len(self.parents.get(node, node).kids) == 1:
                node = self.parents[node]
            top = next((part for part in self.records[number] if part.last >= node.last), None)
            parent = self.parents.get(node)
            is_all = rest and parent and len(parent.kids) == 1 + len(rest) and node is not top
            selector = selector_of(parent if parent and is_all else node, self.parents, top)
            counts[selector] += 1
            found[selector + (f" ({counts[selector]})" if counts[selector] > 1 else "")] = column
        return found

    def _boxes(self) -> dict[str, Column]:
        found: dict[str, dict[int, Record]] = defaultdict(dict)
        for number, node, part in self._nodes:
            if node.tag != TEXT_TAG:
                found[selector_of(node, self.parents, part)].setdefault(number, [node])
        return {name: Column(cells, []) for name, cells in found.items() if name not in self.fields}

    def _headings(self) -> dict[int, str]:
        if any(groups := row_groups(self.records)):
            return dict(enumerate(groups))
        above: dict[Node, tuple[Heading, ...]] = {}
        for page in {record[0].page for record in self.records}:
            own = [record for record in self.records if record[0].page is page]
            above |= headings_above(path_in([], own[0][0], self.parents)[-1], own)
        titles = ([h.text for h in above.get(r[0], ()) if h.is_title] for r in self.records)
        return {number: texts[-1] for number, texts in enumerate(titles) if texts}


def selector_of(node: Node, parents: Parents, top: Node | None = None) -> str:
    """The way to it from the nearest box that has a class name, or from below `top`."""
    steps: list[str] = []
    at: Node | None = node
    while at is not None and len(steps) < _MOST_STEPS and not (steps and at is top):
        steps.append(_step(_tag(at), at.attribute("class"), at.classes))
        at = None if "." in steps[-1] or at is top else parents.get(at)
    return " > ".join(reversed(steps))


@lru_cache(maxsize=20_000)
def _step(tag: str, written: str, lasting: frozenset[str]) -> str:
    """Without the class names that differ from record to record, such as `post-17` and `odd`."""
    names = (name for name in written.split() if re.fullmatch(r"[\w-]*[^\W\d]", name))
    return ".".join([tag, *[n for n in names if re.sub(r"\d", "", n.lower()) in lasting][:2]])


def _tag(node: Node) -> str:
    if node.tag == TEXT_TAG:
        return "text"
    return "line" if node.is_line and node.tag == "p" else node.tag


def matches(node: Node, selector: str, parents: Parents) -> bool:
    at: Node | None = node
    must_be_next = True
    for child_mark, step in reversed(re.findall(r"(> ?)?([^\s>]+)", selector)):
        while at is not None and not _is_at(at, *step.split(".")):
            at = None if must_be_next else parents.get(at)
        if at is None:
            return False
        at, must_be_next = parents.get(at), bool(child_mark)
    return True


def _is_at(node: Node, tag: str, *classes: str) -> bool:
    return tag in ("", _tag(node)) and set(classes).issubset(node.attribute("class").split())
