"""Dates in text, as exact as they are written, and four digits that may be a year."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from webkb_lab.page.values.vocabulary import (
    SUPERSCRIPTS,
    any_of,
    date_order,
    eras,
    in_plain_figures,
    month_of,
    weekdays,
)

# Babel has the Gregorian calendar only. For each era, the year before its first.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911}
_ERAS |= {"民国": 1911, "พ.ศ.": -543}
# POSIX reads 69 as 1969, and 68 as 2068; pages speak of the past more than of the future.
LAST_SHORT_YEAR = 2039
_SEASONS = ("spring", "summer", "fall", "autumn", "winter")
_LONGEST_SPAN, _MOST_READ = 120, 5_000
# What follows a number of years, or a year of a calendar that is not converted.
_NO_YEAR = re.compile(r"(?<=年)(?:前|間|以上|後|多)| ?(?:A\.?H\b|هـ)")
# The years of the Hijri and Nepali calendars, which are written like ours.
_OTHER_YEARS = dict.fromkeys(("fa", "ar", "ur"), range(1201, 1500)) | {"ne": range(2040, 2101)}
_THAI = re.compile("[\u0e01-\u0e3a]")

_YEAR = r"(?:1\d{3}|20\d\d|2100)"
_DASH = r" ?(?:--?|[–—]) ?"
_TO = rf"(?:{_DASH}| (?:to|au|al|bis|tot) )"
_ORDINAL = r"(?:st|nd|rd|th|er|[º°.])?"
_DAYS = rf"(?P<day>[0-3]?\d){_ORDINAL}(?:{_TO}[0-3]?\d{_ORDINAL})?"
_NAME = r"(?:كانون|تشرين) \p{L}+|\p{L}[\p{L}\p{M}]{1,13}|\p{Thai}+\.\p{Thai}+"
# Arabic papers give both names of a month.
_MONTH = rf"(?<![\p{{L}}\p{{M}}])(?P<name>{_NAME})(?: ?/ ?(?=\p{{Arabic}})(?:{_NAME}))?\.?"
_DAY_MONTH = rf"(?<![\d.,:/]){_DAYS}(?: de | of |[ /-])?{_MONTH}"
_MONTH_DAY = rf"{_MONTH}[ -]?{_DAYS}"
_OF, _NO_DECIMALS = r",?(?: del? | of |[ /-])?", r"(?![.,]\d)"

# What stands before a year, which is matched backwards from it, and what after. The fullest first.
_AROUND_A_YEAR = [
    (regex.compile(before, regex.REVERSE), regex.compile(after))
    for before, after in (
        (r"(?<![./-])", r"([-/.]) ?(?P<month>[01]?\d)\1 ?(?P<day>[0-3]?\d)(?!\d)"),
        ("", r" ?[年년](?: ?(?P<month>[01]?\d) ?[月월](?: ?(?P<day>[0-3]?\d) ?[日일])?)?"),
        (_DAY_MONTH + _OF, _NO_DECIMALS),
        (rf"{_MONTH_DAY}(?:, ?|[ -])", _NO_DECIMALS),
        (_MONTH + _OF, _NO_DECIMALS),
        (r"(?<![\w./-])", rf"[,.]? {_MONTH}(?: {_DAYS}(?![\w:]))?(?!\p{{L}})"),
        (r"(?<![\w./-])(?P<month>0?[1-9]|1[0-2])/", r"(?![\w/-])"),
        (r"\bQ[1-4] ", _NO_DECIMALS),
    )
]
_IN_FIGURES = re.compile(
    r"(?=\d)(?<![\dA-Z_./-])(?<!\bv)(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?) ?(?P=mark) ?"
    rf"(?P<c>{_YEAR}|2[3-6]\d\d|\d\d?)(?![\w/]|[-.]\d)"
)
_WITH_SHORT_YEAR = regex.compile(
    rf"(?=\d)(?<![\w.])(?P<day>[0-3]?\d)([ -]){_MONTH}\2(?P<year>\d\d)(?![\w:])"
)
_ENDS_IN_TO = regex.compile(_TO, regex.REVERSE)
_DAY_WITH_DOTS = re.compile(r"(?<![\d.])(\d\d?)\.(?:(\d\d?)\.)?$")
_WITHOUT_YEAR = [
    regex.compile(rf"{_DAY_MONTH}(?!\p{{L}})"),
    regex.compile(rf"{_MONTH_DAY}(?!\w|:\d)"),
    regex.compile(r"(?P<month>[01]?\d) ?[月월] ?(?P<day>[0-3]?\d) ?[日일]"),
]
_BARE = re.compile(
    rf"(?:(?<=\bFY)|(?<=\bmid-)|(?<![A-Za-zÀ-ÿ\d_/#$€£¥₹+=~-]))(?<!\d[.,:–×])(?<!\d [x×] ){_YEAR}"
    r"(?:'?s|ern?|[a-d]|(?: ?(?:--?|[–—/]|to) ?(?:(?P<last>\d{1,4})|present|now|date))|-(?!\w))?"
    r"(?![A-Za-z\d_+]| ?[%€$£]| ?[x×] ?\d|[.,:/-]\d)",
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
    `is_decade` is for the first year of the 1920s or the 1800s.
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
    is_decade: bool = False

    @property
    def iso(self) -> str:
        rest = "".join(f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{'-' * (self.year < 0)}{abs(self.year):04}{rest}"


@lru_cache(maxsize=20_000)
def mentions(text: str, language: str = "", order: str = "") -> tuple[Mention, ...]:
    """In the order of the text. A span such as 2003-04 counts as its start.

    `order` is what `order_of` gives for the column or the page.
    """
    text = in_plain_figures(text[:_MOST_READ])
    if not re.search(r"[\d元]", text):
        return ()
    taken, found = bytearray(len(text)), []
    for date in _candidates(text, language, order, taken):
        if date and not any(taken[date.start : date.end]):
            taken[date.start : date.end] = b"\1" * (date.end - date.start)
            is_ours = date.year not in _OTHER_YEARS.get(language[:2], ())
            if date.is_short and (language[:2] == "th" or _THAI.search(text)):
                date = _as_buddhist(date)
            if _exists(date) and is_ours and not _NO_YEAR.match(text, date.end):
                found.append(_from_its_start(date, text, language))
    return tuple(sorted(found, key=lambda date: date.start))


def _candidates(text: str, language: str, order: str, taken: bytearray) -> Iterator[Mention | None]:
    """All that may be a date. Of two that overlap, the better comes first, and is then `taken`."""
    for figures in _IN_FIGURES.finditer(text):
        yield _in_figures(figures, language, order)
    years = [year for year in map(_year, _any_year().finditer(text)) if year.year]
    for before, after in _AROUND_A_YEAR:
        for year in years:
            right = not taken[year.start] and after.match(text, year.end)
            if right and (left := before.match(text, 0, year.start)):
                date = year._replace(start=left.start(), end=right.end(), is_certain=True)
                yield _with_month(date, left.groupdict() | right.groupdict(), text, language)
    for match in _WITH_SHORT_YEAR.finditer(text):
        date = Mention(_in_full(int(match["year"])), match.start(), match.end(), is_short=True)
        yield _with_month(date, match.groupdict(), text, language)
    for year in (year for year in years if not taken[year.start]):
        yield year if year.is_certain else _bare_year(year, text)


@cache
def _any_year() -> regex.Pattern[str]:
    """Found by its digits, with the era before or after them, if it has one."""
    number, era = r"(?P<year>\d\d?,\d{3}|\d{1,5})", rf"(?:(?P<bc>{eras(0)})|(?P<ad>{eras(1)}))"
    # In Latin letters only AD and MÖ come before their year: "Vancouver, BC 2019" has no era.
    may_follow = r"(?<=(?:D|[^ -~])\.? ?)"
    spellings = [
        rf"(?<![.,]){number}(?:{_DASH}\d{{1,5}})?(?: г\.| год\w*)? ?{era}(?!\p{{Latin}})",
        rf"{may_follow}(?<=(?<!\p{{Latin}}){era} ?){number}(?![.,]?\d)",
        rf"{may_follow}(?<=(?P<era>{any_of(_ERAS)}) ?)(?P<year>\d{{1,4}}|元)",
        rf"(?P<year>{_YEAR}|(?<=\p{{Thai}}\.? )2[3-6]\d\d)(?!\d)",
        r"'(?P<year>\d\d)\b",
    ]
    return regex.compile(rf"(?=[\d'元])(?<!\d)(?:{'|'.join(spellings)})")


def _year(match: regex.Match[str]) -> Mention:
    """Only its era makes a year certain by itself."""
    number, (start, end) = int(match["year"].replace("元", "1").replace(",", "")), match.span()
    if not (era := next((name for name in ("bc", "ad", "era") if match[name]), None)):
        return Mention(_in_full(number), start, end, is_certain=False, is_short=number < 100)
    year = -number if era == "bc" else number + _ERAS.get(match[era], 0)
    return Mention(year, min(start, match.start(era)), end)


def _in_full(year: int) -> int:
    if 2300 <= year < 2700:
        return year + _ERAS["พ.ศ."]
    return year if year > 99 else LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100


def _as_buddhist(date: Mention) -> Mention:
    """In Thai, 67 is 2567, which is 2024, and 24 is 2024 too."""
    year = _in_full(2500 + date.year % 100)
    return date._replace(year=year) if date.year < year <= LAST_SHORT_YEAR else date


def _bare_year(year: Mention, text: str) -> Mention | None:
    """1999-00 is a season and 2003-04 may be a month, but 1971-1203 is neither."""
    if not (match := _BARE.match(text, year.start)):
        return None
    last = match["last"] or ""
    if len(last) > 2 and not 0 <= int(last) - year.year <= _LONGEST_SPAN:
        return None
    return year._replace(end=match.end(), is_decade=match[0].endswith(("0s", "0's", "0er", "0ern")))


def _with_month(date: Mention, parts: dict[str, str], text: str, language: str) -> Mention | None:
    """None if the parts that a spelling matched are no month and day."""
    name, day = parts.get("name"), int(parts.get("day") or 0)
    month = int(parts.get("month") or 0)
    if name:
        is_sure = day > 0 and _is_set_apart(date, name, text)
        month = month_of(name, language, is_sure)
        if not day and name.lower() in _SEASONS:
            return date
        # "In 2004 may have" names no month.
        if not day and name in ("may", "march"):
            return None
    if (name or parts.get("month")) and not (0 < month <= 12 and day <= 31):
        return None
    return date._replace(month=month, day=day)


def _is_set_apart(date: Mention, name: str, text: str) -> bool:
    """Whether a month of any language will do. `Watch 2 Pro 2024` has no Czech December."""
    if len(name) > 4 or name.islower() or not name.isascii() or "." in text[date.start : date.end]:
        return True
    before = _WORDS.findall(text[max(date.start - 20, 0) : date.start].lower())
    return not before or before[-1] in weekdays()


def _exists(date: Mention) -> bool:
    # Before 1582 every fourth year was a leap year, whatever its century.
    return not date.day or (
        0 < date.month <= 12 and date.day <= monthrange(date.year % 4, date.month)[1]
    )


def _readings(match: re.Match[str]) -> dict[str, Mention]:
    """The date for each order that the figures allow."""
    # 1.2.10 is a version, and 5-3-20 a score.
    if match["mark"] != "/" and len(match[0]) < 8:
        return {}
    a, b, c = map(int, match.group("a", "b", "c"))
    is_short = len(match["c"]) <= 2
    possible = {"d": (c, b, a), "M": (c, a, b)} if len(match["c"]) > 1 else {}
    if is_short and len(match["a"]) == 2:
        possible["y"] = (a, b, c)
    dates = {
        order: Mention(_in_full(year), *match.span(), month=month, day=day, is_short=is_short)
        for order, (year, month, day) in possible.items()
    }
    return {order: date for order, date in dates.items() if date.day and _exists(date)}


def _in_figures(match: re.Match[str], language: str, order: str) -> Mention | None:
    readings = _readings(match)
    # Korean writes 01. 1. 10 year first, and Czech day first.
    year_first = None if order == "y" else readings.pop("y", None)
    if year_first and ". " in match[0] and not language:
        return None
    if match["mark"] == "." and not order:
        order = "d"
    if not (dates := {readings[order]} if order in readings else set(readings.values())):
        return None
    date = min(dates)
    # As in "the 10-10-10 rule".
    if date.is_short and match["mark"] != "/" and match.string[date.end + 1 :][:1].islower():
        date = date._replace(is_certain=False)
    return date._replace(month=0, day=0, is_ambiguous=True) if len(dates) > 1 else date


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
    if not date.month or not (dash := _ENDS_IN_TO.match(text, low, date.start)):
        return date
    before = text[low : dash.start()]
    first: Mention | None
    if date.day and (dotted := _DAY_WITH_DOTS.search(before)):
        first = Mention(0, *dotted.span(), month=int(dotted[2] or date.month), day=int(dotted[1]))
    elif date.day:
        first = day_and_month(before, language)
    else:
        name = before.rpartition(" ")[2]
        first = Mention(0, len(before) - len(name), len(before), month=month_of(name, language))
    if not first or not first.month or not _exists(first) or first.end < len(before):
        return date
    year = date.year - ((first.month, first.day) > (date.month, date.day))
    return date._replace(year=year, month=first.month, day=first.day, start=low + first.start)


def without_ends(found: Sequence[Mention], text: str) -> list[Mention]:
    """A span of two whole dates counts as its start too."""
    ends = [
        last
        for first, last in pairwise(found)
        if first.month and _ENDS_IN_TO.fullmatch(in_plain_figures(text[first.end : last.start]))
    ]
    return [date for date in found if date not in ends]


def day_and_month(text: str, language: str = "") -> Mention | None:
    """The first that the text has, with the year 0."""
    text = in_plain_figures(text[:_MOST_READ])
    spellings = _WITHOUT_YEAR if re.search(r"(?<!\d)\d\d?(?!\d)", text) else []
    for match in (match for spelling in spellings for match in spelling.finditer(text)):
        name, day = match.groupdict().get("name"), int(match["day"])
        # Without a year, "3 may" and "2 out" are more likely words.
        month = month_of(name, language, not name.isascii()) if name else int(match["month"])
        date = Mention(0, match.start(), match.end(), month=month, day=day)
        if day and name != "may" and _exists(date):
            return date
    return None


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
    words = _WORDS.findall(_CLOCK.sub(" ", text).lower())
    return all(w in _AROUND_A_DATE or w in weekdays() or month_of(w, language) for w in words)
