"""The type of a cell's text, judged by its tokens."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from webkb_lab.page.values.amounts import LONGEST_VALUE, written
from webkb_lab.page.values.dates import is_date
from webkb_lab.page.values.vocabulary import scales

NUMBER, MONEY, DATE, LINK, TEXT = "number", "money", "date", "link", "text"

_LINK = re.compile(r"(?:(?:https?|ftp|file)://|mailto:|www\.|\.{0,2}/)\S+", re.IGNORECASE)
# What tables put where there is no value.
_BLANK = re.compile(r"[-–—?.*〃]*|n/?a|none|tb[ad]", re.IGNORECASE)
_MAJORITY = 0.7


@lru_cache(maxsize=50_000)
def type_of(text: str, language: str = "") -> str:
    """A bare 1971 is a number: only its column can show that it is a year."""
    if text and all(map(_LINK.fullmatch, text.split())):
        return LINK
    if len(text) > LONGEST_VALUE or not any(map(str.isdecimal, text)):
        return TEXT
    if text.isdecimal():
        return NUMBER
    if is_date(text, language):
        return DATE
    # A range of prices is money too, though it is no one value.
    parts = [text] if written(text) else re.split(r"\b ?[-–] ?", text, maxsplit=1)
    ends, known = [end for end in map(written, parts) if end], scales(language)
    has_unit = any(end.word not in ("", "%", "+") and end.word not in known for end in ends)
    if has_unit or len(ends) < len(parts):
        return TEXT
    return MONEY if any(end.currency for end in ends) else TEXT if ends[1:] else NUMBER


def is_blank(text: str) -> bool:
    return _BLANK.fullmatch(text) is not None


def column_type(cells: Iterable[str], language: str = "", least: float = _MAJORITY) -> str:
    """The type that most of the filled cells have. A bare number passes among prices or dates."""
    types = Counter(type_of(cell, language) for cell in cells if not is_blank(cell))
    for other in (MONEY, DATE):
        if types[other] and types[NUMBER]:
            more, fewer = sorted((other, NUMBER), key=lambda kind: -types[kind])
            types[more] += types.pop(fewer)
    commonest, count = (types.most_common(1) or [(TEXT, 0)])[0]
    return commonest if count >= least * types.total() else TEXT
