"""Bytes to text."""

from pathlib import Path

from w3lib.encoding import html_to_unicode

from webkb_lab.errors import InputError
from webkb_lab.files import PathLike


def decode(content: bytes, content_type: str | None = None) -> str:
    """The text of a page, manifest or word list, read as a browser would read it."""
    return html_to_unicode(content_type, content)[1]


def read_text(path: PathLike) -> str:
    """A list or a table that someone saved, in whatever encoding their editor chose."""
    try:
        return decode(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
