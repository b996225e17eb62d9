"""Columns of dates: telling years from counts that look like them, and reading each cell."""

import re
from collections.abc import Iterator, Sequence

from webkb_lab.base.notes import Note
from webkb_lab.page.values.bare_years import are_likely, is_series, numbers_things
from webkb_lab.page.values.dates import (
    BUDDHIST_ERA,
    BUDDHIST_YEARS,
    LAST_SHORT_YEAR,
    Mention,
    mentions,
    order_of,
)
from webkb_lab.page.values.kinds import is_blank
from webkb_lab.page.values.vocabulary import SUPERSCRIPTS, eras, in_plain_figures, year_words

_CALENDAR_WORDS = frozenset("yr fy date dates datum fecha data дата année 年 日 연도 날짜".split())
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
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower().replace(BUDDHIST_ERA, " year ")
    return set(
        re.findall(
            r"[年日]|[^\W\d_年日]+", _RATE.sub(" ", re.sub(r"(jahr|datum)\b", r" \1", spaced))
        )
    )


def _names_a_year(name: str) -> bool:
    return not _words(name).isdisjoint(_CALENDAR_WORDS | year_words() - {"an"})


def names_a_date(name: str) -> bool:
    return _names_a_year(name) or not _words(name).isdisjoint(_EVENT_WORDS)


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
    if not looks_like_years(filled) or numbers_things(name):
        return False
    years = [date.year for date in found]
    is_dense = len(years) >= 8 and max(years) - min(years) <= 2 * len(years)
    return is_likely or is_dense or is_series(years)


def read_dates(
    cells: Sequence[str], name: str = "", language: str = "", usual: str = ""
) -> list[Mention | None]:
    """The first date of each cell. The column decides the order of day and month, and `476`."""
    order = order_of(cells, language, usual)
    found = [_first(mentions(cell, language, order)) for cell in cells]
    plain = [in_plain_figures(cell).strip() for cell in cells]
    monthly = list(map(_YEAR_AND_MONTH.fullmatch, plain))
    pairs = [(int(match[1]), int(match[2])) for match in monthly if match]
    # 2003-04 is a season only if each such cell ends in the next year.
    if all(0 < b <= 12 for _, b in pairs) and any((a + 1) % 100 != b for a, b in pairs):
        found = [
            Mention(int(match[1]), *match.span(), month=int(match[2])) if match else date
            for match, date in zip(monthly, found, strict=True)
        ]
    figures = [int(match[1]) if (match := _FIGURES.fullmatch(cell)) else 0 for cell in plain]
    sign = -1 if re.search(rf"(?<!\w)(?:{eras(0)})(?!\w)", name) else 1
    is_buddhist = BUDDHIST_ERA in name or language.startswith("th")
    has_era = sign < 0 or any(date and date.year < 1000 for date in found)
    is_large = any(abs(figure) >= 100 for figure in figures)
    is_shown = any(found) and names_a_date(name) and is_large
    if not (has_era or is_shown or (is_large and (_names_a_year(name) or is_buddhist))):
        return found

    def completed(date: Mention | None, figure: int, cell: str) -> Mention | None:
        if is_buddhist and figure in BUDDHIST_YEARS:
            return mentions(f"{BUDDHIST_ERA} {figure}")[0]._replace(start=0, end=len(cell))
        is_year = figure and figure <= 2100 and (has_era or names_a_date(name))
        if is_year and (sign < 0 or not date) and (has_era or abs(figure) >= 100):
            return Mention(-abs(figure) if sign < 0 else figure, 0, len(cell))
        return date

    return list(map(completed, found, figures, cells))


def _first(found: Sequence[Mention]) -> Mention | None:
    """Bare digits inside a text give way to a full date: "pp. 1029-1042, May 1995"."""
    return max(found, key=lambda date: date.is_certain or date.start < 4, default=None)


def notes_on_dates(dated: Sequence[tuple[Mention, str]], column: str = "") -> Iterator[Note]:
    """What is in doubt about dates, each given with the text that it was read from."""
    if unsure := tuple(text for date, text in dated if date.is_ambiguous):
        about = "dates cut to the year, as day and month could be swapped; give the language"
        yield Note(about, unsure, True, column)
    if short := tuple(text for date, text in dated if date.is_short):
        about = (
            f"years of two digits, taken to lie from {LAST_SHORT_YEAR - 99} to {LAST_SHORT_YEAR}"
        )
        yield Note(about, short, False, column)
    if split := tuple(text for date, text in dated if date.is_of_season):
        yield Note(
            "days put in the year of their season, which turns in July", split, False, column
        )
