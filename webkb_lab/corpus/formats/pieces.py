"""What a reader gives: pages, and files that are left unread so that a worker can read them."""

import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import PathLike, note_read
from webkb_lab.corpus.document import Document, Found, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.page.limits import MAX_PAGE_BYTES, TOO_LARGE

# A file's path on disk, or a function that opens a member of an archive.
File = PathLike | Callable[[], IO[bytes]]
_USUAL_BYTES = 100_000
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@dataclass
class Unread:
    """A page or a WARC file that is yet to be opened, with what its place says of its pages."""

    name: str
    file: File
    label: str | None = None
    topic: str | None = None
    url: str | None = None
    drawn: str | None = None

    def documents(self) -> Iterator[Found]:
        if not callable(self.file):
            note_read(self.file)
        said: dict[str, Any] = {"label": self.label, "topic": self.topic, "drawn": self.drawn}
        if is_warc(self.name):
            for page in self._captures():
                yield replace(page, **said) if isinstance(page, Document) else page
            return
        try:
            yield Document(self.name, _content(self.file), self.url, **said)
        except InputError as error:
            yield Skipped(self.name, str(error))

    def _captures(self) -> Iterator[Found]:
        from webkb_lab.corpus.formats.warc import warc_pages

        kind = "a WACZ file" if self.name.lower().endswith(".wacz") else "a WARC file"
        with refusing_damage(self.name, kind):
            try:
                yield from warc_pages(self.name, lambda: _opened(self.file))
            except FileNotFoundError:
                yield Skipped(self.name, "there is no such file")


Piece = Found | Unread


def documents_in(pieces: Iterable[Piece]) -> Iterator[Found]:
    for piece in pieces:
        yield from piece.documents() if isinstance(piece, Unread) else [piece]


def read_list(name: str, file: File) -> bytes:
    """The content of a manifest or a list of URLs, without which there is no corpus."""
    if not callable(file):
        note_read(file)
    try:
        return _content(file)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


@contextmanager
def refusing_damage(name: object, kind: str) -> Iterator[None]:
    """A damaged archive is refused whole, since the number of lost pages cannot be known."""
    try:
        yield
    except PermissionError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error
    except _DAMAGE as error:
        raise InputError(
            f"{name} is truncated or is not {kind}; copy or download it again"
        ) from error


def _opened(file: File) -> IO[bytes]:
    if callable(file):
        return file()
    # Opening a pipe would wait for ever.
    if not stat.S_ISREG(os.stat(file).st_mode):  # noqa: PTH116 (pathlib is far slower)
        raise InputError("it is not a regular file")
    return open(file, "rb")  # noqa: PTH123


def _content(file: File) -> bytes:
    """An InputError gives the reason if it is too large or unreadable."""
    try:
        with _opened(file) as stream:
            # Making room for the largest page would take longer than reading a usual one.
            content = stream.read(_USUAL_BYTES)
            if len(content) == _USUAL_BYTES:
                content += stream.read(MAX_PAGE_BYTES)
    except FileNotFoundError as error:
        raise InputError("there is no such file") from error
    except (*_DAMAGE, NotImplementedError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"it cannot be read ({reason})") from error
    if len(content) > MAX_PAGE_BYTES:
        raise InputError(TOO_LARGE)
    return content
