"""Calendar days in text, in the spellings of many languages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from webkb_lab.page.values.languages import locale_of, month_numbers

# Pages often declare no language, or their template's.
_COMMON_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr")
_YEAR, _NAME = r"(?:1[89]|20)\d\d", r"[^\W\d_]{3,12}"
_ORDINAL = r"(?:st|nd|rd|th|er|º|\.)?"
_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d)(?P<year>{_YEAR}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"(?<!\d)(?P<day>\d\d?){_ORDINAL}[ -]?(?:de |of )?(?P<month>{_NAME})\.?,?[ -](?:de )?"
        rf"(?P<year>{_YEAR}|['’]\d\d)(?!\d)",
        rf"\b(?P<month>{_NAME})\.?[ -](?P<day>\d\d?){_ORDINAL}(?:, ?|[ -])"
        rf"(?P<year>{_YEAR}|['’]\d\d)(?!\d)",
        rf"(?<![\d./-])(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?"
        rf"(?P<year>{_YEAR}|(?<!\.\d\.)\d\d)(?![\d/-]|\.\d)",
    )
]
_ANY_YEAR = re.compile(rf"{_YEAR}|['’]\d\d|\d[-/.] ?\d\d?[-/.]")
# POSIX reads 69 as 1969, and 68 as 2068; pages speak of the past more than of the future.
LAST_SHORT_YEAR = 2039


class Day(NamedTuple):
    """`is_certain` is false for each reading of a date such as 3/4/2021, which has two."""

    iso: str
    start: int
    is_certain: bool


def with_century(year: int) -> int:
    return year if year > 99 else LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100


def order_in(text: str) -> str:
    """`d` or `M` if the text's dates in figures show which of day and month comes first."""
    pairs = [(int(m["day"]), int(m["month"])) for m in _SPELLINGS[-1].finditer(text)]
    orders = {
        "d" if first > 12 else "M" for first, second in pairs if (first > 12) != (second > 12)
    }
    return orders.pop() if len(orders) == 1 else ""


def days_in(text: str, language: str = "", order: str = "") -> list[Day]:
    """In the order of the text. `language` is a tag such as `de`, and `order` is `order_in`'s."""
    found, spellings = [], _SPELLINGS if _ANY_YEAR.search(text) else []
    for match in (match for spelling in spellings for match in spelling.finditer(text)):
        if match.groupdict().get("mark") and len(match["year"]) == 2 and _order(language) == "y":
            found += [day._replace(start=match.start()) for day in days_in(f"20{match[0]}")]
            continue
        year = with_century(int(match["year"].lstrip("'’")))
        readings = set()
        for month, day in _months_and_days(match, language, order):
            with suppress(ValueError):
                readings.add(date(year, month, day).isoformat())
        found += [Day(iso, match.start(), len(readings) == 1) for iso in sorted(readings)]
    return sorted(found, key=lambda day: day.start)


def _months_and_days(match: re.Match[str], language: str, order: str) -> Iterator[tuple[int, int]]:
    month, day = match["month"], int(match["day"])
    if not month.isdecimal():
        name = month.lower()
        numbers = (month_numbers(one).get(name) for one in (language, *_COMMON_LANGUAGES))
        yield next(filter(None, numbers), 0), day
        return
    mark = match.groupdict().get("mark")
    if not mark or mark == ".":
        yield int(month), day
        return
    order = (order or _order(language)) if max(int(month), day) <= 12 else ""
    yield from [(int(month), day)] * (order != "M") + [(day, int(month))] * (order != "d")


def _order(language: str) -> str:
    """`d`, `M` or `y`, whichever is first. Sites all over the world declare `en` and `en-US`."""
    locale = locale_of(language)
    if locale is None or str(locale) in ("en", "en_US"):
        return ""
    return locale.date_formats["short"].pattern[0]
