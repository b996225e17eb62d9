"""Limits on one page, checked in linear time before any parser sees it.

The HTML parsing algorithm is quadratic in nesting, in the attributes of one tag, and in formatting
tags left open. Each limit is far above what real pages reach.
"""

import re
from collections import Counter

from webkb_lab.errors import InputError
from webkb_lab.text.memo import Memo, digest

MAX_PAGE_BYTES = 50_000_000
MAX_DEPTH = 5_000
MAX_ATTRIBUTES = 2_000
MAX_TAG_NAMES = 10_000
MAX_REOPENED_TAGS = 3_000_000
TOO_LARGE = f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB a page"

# A page shorter than this cannot reach any limit.
_HARMLESS_LENGTH = 4_000
_PASSED: Memo[None] = Memo(size=lambda _: 1, capacity=100_000)
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|script\b.*?(?:</script|\Z)|style\b.*?(?:</style|\Z)"
    r"|(/?)([a-z][^\s/>]*+)([^>]*+))",
    re.DOTALL,
)
_QUOTED = re.compile(r""""[^"]*+"?|'[^']*+'?""")
# Void tags, and tags that the next of their kind closes.
_NEVER_NESTED = frozenset(
    "a area base basefont body br col colgroup dd dt embed form frame head hr html img input "
    "li link meta nobr optgroup option p param source tbody tfoot thead track wbr".split()
)
_CELLS = frozenset({"td", "th", "tr"})
_FORMATTING = frozenset("b big code em font i s small strike strong tt u".split())
_SELF_CLOSING = frozenset("circle ellipse image line path polygon polyline rect stop use".split())


def check_page(html: str) -> None:
    """Refuse a page beyond the limits. Nesting is estimated from the tags alone."""
    if len(html) > MAX_PAGE_BYTES:
        raise InputError(TOO_LARGE)
    if len(html) >= _HARMLESS_LENGTH:
        _PASSED.get(digest(html), lambda: _check_tags(html))


def _check_tags(html: str) -> None:
    open_tags: Counter[str] = Counter()
    styles: set[tuple[str, str]] = set()
    depth = formatting = reopened = 0
    for closing, name, attributes in _TAG.findall(html.lower()):
        if len(attributes) > 2 * MAX_ATTRIBUTES:
            _check_attributes(attributes)
        if formatting and name not in _FORMATTING:
            # A parser opens unclosed formatting again in each block, three of a style at most.
            reopened += min(formatting, 3 * len(styles))
        if name in _CELLS:
            if formatting and open_tags["table"]:
                depth -= sum(open_tags.pop(tag, 0) for tag in _FORMATTING)
                formatting = 0
        elif name in _NEVER_NESTED or not name:
            continue
        elif closing:
            if open_tags.setdefault(name, 0):
                open_tags[name] -= 1
                depth -= 1
                formatting -= name in _FORMATTING
        elif not (name in _SELF_CLOSING and attributes.endswith("/")):
            open_tags[name] += 1
            depth += 1
            if name in _FORMATTING:
                formatting += 1
                styles.add((name, attributes))
            if depth > MAX_DEPTH:
                raise InputError(f"its tags nest deeper than the limit of {MAX_DEPTH:,}")
    if len(open_tags) > MAX_TAG_NAMES:
        raise InputError(f"it has more than the limit of {MAX_TAG_NAMES:,} different tag names")
    if reopened > MAX_REOPENED_TAGS:
        raise InputError(
            f"its unclosed formatting tags would nest over the limit of {MAX_REOPENED_TAGS:,} times"
        )


def _check_attributes(attributes: str) -> None:
    if len(_QUOTED.sub(" ", attributes).split()) > MAX_ATTRIBUTES:
        raise InputError(
            f"one of its tags has more than the limit of {MAX_ATTRIBUTES:,} attributes"
        )
