"""Two compiled passes over the tags of a page's UTF-8 source, before it is parsed.

Regular expressions take three times as long to add the spaces, and twice as long just to list the
tags. Together that is more than the parse itself.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from webkb_lab.base.compiled import compiled

# These may stand inside a word. Every other tag ends one.
INLINE_TAGS = (
    "a abbr acronym b bdi bdo big blink cite code data del dfn em font i ins kbd mark nobr q "
    "rb rp rt ruby s samp small span strike strong sub sup time tt u var wbr"
).split()

_INLINE, _FORMATTING, _CELL, _NEVER_NESTED, _SELF_CLOSING, _TABLE = (1 << bit for bit in range(6))
_NAMES = {
    _INLINE: INLINE_TAGS,
    _FORMATTING: "b big code em font i s small strike strong tt u".split(),
    _CELL: ["td", "th", "tr"],
    # Void tags, and tags that the next of their kind closes.
    _NEVER_NESTED: (
        "a area base basefont body br col colgroup dd dt embed form frame head hr html img input "
        "li link meta nobr optgroup option p param source tbody tfoot thead track wbr"
    ).split(),
    _SELF_CLOSING: "circle ellipse image line path polygon polyline rect stop use".split(),
    _TABLE: ["table"],
}
_SLOTS = 2**14
# The attributes of a shorter tag are not counted.
_SHORT_TAG = 4_000
_MOST_NAMES, _MOST_STYLES = 12_000, 2_000
_LONG_TAG = re.compile(rb"<[a-zA-Z/][^>]{%d}" % (_SHORT_TAG - 2))
_WORD_END = re.compile(
    rb"(?i)<(?=/?[a-z])(?:(?!/?(?:%s)[\s/>])|(?<=</a><))" % "|".join(INLINE_TAGS).encode()
)
_OPEN, _CLOSE, _SLASH, _SPACE, _A, _Z = b"<>/ az"
_QUOTES = tuple(b"\"'")
_LOWER = 32
_LINK_END = tuple(b"</a>")
_COMMENT, _COMMENT_END, _SCRIPT, _SCRIPT_END, _STYLE, _STYLE_END = (
    np.frombuffer(text, np.uint8)
    for text in (b"<!--", b"-->", b"<script", b"</script", b"<style", b"</style")
)


class Extent(NamedTuple):
    """The deepest nesting, the most attributes of one tag, the number of different tag names,
    and how often a parser would open unclosed formatting again."""

    depth: int
    attributes: int
    names: int
    reopened: int


class _Start:
    """For a page or two, patterns are done before the compiler has started."""

    bytes_left = 2_000_000

    def is_early(self, source: bytes) -> bool:
        self.bytes_left -= len(source)
        return self.bytes_left > 0


_START = _Start()


def is_plainly_small(source: bytes, most_tags: int) -> bool:
    """Whether a look, for one of a process's first pages, shows few tags and only short ones."""
    is_few = _START.is_early(source) and source.count(b"<") <= most_tags
    return is_few and not _LONG_TAG.search(source)


def extent_of(source: bytes) -> Extent:
    return Extent(*_extent(np.frombuffer(source, np.uint8), *_known_tags()))


def spaced(source: bytes) -> bytes:
    """The source with a space before each tag that ends a word, and between adjacent links."""
    if _START.is_early(source):
        return _WORD_END.sub(b" <", source)
    return _spaced(np.frombuffer(source, np.uint8), *_known_tags()[:2]).tobytes()


@compiled()
def _spaced(page: np.ndarray, keys: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    out, added = np.empty(len(page) + len(page) // 2, np.uint8), 0
    for at, byte in enumerate(page):
        if byte == _OPEN and _name_start(page, at):
            start = _name_start(page, at)
            end = _name_end(page, start, start + 8)
            kind = kinds[_slot(keys, _key(page, start, end))]
            if not kind & _INLINE or end == len(page) or _follows_link(page, at):
                out[at + added] = _SPACE
                added += 1
        out[np.uint64(at + added)] = byte
    return out[: len(page) + added]


@compiled()
def _extent(
    page: np.ndarray, keys: np.ndarray, kinds: np.ndarray, formats: np.ndarray
) -> tuple[int, int, int, int]:
    keys, left_open, is_seen = keys.copy(), np.zeros(_SLOTS, np.int32), np.zeros(_SLOTS, np.bool_)
    stop = tables = depth = deepest = attributes = names = styles = formatting = reopened = 0
    while stop < len(page) and names < _MOST_NAMES:
        at = _next(page, stop, _OPEN)
        if not (_name_start(page, at) or _has(page, at, _COMMENT)):
            stop = at + 1
            continue
        start, end, stop = _tag_at(page, at)
        key = _key(page, start, end)
        slot = _slot(keys, key)
        kind = kinds[slot] if end > start else _NEVER_NESTED
        if end > start and stop - end > _SHORT_TAG:
            attributes = max(attributes, _count_attributes(page, end, stop))
        if not kind & _FORMATTING:
            # A parser opens unclosed formatting again in each block, three of a style at most.
            reopened += min(formatting, 3 * styles)
        if kind & _CELL and formatting and tables:
            left_open[formats] = 0
            depth, formatting = depth - formatting, 0
        if kind & (_CELL | _NEVER_NESTED) or (kind & _SELF_CLOSING and page[stop - 1] == _SLASH):
            continue
        names += not is_seen[slot]
        keys[slot], is_seen[slot] = key, True
        step = 1 if page[start - 1] != _SLASH else -min(left_open[slot], 1)
        left_open[slot] += step
        depth += step
        tables += step if kind & _TABLE else 0
        deepest = max(deepest, depth)
        if kind & _FORMATTING:
            formatting += step
            if step > 0 and styles < _MOST_STYLES:
                key = _key(page, start - 1, stop)
                styles += keys[_slot(keys, key)] == 0
                keys[_slot(keys, key)] = key
    return deepest, attributes, names, reopened


@compiled()
def _tag_at(page: np.ndarray, at: int) -> tuple[int, int, int]:
    """Where its name starts and ends, and where it stops. A comment or a script has no name."""
    if _has(page, at, _COMMENT):
        return at, at, _past(page, at + len(_COMMENT), _COMMENT_END)
    start = _name_start(page, at)
    end = _name_end(page, start, len(page))
    if end - at == len(_SCRIPT) and _has(page, at, _SCRIPT):
        return end, end, _past(page, end, _SCRIPT_END)
    if end - at == len(_STYLE) and _has(page, at, _STYLE):
        return end, end, _past(page, end, _STYLE_END)
    return start, end, _next(page, end, _CLOSE)


@compiled()
def _count_attributes(page: np.ndarray, at: int, stop: int) -> int:
    count, in_word = 0, False
    while at < stop:
        if page[at] in _QUOTES:
            at, in_word = _next(page[:stop], at + 1, page[at]), False
        else:
            count += not in_word and not _is_space(page[at])
            in_word = not _is_space(page[at])
        at += 1
    return count


@compiled()
def _name_start(page: np.ndarray, at: int) -> int:
    """0 if the `<` at this place starts no tag."""
    at += 1 + (at + 1 < len(page) and page[at + 1] == _SLASH)
    return at if at < len(page) and _A <= page[at] | _LOWER <= _Z else 0


@compiled()
def _name_end(page: np.ndarray, at: int, stop: int) -> int:
    stop = min(stop, len(page))
    while at < stop and not (_is_space(page[at]) or page[at] in (_SLASH, _CLOSE)):
        at += 1
    return at


@compiled()
def _follows_link(page: np.ndarray, at: int) -> bool:
    return at >= 4 and (page[at - 4], page[at - 3], _lower(page[at - 2]), page[at - 1]) == _LINK_END


@compiled()
def _next(page: np.ndarray, at: int, byte: int) -> int:
    # An unsigned index spares the test for a negative one.
    while at < len(page) and page[np.uint64(at)] != byte:
        at += 1
    return at


@compiled()
def _past(page: np.ndarray, at: int, text: np.ndarray) -> int:
    at = _next(page, at, text[0])
    while at < len(page) and not _has(page, at, text):
        at = _next(page, at + 1, text[0])
    return min(at + len(text), len(page))


@compiled()
def _has(page: np.ndarray, at: int, text: np.ndarray) -> bool:
    same = 0
    while same < len(text) and at + same < len(page) and _lower(page[at + same]) == text[same]:
        same += 1
    return same == len(text)


@compiled()
def _is_space(byte: int) -> bool:
    return byte == _SPACE or 9 <= byte <= 13


@compiled()
def _lower(byte: int) -> int:
    return byte | _LOWER if _A <= byte | _LOWER <= _Z else byte


@compiled()
def _key(page: np.ndarray, start: int, end: int) -> int:
    """A number for some bytes in any case. Up to seven bytes, no two texts share one."""
    key = 0
    for at in range(start, end):
        key = key * 257 + _lower(page[at]) + 1
    return key


@compiled()
def _slot(keys: np.ndarray, key: int) -> int:
    """Where a hash table has the key, or would put it."""
    slot = key % (_SLOTS - 3)
    while keys[slot] and keys[slot] != key:
        slot = (slot + 1) % _SLOTS
    return slot


@cache
def _known_tags() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A hash table of names, the kinds of each slot, and the slots of formatting tags."""
    keys, kinds = np.zeros(_SLOTS, np.int64), np.zeros(_SLOTS, np.uint8)
    for kind, names in _NAMES.items():
        for name in names:
            key = _key(np.frombuffer(name.encode(), np.uint8), 0, len(name))
            slot = _slot(keys, key)
            keys[slot], kinds[slot] = key, kinds[slot] | kind
    return keys, kinds, np.flatnonzero(kinds & _FORMATTING)
