"""Years in text: those of dates in their common spellings, of seasons and spans, and bare ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# POSIX reads 69 as 1969, and 68 as 2068; pages speak of the past more than of the future.
_LAST_SHORT_YEAR = 39

# English, French, German, Spanish, Italian, Portuguese and Dutch.
_MONTH = (
    r"(?:jan(?:uary?|uari|v|vier|eiro)?|ene(?:ro)?|gennaio|f[eé][bv](?:r|ruary?|ruari|rier|rero|"
    r"braio|ereiro)?|m[aä]r(?:ch|s|z|zo|ço)?|maart|mrt|a[pbv]r(?:ile?)?|ma[yi]o?|maggio|mei|"
    r"ju[nl](?:e|y|i|io|ho)?|juin|juil(?:let)?|giugno|luglio|aug(?:ust(?:us)?)?|ao[uû]t?|agosto|"
    r"sep(?:t|tember|tembre|tiembre)?|settembre|setembro|o[ck]t(?:ober|obre|ubre)?|ottobre|outubro|"
    r"nov(?:ember|i?embre|embro)?|d[eé][cz](?:ember|embre|embro)?|dici?embre)\b\.?"
)
_SEASON = r"(?:spring|summer|fall|autumn|winter|q[1-4])\b"
_YEAR = r"(?:1\d{3}|20\d\d|2100)"
_DAY = r"(?:[0-2]?\d|3[01])"
_DAYS = rf"{_DAY}(?:st|nd|rd|th|er|\.)?(?: ?[-–]+ ?{_DAY}(?:st|nd|rd|th)?)?"
_NAMED = rf"(?:{_DAYS}(?: de | of |[ -])?{_MONTH}|{_MONTH}[ -]?{_DAYS}(?=[, -])|{_MONTH}|{_SEASON})"
_WHOLE = r"(?!\d|[.,]\d)"

_DATES = re.compile(
    rf"(?<![\w.]){_NAMED},?(?: de | of |[ /-])?(?P<named>{_YEAR}){_WHOLE}"
    rf"|(?<![\w.]){_NAMED},? ?['’](?P<quoted>\d\d)\b"
    rf"|(?<![\w.]){_DAY}(?P<mark>[ -]){_MONTH}(?P=mark)(?P<dashed>\d\d)(?![\w:])"
    rf"|(?<![\w./-])(?P<iso>{_YEAR})(?:(?P<a>[-/.])[01]?\d(?P=a){_DAY}(?!\d)| ?[年년]|,? {_MONTH})"
    rf"|(?<![\w./-]){_DAY}(?P<b>[-/.]) ?{_DAY}(?P=b) ?(?P<numeric>{_YEAR})(?!\d)"
    rf"|(?<![\w./-])(?:{_DAY}/{_DAY}/|[0-3]\d[-.][0-3]\d[-.])(?P<short>\d\d)(?![\w/-]|\.\d)"
    rf"|(?<![\w./-])(?:0?[1-9]|1[0-2])/(?P<monthly>(?:19|20)\d\d)(?![\w/-])",
    re.IGNORECASE,
)
_CERTAIN = ("named", "quoted", "dashed", "iso", "numeric", "short", "monthly")
_BARE = re.compile(
    rf"(?<![\w/#$€£¥₹+=~-])(?<!\d[.,:–])(?P<year>{_YEAR})"
    r"(?:s|[a-d]|(?P<span> ?(?:--?|[–—/]|to) ?(?P<end>\d{1,4}|present|now|date))|-(?!\w))?"
    r"(?![\w%€$£]|[.,:/-]\d)",
    re.IGNORECASE,
)
# Words that make the number after them, or before them, something other than a year.
_COUNTED_BEFORE = re.compile(
    r"(?:\b(?:pp?|pages?|nos?|nr|num|number|vol|volume|room|suite|box|ext|tel|phone|fax|rfc|tr|"
    r"report|memo|lncs|iso|isbn|issn|id|model|route|port|rs|usd|eur|gbp|scored?|runs)\b\.?:?"
    r"|[#$€£]) ?$",
    re.IGNORECASE,
)
_COUNTED_AFTER = re.compile(
    r" ?(?:[%€$£]|(?:runs|points|pts|pages|views|votes|words|bytes|[kmg]b|km|kg|m|mm|ft|miles|sq|"
    r"people|units|items|times|reviews|posts|usd|eur|dollars|euros|x)\b)",
    re.IGNORECASE,
)
_CLOCK = (
    r"\d\d?:\d\d(?::\d\d)?(?:\.\d+)? ?(?:[ap]\.?m\.?)? ?(?:z|utc|gmt|[ecmp][sde]t|[-+][\d:]{4,5})?"
)
_AROUND_A_DATE = re.compile(
    rf"t?{_CLOCK}|{_NAMED}|\b(?:on|at|to|c|ca|circa|uhr|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|"
    rf"sat(?:ur)?|sun)(?:day)?)\b|\b{_DAY}\b|[\W月日월일]",
    re.IGNORECASE,
)
DAY_AND_MONTH = re.compile(rf"\b(?:{_DAYS} {_MONTH}|{_MONTH} {_DAYS})", re.IGNORECASE)
_LONGEST_SPAN = 120


class Mention(NamedTuple):
    """A year in a text. `is_certain` is false for four digits that could be any number."""

    year: int
    start: int
    end: int
    is_certain: bool


def mentions(text: str) -> list[Mention]:
    """In the order of the text. A span such as 2003-04 counts as its first year."""
    dates = list(_full_dates(text))
    taken = {at for date in dates for at in range(date.start, date.end)}
    bare = [found for found in _bare_years(text) if found.start not in taken]
    return sorted([*dates, *bare], key=lambda found: found.start)


def is_date(text: str) -> bool:
    """Whether the text is a date or a span, with nothing else but a weekday or a time."""
    found = mentions(text)
    if not found and not DAY_AND_MONTH.search(text):
        return False
    if len(found) == 1 and text.strip(".,*+#-") == str(found[0].year) != text:
        return False
    for mention in reversed(found):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    return not _AROUND_A_DATE.sub("", text)


def _full_dates(text: str) -> Iterator[Mention]:
    for match in _DATES.finditer(text):
        year = int(next(filter(None, match.group(*_CERTAIN))))
        if year < 100:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        yield Mention(year, *match.span(), is_certain=True)


def _bare_years(text: str) -> Iterator[Mention]:
    for match in _BARE.finditer(text):
        year, (start, end) = int(match["year"]), match.span()
        counted = _COUNTED_BEFORE.search(text, max(0, start - 12), start)
        if not counted and not _COUNTED_AFTER.match(text, end) and _is_span(year, match["end"]):
            yield Mention(year, start, end, is_certain=False)


def _is_span(year: int, end: str | None) -> bool:
    """1999-00 is a season and 2003-04 may be a month, but 1971-1203 is neither."""
    if not end or not end.isdigit():
        return True
    return len(end) <= 2 or 0 <= int(end) - year <= _LONGEST_SPAN
