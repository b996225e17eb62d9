"""A table's rows: their cells, and whether each is a record, a header, a heading or a total."""

from collections.abc import Sequence

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.node import Node, Row
from webkb_lab.mining.records.tables.headers import header_names, header_rows, is_bold
from webkb_lab.mining.records.tables.spans import Cells, join_signs, placed, span_of
from webkb_lab.mining.records.tables.totals import total_rows

_LONGEST_HEADING = 80


def lay_out(table: Node) -> None:
    """Give each of the table's own rows its `row`."""
    rows = [
        (section.tag, row, cells)
        for section in table.kids
        for row, cells in placed([kid for kid in section.kids if kid.tag == "tr"])
        if row.leaves
    ]
    heads = header_rows(rows)
    names = header_names([rows[number][2] for number in heads])
    head_texts = {rows[number][1].text for number in heads}
    body = {row: cells for _, row, cells in rows[max(heads, default=-1) + 1 :]}
    body = {row: cells for row, cells in body.items() if row.text not in head_texts}
    join_signs(list(body.values()), names)
    headings = _headings(body)
    has_body = any(section == "tbody" for section, _, _ in rows)
    totals = {row for section, row, _ in rows if section == "tfoot" and has_body and row in body}
    totals |= total_rows({row: body[row] for row in body if row not in totals}, headings)
    hidden = (text for section in table.kids for text in table.page.hidden_rows.get(section, ()))
    left_out = {
        "total rows, left out": tuple(row.text for row in body if row in totals),
        "rows that the page hides, left out": tuple(hidden),
    }
    notes = tuple(Note(about, texts) for about, texts in left_out.items() if texts)
    shared, group = tuple(names), ""
    for _, row, cells in rows:
        group = row.text if row in headings else group
        is_data = row in body and row not in totals and row not in headings
        row.row = Row(cells, shared, is_data, group, notes)


def _headings(body: dict[Node, Cells]) -> set[Node]:
    """Rows of one short cell across the table. One below each record is a part of that record."""
    rows: Sequence[Node] = list(body)
    wide = {row for row in rows if len(body[row]) > 1}
    across = [
        row
        for row in rows[:-1]
        if row not in wide and 0 < row.length <= _LONGEST_HEADING and row.kids
        and (span_of(row.kids[0], "colspan") > 1 or row.kids[0].tag == "th")
    ]  # fmt: skip
    if not wide or not across:
        return set()
    are_few = 1.5 * len(across) <= len(wide)
    if are_few and across[0] is rows[0]:
        return {row for row in across if is_bold(row) == is_bold(rows[0])}
    return {row for row in across if row.kids[0].tag == "th" or (are_few and is_bold(row))}
