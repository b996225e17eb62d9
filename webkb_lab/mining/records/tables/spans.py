"""The place of each cell, as a browser lays out spans, with signs joined to their numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from webkb_lab.base.errors import InputError
from webkb_lab.mining.records.node import Node, line_of
from webkb_lab.page.values.amounts import is_currency

MAX_CELLS = 5_000_000
# A cell that spans rows is copied into each of them.
MAX_COPIES, MAX_COPIED_LENGTH = 100_000, 5_000_000
_MAX_SPANS = {"colspan": 1000, "rowspan": 65534}

Cells = dict[int, Node]


def span_of(cell: Node, name: str) -> int:
    """HTML reads the leading digits, so that `2;` is 2."""
    if name not in cell.attributes:
        return 1
    digits = re.match(r"\s*\+?0*([0-9]{1,9})", cell.attribute(name))
    span = int(digits[1]) if digits else 1
    return min(span or (_MAX_SPANS[name] if name == "rowspan" else 1), _MAX_SPANS[name])


def placed(rows: list[Node]) -> Iterator[tuple[Node, Cells]]:
    """Each cell under its first column. A `rowspan` ends with its section."""
    hanging: dict[int, tuple[Node, int]] = {}
    size = copies = length = 0
    for number, row in enumerate(rows):
        hanging = {at: held for at, held in hanging.items() if held[1] > number}
        cells = {at: cell for at, (cell, _) in hanging.items()}
        copies, length = copies + len(cells), length + sum(cell.length for cell in cells.values())
        if copies > MAX_COPIES or length > MAX_COPIED_LENGTH:
            raise InputError(
                f"a table's rowspans repeat more than the limit of {MAX_COPIES:,} cells or "
                f"{MAX_COPIED_LENGTH:,} characters"
            )
        column = 0
        for cell in (kid for kid in row.kids if kid.tag in ("td", "th")):
            while column in hanging:
                column += span_of(hanging[column][0], "colspan")
            cells[column] = cell
            if (height := span_of(cell, "rowspan")) > 1:
                hanging[column] = cell, number + height
            column += span_of(cell, "colspan")
        size += max(len(cells), column)
        if size > MAX_CELLS:
            raise InputError(f"a table spans more than the limit of {MAX_CELLS:,} cells")
        yield row, dict(sorted(cells.items()))


def join_signs(rows: Sequence[Cells], names: list[str]) -> None:
    """Accounts put `$`, `1,200` and `)` in three cells. They become one, in rows and names."""
    columns: dict[int, list[Cells]] = defaultdict(list)
    for cells in rows:
        for at in cells:
            columns[at].append(cells)
    before = -1
    for at in sorted(columns):
        own = (cells[at] for cells in columns[at] if span_of(cells[at], "colspan") == 1)
        texts = {cell.text if cell.length < 9 else "…" for cell in own} - {"", "-", "–", "—"}
        if texts and all(map(_is_sign, texts)):
            closes = any(")" in text or "%" in text for text in texts)
            if not closes and _are_one(columns[at], at, at + 1, names):
                _join(columns, at, at + 1, names)
            elif _are_one(columns[at], at, before, names):
                _join(columns, before, at, names)
        before = at if columns[at] else before


def _is_sign(text: str) -> bool:
    """A column of codes such as EUR is a field."""
    rest = text.strip("()% ")
    return not rest or (is_currency(rest) and not (rest.isalpha() and len(rest) == 3))


def _are_one(rows: list[Cells], at: int, other: int, names: list[str]) -> bool:
    """The neighbour has the figures, and no header of its own."""
    signed = [cells for cells in rows if cells[at].length and other in cells]
    has_figures = any(re.match(r"[-−(.]*\d", cells[other].text.lstrip("$€£ ")) for cells in signed)
    return has_figures and len({names[n] for n in (at, other) if n < len(names)} - {""}) < 2


def _join(columns: dict[int, list[Cells]], first: int, second: int, names: list[str]) -> None:
    for cells in columns[second]:
        if first not in cells:
            columns[first].append(cells)
        left, cell = cells.get(first), cells.pop(second)
        # A sign that spans into the row from above lies elsewhere in the page's text.
        if left and left.leaves and left.end == cell.start:
            cell = line_of([left, cell])
            cell.tag, cell.is_sealed = "td", True
        cells[first] = cell if cell.leaves or not left else left
    columns[second] = []
    if second < len(names):
        names[first], names[second] = names[first] or names[second], ""
