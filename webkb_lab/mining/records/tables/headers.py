"""The rows of a table that name its columns."""

from collections import Counter
from collections.abc import Sequence

from webkb_lab.mining.records.node import Node
from webkb_lab.mining.records.tables.spans import Cells, span_of
from webkb_lab.page.values.bare_years import are_likely, is_series
from webkb_lab.page.values.kinds import TEXT, column_type, type_of

_BOLD = ("b", "strong")
_SAMPLE = 50


def header_rows(placed: Sequence[tuple[str, Node, Cells]]) -> list[int]:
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
    """Short words in `td`, which are all bold or stand over numbers while the next row does not.

    Or a series of years.
    """
    filled = {at: cell for at, cell in cells.items() if cell.length}
    texts = [cell.text for cell in filled.values()]
    if _has_years(cells) and not any(map(_has_years, below)):
        return True
    if len(texts) < 2 or len(below) < 2 or any(type_of(t) != TEXT or len(t) > 40 for t in texts):
        return False
    if Counter(map(len, below)).most_common(1)[0][0] != len(cells):
        return False
    columns = [[row[at] for row in below if at in row] for at in filled]
    under = [cell for column in columns for cell in column if cell.length]
    if all(map(is_bold, filled.values())) and 2 * sum(map(is_bold, under)) <= len(under):
        return True
    types = [column_type(cell.text for cell in column if cell.length < 100) for column in columns]
    return any(kind != TEXT for kind in types) and not any(
        kind != TEXT and (cell.link_length or any(map(str.isdigit, cell.text)))
        for kind, cell in zip(types, filled.values(), strict=True)
    )


def is_bold(cell: Node) -> bool:
    node = cell
    while node.tag not in (*_BOLD, "th") and len(node.kids) == 1:
        node = node.kids[0]
    return node.tag in (*_BOLD, "th")


def header_names(heads: list[Cells]) -> list[str]:
    """A column under several headers gets them all, the upper first."""
    parts: dict[int, list[str]] = {}
    for cells in heads:
        for at, cell in cells.items():
            for column in range(at, at + span_of(cell, "colspan")):
                parts.setdefault(column, []).append(cell.text)
    columns = range(max(parts, default=-1) + 1)
    return [" ".join(filter(None, dict.fromkeys(parts.get(at, [])))) for at in columns]


def _has_years(cells: Cells) -> bool:
    texts = [cell.text for cell in [*cells.values()][1:] if cell.length]
    years = [int(text) if len(text) == 4 and text.isdecimal() else 0 for text in texts]
    is_pair = len(years) == 2 and are_likely(years) and abs(years[0] - years[1]) == 1
    return is_pair or is_series(years)
