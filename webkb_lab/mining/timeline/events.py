"""The rows of a page that a keyword asks for, each with its year and its numbers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webkb_lab.mining.cell_types import MONEY, NUMBER
from webkb_lab.mining.keyword import Keyword
from webkb_lab.mining.records.alignment import Aligner
from webkb_lab.mining.records.columns import Field, text_fields
from webkb_lab.mining.records.find import Depta, ListPage
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.records.node import Node, Record, text_of
from webkb_lab.mining.timeline.amounts import amounts
from webkb_lab.mining.timeline.dating import Dater
from webkb_lab.mining.timeline.headings import headings_above
from webkb_lab.mining.timeline.rows import Rows
from webkb_lab.text.anatomy import anatomy_of


class Event(NamedTuple):
    """`cells` pairs a table row's headers with its texts. An undated row's `year` is None."""

    year: int | None
    text: str
    page: str
    url: str
    cells: tuple[tuple[str, str], ...]
    values: dict[str, float]


def matches(page: ListPage, keyword: Keyword | None) -> bool:
    if keyword is None:
        return True
    anatomy = anatomy_of(page.html)
    return keyword.is_in(anatomy.title) or keyword.is_in(anatomy.body)


def page_events(page: ListPage, keyword: Keyword | None) -> list[Event]:
    """In the page's order. A keyword in the title, or in a heading, takes all the rows below."""
    depta = Depta([page])
    rows = Rows(depta)
    above = headings_above(rows)
    takes_all = keyword is None or any(map(keyword.is_in, _names_of(page, rows)))

    def is_wanted(record: Record) -> bool:
        titles = (heading.text for heading in above[record[0]] if heading.is_title)
        return not keyword or takes_all or any(map(keyword.is_in, (_text(record), *titles)))

    events: dict[int, Event] = {}
    for group in rows.groups:
        if wanted := [number for number, record in enumerate(group) if is_wanted(record)]:
            fields = text_fields(Aligner(depta.matcher).columns(group), len(group))
            is_headed = all(record[0].row and record[0].row.names for record in group)
            dater, numbers = Dater(fields, is_headed), _numbers(fields)
            for at in wanted:
                record = group[at]
                values = {
                    name: value for name, column in numbers if (value := column[at]) is not None
                }
                year = dater.year(at, record, above[record[0]])
                cells = tuple(_cells(record[0])) if is_headed else ()
                events[record[0].first] = Event(
                    year, _text(record), page.name, page.url, cells, values
                )
    return [events[place] for place in sorted(events)]


def _names_of(page: ListPage, rows: Rows) -> Iterator[str]:
    """The title, and the `h1` if there is only one."""
    yield anatomy_of(page.html).title
    headings = [node for node in rows.root.walk() if node.tag == "h1" and node.length]
    if len(headings) == 1 and not rows.overlap(headings[0]):
        yield headings[0].text


def _text(record: Record) -> str:
    """A table row has the cells that span into it from above."""
    row = record[0].row
    return text_of([*row.cells.values(), *record[1:]] if row and record[0].tag == "tr" else record)


def _cells(node: Node) -> Iterator[tuple[str, str]]:
    names = dict(enumerate(node.row.names)) if node.row else {}
    for at, cell in node.row.cells.items() if node.row else ():
        if cell.length:
            yield names.get(at, ""), cell.text


def _numbers(fields: Sequence[Field]) -> list[tuple[str, list[float | None]]]:
    numeric = [field for field in fields if field.kind in (NUMBER, MONEY)]
    names = distinct([field.name or field.kind for field in numeric])
    return [(name, amounts(field.cells)) for name, field in zip(names, numeric, strict=True)]
