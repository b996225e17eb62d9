"""Zip and tar archives, read as folders. Nothing is unpacked."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import note_read
from webkb_lab.corpus.formats.file_names import is_clutter, is_warc, without_wrapper
from webkb_lab.corpus.formats.folder import Files, add_file, pieces_among
from webkb_lab.corpus.formats.opening import (
    DAMAGE,
    clean_name,
)
from webkb_lab.corpus.formats.pieces import Piece
from webkb_lab.page.limits import MAX_PAGE_BYTES, TOO_LARGE

_TAR_SUFFIXES = (".tar", ".gtar", ".tgz", ".tbz2", ".txz", ".gtar.gz")
_UTF8_NAME_FLAG = 0x800
_MOST_IN_MEMORY = 300_000_000


def is_tar(path: Path) -> bool:
    name = path.name.lower()
    # A browser names a second download "pages.tar (1).gz".
    return name.endswith(_TAR_SUFFIXES) or (
        ".tar" in name and name.endswith((".gz", ".bz2", ".xz"))
    )


def tar_pieces(path: Path) -> Iterator[Piece]:
    with (
        _reading(path),
        tarfile.open(path) as tar,
        SpooledTemporaryFile(_MOST_IN_MEMORY) as spool,
    ):
        yield from pieces_among(without_wrapper(_tar(tar, spool)))


def zip_pieces(path: Path) -> Iterator[Piece]:
    with _reading(path), zipfile.ZipFile(path) as archive:
        yield from pieces_among(without_wrapper(_zip(archive, path)))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    note_read(path)
    try:
        yield
    except PermissionError:
        raise
    except DAMAGE as error:
        raise InputError(
            f"{path} is truncated or is not an archive; copy or download it again"
        ) from error


def _zip(archive: zipfile.ZipFile, path: Path) -> Files:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(member)
        except NotImplementedError as error:
            raise InputError(f"it cannot be read ({error})") from error

    files: Files = {}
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
            add_file(files, clean_name(name.lstrip("/")), partial(open_member, member))
    return files


def _tar(archive: tarfile.TarFile, spool: IO[bytes]) -> Files:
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

    files: Files = {}
    for member in archive:
        name = clean_name(member.name.lstrip("/"))
        if member.isfile() and member.size <= MAX_PAGE_BYTES and not is_clutter(name):
            place = spool.tell(), spool.write(open_member(member).read())
            add_file(files, name, partial(open_spooled, *place))
        elif not member.isdir():
            add_file(files, name, partial(open_member, member))
    # tarfile takes a cut between two members for the end. Reading on also checks the checksum.
    stream = archive.fileobj
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError
    while stream.read(1 << 20):
        pass
    return files
