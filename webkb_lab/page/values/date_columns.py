"""Columns of dates: telling years from counts that look like them, and reading each cell."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from webkb_lab.base.notes import Note
from webkb_lab.page.values.bare_years import are_likely, in_the_past, is_series, standing
from webkb_lab.page.values.dates import (
    LAST_SHORT_YEAR,
    Mention,
    day_and_month,
    mentions,
    order_of,
    without_ends,
)
from webkb_lab.page.values.kinds import is_blank
from webkb_lab.page.values.vocabulary import SUPERSCRIPTS, eras, in_plain_figures, year_words

_CALENDAR_WORDS = frozenset(
    "yr fy season date dates datum fecha data дата année 年 日 연도 날짜".split()
)
_EVENT_WORDS = frozenset(
    "years datetime timestamp season span period when era term career from since start started "
    "published posted created release released issued founded established opened built born "
    "launched debut elected saison temporada".split()
)
_RATE = re.compile(r"(?:\b(?:per|pro|par|por|a|this|last|each) |/ ?)\w+")
_FIGURES = re.compile(
    rf"(?:ca?\.? ?)?(-?\d{{1,4}})(?: ?[-–] ?\d{{1,4}})?[年년]?(?:\[.*\]|[*†{SUPERSCRIPTS}]*)"
)
_YEAR_AND_MONTH = re.compile(r"(\d{4})[-/.](\d\d)")


def _words(name: str) -> set[str]:
    """Without those of a rate, such as `per year`. German ends a word with its subject."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?=(?:jahr|datum)\b)", " ", name).lower()
    return set(re.findall(r"[年日]|[^\W\d_年日]+", _RATE.sub(" ", spaced)))


def names_a_year(name: str) -> bool:
    return not _words(name).isdisjoint(_CALENDAR_WORDS | year_words() - {"an"})


def names_a_date(name: str) -> bool:
    return names_a_year(name) or not _words(name).isdisjoint(_EVENT_WORDS)


def looks_like_years(cells: Sequence[str]) -> bool:
    """Whether nearly all its cells are four digits of one stretch of recent history."""
    filled = [cell for cell in cells if not is_blank(cell)]
    years = [found[0].year for cell in filled if (found := mentions(cell)) and found[0].start < 4]
    return bool(years) and len(years) >= 0.95 * len(filled) and are_likely(years)


def is_year_column(name: str, cells: Sequence[str], language: str, is_likely: bool) -> bool:
    """Whether a column of bare numbers or of spans holds years.

    It `is_likely` to if it is the first, or has no header. Under a header that names no date,
    others must show it: they are a series, or many lie close together.
    """
    filled = [cell for cell in cells if not is_blank(cell)]
    found = list(filter(None, read_dates(filled, name, language)))
    if names_a_date(name) or any(date.is_certain for date in found):
        return bool(found) and 2 * len(found) >= len(filled)
    if not looks_like_years(filled):
        return False
    years = [date.year for date in found]
    is_dense = len(years) >= 8 and max(years) - min(years) <= 2 * len(years)
    return is_likely or is_dense or is_series(years)


def read_dates(
    cells: Sequence[str], name: str = "", language: str = "", usual: str = ""
) -> list[Mention | None]:
    """The first date of each cell. The column decides the order of day and month, and `476`."""
    order = order_of(cells, language, usual)
    months = _years_and_months(cells)
    found = [months.get(cell) or _first(cell, language, order) for cell in cells]
    matches = (_FIGURES.fullmatch(in_plain_figures(cell)) for cell in cells)
    figures = {at: int(match[1]) for at, match in enumerate(matches) if match}
    is_bc = figures and re.search(rf"(?<!\w){eras(0)}(?!\w)", name)
    has_era = any(date and date.year < 1000 for date in found)
    is_named = figures and (names_a_year(name) or (any(found) and names_a_date(name)))
    for at, figure in figures.items():
        is_year = has_era or (is_named and abs(figure) >= 100)
        if 0 < abs(figure) <= 2100 and (is_bc or (is_year and not found[at])):
            found[at] = Mention(-abs(figure) if is_bc else figure, 0, len(cells[at]))
    return [
        date and in_the_past(date, f"{name} {cell}")
        for date, cell in zip(found, cells, strict=True)
    ]


def machine_date(stamp: str, shown: str = "", language: str = "") -> Mention | None:
    """One that a page declares, in which 2003-04 is never a season.

    Its time may be another zone's, so the day before or after wins if that is the one `shown`.
    """
    month = _YEAR_AND_MONTH.fullmatch(stamp)
    (date,) = read_dates([f"{month[2]}/{month[1]}" if month else stamp])
    is_timed = ":" in stamp and date and date.day and date.year > 1
    if date and is_timed and (seen := day_and_month(shown, language)):
        stated = datetime(date.year, date.month, date.day)
        for day in (stated - timedelta(1), stated + timedelta(1)):
            if (day.month, day.day) == (seen.month, seen.day):
                return Mention(day.year, month=day.month, day=day.day)
    return date and date._replace(is_certain=True)


def _years_and_months(cells: Sequence[str]) -> dict[str, Mention]:
    """Cells such as 2003-04, unless each ends in the next year, as seasons do."""
    matches = filter(None, map(_YEAR_AND_MONTH.fullmatch, cells))
    dates = {m[0]: Mention(int(m[1]), *m.span(), month=int(m[2])) for m in matches}
    are_seasons = all((date.year + 1) % 100 == date.month for date in dates.values())
    are_months = all(0 < date.month <= 12 for date in dates.values())
    return dates if are_months and not are_seasons else {}


def _first(cell: str, language: str, order: str) -> Mention | None:
    """Bare digits give way to a full date, as in "pp. 1029-1042, May 1995", and a deadline too."""

    def rank(date: Mention) -> tuple[bool, bool]:
        return date.is_certain or date.start < 4, standing(date, cell) >= 0

    return max(without_ends(mentions(cell, language, order), cell), key=rank, default=None)


def notes_on_dates(dated: Sequence[tuple[Mention, str]], column: str = "") -> list[Note]:
    """What is in doubt about dates, each given with the text that it was read from."""
    ambiguous = "dates cut to the year, as day and month could be swapped; give the language"
    short = f"years of two digits, taken to lie from {LAST_SHORT_YEAR - 99} to {LAST_SHORT_YEAR}"
    short += ", or earlier for a birth or the like"
    seasons = "days put in the year of their season, which turns in July"
    decades = tuple(text for date, text in dated if date.is_decade)
    notes = [
        Note("decades and centuries, dated by their first year", decades, False, column),
        Note(ambiguous, tuple(text for date, text in dated if date.is_ambiguous), True, column),
        Note(short, tuple(text for date, text in dated if date.is_short), False, column),
        Note(seasons, tuple(text for date, text in dated if date.is_of_season), False, column),
    ]
    return [note for note in notes if note.items]
