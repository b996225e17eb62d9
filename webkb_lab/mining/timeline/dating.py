"""The date of each row: from its date column, the heading above it, or its own words."""

import re
from calendar import month_name
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from webkb_lab.mining.keyword import folded
from webkb_lab.mining.records.columns import Field
from webkb_lab.mining.records.headings import Heading
from webkb_lab.mining.records.node import Record, text_of
from webkb_lab.page.values.bare_years import dates_in, is_second_date, standing
from webkb_lab.page.values.date_columns import (
    is_year_column,
    machine_date,
    names_a_date,
    names_a_year,
    read_dates,
)
from webkb_lab.page.values.dates import Mention, day_and_month, is_date, mentions, order_of
from webkb_lab.page.values.kinds import DATE, NUMBER, TEXT
from webkb_lab.page.values.vocabulary import month_of

_LONGEST_CELL, _LONGEST_DAY, _MOST_WORDS = 100, 24, 5
_LONGEST_CITATION = 500
_AGO = re.compile(
    r"(?i)\b\d\d? ?\w+ ago\b|^(?:vor|il y a|hace) \d"
    r"|^(?:today|yesterday|just now|heute|gestern|aujourd.hui|hoy|ayer)(?:$|,? (?:at )?\d)"
)


class DateColumn(NamedTuple):
    """`is_stated` says that the user chose it, or that its name is a date's."""

    field: Field
    dates: dict[int, Mention]
    is_stated: bool


class Dater:
    """Dates the rows of one list. `columns` hold dates, the best first."""

    def __init__(self, fields: Sequence[Field], language: str, chosen: str | None = None) -> None:
        self._fields, self._language = fields, language
        self.columns = [
            DateColumn(field, _read(field.values, f"{field.name} year", language), True)
            for field in fields
            if chosen and folded(field.name) == folded(chosen)
        ][:1] or _date_columns(fields, language)

    def date(self, number: int, record: Record, headings: Sequence[Heading]) -> Mention | None:
        """The first of these that the row has."""
        above = _dating_heading(headings, record)
        # A heading that is one year and no more beats whatever in the row may be another number.
        year = above.date if above and above.is_date and above.is_one_year else None
        return (
            self._in_a_column(number, record, year)
            or self._day_under(above, number, record)
            or self._in_its_words(number, year, needs_a_day=True)
            or stamp_of(record)
            or self._in_its_words(number, year, needs_a_day=False)
            or self._of_heading(above, headings, record)
        )

    def _in_a_column(self, number: int, record: Record, year: Mention | None) -> Mention | None:
        """With the day that a stamp, columns headed Month and Day, or another cell adds to it."""
        for field, dates, is_stated in self.columns:
            if not (date := dates.get(number)):
                continue
            is_plain = field.kind == DATE and (date.is_certain or field is self._fields[0])
            if year and not (is_stated or is_plain):
                continue
            if (stamp := stamp_of(record)) and stamp.iso.startswith(date.iso):
                return stamp
            return self._completed(date, [self._month_and_day(number), *self._short_cells(number)])
        return None

    def _day_under(self, above: Heading | None, number: int, record: Record) -> Mention | None:
        """A chronicle's "3 March: the ruling of 2018 falls" is of the year above it."""
        if not (above and above.date and above.is_one_year):
            return None
        cells = [cell for cell in self._short_cells(number) if is_date(cell, self._language)]
        for text in (*cells, text_of(record)):
            day = day_and_month(text[: 2 * _LONGEST_DAY], self._language)
            if day and day.end <= _LONGEST_DAY:
                has_year = any(date.start < day.end for date in mentions(text, self._language))
                return None if has_year else _on_day(above.date, day)
        return None

    def _in_its_words(self, number: int, year: Mention | None, needs_a_day: bool) -> Mention | None:
        """Under a year, only a sure date that opens the row or lies near that year."""
        if not (date := self._own_dates.get(number)):
            return None
        if needs_a_day and not (date.day and date.is_certain):
            return None
        if year and not (date.is_certain and (date.start <= 1 or abs(date.year - year.year) <= 1)):
            return None
        # A row of "3 days ago" has that date, and any other in it is one that it speaks of.
        return None if any(map(_AGO.search, self._short_cells(number))) else date

    def _of_heading(
        self, above: Heading | None, headings: Sequence[Heading], record: Record
    ) -> Mention | None:
        """With the day or month that the row, or a nearer heading, adds to it."""
        if not (above and above.date):
            return None
        nearer = [heading.text for heading in headings[headings.index(above) + 1 :]]
        return self._completed(above.date, [text_of(record), *reversed(nearer)])

    @cached_property
    def _own_dates(self) -> dict[int, Mention]:
        """The likeliest in each row's words. A blank under the header Date means no date."""
        if any(column.is_stated and column.field.is_named for column in self.columns):
            return {}
        rows = zip(*(field.values for field in self._fields if _is_wordy(field)), strict=True)
        texts = [" ".join(filter(None, cells)) for cells in rows]
        found = dates_in(texts, self._language, order_of(texts, self._language))
        dated = {number: dates for number, dates in enumerate(found) if dates}
        own = {}
        for number, dates in dated.items():
            ranks = {date: standing(date, texts[number]) for date in dates}
            best = max(dates, key=ranks.__getitem__)
            if dates[0].start <= 1 and dates[0].is_certain:
                own[number] = dates[0]
            # A lone "last modified" dates the page, and a date deep in a long text dates a detail.
            elif (ranks[best] >= 0 or len(dated) > 2) and best.start < _LONGEST_CITATION:
                own[number] = best
        return own

    def _short_cells(self, number: int) -> list[str]:
        cells = (field.values[number] for field in self._fields)
        return [cell for cell in cells if len(cell) <= _LONGEST_DAY]

    def _month_and_day(self, number: int) -> str:
        """Columns headed Month and Day, as one text such as `9 May`."""
        cells = {field.name.lower(): field.values[number] for field in self._fields}
        month, day = cells.get("month", ""), cells.get("day", "")
        name = month_name[int(month)] if month.isdecimal() and int(month) <= 12 else month
        return f"{day} {name}"

    def _completed(self, date: Mention, texts: list[str]) -> Mention:
        """With the first day or month that the texts give. A span has no one year to give it to."""
        is_span = not date.month and date.end - date.start > len(str(date.year)) + 1
        if date.day or date.is_ambiguous or is_span:
            return date
        for text in texts:
            day = None if mentions(text) else day_and_month(text, self._language)
            if day and date.month in (0, day.month):
                return date._replace(month=day.month, day=day.day)
            if not date.month and (month := month_of(text, self._language)):
                return date._replace(month=month)
        return date


def _on_day(above: Mention, day: Mention) -> Mention:
    """1 January under December 2019, or under 2019-20, is in 2020."""
    is_season = not above.is_certain and above.end - above.start > 6
    turn = round((above.month - day.month) / 12) if above.month else is_season and day.month < 7
    return Mention(above.year + turn, month=day.month, day=day.day, is_of_season=is_season)


def stamp_of(record: Record) -> Mention | None:
    """`<time datetime=...>3 days ago</time>`"""
    stamps = (
        machine_date(stamp, node.text, node.language)
        for part in record
        for node in part.walk()
        if node.tag not in ("del", "ins") and (stamp := node.attribute("datetime"))
    )
    return next(filter(None, stamps), None)


def _dating_heading(headings: Sequence[Heading], record: Record) -> Heading | None:
    """A title such as "CS 536, Fall 1996" dates the page's "due Sep 21", but not all its lists."""
    is_direct = True
    for heading in reversed(headings):
        if heading.date:
            is_term = heading.level <= 2 and heading.date.is_certain
            # "The best laptops for students in 2026" is a headline, and dates no item below it.
            is_headline = len(heading.text.split()) > _MOST_WORDS and not record[0].row
            is_of_list = heading.is_date or (is_direct and not is_term and not is_headline)
            is_dating = is_of_list or day_and_month(text_of(record), record[0].language)
            return heading if is_dating else None
        is_direct = is_direct and not heading.is_title
    return None


def _date_columns(fields: Sequence[Field], language: str) -> list[DateColumn]:
    """The best first. A member's joining date counts only where there is no other."""
    main, second = [], []
    for before, field in zip([None, *fields], fields, strict=False):
        if not (dates := _dates_of(field, before is None, language)):
            continue
        column = DateColumn(field, _carried_down(field, dates), names_a_date(field.name))
        number, date = next(iter(dates.items()))
        label = field.values[number][: date.start]
        if not label and before and len(set(before.cells)) < 3:
            label = before.cells[number]
        if not (is_second_date(field.name) or is_second_date(label[-30:])):
            main.append(column)
        elif len(dates) > 1:
            second.append(column)

    def rank(column: DateColumn) -> tuple[bool, ...]:
        is_full = 2 * len(column.dates) > len(column.field.values)
        return is_full, column.is_stated, column.field.kind == DATE

    return sorted(main or second, key=rank, reverse=True)


def _carried_down(field: Field, dates: dict[int, Mention]) -> dict[int, Mention]:
    """A column of years in their order often gives each only once, with blanks below it."""
    years = [date.year for date in dates.values() if not date.month]
    is_ordered = len(set(years)) == len(dates) > 1 and sorted(years) in (years, years[::-1])
    carried = dict(dates)
    for number, cell in enumerate(field.cells if is_ordered and names_a_year(field.name) else ()):
        if cell in ("", "〃") and number - 1 in carried:
            carried[number] = carried[number - 1]
    return carried


def _dates_of(field: Field, is_first: bool, language: str) -> dict[int, Mention]:
    """Nothing, unless it is a column of dates, or of short texts that nearly all have one."""
    if field.kind == DATE:
        # 1971-1985 may be a span of years or of pages.
        is_likely = is_first or not field.is_named
        are_dates = is_year_column(field.name, field.values, language, is_likely)
        return _read(field.values, field.name, language) if are_dates else {}
    filled = sum(map(bool, field.values))
    if field.kind != TEXT or filled < 2 or sum(map(len, field.values)) > _LONGEST_CELL * filled:
        return {}
    dates = _read(field.values, field.name, language)
    sure = [date for date in dates.values() if date.is_certain or names_a_date(field.name)]
    return dates if len(sure) >= 0.8 * filled else {}


def _read(cells: Sequence[str], name: str, language: str) -> dict[int, Mention]:
    return {number: date for number, date in enumerate(read_dates(cells, name, language)) if date}


def _is_wordy(field: Field) -> bool:
    """Whether its cells count among a row's words, as scores and spans of pages do not."""
    if field.kind == DATE and field.is_named:
        return any(date.is_certain for cell in field.values for date in mentions(cell))
    if field.kind == NUMBER:
        # One or two cells do not show what a column without a name holds.
        return not field.name and sum(map(bool, field.cells)) <= 2
    return field.kind in (TEXT, DATE)
