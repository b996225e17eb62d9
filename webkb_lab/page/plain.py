"""A plain text as a page, so that all that reads pages reads texts too."""

import re
from html import escape

# Features and the main text ask for this mark. Saved corpora have it, so it must not change.
MARK = "data-plain-text"
_OPENING = f"<html {MARK}><body>"


def as_page(text: str) -> str:
    """Each line is a paragraph."""
    lines = filter(None, map(str.strip, re.split(r"[\r\n]+", text.replace("\0", " "))))
    return _OPENING + "".join(f"<p>{escape(line, quote=False)}</p>" for line in lines)


def is_plain(html: str) -> bool:
    return html.startswith(_OPENING)
