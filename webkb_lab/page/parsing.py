"""A page's source to its tree. No other module calls the parser."""

import re
from collections import Counter
from typing import cast

import turbohtml
from turbohtml import Element

from webkb_lab.page.repairs import repaired, without_tags
from webkb_lab.page.tags import INLINE_TAGS, NOT_TEXT

# It goes before each tag that ends a word, and between adjacent links, so an element's `text`
# keeps words apart. To HTML a form feed is a space; views that need the page's own can drop it.
WORD_END = "\f"
_ENDS_A_WORD = re.compile(
    rb"(?i)<(?=/?[a-z])(?:(?!/?(?:%s)[\s/>])|(?<=</a><))" % "|".join(sorted(INLINE_TAGS)).encode()
)

_MOST_NESTED_FRAMES = 3
# The parser nests no deeper. Below that it would take scripts for text, and lose links' words.
_MOST_DEPTH = 512
_DEEPEST = turbohtml.XPath("/*" * _MOST_DEPTH)
# A tag that is open this many times at once was never closed.
_RUNAWAY, _MOST_TRIES = 20, 4


def parse(source: bytes, frames: int = _MOST_NESTED_FRAMES) -> tuple[Element, list[Element]]:
    """The `<html>` element of a page in UTF-8, and the scripts that were taken out of it."""
    source = readable(source, frames)
    for _ in range(_MOST_TRIES):
        document = turbohtml.parse(source, encoding="utf-8", positions=False)
        if not (unclosed := _runaway_tags(document, source)):
            break
        source = without_tags(source, unclosed)
    taken = list(document.iter_elements(NOT_TEXT))
    for element in taken:
        element.extract()
    return cast(Element, document.root), [element for element in taken if element.tag == "script"]


def readable(source: bytes, frames: int = _MOST_NESTED_FRAMES) -> bytes:
    """The source as a parser should get it: repaired, and with the ends of words marked."""

    def body_of(framed: bytes) -> bytes:
        body = parse(framed, frames - 1)[0].find("body") if frames else None
        return body.encode(inner=True) if body else b""

    return _ENDS_A_WORD.sub(f"{WORD_END}<".encode(), repaired(source, body_of))


def _runaway_tags(document: turbohtml.Document, source: bytes) -> list[str]:
    """Those that nest the page too deep, as when each of a thousand rows leaves a `<font>` open."""
    if source.count(b"<") < _MOST_DEPTH // 2 or not (deepest := _DEEPEST(document)):
        return []
    around = cast(list[Element], deepest)[0].ancestors
    counts = Counter(node.tag for node in around if isinstance(node, Element))
    return [tag for tag, count in counts.items() if count >= _RUNAWAY]


def collapsed(text: str) -> str:
    return " ".join(text.split())
