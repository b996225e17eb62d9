"""What a browser makes of each tag: where a word ends, where a block does, and what is unseen."""

import re
from collections.abc import Callable, Iterator, Mapping

from turbohtml import Element

# These may stand inside a word. Every other tag ends one.
INLINE_TAGS = frozenset(
    "a abbr acronym b bdi bdo big blink cite code data del dfn em font i ins kbd mark nobr q "
    "rb rp rt ruby s samp small span strike strong sub sup time tt u var wbr".split()
)
BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav "
    "noscript ol p pre section summary table tbody td tfoot th thead tr ul".split()
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# Code, and what repeats the text beside it: the readings of ruby, and a formula's source.
NOT_TEXT = frozenset("script style template iframe noembed rt rp annotation annotation-xml".split())
# Their words count as terms, but a browser draws a picture, a control or nothing in their place.
NOT_PROSE = frozenset("title svg select datalist textarea noframes video audio".split())
_MOST_SPANNED = {"colspan": 1000, "rowspan": 65534}

# React sends late content in such a hidden element, and a script moves it into place.
_STREAMED = re.compile(r"(?:.*[\W_])?S:[0-9a-f]+")
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)


def attributes_of(element: Element) -> dict[str, str]:
    """The parser's own mapping gives a `class` and the like as lists."""
    return {name: element.attr(name) or "" for name in element.attrs}


def is_hidden(attributes: Mapping[str, str]) -> bool:
    style = attributes.get("style")
    if "hidden" not in attributes and not (style and _HIDING.search(style)):
        return False
    return not _STREAMED.fullmatch(attributes.get("id", ""))


def picture_sources(attribute: Callable[[str], str | None]) -> Iterator[str]:
    """The likeliest first. Pages that load pictures late keep a placeholder in `src`."""
    for name in ("data-src", "data-original", "data-lazy-src", "src", "srcset", "data-srcset"):
        written = attribute(name) or ""
        yield "".join(written.split()[:1]) if "set" in name else written


def span_of(written: str | None, name: str = "colspan") -> int:
    """HTML reads the leading digits, so that `2;` is 2. A `rowspan` of 0 is all the rest."""
    digits = re.match(r"\s*\+?0*([0-9]{1,9})", written) if written else None
    span, most = int(digits[1]) if digits else 1, _MOST_SPANNED[name]
    return min(span, most) or (most if name == "rowspan" else 1)
