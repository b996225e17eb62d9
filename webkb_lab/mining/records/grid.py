"""Tables as a browser lays them out: spans, column names, and rows that are not records."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from webkb_lab.errors import InputError
from webkb_lab.mining.cell_types import MONEY, NUMBER, TEXT, column_type, type_of
from webkb_lab.mining.records.node import Node, Row

MAX_CELLS = 5_000_000
_MAX_SPANS = {"colspan": 1000, "rowspan": 65534}
_TOTAL = re.compile(
    r"(?:(?:grand|sub|career|overall|season|team)[ -]?)?(?:total(?:s|e|es)?|sum|summe|gesamt|"
    r"insgesamt|totaal|overall|合計|合计|总计|итого|всего)(?: ?\(.*\))?\W*",
    re.IGNORECASE,
)
_BOLD = ("b", "strong")
_SAMPLE = 50

Cells = dict[int, Node]


def lay_out(table: Node) -> None:
    """Give each of the table's own rows its `row`."""
    placed = [
        (section.tag, row, cells)
        for section in table.kids
        for row, cells in _placed([kid for kid in section.kids if kid.tag == "tr"])
        if row.leaves
    ]
    heads = _header_rows(placed)
    names = _names([placed[number][2] for number in heads])
    head_texts = {placed[number][1].text for number in heads}
    has_body = any(section == "tbody" for section, _, _ in placed)
    for number, (section, row, cells) in enumerate(placed):
        is_head = number <= max(heads, default=-1) or row.text in head_texts
        is_total = (section == "tfoot" and has_body) or _is_total(cells)
        row.row = Row(cells, names, not (is_head or is_total))


def span_of(cell: Node, name: str) -> int:
    """HTML reads the leading digits, so that `2;` is 2."""
    if name not in cell.attributes:
        return 1
    digits = re.match(r"\s*\+?0*([0-9]{1,9})", cell.attribute(name))
    span = int(digits[1]) if digits else 1
    return min(span or (_MAX_SPANS[name] if name == "rowspan" else 1), _MAX_SPANS[name])


def _placed(rows: list[Node]) -> Iterator[tuple[Node, Cells]]:
    """Each cell under its first column. A `rowspan` ends with its section."""
    hanging: dict[int, tuple[Node, int]] = {}
    size = 0
    for number, row in enumerate(rows):
        hanging = {at: held for at, held in hanging.items() if held[1] > number}
        cells = {at: cell for at, (cell, _) in hanging.items()}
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


def _header_rows(placed: Sequence[tuple[str, Node, Cells]]) -> list[int]:
    """The leading rows that name columns. A title across the whole table is passed over."""
    heads: list[int] = []
    for number, (section, row, _) in enumerate(placed[:-1]):
        filled = [cell for cell in row.kids if cell.leaves]
        is_marked = section == "thead" or all(cell.tag == "th" for cell in filled)
        below = [cells for _, _, cells in placed[number + 1 : number + _SAMPLE]]
        if len(row.kids) == 1 and not heads and len(placed[-1][2]) > 1:
            continue
        if len(row.kids) == 1 and span_of(row.kids[0], "colspan") > 1 and section != "thead":
            break
        if not is_marked and (heads or not _reads_as_header(placed[number][2], below)):
            break
        heads.append(number)
    return heads


def _reads_as_header(cells: Cells, below: list[Cells]) -> bool:
    """Short words in `td`, which are all bold or stand over numbers while the next row does not."""
    filled = {at: cell for at, cell in cells.items() if cell.length}
    texts = [cell.text for cell in filled.values()]
    if len(texts) < 2 or len(below) < 2 or any(type_of(t) != TEXT or len(t) > 40 for t in texts):
        return False
    if Counter(map(len, below)).most_common(1)[0][0] != len(cells):
        return False
    columns = [[row[at] for row in below if at in row] for at in filled]
    under = [cell for column in columns for cell in column if cell.length]
    if all(map(_is_bold, filled.values())) and 2 * sum(map(_is_bold, under)) <= len(under):
        return True
    types = [column_type(cell.text for cell in column if cell.length < 100) for column in columns]
    return any(kind != TEXT for kind in types) and not any(
        kind != TEXT and (cell.link_length or any(map(str.isdigit, cell.text)))
        for kind, cell in zip(types, filled.values(), strict=True)
    )


def _is_bold(cell: Node) -> bool:
    node = cell
    while node.tag not in (*_BOLD, "th") and len(node.kids) == 1:
        node = node.kids[0]
    return node.tag in (*_BOLD, "th")


def _names(heads: list[Cells]) -> tuple[str, ...]:
    """A column under several headers gets them all, the upper first."""
    parts: dict[int, list[str]] = {}
    for cells in heads:
        for at, cell in cells.items():
            for column in range(at, at + span_of(cell, "colspan")):
                parts.setdefault(column, []).append(cell.text)
    columns = range(max(parts, default=-1) + 1)
    return tuple(" ".join(filter(None, dict.fromkeys(parts.get(at, [])))) for at in columns)


def _is_total(cells: Cells) -> bool:
    texts = [cell.text for cell in cells.values() if 0 < cell.length < 60]
    label = next((text for text in texts if type_of(text) == TEXT), "")
    has_sum = any(type_of(text) in (NUMBER, MONEY) for text in texts)
    return has_sum and label in texts[:2] and _TOTAL.fullmatch(label) is not None
