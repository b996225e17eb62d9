"""The words and signs of dates and amounts, from Babel's tables."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.units import format_unit

from webkb_lab.base.errors import InputError

# Pages often declare no language, or their template's, so these are always tried.
LANGUAGES = "en de fr es it pt nl pl ru tr sv cs fi hu el uk id".split()
LANGUAGES += "ar ar-SY ar-MA ar-TN hi th ja zh ko".split()
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
# What is written, though the tables lack it.
_MORE_SCALES = {"mn": 6, "mm": 6, "bn": 9, "tn": 12, "lakh": 5, "lakhs": 5, "crore": 7, "cr": 7}
_MORE_SCALES |= {"billions": 9, "lac": 5, "lacs": 5, "crores": 7, "tsd": 3, "千": 3, "百万": 6}
_MORE_CURRENCIES = "Rs Rs. RM Fr. kr. TL lei Euro euro euros dollars".split()
_MORE_CURRENCIES += "лв лв. руб руб. грн 円 元 원 บาท".split()
_MORE_MONTHS = {"sept": 9, "अक्टूबर": 10, "अक्तूबर": 10, "सितम्बर": 9, "नवम्बर": 11, "दिसम्बर": 12}
_CODES_THAT_ARE_WORDS = frozenset({"ALL", "AMD", "CUP", "CVE", "PHP", "TOP"})
_ERAS_THAT_ARE_WORDS = frozenset({"i.e", "SM", "MS", "M", "م"})
_OPTIONAL_MARKS = str.maketrans("أإآ\u095e", "ااا\u092b", "\u093c")
_UNUSUAL = re.compile(r"[^\x20-\x7e]")
_PLAIN = {"٫": "\0", "٬": "'", "−": "-", "’": "'"} | dict.fromkeys("．，／％（）：－", "")


@lru_cache(maxsize=200)
def locale_of(language: str) -> Locale | None:
    for tag in (language, language.partition("-")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(tag, sep="-")
    return None


def check_language(language: str | None) -> None:
    if language is not None and locale_of(str(language).replace("_", "-")) is None:
        raise InputError(f"unknown language {language!r}; give a tag such as de, en-GB or en-US")


def in_plain_figures(text: str) -> str:
    """With the digits, signs and spaces of all scripts as ASCII's. Its length stays the same."""
    return text if text.isascii() else _UNUSUAL.sub(lambda found: _plain(found[0]), text)


@cache
def _plain(letter: str) -> str:
    if letter.isdecimal():
        return str(int(letter))
    if letter.isspace() or letter in "\u200e\u200f\u061c\u200b\ufeff":
        return " "
    return _PLAIN.get(letter, letter) or unicodedata.normalize("NFKC", letter)


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(words), key=lambda word: (-len(word), word))))


def _locales() -> list[Locale]:
    return list(filter(None, map(locale_of, LANGUAGES)))


def month_of(name: str, language: str, is_sure: bool = False) -> int:
    """The month's number, or 0.

    Other languages' names are words too: `set 2003`, and in English `Mars 2020`. So their short
    names, and on an English page all of them, count only in what `is_sure` to be a date.
    """
    return _months(language, is_sure).get(_spelled(name.strip(" .:")), 0)


def _spelled(name: str) -> str:
    """Without the dots and hooks of Hindi and Arabic, which writers may leave out."""
    return name.lower().translate(_OPTIONAL_MARKS)


@lru_cache(maxsize=200)
def _months(language: str, is_sure: bool) -> dict[str, int]:
    both = ["wide", "abbreviated"]
    foreign = both if is_sure else [] if language.startswith("en") else ["wide"]
    tables = [(other, foreign) for other in reversed(LANGUAGES)] + [("en", both), (language, both)]
    return _MORE_MONTHS | {
        _spelled(name.rstrip(".")): number
        for tag, widths in tables
        if (locale := locale_of(tag))
        for width in widths
        for context in ("format", "stand-alone")
        for number, name in locale.months[context][width].items()
    }


@cache
def weekdays() -> frozenset[str]:
    widths = (one.days["format"][w] for one in _locales() for w in ("wide", "abbreviated"))
    return frozenset(name.lower().rstrip(".") for names in widths for name in names.values())


@cache
def eras(number: int) -> str:
    """A pattern for the names of the years before Christ (0), or after (1)."""
    names = {locale.eras["abbreviated"][number] for locale in _locales()}
    names |= [{"BCE", "B.C.", "B.C.E."}, {"CE", "A.D.", "C.E."}][number]
    close = {in_plain_figures(name).replace(". ", ".").rstrip(".") for name in names}
    return rf"(?:{any_of(close - _ERAS_THAT_ARE_WORDS)})".replace(r"\.", r"\. ?") + r"\.?"


@cache
def year_words() -> frozenset[str]:
    named = (format_unit(1, "duration-year", "long", locale=one) for one in _locales())
    return frozenset(name.replace("1", "").strip().lower() for name in named)


@lru_cache(maxsize=200)
def scales(language: str) -> dict[str, int]:
    """The power of ten of words such as `million` and `Mrd`. The page's language wins."""
    own = locale_of(language)
    found = {word: n for one in reversed(_locales()) for word, n in _scales_of(one).items()}
    # Short words mean other things elsewhere: `mil` is a thousand in Spanish, and slang in English.
    found = {w: n for w, n in found.items() if len(w) > 3 or not w.isascii() or w in ("mio", "mrd")}
    return found | _scales_of(Locale("en")) | _MORE_SCALES | (_scales_of(own) if own else {})


def _scales_of(locale: Locale) -> dict[str, int]:
    found = {}
    for forms in (locale.compact_decimal_formats[width] for width in ("short", "long")):
        for size, form in (pair for sizes in forms.values() for pair in sizes.items()):
            written = in_plain_figures(form.pattern).partition(";")[0]
            if "0" in written and (word := re.sub("[0']", "", written).strip(" .").lower()):
                found[word] = len(size) - written.count("0")
    return found


@cache
def currencies() -> str:
    """A pattern of the module `regex` for a currency's sign, its code or its local short name."""
    periods = (one for land in get_global("territory_currencies").values() for one in land)
    codes = {code for code, _, end, is_tender in periods if is_tender and not end}
    local = (sign for one in _locales() for sign in one.currency_symbols.values())
    short = {sign for sign in local if sign.isalpha() and not sign.isupper() and len(sign) == 2}
    words = any_of([*codes - _CODES_THAT_ARE_WORDS, *short, *_MORE_CURRENCIES])
    signed = r"(?:(?<![A-Za-z])[A-Z]{1,3}|US )?\p{Sc}(?: ?(?:US|CA|AU)\b)?"
    return rf"(?:{signed}|(?<![A-Za-z])(?:{words})(?![A-Za-z]))"


def decimal_mark(language: str) -> str:
    locale = locale_of(language)
    return locale.number_symbols["latn"]["decimal"] if locale else ""


@lru_cache(maxsize=200)
def date_order(language: str) -> str:
    """`d`, `M` or `y`, whichever is first. Plain `en` does not say."""
    locale = locale_of(language)
    if locale is None or str(locale) == "en":
        return ""
    return re.sub("[^dMy]", "", locale.date_formats["short"].pattern)[:1]
