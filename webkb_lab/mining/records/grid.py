"""An HTML table as a reader sees it: its grid, and which rows are headers, headings and totals."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from statistics import mode

from webkb_lab.base.errors import InputError
from webkb_lab.base.notes import Note
from webkb_lab.mining.records.node import Node, Row, line_of
from webkb_lab.page.tags import span_of
from webkb_lab.page.values.amounts import is_currency, read_amounts
from webkb_lab.page.values.bare_years import are_likely, is_series
from webkb_lab.page.values.date_columns import looks_like_years
from webkb_lab.page.values.kinds import TEXT, column_type, is_blank, type_of

MAX_CELLS = 5_000_000
# A cell that spans rows is copied into each of them.
MAX_COPIES, MAX_COPIED_LENGTH = 100_000, 5_000_000
_LONGEST_HEADING = 80
_SAMPLE = 50
_TOTAL = re.compile(
    r"(?P<kind>(?:grand|sub|career|overall|season|team|zwischen|gesamt|sous)[ -]?)?"
    r"(?:total(?:s|e|es)?|sum|summe|gesamt|insgesamt|totaal|overall|合計|合计|总计|итого|всего)"
    r"(?: ?\(.*\))?(?P<mark>\W*)",
    re.IGNORECASE,
)

# The cells of a row by their first column, and those of each row of a table.
Cells = dict[int, Node]
Grid = dict[Node, Cells]


def lay_out(table: Node) -> None:
    """Give each of the table's own rows its `row`."""
    grid = {row: cells for section in table.kids for row, cells in _placed(section) if row.leaves}
    sections = {row: section.tag for section in table.kids for row in section.kids}
    heads = _header_rows(grid, sections)
    names, head_texts = _names([grid[row] for row in heads]), {row.text for row in heads}
    below = list(grid)[list(grid).index(heads[-1]) + 1 :] if heads else grid
    body = {row: grid[row] for row in below if row.text not in head_texts}
    _join_signs(body, names)
    headings = _heading_rows(body)
    has_body = any(sections[row] == "tbody" for row in grid)
    totals = {row for row in body if sections[row] == "tfoot" and has_body}
    totals.update(_total_rows({row: body[row] for row in body if row not in totals}, headings))
    hidden = (text for section in table.kids for text in table.page.hidden_rows.get(section, ()))
    left_out = {
        "total rows, left out": tuple(row.text for row in body if row in totals),
        "rows that the page hides, left out": tuple(hidden),
    }
    notes = tuple(Note(about, texts) for about, texts in left_out.items() if texts)
    shared, group = tuple(names), ""
    for row, cells in grid.items():
        group = row.text if row in headings else group
        is_data = row in body and row not in totals and row not in headings
        row.row = Row(cells, shared, is_data, group, notes)


def join_halves(left: Node, right: Node) -> None:
    """Make one table of a few columns that name rows and of their figures, which scroll beside."""
    names, figures = (
        [row for section in table.kids for row in section.kids if row.row and row.row.is_data]
        for table in (left, right)
    )
    if left.end != right.start or not len(names) == len(figures) > 2:
        return
    lefts, rights = ([node.row for node in rows if node.row] for rows in (names, figures))
    width = max(max(row.cells) for row in lefts) + 1
    lasts, firsts = [row.cells[max(row.cells)] for row in lefts], [row.kids[0] for row in figures]
    kinds = [column_type(cell.text for cell in cells[:_SAMPLE]) for cells in (lasts, firsts)]
    if width <= 2 and kinds[0] == TEXT != kinds[1] and len(rights[0].names) > width:
        heads = (*lefts[0].names, *[""] * width)[:width] + rights[0].names
        for name, figure, one, other in zip(names, figures, lefts, rights, strict=True):
            cells = one.cells | {width + at: cell for at, cell in other.cells.items()}
            name.row, figure.row = (
                one._replace(is_data=False),
                other._replace(cells=cells, names=heads),
            )


def by_column(rows: Iterable[Cells]) -> dict[int, dict[int, Node]]:
    """The cells of each column, by the number of their row."""
    columns: dict[int, dict[int, Node]] = defaultdict(dict)
    for number, cells in enumerate(rows):
        for at, cell in cells.items():
            columns[at][number] = cell
    return columns


def _span(cell: Node, name: str = "colspan") -> int:
    return span_of(cell.attributes.get(name), name)


def _placed(section: Node) -> Iterator[tuple[Node, Cells]]:
    """Its rows, as a browser lays out spans. A `rowspan` ends with its section."""
    hanging: dict[int, tuple[Node, int]] = {}
    size = copies = length = 0
    for number, row in enumerate(kid for kid in section.kids if kid.tag == "tr"):
        hanging = {at: (cell, until) for at, (cell, until) in hanging.items() if until > number}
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
                column += _span(hanging[column][0])
            cells[column] = cell
            if (height := _span(cell, "rowspan")) > 1:
                hanging[column] = cell, number + height
            column += _span(cell)
        size += max(len(cells), column)
        if size > MAX_CELLS:
            raise InputError(f"a table spans more than the limit of {MAX_CELLS:,} cells")
        yield row, dict(sorted(cells.items()))


def _header_rows(grid: Grid, sections: dict[Node, str]) -> list[Node]:
    """The leading rows that name columns. A title across the whole table is passed over."""
    rows, heads = list(grid), list[Node]()
    for number, row in enumerate(rows[:-1]):
        is_in_head = sections[row] == "thead"
        if len(row.kids) == 1 and not heads and len(grid[rows[-1]]) > 1:
            continue
        if len(row.kids) == 1 and _span(row.kids[0]) > 1 and not is_in_head:
            break
        is_marked = is_in_head or all(cell.tag == "th" for cell in row.kids if cell.leaves)
        below = [grid[other] for other in rows[number + 1 : number + _SAMPLE]]
        if not is_marked and (heads or not _reads_as_header(grid[row], below)):
            break
        heads.append(row)
    return heads


def _reads_as_header(cells: Cells, below: list[Cells]) -> bool:
    """A series of years, or short words that alone are bold or that stand over values."""
    if _has_years(cells) and not any(map(_has_years, below)):
        return True
    filled = {at: cell for at, cell in cells.items() if cell.length}
    are_words = all(len(cell.text) <= 40 and type_of(cell.text) == TEXT for cell in filled.values())
    if len(filled) < 2 or len(below) < 2 or not are_words or mode(map(len, below)) != len(cells):
        return False
    under = {cell: [row[at] for row in below if at in row] for at, cell in filled.items()}
    bold = [_is_bold(cell) for column in under.values() for cell in column if cell.length]
    if all(map(_is_bold, under)) and 2 * sum(bold) <= len(bold):
        return True
    over_values = [
        head
        for head, column in under.items()
        if column_type(cell.text for cell in column if cell.length < 100) != TEXT
    ]
    is_data = any(head.link_length or re.search(r"\d", head.text) for head in over_values)
    return bool(over_values) and not is_data


def _has_years(cells: Cells) -> bool:
    texts = [cell.text for cell in [*cells.values()][1:] if cell.length]
    years = [int(text) if len(text) == 4 and text.isdecimal() else 0 for text in texts]
    is_pair = len(years) == 2 and are_likely(years) and abs(years[0] - years[1]) == 1
    return is_pair or is_series(years)


def _is_bold(node: Node) -> bool:
    while node.tag not in ("b", "strong", "th") and len(node.kids) == 1:
        node = node.kids[0]
    return node.tag in ("b", "strong", "th")


def _names(heads: list[Cells]) -> list[str]:
    """A column under several headers gets them all, the upper first."""
    parts = defaultdict(list)
    for at, cell in (pair for cells in heads for pair in cells.items()):
        for column in range(at, at + _span(cell)):
            parts[column].append(cell.text)
    columns = range(max(parts, default=-1) + 1)
    return [" ".join(filter(None, dict.fromkeys(parts[at]))) for at in columns]


def _join_signs(body: Grid, names: list[str]) -> None:
    """Accounts put `$`, `1,200` and `)` in three cells. They become one, in rows and names."""
    rows, before = list(body.values()), -1
    columns = by_column(rows)

    def has_figures(signs: int, at: int) -> bool:
        """Whether the column has them beside the signs, and the two have one header at most."""
        beside = (rows[n][at].text for n, c in columns[signs].items() if c.length and at in rows[n])
        headers = {names[n] for n in (signs, at) if n < len(names)} - {""}
        return len(headers) < 2 and any(re.match(r"[$€£ ]*[-−(.]*\d", text) for text in beside)

    def join(first: int, second: int) -> None:
        for number in columns.pop(second):
            cell = _joined(rows[number].get(first), rows[number].pop(second))
            rows[number][first] = columns[first][number] = cell
        if second < len(names):
            names[first], names[second] = names[first] or names[second], ""

    for at in sorted(columns):
        texts = {cell.text for cell in columns[at].values() if _span(cell) == 1} - {"", *"-–—"}
        if texts and all(map(_is_sign, texts)):
            closes = any(")" in text or "%" in text for text in texts)
            if not closes and has_figures(at, at + 1):
                join(at, at + 1)
            elif has_figures(at, before):
                join(before, at)
        before = at if columns[at] else before


def _is_sign(text: str) -> bool:
    """A column of codes such as EUR is a field."""
    rest = text.strip("()% ")
    return not rest or (is_currency(rest) and not (rest.isalpha() and len(rest) == 3))


def _joined(left: Node | None, cell: Node) -> Node:
    # A sign that spans into the row from above lies elsewhere in the page's text.
    if left and left.leaves and left.end == cell.start:
        cell = line_of([left, cell])
        cell.tag, cell.is_sealed = "td", True
    return cell if cell.leaves or not left else left


def _heading_rows(body: Grid) -> set[Node]:
    """Rows of one short cell across the table. One below each record is a part of that record."""
    rows, wide = list(body), sum(len(cells) > 1 for cells in body.values())
    short = (row for row in rows[:-1] if len(body[row]) < 2 and 0 < row.length <= _LONGEST_HEADING)
    across = [row for row in short if _span(row.kids[0]) > 1 or row.kids[0].tag == "th"]
    if not wide or not across:
        return set()
    are_few = 1.5 * len(across) <= wide
    if are_few and across[0] is rows[0]:
        return {row for row in across if _is_bold(row) == _is_bold(rows[0])}
    return {row for row in across if row.kids[0].tag == "th" or (are_few and _is_bold(row))}


def _total_rows(body: Grid, headings: Collection[Node]) -> Iterator[Node]:
    """The word is not enough, since a company may be called Total: the figures decide."""
    labels = {row: label for row, cells in body.items() if (label := _total_label(cells))}
    if not labels:
        return
    rows, figures = list(body), _figures(body)
    # A total sums its section, or all the rows above it, or all those that are not called Total.
    section, above, others = Counter[int](), Counter[int](), Counter[int]()
    for row in (row for row in rows if row not in labels):
        others.update(figures[row])

    def is_total(row: Node, is_at_an_end: bool) -> bool:
        (label, word), own = labels[row], figures[row].items()
        sums = [any(_is_near(v, s[at]) for s in (section, above, others)) for at, v in own]
        if word["kind"] or ":" in word["mark"] or (is_at_an_end and all(sums)):
            return True
        if any(_has_words(cell.text) for cell in body[row].values() if cell is not label):
            return False
        # A table that shows only its largest rows has a total beyond their sum.
        exceeds = all(abs(v) >= abs(section[at] or others[at]) for at, v in own)
        usual = body[rows[len(rows) // 2 - 1]].get(min(body[row]), label)
        stands_out = _is_bold(label) and not _is_bold(usual)
        return any(sums) or (is_at_an_end and (exceeds or stands_out))

    for row, after in zip(rows, [*rows[1:], None], strict=True):
        is_at_an_end = after is None or after in headings or row is rows[0]
        if row in labels and figures[row] and is_total(row, is_at_an_end):
            section.clear()
            yield row
        elif row in headings:
            section.clear()
        else:
            above.update(figures[row])
            section.update(figures[row])


def _total_label(cells: Cells) -> tuple[Node, re.Match[str]] | None:
    filled = [cell for cell in cells.values() if cell.length][:2]
    found = ((cell, _TOTAL.fullmatch(cell.text)) for cell in filled if cell.length < 60)
    return next(((cell, word) for cell, word in found if word), None)


def _has_words(text: str) -> bool:
    return not re.search(r"\d", text) and not is_blank(text) and type_of(text) == TEXT


def _figures(body: Grid) -> dict[Node, dict[int, float]]:
    """Each row's, by column. Years add up to nothing."""
    rows = list(body)
    figures: dict[Node, dict[int, float]] = {row: {} for row in rows}
    for at, cells in by_column(body.values()).items():
        texts = [cell.text for cell in cells.values()]
        if not looks_like_years(texts):
            for number, amount in zip(cells, read_amounts(texts, rows[0].language), strict=True):
                if amount.value is not None:
                    figures[rows[number]][at] = amount.value
    return figures


def _is_near(value: float, total: float) -> bool:
    """Rounded figures do not add up exactly."""
    return total != 0 and abs(value - total) <= 0.005 * abs(total)
