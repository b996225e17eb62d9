"""Dates in text, as exact as they are written, and four digits that may be a year."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from webkb_lab.page.values.days import with_century
from webkb_lab.page.values.vocabulary import (
    SUPERSCRIPTS,
    date_order,
    eras,
    in_plain_figures,
    months,
    weekdays,
)

BUDDHIST_ERA, BUDDHIST_YEARS = "พ.ศ.", range(2300, 2700)
# Babel has the Gregorian calendar only. For each era, the year before its first.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911}
_ERAS |= {"民国": 1911, BUDDHIST_ERA: -543}
_SEASONS = re.compile("spring|summer|fall|autumn|winter")
_LONGEST_SPAN = 120
_MOST_READ = 5_000
# What follows a number of years, or a year of a calendar that is not converted.
_NO_YEAR = re.compile(r"(?<=年)(?:前|間|以上|後|多)| ?(?:A\.?H\b|هـ)")

_YEAR = r"(?:1\d{3}|20\d\d|2100)"
_DASH = r" ?(?:--?|[–—]) ?"
_TO = rf"(?:{_DASH}| (?:to|au|al|bis|tot) )"
_ORDINAL = r"(?:st|nd|rd|th|er|[º°.])?"
_DAYS = rf"(?P<day>[0-3]?\d){_ORDINAL}(?:{_TO}[0-3]?\d{_ORDINAL})?"
_MONTH = r"(?P<name>\p{L}[\p{L}\p{M}]{2,13}|\p{Thai}+\.\p{Thai}+)\.?"
_DAY_MONTH = rf"(?<![\d.,:/]){_DAYS}(?: de | of |[ /-])?{_MONTH}"
_MONTH_DAY = rf"(?<![\p{{L}}\p{{M}}]){_MONTH}[ -]?{_DAYS}"
_FIGURES = (
    r"(?<![\w./-])(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?) ?(?P=mark) ?"
    rf"(?P<c>{_YEAR}|2[3-6]\d\d|\d\d?)(?![\w/]|[-.]\d)"
)
_IN_FIGURES = re.compile(_FIGURES)
_WITHOUT_YEAR = [
    regex.compile(pattern)
    for pattern in (
        rf"{_DAY_MONTH}(?!\p{{L}})",
        rf"{_MONTH_DAY}(?!\w|:\d)",
        r"(?P<month>[01]?\d) ?[月월] ?(?P<day>[0-3]?\d) ?[日일]",
    )
]
_BARE = re.compile(
    rf"(?:(?<=\bFY)|(?<![A-Za-zÀ-ÿ\d_/#$€£¥₹+=~-]))(?<!\d[.,:–×])(?<!\d [x×] )(?P<year>{_YEAR})"
    r"(?:'?s|[a-d]|(?: ?(?:--?|[–—/]|to) ?(?P<end>\d{1,4}|present|now|date))|-(?!\w))?"
    r"(?![A-Za-z\d_]| ?[%€$£]| ?[x×] ?\d|[.,:/-]\d)",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"t?\d\d?:\d\d(?::\d\d)?(?:\.\d+)? ?(?:[ap]\.?m\.?)? ?"
    r"(?:z\b|utc|gmt|[ecmp][sde]t|[-+][\d:]{4,5})?|\[[^\[\]\d]*\d{0,3}\]",
    re.IGNORECASE,
)
_AROUND_A_DATE = frozenset(
    "on at to c ca circa uhr um à de du del vom fy г года р r 月 日 월 일 ที่".split()
)
_WORDS = regex.compile(r"[\p{L}\p{M}]+(?:-feira)?|\d+")


class Mention(NamedTuple):
    """A date in a text. A month or day that it does not give is 0, and years BC are negative.

    `is_certain` is false for digits that could be any number. `is_ambiguous` says that day and
    month could be swapped, so that only the year is given. `is_short` is for years of two digits,
    and `is_of_season` for one that was chosen of the two in a heading such as 2019-20.
    """

    year: int
    start: int = 0
    end: int = 0
    is_certain: bool = True
    month: int = 0
    day: int = 0
    is_ambiguous: bool = False
    is_short: bool = False
    is_of_season: bool = False

    @property
    def iso(self) -> str:
        rest = "".join(f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{'-' * (self.year < 0)}{abs(self.year):04}{rest}"


@cache
def _spellings() -> list[regex.Pattern[str]]:
    """The fullest first: a later one cannot take text that an earlier one has."""
    old, named = r"(?P<year>\d\d?,\d{3}|\d{1,5})", "|".join(map(re.escape, _ERAS))
    era = rf"(?:(?P<bc>{eras(0)})|(?P<ad>{eras(1)}))"
    of_era = (
        rf"(?:(?<![\d.,]){old}(?:{_DASH}\d{{1,5}})?(?: г\.| год\w*)? ?{era}(?!\p{{Latin}})"
        # Few eras come first, and "Vancouver, BC 2019" has none.
        rf"|(?<!\p{{Latin}})(?=A\.? ?D|MÖ|\P{{Latin}}){era} ?{old}(?![.,]?\d)"
        rf"|(?P<era>{named}) ?(?P<year>\d{{1,4}}|元))"
    )
    year = (
        rf"(?:{of_era}|(?P<year>{_YEAR}|(?<=\p{{Thai}}\.? )2[3-6]\d\d)(?![.,]?\d)"
        r"|'(?P<year>\d\d)\b)"
    )
    patterns = [
        rf"(?<![\d./-])(?P<year>{_YEAR})(?P<mark>[-/.]) ?(?P<month>[01]?\d)(?P=mark) ?"
        r"(?P<day>[0-3]?\d)(?!\d)",
        rf"(?<!\d){year} ?[年년](?: ?(?P<month>[01]?\d) ?[月월](?: ?(?P<day>[0-3]?\d) ?[日일])?)?",
        rf"{_DAY_MONTH},?(?: del? | of |[ /-])?{year}",
        rf"{_MONTH_DAY}(?:, ?|[ -]){year}",
        rf"(?<![\w.])(?P<day>[0-3]?\d)(?P<mark>[ -]){_MONTH}(?P=mark)(?P<year>\d\d)(?![\w:])",
        _FIGURES,
        rf"(?<![\p{{L}}\p{{M}}]){_MONTH},?(?: de | of |[ /-])?{year}",
        rf"(?<![\w./-])(?P<year>{_YEAR})[,.]? {_MONTH}(?: {_DAYS}(?![\w:]))?(?!\p{{L}})",
        r"(?<![\w./-])(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d)(?![\w/-])",
        rf"\bQ[1-4] ?{year}",
        of_era,
    ]
    return [regex.compile(pattern) for pattern in patterns]


@lru_cache(maxsize=20_000)
def mentions(text: str, language: str = "", order: str = "") -> tuple[Mention, ...]:
    """In the order of the text. A span such as 2003-04 counts as its start.

    `order` is what `order_of` gives for the column or the page.
    """
    text = in_plain_figures(text[:_MOST_READ])
    taken, found = bytearray(len(text)), []
    for low, high in _around_digits(text):
        for spelling in _spellings():
            for match in spelling.finditer(text, low, high):
                is_free = not any(taken[match.start() : match.end()])
                if is_free and (date := _date(match, language, order)):
                    found.append(_from_its_start(date, text, language))
                    taken[date.start : date.end] = b"\1" * (date.end - date.start)
    found += [year for year in _bare_years(text) if not taken[year.start]]
    is_hijri = language[:2] in ("fa", "ar", "ur")
    found = [
        date
        for date in found
        if _exists(date.year, date.month, date.day) and not _NO_YEAR.match(text, date.end)
        and not (is_hijri and 1200 < date.year < 1500)
    ]  # fmt: skip
    return tuple(sorted(found, key=lambda date: date.start))


def _around_digits(text: str) -> Iterator[tuple[int, int]]:
    """The stretches that can hold a date, so that long texts cost little."""
    for run in re.finditer(r"[\d元](?:[^\d]{0,60}\d)*", text):
        yield max(run.start() - 30, 0), run.end() + 30


def _date(match: regex.Match[str], language: str, order: str) -> Mention | None:
    parts = {name: text for name, text in match.groupdict().items() if text}
    if "a" in parts:
        return _in_figures(match, language, order)
    year = int(parts["year"].replace("元", "1").replace(",", ""))
    is_dated = not {"era", "bc", "ad"}.isdisjoint(parts)
    is_short = len(parts["year"]) == 2 and not is_dated
    year = year + _ERAS.get(parts.get("era", ""), 0) if is_dated else _in_full(year)
    month, day = int(parts.get("month", 0)), int(parts.get("day", 0))
    if name := parts.get("name"):
        month = _month(name, language, day > 0 and _is_set_apart(match))
        # "In 2004 may have" names no month.
        is_verb = name in ("may", "march") and not day
        if is_verb or not (month or (not day and _SEASONS.fullmatch(name.lower()))):
            return None
    if not year or ("month" in parts and not month) or month > 12 or day > 31:
        return None
    year = -year if "bc" in parts else year
    return Mention(year, match.start(), match.end(), month=month, day=day, is_short=is_short)


def _month(name: str, language: str, is_sure: bool) -> int:
    return months(language, is_sure).get(name.lower(), 0)


def _is_set_apart(match: regex.Match[str]) -> bool:
    """Whether a month of any language will do. `Watch 2 Pro 2024` has no Czech December."""
    before = _WORDS.findall(match.string[max(match.start() - 20, 0) : match.start()].lower())
    is_marked = not match["name"].isascii() or match.string[match.end("name") :][:1] == "."
    is_long = len(match["name"]) > 4 or match["name"].islower()
    return is_marked or is_long or not before or before[-1] in weekdays()


def _in_full(year: int) -> int:
    if year in BUDDHIST_YEARS:
        return year + _ERAS[BUDDHIST_ERA]
    return with_century(year)


def _exists(year: int, month: int, day: int) -> bool:
    # Before 1582 every fourth year was a leap year, whatever its century.
    return month <= 12 and (not day or (month > 0 and day <= monthrange(year % 4, month)[1]))


def _readings(match: re.Match[str] | regex.Match[str]) -> dict[str, tuple[int, int, int]]:
    """The year, month and day for each order that the figures allow."""
    a, b, c = map(int, match.group("a", "b", "c"))
    possible = {"d": (c, b, a), "M": (c, a, b)} if len(match["c"]) > 1 else {}
    possible |= {"y": (a, b, c)} if len(match["a"]) == 2 >= len(match["c"]) else {}
    return {
        order: (_in_full(year), month, day)
        for order, (year, month, day) in possible.items()
        if month and day and _exists(year, month, day)
    }


def _in_figures(match: regex.Match[str], language: str, order: str) -> Mention | None:
    readings, is_short = _readings(match), len(match["c"]) <= 2
    if order != "y":
        readings.pop("y", None)
        # 1.2.10 is a version, and 5-3-20 a score.
        if is_short and match["mark"] != "/" and len(match[0]) < 8:
            return None
        # Korean writes 01. 1. 10 year first, and Czech day first.
        if is_short and ". " in match[0] and "y" in _readings(match) and not language:
            return None
    if match["mark"] == "." and not order:
        order = "d"
    dates = {readings[order]} if order in readings else set(readings.values())
    if not dates:
        return None
    year, month, day = min(dates)
    date = Mention(year, match.start(), match.end(), is_short=is_short, is_ambiguous=len(dates) > 1)
    # As in "the 10-10-10 rule".
    if is_short and match["mark"] != "/" and match.string[match.end() + 1 :][:1].islower():
        date = date._replace(is_certain=False)
    return date if date.is_ambiguous else date._replace(month=month, day=day)


def order_of(texts: Iterable[str], language: str = "", usual: str = "") -> str:
    """What comes first in their dates in figures: `d`, `M`, `y`, `?` if they differ, or nothing.

    The `usual` order, or else the language, decides among those that all of them allow.
    """
    matches = (match for text in texts for match in _IN_FIGURES.finditer(in_plain_figures(text)))
    found = [(match["mark"], readings) for match in matches if (readings := _readings(match))]
    orders = set("dMy").intersection(*(readings for _, readings in found))
    has_dots = found and all(mark == "." for mark, _ in found)
    usual = usual or date_order(language).replace("M", "d" if has_dots else "M")
    if usual in orders or not found:
        return usual
    orders = orders - {"y"} or orders
    return orders.pop() if len(orders) == 1 else "" if orders else "?"


def _from_its_start(date: Mention, text: str, language: str) -> Mention:
    """`30 May - 2 June 2003` and `Nov-Feb 2021` are dated by their start, as other spans are."""
    low = max(date.start - 24, 0)
    if not date.month or not (dash := re.search(rf"{_TO}$", text[low : date.start])):
        return date
    before = text[low : low + dash.start()]
    if date.day:
        first = day_and_month(before, language)
    else:
        name = before.rpartition(" ")[2]
        first = Mention(0, len(before) - len(name), len(before), month=month_of(name, language))
    if not first or not first.month or first.end < len(before):
        return date
    year = date.year - ((first.month, first.day) > (date.month, date.day))
    return date._replace(year=year, month=first.month, day=first.day, start=low + first.start)


def day_and_month(text: str, language: str = "") -> Mention | None:
    """The first that the text has, with the year 0."""
    text = in_plain_figures(text[:_MOST_READ])
    stretches = list(_around_digits(text))
    for match in (m for p in _WITHOUT_YEAR for at in stretches for m in p.finditer(text, *at)):
        name, day = match.groupdict().get("name"), int(match["day"])
        # Without a year, "3 may" and "2 out" are more likely words.
        month = _month(name, language, not name.isascii()) if name else int(match["month"])
        if month and day and name != "may" and _exists(0, month, day):
            return Mention(0, match.start(), match.end(), month=month, day=day)
    return None


def month_of(text: str, language: str = "") -> int:
    """The month that is the whole text, or 0."""
    return _month(text.strip(" .:"), language, is_sure=False)


def _bare_years(text: str) -> Iterator[Mention]:
    """1999-00 is a season and 2003-04 may be a month, but 1971-1203 is neither."""
    for match in _BARE.finditer(text):
        year, end = int(match["year"]), match["end"] or ""
        if not end.isdecimal() or len(end) <= 2 or 0 <= int(end) - year <= _LONGEST_SPAN:
            yield Mention(year, *match.span(), is_certain=False)


def is_date(text: str, language: str = "") -> bool:
    """Whether the text is a date or a span, with nothing else but a weekday or a time."""
    found = mentions(text, language, date_order(language))
    found = found or tuple(filter(None, [day_and_month(text, language)]))
    if not found or text.strip(f".,*+#-{SUPERSCRIPTS}") == str(found[0].year) != text:
        return False
    text = in_plain_figures(text)
    # 1917 (2019) is a film, and 2019: 45% a figure.
    if any(re.fullmatch(r" ?[(:]? ?", text[a.end : b.start]) for a, b in pairwise(found)):
        return False
    for mention in reversed(found):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    return all(
        word in _AROUND_A_DATE or word in weekdays() or word in months(language, True)
        for word in _WORDS.findall(_CLOCK.sub(" ", text).lower())
    )  # fmt: skip
