"""Limits on one page, checked in linear time before any parser sees it.

The HTML parsing algorithm is quadratic in nesting, in the attributes of one tag, and in formatting
tags left open. Each limit is far above what real pages reach.
"""

from webkb_lab.base.errors import InputError
from webkb_lab.page.prescan import extent_of, is_plainly_small
from webkb_lab.page.table import Html, as_text

MAX_PAGE_BYTES = 50_000_000
MAX_DEPTH = 5_000
MAX_ATTRIBUTES = 2_000
MAX_TAG_NAMES = 10_000
MAX_REOPENED_TAGS = 3_000_000
TOO_LARGE = f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB a page"

# A page shorter than this cannot reach any limit.
_HARMLESS_LENGTH = 4_000
# Nor can so few tags, if they are short: half of them, reopened in the other half, are 2,250,000.
_HARMLESS_TAGS = 3_000


def checked(html: str) -> bytes:
    """The page as UTF-8, unless it is beyond a limit."""
    check(source := encoded(html))
    return source


def encoded(html: Html) -> bytes:
    source = html if isinstance(html, str) else html.utf8
    if len(source) > MAX_PAGE_BYTES and len(as_text(html)) > MAX_PAGE_BYTES:
        raise InputError(TOO_LARGE)
    return source.encode("utf-8", "ignore") if isinstance(source, str) else bytes(source)


def check(source: bytes) -> None:
    """Nesting is estimated from the tags alone."""
    if len(source) < _HARMLESS_LENGTH or is_plainly_small(source, _HARMLESS_TAGS):
        return
    extent = extent_of(source)
    if extent.attributes > MAX_ATTRIBUTES:
        raise InputError(
            f"one of its tags has more than the limit of {MAX_ATTRIBUTES:,} attributes"
        )
    if extent.depth > MAX_DEPTH:
        raise InputError(f"its tags nest deeper than the limit of {MAX_DEPTH:,}")
    if extent.names > MAX_TAG_NAMES:
        raise InputError(f"it has more than the limit of {MAX_TAG_NAMES:,} different tag names")
    if extent.reopened > MAX_REOPENED_TAGS:
        raise InputError(
            f"its unclosed formatting tags would nest over the limit of {MAX_REOPENED_TAGS:,} times"
        )
