"""The language and region by which a page's numbers and dates are to be read."""

import re
from collections.abc import Sequence

from babel.languages import get_official_languages
from turbohtml.detect import detect_language

from webkb_lab.base.urls import host_of
from webkb_lab.page.values.vocabulary import locale_of

# Templates declare these on pages of any language and country.
OF_TEMPLATES = ("", "en", "en-us")
_LEAST_CONFIDENCE = 0.8
_SENTENCE = re.compile(r"(?:\b[^\W\dA-Z]+,? (?:\w+ )?){4}|[^\0-\u0e00\W]{10}")
_REGIONS = {"uk": "gb", "gov": "us", "edu": "us", "mil": "us"}
_REGIONS_BY_SIGN = {"£": "gb", "₹": "in", "A$": "au", "NZ$": "nz", "C$": "ca", "€": ""}
# These countries' domains are sold all over the world.
_GENERIC = ("io", "ai", "co", "tv", "me", "fm", "gg", "ly", "to", "cc", "sh")


def language_of(declared: str, blocks: Sequence[str], url: str) -> str:
    """The declared tag, unless it is a template's. Then the text, currency and address decide."""
    declared = declared.strip().replace("_", "-").lower()
    if declared not in OF_TEMPLATES:
        return declared
    text = " ".join(blocks)
    # Names of products and menus could be of any language.
    match = detect_language(" ".join(filter(_SENTENCE.search, blocks)))
    locale = locale_of(match.language or "") if match.confidence >= _LEAST_CONFIDENCE else None
    if locale and locale.language != "en":
        return locale.language
    # Whoever writes euros may well write 1.200 for twelve hundred.
    if not declared or (not locale and "€" in text):
        return ""
    regions = {region for sign, region in _REGIONS_BY_SIGN.items() if sign in text}
    ending = (host_of(url) or "").rpartition(".")[2]
    if ending in _REGIONS or (len(ending) == 2 and ending not in _GENERIC):
        regions = {_REGIONS.get(ending, ending)}
    elif declared == "en-us" and "$" in text:
        regions.add("us")
    region = regions.pop() if len(regions) == 1 else ""
    return f"en-{region}" if "en" in get_official_languages(region, de_facto=True) else "en"
