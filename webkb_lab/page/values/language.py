"""A text's language, and the language and region by which a page's values are to be read."""

import re
from collections.abc import Sequence
from functools import cache

from babel.languages import get_official_languages
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from webkb_lab.base.urls import host_of

# Templates declare these on pages of any language and country.
OF_TEMPLATES = ("", "en", "en-us")
_LEAST_CONFIDENCE, _SAMPLE = 0.8, 300
_SENTENCE = re.compile(r"(?:\b[^\W\dA-Z]+,? (?:\w+ )?){4}|[^\0-\u0e00\W]{10}")
_REGIONS = {"uk": "gb", "gov": "us", "edu": "us", "mil": "us"}
_REGIONS_BY_SIGN = {"£": "gb", "₹": "in", "A$": "au", "NZ$": "nz", "C$": "ca", "€": ""}
# These countries' domains are sold all over the world.
_GENERIC = ("io", "ai", "co", "tv", "me", "fm", "gg", "ly", "to", "cc", "sh")


@cache
def _identifier() -> LanguageIdentifier:
    """Without the dialects, which have no code of two letters."""
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2])
    return identifier


def spoken_in(text: str, least_confidence: float = 0.3) -> str:
    """Its ISO 639-1 code, such as `de`; empty if the text says too little."""
    if not any(map(str.isalpha, text)):
        return ""
    # The start, the middle and the end, since any of them may be a quote or a notice.
    if len(text) > 3 * _SAMPLE:
        text = f"{text[:_SAMPLE]} {text[len(text) // 2 :][:_SAMPLE]} {text[-_SAMPLE:]}"
    code, confidence = _identifier().classify(text)
    return code if confidence >= least_confidence else ""


def language_of(declared: str, blocks: Sequence[str], url: str) -> str:
    """The declared tag, unless it is a template's. Then the text, currency and address decide."""
    declared = declared.strip().replace("_", "-").lower()
    if declared not in OF_TEMPLATES:
        return declared
    text = " ".join(blocks)
    # Names of products and menus could be of any language.
    spoken = spoken_in(" ".join(filter(_SENTENCE.search, blocks)), _LEAST_CONFIDENCE)
    if spoken not in ("", "en"):
        return spoken
    # Whoever writes euros may well write 1.200 for twelve hundred.
    if not declared or (not spoken and "€" in text):
        return ""
    regions = {region for sign, region in _REGIONS_BY_SIGN.items() if sign in text}
    ending = (host_of(url) or "").rpartition(".")[2]
    if ending in _REGIONS or (len(ending) == 2 and ending not in _GENERIC):
        regions = {_REGIONS.get(ending, ending)}
    elif declared == "en-us" and "$" in text:
        regions.add("us")
    region = regions.pop() if len(regions) == 1 else ""
    return f"en-{region}" if "en" in get_official_languages(region, de_facto=True) else "en"
