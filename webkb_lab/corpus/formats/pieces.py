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
from typing import IO

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import PathLike, note_read
from webkb_lab.corpus.document import Document, Found, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.page.decoding import MAX_PAGE_BYTES, TOO_LARGE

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
    others: dict[str, str] | None = None

    def documents(self) -> Iterator[Found]:
        said = {key: vars(self)[key] for key in ("label", "topic", "drawn", "others")}
        if is_warc(self.name):
            for page in self._captures():
                yield replace(page, **said) if isinstance(page, Document) else page
        elif isinstance(content := _content(self.name, self.file), Skipped):
            yield content
        else:
            yield Document(self.name, content, self.url, **said)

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
    if isinstance(content := _content(name, file), Skipped):
        raise InputError(f"{name}: {content.reason}")
    return content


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
    status = os.stat(file)  # noqa: PTH116 (pathlib is far slower)
    # Opening a pipe would wait for ever.
    if not stat.S_ISREG(status.st_mode):
        raise OSError("it is not a regular file")
    note_read(file, status)
    return open(file, "rb", _USUAL_BYTES)  # noqa: PTH123


def _content(name: str, file: File) -> bytes | Skipped:
    try:
        with _opened(file) as stream:
            # Making room for the largest page would take longer than reading a usual one.
            content = stream.read(_USUAL_BYTES)
            if len(content) == _USUAL_BYTES:
                content += stream.read(MAX_PAGE_BYTES)
    except FileNotFoundError:
        return Skipped(name, "there is no such file")
    except (*_DAMAGE, NotImplementedError) as error:
        return Skipped(name, f"it cannot be read ({getattr(error, 'strerror', None) or error})")
    return content if len(content) <= MAX_PAGE_BYTES else Skipped(name, TOO_LARGE)
