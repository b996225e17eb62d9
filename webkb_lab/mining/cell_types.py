"""The type of a cell's text, judged by its tokens."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import regex

from webkb_lab.mining.dates import is_date

NUMBER, MONEY, DATE, LINK, TEXT = "number", "money", "date", "link", "text"

_DIGITS = r"(?:\d+(?:[.,'’]\d+| \d{3}\b)*|[.,]\d+)"
_CURRENCY = (
    r"(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|SEK|PLN|RM|Rs\.?|kr\.?|zł|Kč|円|元)"
)
_AMOUNT = rf"{_DIGITS}(?:[.,]-|[kKmM]|bn)?"
_PRICE = rf"[-+−]?(?:{_CURRENCY} ?-?{_AMOUNT}(?: ?{_CURRENCY})?|{_AMOUNT} ?{_CURRENCY})"
_MONEY = regex.compile(rf"{_PRICE}(?: ?[-–] ?(?:{_PRICE}|{_AMOUNT}))? ?\*?")
_NUMBER = re.compile(rf"[-+−#]?{_DIGITS}(?:\.| ?%|[kKM*+†])?")
_LINK = re.compile(r"(?:(?:https?|ftp|file)://|mailto:|www\.|\.{0,2}/)\S+", re.IGNORECASE)
_LONGEST_VALUE = 60
# What tables put where there is no value.
_BLANK = re.compile(r"[-–—?.*]*|n/?a|none|tb[ad]", re.IGNORECASE)
_MAJORITY = 0.7


def type_of(text: str) -> str:
    """A bare 1971 is a number: only its column can show that it is a year."""
    if len(text) <= _LONGEST_VALUE:
        return _value_type(text)
    return LINK if all(map(_LINK.fullmatch, text.split())) else TEXT


@lru_cache(maxsize=50_000)
def _value_type(text: str) -> str:
    if text and all(map(_LINK.fullmatch, text.split())):
        return LINK
    if not any(map(str.isdigit, text)):
        return TEXT
    if not text.isdigit() and is_date(text):
        return DATE
    return NUMBER if _NUMBER.fullmatch(text) else MONEY if _MONEY.fullmatch(text) else TEXT


def is_blank(text: str) -> bool:
    return _BLANK.fullmatch(text) is not None


def column_type(cells: Iterable[str]) -> str:
    """The type that most of the filled cells have."""
    types = Counter(type_of(cell) for cell in cells if not is_blank(cell))
    if types[DATE] and types[NUMBER] > types[DATE]:
        types[NUMBER] += types.pop(DATE)
    commonest, count = (types.most_common(1) or [(TEXT, 0)])[0]
    return commonest if count >= _MAJORITY * types.total() else TEXT
