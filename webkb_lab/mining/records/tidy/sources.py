"""The places in a list's records that a column can be taken from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from webkb_lab.mining.records.addresses import link_targets
from webkb_lab.mining.records.alignment import Aligner, Column
from webkb_lab.mining.records.columns import row_groups, says_something
from webkb_lab.mining.records.headings import Heading, headings_above
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.records.node import TEXT_TAG, Node, Record
from webkb_lab.mining.records.tidy.declared import declared_of
from webkb_lab.mining.records.tidy.selectors import SELECTOR, Parents, matches, selector_of

RECORD, HEADING, HEADER = "whole record", "heading above", "header "


class Sources:
    """`columns` has the cells at each place, by its name in a recipe.

    A real table's places are its headers. Those of other lists are selectors: of the aligned
    columns, which are `fields`, and of the boxes around them. `texts` has what is in no cell.
    """

    def __init__(self, records: Sequence[Record], aligner: Aligner, parents: Parents) -> None:
        self.records, self.parents = records, parents
        self.language = records[0][0].language
        self.targets = link_targets(records)
        self.is_table = all(len(r) == 1 and r[0].row and any(r[0].row.names) for r in records)
        self.fields = (
            self._by_header() if self.is_table else self._aligned(aligner.columns(records))
        )
        whole = Column(dict(enumerate(records)), [])
        boxes = {} if self.is_table else self._boxes()
        self.columns = (
            self.fields | {k: v for k, v in boxes.items() if k not in self.fields} | {RECORD: whole}
        )
        self.texts = declared_of(records, self.targets) | {HEADING: self._headings()}

    def column(self, source: str) -> Column:
        """A selector that a person wrote takes its first match in each record."""
        if source not in self.columns:
            is_selector = source not in self.texts and SELECTOR.fullmatch(source)
            cells = {
                number: [node]
                for number, nodes in enumerate(self._nodes if is_selector else ())
                if (node := next((n for n in nodes if matches(n, source, self.parents)), None))
            }
            self.columns[source] = Column(cells, [])
        return self.columns[source]

    @cached_property
    def _nodes(self) -> list[list[Node]]:
        return [[node for part in record for node in part.walk()] for record in self.records]

    def _by_header(self) -> dict[str, Column]:
        cells: dict[int, dict[int, list[Node]]] = defaultdict(dict)
        rows = [record[0].row for record in self.records if record[0].row]
        for number, row in enumerate(rows):
            for at, cell in row.cells.items():
                cells[at][number] = [cell]
        names = dict(enumerate(rows[0].names))
        places = sorted({*cells, *(at for at, name in names.items() if name)})
        headers = distinct([names.get(at) or f"column {at + 1}" for at in places])
        return {
            HEADER + header: Column(cells[at], [], names.get(at, ""))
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
        found: dict[str, dict[int, list[Node]]] = defaultdict(dict)
        for number, record in enumerate(self.records):
            for part in record:
                for node in (node for node in part.walk() if node.tag != TEXT_TAG):
                    found[selector_of(node, self.parents, part)].setdefault(number, [node])
        return {selector: Column(cells, []) for selector, cells in found.items()}

    def _headings(self) -> dict[int, str]:
        if any(groups := row_groups(self.records)):
            return dict(enumerate(groups))
        above: dict[Node, tuple[Heading, ...]] = {}
        for page in dict.fromkeys(record[0].page for record in self.records):
            own = [record for record in self.records if record[0].page is page]
            root = own[0][0]
            while root in self.parents:
                root = self.parents[root]
            above |= headings_above(root, own)
        titles = ([h.text for h in above.get(r[0], ()) if h.is_title] for r in self.records)
        return {number: texts[-1] for number, texts in enumerate(titles) if texts}
