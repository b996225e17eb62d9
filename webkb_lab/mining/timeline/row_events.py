"""The rows of one list as events, each with its date and its numbers."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.alignment import Aligner
from webkb_lab.mining.records.columns import (
    FIELD_WORDS,
    Field,
    distinct,
    notes_on_rows,
    text_fields,
)
from webkb_lab.mining.records.headings import Heading
from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import Record, text_of
from webkb_lab.mining.timeline.dating import Dater, stamp_of
from webkb_lab.mining.timeline.result import Event, event_at
from webkb_lab.page.page import Page
from webkb_lab.page.values.amounts import notes_on_amounts, point_of, read_amounts
from webkb_lab.page.values.date_columns import looks_like_years, notes_on_dates, read_dates
from webkb_lab.page.values.dates import Mention, mentions
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, column_type, is_blank

# Under years as headers, each of so many rows is a series to chart. More share one name.
_MOST_SERIES = 50
Cells = tuple[tuple[str, str], ...]


class ListEvents:
    """`events` has those of each wanted record, by its number, and `notes` what is in doubt.

    `above` has the headings of those records.
    """

    def __init__(
        self,
        records: Sequence[Record],
        matcher: Matcher,
        above: Mapping[int, Sequence[Heading]],
        page: Page,
        date_column: str | None,
    ) -> None:
        self._records, self._above, self._page = records, above, page
        self._language = records[0][0].language
        self._is_headed = all(record[0].row and record[0].row.names for record in records)
        self._texts = {at: row_text(records[at]) for at in above}
        # Lining the records up is dear, and most lists, such as menus, have nothing to date.
        columns = Aligner(matcher).columns(records) if any(map(self._may_be_dated, above)) else []
        self._fields = text_fields(columns, len(records), self._language)
        self.notes = notes_on_rows(records)
        self.events: dict[int, list[Event]] = {at: [] for at in above}
        if not date_column and (headers := self._dates_in_headers()):
            self._by_cell(headers)
        else:
            self._by_row(Dater(self._fields, self._language, date_column))

    def _may_be_dated(self, at: int) -> bool:
        record, text = self._records[at], self._texts[at]
        has_year = re.search(r"\d{4}", text) or mentions(text, self._language) or stamp_of(record)
        return bool(has_year or record[0].row or any(one.date for one in self._above[at]))

    def _by_row(self, dater: Dater) -> None:
        dates = {at: dater.date(at, self._records[at], above) for at, above in self._above.items()}
        dated = {at: date for at, date in dates.items() if date}
        self.notes += notes_on_dates([(date, self._texts[at]) for at, date in dated.items()])
        for field, own, _ in dater.columns[:1]:
            if blanks := tuple(
                self._texts[at] for at in dated if at in own and is_blank(field.cells[at])
            ):
                self.notes.append(Note("rows with a blank year, given the one above", blanks))
        dating = [column.field for column in dater.columns]
        numeric = [f for f in self._fields if f not in dating and self._is_numeric(f)]
        names = distinct([self._name_of(field) for field in numeric])
        columns = {n: self._values(f, n, dated) for n, f in zip(names, numeric, strict=True)}
        maybe = tuple(f.name for f in numeric if f.is_named and looks_like_years(f.values))
        if maybe and not dated:
            about = "columns that may hold years; to use one, give it as the date column"
            self.notes.append(Note(about, maybe, is_warning=True))
        for at, date in dates.items():
            values = {name: column[at] for name, column in columns.items() if at in column}
            cells = _cells(self._records[at]) if self._is_headed else ()
            self._add(at, date, self._texts[at], cells, values)

    def _dates_in_headers(self) -> dict[int, Mention]:
        """By the column's number, if the table has a column for each of several dates."""
        names = [field.name for field in self._fields] if self._is_headed else []
        dates = read_dates(names, language=self._language)
        dated = {number: date for number, date in enumerate(dates) if date}
        unsure = [date.iso for date in dated.values() if not date.is_certain]
        are_several = len({date.iso for date in dated.values()}) > 1
        return dated if are_several and (not unsure or looks_like_years(unsure)) else {}

    def _by_cell(self, headers: dict[int, Mention]) -> None:
        """An event for each cell below a date. Its value is named by the row's first words."""
        others = [field for number, field in enumerate(self._fields) if number not in headers]
        wordy = [field for field in others if field.kind not in (NUMBER, MONEY, DATE)]
        for number, date in headers.items():
            field = self._fields[number]
            has_values = self._is_numeric(field) or field.kind == DATE
            values = self._values(field, field.name, self._above) if has_values else {}
            measure = f"{field.name[: date.start]} {field.name[date.end :]}".strip(" ,:()")
            told = [*(wordy or others[:1]), field]
            for at in (at for at in self._above if any(map(str.isalnum, field.cells[at]))):
                cells = tuple((f.name, f.cells[at]) for f in told if f.cells[at])
                series = wordy[0].cells[at] if wordy and len(self._records) <= _MOST_SERIES else ""
                name = " ".join(f"{series} {measure.removeprefix('FY')}".split()) or "value"
                text = " ".join(text for _, text in cells)
                self._add(at, date, text, cells, {name: values[at]} if at in values else {})
            self.notes += notes_on_dates([(date, field.name)])

    def _add(
        self, at: int, date: Mention | None, text: str, cells: Cells, values: dict[str, float]
    ) -> None:
        titles = [one.text for one in self._above[at] if one.is_title or one.is_date]
        row = self._records[at][0].row
        event = event_at(date, text, self._page, (row and row.group) or "".join(titles[-1:]))
        self.events[at].append(event._replace(cells=cells, values=values))

    def _name_of(self, field: Field) -> str:
        """In words: its header or label, what it counts, or a telling word of its class name."""
        after = self._fields[self._fields.index(field) + 1 :][:1]
        words = {cell for one in after for cell in one.cells if cell}
        unit = words.pop() if len(words) == 1 else ""
        known = [word for word in re.findall("[a-z]+", field.name.lower()) if word in FIELD_WORDS]
        names = [name for name in (field.name, unit, *known) if name.isalpha()]
        return field.name if field.is_named else next(iter(names), field.kind)

    def _is_numeric(self, field: Field) -> bool:
        """Under a header, half the cells are enough: the others are then reported."""
        kind = column_type(field.values, self._language, 0.5) if field.is_named else field.kind
        return field.kind != DATE and kind in (NUMBER, MONEY)

    @cached_property
    def _point(self) -> str:
        """The decimal mark that the whole list shows."""
        return point_of(cell for f in self._fields if f.kind != DATE for cell in f.values)

    def _values(self, field: Field, name: str, rows: Collection[int]) -> dict[int, float]:
        if not rows:
            return {}
        amounts = read_amounts(
            field.values, self._language, self._point, field.name if field.is_named else ""
        )
        read = [(amounts[at], f"{field.cells[at]} (in {self._texts[at][:60]})") for at in rows]
        self.notes += notes_on_amounts(read, name)
        if len(signs := tuple(sorted({amounts[at].currency for at in rows} - {""}))) > 1:
            self.notes.append(Note("currencies that are not converted", signs, True, name))
        return {at: value for at in rows if (value := amounts[at].value) is not None}


def row_text(record: Record) -> str:
    """A table row has the cells that span into it from above."""
    row = record[0].row
    return text_of([*row.cells.values(), *record[1:]] if row and record[0].tag == "tr" else record)


def _cells(record: Record) -> Cells:
    row = record[0].row
    names, cells = (dict(enumerate(row.names)), row.cells) if row else ({}, {})
    return tuple((names.get(at, ""), cell.text) for at, cell in cells.items() if cell.length)
