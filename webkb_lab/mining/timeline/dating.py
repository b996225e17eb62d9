"""The year of each row: from its date column, the heading above it, or its own words."""

import re
from collections.abc import Sequence
from statistics import fmean

from webkb_lab.mining.cell_types import DATE, LINK, MONEY, NUMBER
from webkb_lab.mining.dates import DAY_AND_MONTH, Mention, mentions
from webkb_lab.mining.records.columns import Field
from webkb_lab.mining.records.node import Record, text_of
from webkb_lab.mining.timeline.headings import Heading
from webkb_lab.mining.year_columns import LIKELY_YEARS, names_a_count, names_a_date

_LONGEST_DATE_CELL = 100
# Dates that stand in a record without being the date of what it tells.
_SECOND_DATE = re.compile(
    r"(?<![a-z])(?:join(?:ed)?|regist\w+|member|updated?|edited|modified|retrieved|accessed|"
    r"expir\w+|last|end(?:ed)?|until|born|birth|died|copyright)(?![a-z])|©|^to$",
    re.IGNORECASE,
)
_BEFORE_AN_OLD_YEAR = re.compile(r"(?:\b(?:in|of|circa|ad)|\bca?\.|\() ?$", re.IGNORECASE)


class Dater:
    """Dates the rows of one list, by what their columns share."""

    def __init__(self, fields: Sequence[Field], is_headed: bool) -> None:
        self._fields, self._is_headed = fields, is_headed
        self._columns = _date_columns(fields)
        wordy = [field for field in fields if not _holds_numbers(field, is_headed)]
        rows = zip(*(field.cells for field in wordy), strict=True)
        self._texts = [" ".join(filter(None, cells)) for cells in rows]
        self._mentions = list(map(mentions, self._texts))
        firsts = [found[0].start <= 1 for found in self._mentions if found]
        self._dated, self._years_lead = len(firsts), fmean(firsts or [0]) > 0.6

    def year(self, number: int, record: Record, headings: Sequence[Heading]) -> int | None:
        above = _dating_heading(headings, text_of(record))
        firm = above.year if above and above.is_one_year else None
        for column in self._columns:
            if found := mentions(column.cells[number]):
                is_sure = found[0].is_certain or names_a_date(column.name)
                return (
                    found[0].year if is_sure or column is self._fields[0] else firm or found[0].year
                )
        if self._is_headed and any(names_a_date(column.name) for column in self._columns):
            return firm
        own = _stamp(record) or self._own(number)
        if firm and not (own and own.is_certain and (own.start <= 1 or abs(own.year - firm) <= 1)):
            return firm
        return own.year if own else above.year if above else None

    def _own(self, number: int) -> Mention | None:
        if not self._texts:
            return None
        text, found = self._texts[number], self._mentions[number]
        if found and found[0].start <= 1 and self._years_lead:
            first = found[0]
            if re.match(r"\s*[-–—:.,)\]]", text[first.end :]):
                return first._replace(is_certain=True)
            if first.is_certain or first.year in LIKELY_YEARS:
                return first
        # A lone "last modified" dates the page, and not a row.
        least = -1 if self._dated > 2 else 0
        likely = [m for m in found if _is_likely(m, text) and _standing(m, text) >= least]
        return max(likely, key=lambda mention: _standing(mention, text), default=None)


def _dating_heading(headings: Sequence[Heading], text: str) -> Heading | None:
    """A title such as "CS 536, Fall 1996" dates the page's "due Sep 21", but not all its lists."""
    for nearer, heading in enumerate(reversed(headings)):
        if heading.year:
            is_direct = not any(h.is_title for h in headings[len(headings) - nearer :])
            is_term = heading.level <= 2 and mentions(heading.text)[0].is_certain
            is_of_list = heading.is_date or (is_direct and not is_term)
            return heading if is_of_list or DAY_AND_MONTH.search(text) else None
    return None


def _date_columns(fields: Sequence[Field]) -> list[Field]:
    """The best first. A member's joining date counts only where there is no other."""
    main: list[tuple[tuple[bool, ...], Field]] = []
    second: list[tuple[tuple[bool, ...], Field]] = []
    for before, field in zip([None, *fields], fields, strict=False):
        dated = [(n, found[0]) for n, cell in enumerate(field.cells) if (found := mentions(cell))]
        if dated and _holds_dates(field, [mention for _, mention in dated]):
            number, mention = dated[0]
            label = field.cells[number][: mention.start]
            label = label or (before.cells[number] if before and len(set(before.cells)) < 3 else "")
            is_second = _SECOND_DATE.search(field.name) or _SECOND_DATE.search(label[-30:])
            rank = 2 * len(dated) > len(field.cells), names_a_date(field.name), field.kind == DATE
            (second if is_second else main).append((rank, field))
    second = [(rank, field) for rank, field in second if sum(map(bool, field.cells)) > 1]
    return [field for _, field in sorted(main or second, key=lambda pair: pair[0], reverse=True)]


def _holds_dates(field: Field, found: list[Mention]) -> bool:
    filled = [cell for cell in field.cells if cell]
    if field.kind in (NUMBER, MONEY, LINK) or fmean(map(len, filled)) > _LONGEST_DATE_CELL:
        return False
    if field.kind == DATE:
        # 1971-1985 may be a span of years or of pages, and a lone [1425] anything.
        is_likely = len(found) > 2 or all(mention.year in LIKELY_YEARS for mention in found)
        are_years = names_a_date(field.name) or (is_likely and not names_a_count(field.name))
        return are_years or any(mention.is_certain for mention in found)
    counted = len(found) if names_a_date(field.name) else sum(m.is_certain for m in found)
    return counted >= 0.8 * len(filled) and len(filled) > 1


def _holds_numbers(field: Field, is_headed: bool) -> bool:
    counts = names_a_count(field.name) and (is_headed or field.kind == DATE)
    return counts or field.kind in (MONEY, LINK) or (field.kind == NUMBER and _are_many(field))


def _are_many(field: Field) -> bool:
    """One or two cells do not show what a column without a name holds."""
    return bool(field.name) or sum(map(bool, field.cells)) > 2


def _stamp(record: Record) -> Mention | None:
    """`<time datetime=...>3 days ago</time>`"""
    stamps = (node.attribute("datetime") for part in record for node in part.walk())
    found = (mention for stamp in stamps if stamp for mention in mentions(stamp))
    return next((mention._replace(is_certain=True) for mention in found), None)


def _is_likely(mention: Mention, text: str) -> bool:
    if mention.is_certain or mention.year in LIKELY_YEARS:
        return True
    is_past = mention.year < LIKELY_YEARS.start
    return is_past and _BEFORE_AN_OLD_YEAR.search(text[: mention.start][-8:]) is not None


def _standing(mention: Mention, text: str) -> int:
    """A citation sets its year off with punctuation, as a title that names a year does not."""
    before, after = text[: mention.start].rstrip(), text[mention.end :].lstrip()
    if _SECOND_DATE.search(before[-15:]):
        return -1
    is_opened, is_closed = before.endswith((",", ".", "(", "[")), after[:1] in ",.;:)]"
    return 4 * mention.is_certain + 2 * is_opened + is_closed
