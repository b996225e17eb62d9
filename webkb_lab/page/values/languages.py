"""A page's language tag as a locale of Babel, which has the Unicode CLDR's tables."""

from contextlib import suppress
from functools import lru_cache

from babel import Locale, UnknownLocaleError


@lru_cache(maxsize=200)
def locale_of(language: str) -> Locale | None:
    for tag in (language, language.partition("-")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(tag, sep="-")
    return None


@lru_cache(maxsize=200)
def month_numbers(
    language: str, widths: tuple[str, ...] = ("wide", "abbreviated")
) -> dict[str, int]:
    """By their names in lower case, without a final dot."""
    if (locale := locale_of(language)) is None:
        return {}
    names = {
        name.lower().rstrip("."): number
        for context in ("format", "stand-alone")
        for width in widths
        for number, name in locale.months[context][width].items()
    }
    return {name[:4]: number for name, number in names.items() if locale.language == "en"} | names
