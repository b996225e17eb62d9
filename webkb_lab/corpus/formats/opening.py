"""Opening a file that lies on disk or inside an archive."""

import lzma
import os
import posixpath
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import ReplacesInput, note_read
from webkb_lab.page.limits import MAX_PAGE_BYTES, TOO_LARGE

Opener = Callable[[], IO[bytes]]
_USUAL_BYTES = 100_000

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


def clean_name(name: str) -> str:
    """One spelling of a relative path, whichever system wrote it."""
    name = name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    return posixpath.normpath(unicodedata.normalize("NFC", name))


@dataclass(frozen=True, slots=True)
class FileOpener:
    """Opens a file on disk, in this process or in another."""

    path: Path | str

    def __call__(self) -> IO[bytes]:
        status = os.stat(self.path)  # noqa: PTH116 (Path's is far slower)
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError("it is not a regular file")
        note_read(self.path, status)
        return open(self.path, "rb")  # noqa: PTH123


def read_bytes(opener: Opener) -> bytes:
    """A file's content. Raises InputError with the reason if it is too large or unreadable."""
    try:
        with opener() as file:
            # Making room for the largest page would take longer than reading a usual one.
            content = file.read(_USUAL_BYTES)
            if len(content) == _USUAL_BYTES:
                content += file.read(max(MAX_PAGE_BYTES + 1 - _USUAL_BYTES, 0))
    except FileNotFoundError as error:
        raise InputError("there is no such file") from error
    except DAMAGE as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"it cannot be read ({reason})") from error
    if len(content) > MAX_PAGE_BYTES:
        raise InputError(TOO_LARGE)
    return content


def opener_in(folder: Path) -> Callable[[str], Opener]:
    return lambda name: FileOpener(folder / name)


def read_list(name: str, opener: Opener) -> bytes:
    """The content of a manifest or a list of URLs, without which there is no corpus."""
    try:
        return read_bytes(opener)
    except ReplacesInput:
        raise
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
