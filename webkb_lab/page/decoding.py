"""A page's bytes to its text, and the one limit on a page."""

import re

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

MAX_PAGE_BYTES = 50_000_000
TOO_LARGE = f"it is larger than the limit of {MAX_PAGE_BYTES // 10**6} MB a page"
_CONTENT_TYPE = re.compile(r"^content-type:(.*)", re.IGNORECASE | re.MULTILINE)


def decode(content: bytes, content_type: str | None = None) -> str:
    """The text of a page, read as a browser would read it."""
    return html_to_unicode(content_type, content)[1]


def declared_encoding(html: str, headers: str = "") -> str:
    """What a page that is decoded already says that it was in."""
    declared = http_content_type_encoding(content_type_in(headers))
    return declared or html_body_declared_encoding(html[:4096]) or "utf-8"


def content_type_in(headers: str) -> str | None:
    found = _CONTENT_TYPE.search(headers)
    return found[1].strip() if found else None
