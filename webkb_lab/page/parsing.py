"""A page's source to its tree. No other module calls the parser."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import cast

import turbohtml
from turbohtml import Element

from webkb_lab.page.repairs import repaired, runaways, without_tags
from webkb_lab.page.tags import INLINE_TAGS, NOT_TEXT

# It goes before each tag that ends a word, and between adjacent links, so an element's `text`
# keeps words apart. To HTML a form feed is a space; views that need the page's own can drop it.
WORD_END = "\f"
_ENDS_A_WORD = re.compile(
    rb"(?i)<(?=/?+(?:div|li|(?!(?:%s)[\s/>])[a-z])|(?<=</a><)/?[a-z])"  # the commonest first
    % "|".join(sorted(INLINE_TAGS)).encode()
)

_MOST_NESTED_FRAMES = 3
# The parser nests no deeper. Below that it would take scripts for text, and lose links' words.
_MOST_DEPTH = 512
_DEEPEST = turbohtml.XPath("/*" * _MOST_DEPTH)
# A tag that is open this many times at once was never closed.
_RUNAWAY, _MOST_TRIES = 20, 3
# Down there its time also grows with the square of the tags, which past this many takes seconds.
_MANY_TAGS, _SLICE = 20_000, 100_000


def parse(source: bytes, frames: int = _MOST_NESTED_FRAMES) -> tuple[Element, list[Element]]:
    """The `<html>` element of a page in UTF-8, and the scripts that were taken out of it."""
    root = _shallow_tree(readable(source, frames))
    taken = list(root.iter_elements(NOT_TEXT))
    for element in taken:
        element.extract()
    return root, [element for element in taken if element.tag == "script"]


def readable(source: bytes, frames: int = _MOST_NESTED_FRAMES) -> bytes:
    """The source as a parser should get it: repaired, and with the ends of words marked."""

    def body_of(framed: bytes) -> bytes:
        body = parse(framed, frames - 1)[0].find("body") if frames else None
        return body.encode(inner=True) if body else b""

    return _ENDS_A_WORD.sub(f"{WORD_END}<".encode(), repaired(source, body_of))


def _shallow_tree(source: bytes) -> Element:
    """Without the tags that nest it too deep, as when a thousand rows each leave a `<font>` open.

    The last resort is its text alone.
    """
    if source.count(b"<") < _MOST_DEPTH // 2:
        return _tree(source)
    for _ in range(_MOST_TRIES):
        for end in chain(_ends_of_deep_slices(source), [len(source)]):
            if around := _around_the_deepest(root := _tree(source[:end])):
                break
        else:
            return root
        unclosed = {tag for tag, count in Counter(around).items() if count >= _RUNAWAY}
        source = _without(source, runaways(source, unclosed))
    return _tree(without_tags(source, lambda tag, _: tag not in NOT_TEXT | {"title"}))


def _without(source: bytes, places: set[int]) -> bytes:
    return without_tags(source, lambda _, start: start in places)


def _ends_of_deep_slices(source: bytes) -> Iterator[int]:
    """Where to look first in a long page. A slice may only seem deep, as one in a script does."""
    starts = range(0, len(source), _SLICE) if source.count(b"<") > _MANY_TAGS else ()
    return (at + _SLICE for at in starts if _DEEPEST(_tree(source[at : at + _SLICE])))


def _around_the_deepest(root: Element) -> list[str]:
    """The tags that are open where the tree is as deep as it can be, if it is anywhere."""
    deepest = cast(list[Element], _DEEPEST(root))
    return [box.tag for box in deepest[0].ancestors if isinstance(box, Element)] if deepest else []


def _tree(source: bytes) -> Element:
    return cast(Element, turbohtml.parse(source, encoding="utf-8", positions=False).root)


def collapsed(text: str) -> str:
    return " ".join(text.split())
