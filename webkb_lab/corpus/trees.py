"""The files of a folder, a tar or a zip archive, by relative name. Nothing is unpacked."""

import io
import lzma
import os
import posixpath
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from webkb_lab.corpus.layout import is_clutter, is_warc, without_wrapper
from webkb_lab.errors import InputError
from webkb_lab.text.limits import MAX_PAGE_BYTES, TOO_LARGE

Opener = Callable[[], IO[bytes]]
Tree = dict[str, Opener]

ARCHIVE_SUFFIXES = (
    ".zip", ".tar", ".gtar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".gtar.gz", ".tar.bz2", ".tar.xz"
)  # fmt: skip
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_UTF8_NAME_FLAG = 0x800
_MOST_IN_MEMORY = 300_000_000


def clean_name(name: str) -> str:
    """One spelling of a relative path, whichever system wrote it."""
    name = name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    return posixpath.normpath(unicodedata.normalize("NFC", name))


@dataclass(frozen=True, slots=True)
class FileOpener:
    """Opens a file on disk, in this process or in another."""

    path: Path

    def __call__(self) -> IO[bytes]:
        # Opening a pipe would wait for ever.
        if self.path.exists() and not self.path.is_file():
            raise InputError("it is not a regular file")
        return self.path.open("rb")


def read_bytes(opener: Opener) -> bytes:
    """A file's content. Raises InputError with the reason if it is too large or unreadable."""
    try:
        with opener() as file:
            content = file.read(MAX_PAGE_BYTES + 1)
    except FileNotFoundError as error:
        raise InputError("there is no such file") from error
    except DAMAGE as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"it cannot be read ({reason})") from error
    if len(content) > MAX_PAGE_BYTES:
        raise InputError(TOO_LARGE)
    return content


def is_archive(path: Path) -> bool:
    if path.name.lower().endswith(ARCHIVE_SUFFIXES):
        return True
    # A browser names a second download "pages.tar (1).gz".
    return ".tar" in path.name.lower() and path.suffix.lower() in (".gz", ".bz2", ".xz")


@contextmanager
def open_tree(path: Path) -> Iterator[Tree]:
    if path.is_dir():
        yield _folder(path)
        return
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                yield without_wrapper(_zip(archive, path))
        else:
            with tarfile.open(path) as tar, SpooledTemporaryFile(_MOST_IN_MEMORY) as spool:
                yield without_wrapper(_tar(tar, spool))
    except PermissionError:
        raise
    except DAMAGE as error:
        raise InputError(
            f"{path} is truncated or is not an archive; copy or download it again"
        ) from error


def _folder(root: Path) -> Tree:
    tree: Tree = {}
    visited = {root.resolve()}

    def note_unreadable(error: OSError) -> None:
        folder = Path(error.filename)
        tree[clean_name(folder.relative_to(root).as_posix())] = lambda: folder.open("rb")

    for folder, subfolders, names in os.walk(root, followlinks=True, onerror=note_unreadable):
        fresh = []
        for name in sorted(subfolders):
            real = Path(folder, name).resolve()
            if real not in visited and not name.startswith("."):
                visited.add(real)
                fresh.append(name)
        subfolders[:] = fresh
        for name in names:
            path = Path(folder, name)
            tree[clean_name(path.relative_to(root).as_posix())] = FileOpener(path)
    return tree


def _zip(archive: zipfile.ZipFile, path: Path) -> Tree:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(member)
        except NotImplementedError as error:
            raise InputError(f"it cannot be read ({error})") from error

    tree: Tree = {}
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError(f"{path} has a password; unpack it and name the folder")
        name = member.filename
        if not member.flag_bits & _UTF8_NAME_FLAG:
            # macOS writes UTF-8 names without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        name = name.replace("\\", "/")
        if not name.endswith("/"):
            tree[clean_name(name.lstrip("/"))] = partial(open_member, member)
    return tree


def _tar(archive: tarfile.TarFile, spool: IO[bytes]) -> Tree:
    """Pages are spooled now, in the archive's order: seeking back in a compressed file is slow."""

    def open_spooled(start: int, size: int) -> IO[bytes]:
        spool.seek(start)
        return io.BytesIO(spool.read(size))

    def open_member(member: tarfile.TarInfo) -> IO[bytes]:
        if member.size > MAX_PAGE_BYTES and not is_warc(member.name):
            raise InputError(TOO_LARGE)
        with suppress(KeyError, RecursionError):
            if file := archive.extractfile(member):
                return file
        raise InputError("it is not a regular file")

    tree: Tree = {}
    for member in archive:
        name = clean_name(member.name.lstrip("/"))
        if member.isfile() and member.size <= MAX_PAGE_BYTES and not is_clutter(name):
            tree[name] = partial(
                open_spooled, spool.tell(), spool.write(open_member(member).read())
            )
        elif not member.isdir():
            tree[name] = partial(open_member, member)
    # tarfile takes a cut between two members for the end. Reading on also checks the checksum.
    stream = archive.fileobj
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError
    while stream.read(1 << 20):
        pass
    return tree
