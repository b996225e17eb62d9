"""Bytes to text."""

from w3lib.encoding import html_to_unicode


def decode(content: bytes, content_type: str | None = None) -> str:
    """The text of a page, manifest or word list, read as a browser would read it."""
    return html_to_unicode(content_type, content)[1]
