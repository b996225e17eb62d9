"""The rows of one list as events, each with its date and its numbers."""

import re
from collections.abc import Iterator, Mapping, Sequence

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.columns import Field, distinct, notes_on_rows
from webkb_lab.mining.records.headings import Heading
from webkb_lab.mining.records.node import ListPage, Node, Record, text_of
from webkb_lab.mining.timeline.dating import Dater
from webkb_lab.mining.timeline.event import Event, event_at
from webkb_lab.page.values.amounts import notes_on_amounts, point_of, read_amounts
from webkb_lab.page.values.date_columns import looks_like_years, notes_on_dates, read_dates
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, column_type

# Under years as headers, each of so many rows is a series to chart. More share one name.
_MOST_SERIES = 50


class ListEvents:
    """`events` has those of each wanted record, by its number, and `notes` what is in doubt.

    `above` has the headings of those records.
    """

    def __init__(
        self,
        records: Sequence[Record],
        fields: Sequence[Field],
        above: Mapping[int, Sequence[Heading]],
        page: ListPage,
        date_column: str | None,
    ) -> None:
        self._records, self._fields, self._above, self._page = records, fields, above, page
        self._language = records[0][0].language
        self._is_headed = all(record[0].row and record[0].row.names for record in records)
        self._point = point_of(
            cell for field in fields if field.kind != DATE for cell in field.values
        )
        self._texts = {at: row_text(records[at]) for at in above}
        self.notes = notes_on_rows(records)
        self.events: dict[int, list[Event]] = {at: [] for at in above}
        if date_column or not self._under_years():
            self._by_row(Dater(fields, self._language, date_column))

    def _by_row(self, dater: Dater) -> None:
        dates = {at: dater.date(at, self._records[at], above) for at, above in self._above.items()}
        dated = {at: date for at, date in dates.items() if date}
        self.notes += notes_on_dates([(date, self._texts[at]) for at, date in dated.items()])
        numeric = [
            field
            for field in self._fields
            if self._is_numeric(field) and not any(field is own for own, _ in dater.columns)
        ]
        names = distinct([field.name or field.kind for field in numeric])
        columns = {
            name: self._values(f, name, [*dated]) for name, f in zip(names, numeric, strict=True)
        }
        if not dated and (
            maybe := [f.name for f in numeric if f.is_named and looks_like_years(f.values)]
        ):
            about = "columns that may hold years; to use one, give it as the date column"
            self.notes.append(Note(about, tuple(maybe), is_warning=True))
        for at, date in dates.items():
            values = {name: column[at] for name, column in columns.items() if at in column}
            cells = tuple(_cells(self._records[at][0])) if self._is_headed else ()
            event = event_at(date, self._texts[at], self._page, self._heading(at))
            self.events[at].append(event._replace(cells=cells, values=values))

    def _under_years(self) -> bool:
        """If the headers are dates, make an event of each cell below them."""
        headers = [field.name for field in self._fields] if self._is_headed else []
        dates = read_dates(headers, language=self._language)
        dated = [(f, date) for f, date in zip(self._fields, dates, strict=False) if date]
        if len({date.iso for _, date in dated}) < 2:
            return False
        if not all(date.is_certain for _, date in dated) and not looks_like_years(
            [d.iso[:4] for _, d in dated]
        ):
            return False
        others = [field for field, date in zip(self._fields, dates, strict=True) if not date]
        wordy = [field for field in others if field.kind not in (NUMBER, MONEY, DATE)]
        for field, date in dated:
            values = (
                self._values(field, field.name, [*self._above])
                if self._is_numeric(field) or field.kind == DATE
                else {}
            )
            measure = f"{field.name[: date.start]} {field.name[date.end :]}".strip(
                " ,:()"
            ).removeprefix("FY")
            for at in (at for at in self._above if any(map(str.isalnum, field.cells[at]))):
                cells = tuple(
                    (f.name, f.cells[at]) for f in [*(wordy or others[:1]), field] if f.cells[at]
                )
                series = wordy[0].cells[at] if wordy and len(self._records) <= _MOST_SERIES else ""
                name = " ".join(f"{series} {measure}".split()) or "value"
                event = event_at(
                    date, " ".join(text for _, text in cells), self._page, self._heading(at)
                )
                own = {name: values[at]} if at in values else {}
                self.events[at].append(event._replace(cells=cells, values=own))
        self.notes += notes_on_dates([(date, field.name) for field, date in dated])
        return True

    def _is_numeric(self, field: Field) -> bool:
        """Under a header, half the cells are enough: the others are then reported."""
        kind = column_type(field.values, self._language, 0.5) if field.is_named else field.kind
        are_codes = any(re.fullmatch(r"0\d\d+", cell) for cell in field.values)
        return field.kind != DATE and not are_codes and kind in (NUMBER, MONEY)

    def _values(self, field: Field, name: str, rows: list[int]) -> dict[int, float]:
        amounts = read_amounts(field.values, self._language, self._point, field.is_named)
        texts = (f"{field.cells[at]} (in {self._texts[at][:60]})" for at in rows)
        self.notes += notes_on_amounts(
            [*zip(map(amounts.__getitem__, rows), texts, strict=True)], name
        )
        if len(signs := {amounts[at].currency for at in rows} - {""}) > 1:
            self.notes.append(
                Note("currencies that are not converted", tuple(sorted(signs)), True, name)
            )
        return {at: value for at in rows if (value := amounts[at].value) is not None}

    def _heading(self, at: int) -> str:
        titles = [
            heading.text for heading in self._above[at] if heading.is_title or heading.is_date
        ]
        row = self._records[at][0].row
        return (row.group if row else "") or "".join(titles[-1:])


def row_text(record: Record) -> str:
    """A table row has the cells that span into it from above."""
    row = record[0].row
    return text_of([*row.cells.values(), *record[1:]] if row and record[0].tag == "tr" else record)


def _cells(node: Node) -> Iterator[tuple[str, str]]:
    names = dict(enumerate(node.row.names)) if node.row else {}
    for at, cell in node.row.cells.items() if node.row else ():
        if cell.length:
            yield names.get(at, ""), cell.text
