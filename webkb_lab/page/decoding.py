"""Bytes to text."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from webkb_lab.base.errors import InputError, warn
from webkb_lab.base.files import PathLike

# Such a domain makes Windows-1252, which Excel writes, the guess among the Latin encodings.
_WESTERN = "http://example.fr/"
_CONTENT_TYPE = re.compile(r"^content-type:(.*)", re.IGNORECASE | re.MULTILINE)


def decode(content: bytes, content_type: str | None = None) -> str:
    """The text of a page, read as a browser would read it."""
    return html_to_unicode(content_type, content)[1]


def decode_with_utf8(content: bytes, content_type: str | None) -> tuple[str, bytes]:
    """`decode`, and that text in UTF-8. Most pages came so, and need not be encoded again."""
    encoding, text = html_to_unicode(content_type, content)
    is_same = encoding == "utf-8" and "\ufffd" not in text and not content.startswith(BOM_UTF8)
    return text, content if is_same else text.encode()


def decode_typed(content: bytes, name: object) -> str:
    """The text of a manifest or a list. A few words are too little to guess from in silence."""
    encoding, text = html_to_unicode(None, content, url=_WESTERN)
    if not encoding.startswith("utf") and (sample := re.search(r"\w*[^\0-\x7f]\w*", text)):
        warn(
            f"{name} is not UTF-8, so it was read as {encoding}; if “{sample[0][:40]}” is "
            "misspelt, save it as UTF-8"
        )
    return text


def read_text(path: PathLike) -> str:
    """A list or a table that someone saved, in whatever encoding their editor chose."""
    try:
        return decode_typed(Path(path).expanduser().read_bytes(), path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def declared_encoding(html: str, headers: str = "") -> str:
    """What a page that is decoded already says that it was in."""
    declared = http_content_type_encoding(content_type_in(headers))
    return declared or html_body_declared_encoding(html[:4096]) or "utf-8"


def content_type_in(headers: str) -> str | None:
    found = _CONTENT_TYPE.search(headers)
    return found[1].strip() if found else None
