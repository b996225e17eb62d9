"""The date of each row: from its date column, the heading above it, or its own words."""

import re
from calendar import month_name
from collections.abc import Sequence
from statistics import fmean

from webkb_lab.mining.keyword import folded
from webkb_lab.mining.records.columns import Field
from webkb_lab.mining.records.headings import Heading
from webkb_lab.mining.records.node import Record, text_of
from webkb_lab.page.values.bare_years import dates_in, is_second_date, standing
from webkb_lab.page.values.date_columns import is_year_column, names_a_date, read_dates
from webkb_lab.page.values.dates import (
    Mention,
    day_and_month,
    is_date,
    mentions,
    month_of,
    order_of,
)
from webkb_lab.page.values.kinds import DATE, LINK, MONEY, NUMBER

_LONGEST_DATE_CELL, _MOST_WORDS = 100, 5
_AGO = re.compile(r"(?i)\b\d\d? ?\w+ ago\b|^(?:vor|il y a|hace) \d")
Dates = list[Mention | None]


class Dater:
    """Dates the rows of one list, by what their columns share.

    `columns` are the fields that hold dates, the best first, or else the one that is `chosen`.
    """

    def __init__(self, fields: Sequence[Field], language: str, chosen: str | None = None) -> None:
        self._fields, self._language = fields, language
        named = [field for field in fields if chosen and folded(field.name) == folded(chosen)]
        self.columns = [(f, read_dates(f.values, f"{f.name} year", language)) for f in named[:1]]
        self.columns = self.columns or _date_columns(fields, language)
        self._is_sure = bool(named)
        wordy = [field for field in fields if not _holds_numbers(field)]
        rows = zip(*(field.values for field in wordy), strict=True)
        self._texts = [" ".join(filter(None, cells)) for cells in rows]
        self._dates = dates_in(self._texts, language, order_of(self._texts, language))
        self._dated = sum(map(bool, self._dates))

    def date(self, number: int, record: Record, headings: Sequence[Heading] = ()) -> Mention | None:
        above, stamp = _dating_heading(headings, record), _stamp(record)
        cells = [
            field.values[number] for field in self._fields if 0 < len(field.values[number]) < 25
        ]
        firm = above.date if above and above.is_date and above.is_one_year else None
        if found := self._in_columns(number, is_under_a_year=firm is not None):
            if stamp and stamp.iso.startswith(found.iso):
                return stamp
            return self._completed(found, [*self._day_in_figures(number), *cells])
        # A chronicle's "3 March: the ruling of 2018 falls" is of the year above it.
        days = [cell for cell in cells if is_date(cell, self._language)] + [text_of(record)[:20]]
        day = next(filter(None, map(self._opening_day, days)), None)
        if day and above and above.date and above.is_one_year:
            return _on_day(above.date, day)
        own = None if self._has_named_column() else self._own(number)
        own = None if any(map(_AGO.search, cells)) else own
        own = own if own and own.day and own.is_certain else stamp or own
        is_near = own and firm and (own.start <= 1 or abs(own.year - firm.year) <= 1)
        if own and (not firm or (own.is_certain and is_near)):
            return own
        if not above or not above.date or (self._has_named_column() and not firm):
            return None
        nearer = [heading.text for heading in headings[headings.index(above) + 1 :]]
        return self._completed(above.date, [text_of(record), *nearer[::-1]])

    def _in_columns(self, number: int, is_under_a_year: bool) -> Mention | None:
        """A heading wins over bare digits in a column that is not the first, and names no date."""
        for field, dates in self.columns:
            if found := dates[number]:
                is_sure = self._is_sure or found.is_certain or names_a_date(field.name)
                is_whole = field.kind == DATE or names_a_date(field.name) or found.start <= 1
                if (
                    (is_sure and is_whole)
                    or not is_under_a_year
                    or (is_whole and field is self._fields[0])
                ):
                    return found
        return None

    def _has_named_column(self) -> bool:
        return any(f.is_named and (self._is_sure or names_a_date(f.name)) for f, _ in self.columns)

    def _opening_day(self, text: str) -> Mention | None:
        day = day_and_month(text, self._language)
        has_year = day and any(m.start < day.end for m in mentions(text, self._language))
        is_first = day and not any(map(str.isdecimal, text[: day.start])) and day.start < 12
        return day if is_first and not has_year else None

    def _day_in_figures(self, number: int) -> list[str]:
        """Columns headed Month and Day, as one text that `day_and_month` reads."""
        cells = {folded(field.name): field.values[number] for field in self._fields}
        month, day = cells.get("month", ""), cells.get("day", "")
        name = month_name[int(month)] if month.isdecimal() and 0 < int(month) < 13 else month
        return [f"{day} {name}".strip()] if name else []

    def _completed(self, date: Mention, texts: list[str]) -> Mention:
        """With the day or month that another cell, or a heading, gives. A span has no one year."""
        is_one_year = date.end - date.start <= len(str(date.year)) + 1 or date.month
        for text in texts if is_one_year and not date.day and not date.is_ambiguous else ():
            day = None if mentions(text) else day_and_month(text, self._language)
            if day and date.month in (0, day.month):
                return date._replace(month=day.month, day=day.day)
            if not date.month and (month := month_of(text, self._language)):
                return date._replace(month=month)
        return date

    def _own(self, number: int) -> Mention | None:
        if not self._texts or not (found := self._dates[number]):
            return None
        text = self._texts[number]
        if found[0].start <= 1 and found[0].is_certain:
            return found[0]
        # A lone "last modified" dates the page, and not a row.
        least = -1 if self._dated > 2 else 0
        likely = [mention for mention in found if standing(mention, text) >= least]
        return max(likely, key=lambda mention: standing(mention, text), default=None)


def _on_day(above: Mention, day: Mention) -> Mention:
    """1 January under December 2019, or under 2019-20, is in 2020."""
    is_season = not above.month and not above.is_certain and above.end - above.start > 6
    turn = round((above.month - day.month) / 12) if above.month else is_season and day.month < 7
    return Mention(above.year + turn, month=day.month, day=day.day, is_of_season=is_season)


def _dating_heading(headings: Sequence[Heading], record: Record) -> Heading | None:
    """A title such as "CS 536, Fall 1996" dates the page's "due Sep 21", but not all its lists."""
    for nearer, heading in enumerate(reversed(headings)):
        if heading.date:
            is_direct = not any(h.is_title for h in headings[len(headings) - nearer :])
            is_term = heading.level <= 2 and heading.date.is_certain
            # "The best laptops for students in 2026" is a headline, and dates no item below it.
            is_headline = len(heading.text.split()) > _MOST_WORDS and not record[0].row
            is_of_list = heading.is_date or (is_direct and not is_term and not is_headline)
            has_day = day_and_month(text_of(record), record[0].language)
            return heading if is_of_list or has_day else None
    return None


def _date_columns(fields: Sequence[Field], language: str) -> list[tuple[Field, Dates]]:
    """The best first. A member's joining date counts only where there is no other."""
    main: list[tuple[tuple[bool, ...], Field, Dates]] = []
    second: list[tuple[tuple[bool, ...], Field, Dates]] = []
    for before, field in zip([None, *fields], fields, strict=False):
        filled = [cell for cell in field.values if cell]
        if (
            field.kind in (NUMBER, MONEY, LINK)
            or fmean(map(len, filled or [""])) > _LONGEST_DATE_CELL
        ):
            continue
        dates = read_dates(field.values, field.name, language)
        dated = [(number, date) for number, date in enumerate(dates) if date]
        if dated and _holds_dates(field, [date for _, date in dated], before is None, language):
            number, date = dated[0]
            label = field.values[number][: date.start]
            label = label or (before.cells[number] if before and len(set(before.cells)) < 3 else "")
            is_second = is_second_date(field.name) or is_second_date(label[-30:])
            rank = 2 * len(dated) > len(dates), names_a_date(field.name), field.kind == DATE
            if not is_second or len(filled) > 1:
                (second if is_second else main).append((rank, field, dates))
    ranked = sorted(main or second, key=lambda found: found[0], reverse=True)
    return [(field, dates) for _, field, dates in ranked]


def _holds_dates(field: Field, found: list[Mention], is_first: bool, language: str) -> bool:
    if field.kind == DATE:
        # 1971-1985 may be a span of years or of pages.
        return is_year_column(field.name, field.values, language, is_first or not field.is_named)
    filled = sum(map(bool, field.values))
    counted = len(found) if names_a_date(field.name) else sum(m.is_certain for m in found)
    return counted >= 0.8 * filled and filled > 1


def _holds_numbers(field: Field) -> bool:
    """One or two cells do not show what a column without a name holds."""
    are_many = bool(field.name) or sum(map(bool, field.cells)) > 2
    is_span = field.kind == DATE and field.is_named and not any(
        date.is_certain for cell in field.values for date in mentions(cell)
    )  # fmt: skip
    return is_span or field.kind in (MONEY, LINK) or (field.kind == NUMBER and are_many)


def _stamp(record: Record) -> Mention | None:
    """`<time datetime=...>3 days ago</time>`"""
    stamps = (node.attribute("datetime") for part in record for node in part.walk())
    found = (read_dates([stamp])[0] for stamp in stamps if stamp)
    return next((date._replace(is_certain=True) for date in found if date), None)
