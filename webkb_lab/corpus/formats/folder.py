"""A folder of pages, on disk or inside a zip or tar archive, which is not unpacked."""

import io
import os
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import note_read
from webkb_lab.corpus.document import Skipped
from webkb_lab.corpus.formats.file_names import (
    MANIFEST_NAMES,
    are_classes,
    clean_name,
    is_clutter,
    is_hidden,
    is_warc,
    page_names,
    wrapper_of,
)
from webkb_lab.corpus.formats.listed_pages import listed_pieces
from webkb_lab.corpus.formats.manifest import read_manifest
from webkb_lab.corpus.formats.pieces import File, Piece, Unread, refusing_damage
from webkb_lab.page.decoding import MAX_PAGE_BYTES

_UTF8_NAME_FLAG = 0x800
_MOST_IN_MEMORY = 300_000_000
_Files = Iterable[tuple[str, File]]


def folder_pieces(path: Path) -> Iterator[Piece]:
    return _pieces_among(_files_under(path), path)


def zip_pieces(path: Path) -> Iterator[Piece]:
    note_read(path)
    with refusing_damage(path, "an archive"), zipfile.ZipFile(path) as archive:
        yield from _pieces_among(_zip_members(archive))


def tar_pieces(path: Path) -> Iterator[Piece]:
    note_read(path)
    with (
        refusing_damage(path, "an archive"),
        tarfile.open(path) as archive,
        SpooledTemporaryFile(_MOST_IN_MEMORY) as spool,
    ):
        yield from _pieces_among(_tar_members(archive, spool))


def _pieces_among(found: _Files, folder: Path | None = None) -> Iterator[Piece]:
    """The pages among the files, labelled by a manifest or else by their top folders."""
    entries = [(clean_name(name.lstrip("/")), file) for name, file in found]
    wrapper = "" if folder else wrapper_of(name for name, _ in entries)
    files: dict[str, File] = {}
    copies = Counter[str]()
    for path, file in entries:
        name = path.removeprefix(wrapper)
        # Of files with one name the last counts, as in unpacking.
        if name in files and not is_clutter(name):
            copies[name] += 1
            yield Skipped(f"{name} (copy {copies[name]})", "a later file has the same name")
        if path.startswith(wrapper):
            files[name] = file
    names, assets = page_names(files)
    manifests = [name for own in MANIFEST_NAMES for name in files if name.lower() == own]
    if manifests:
        yield from _listed_among(files, names, manifests[0], folder)
        return
    yield from (Skipped(name, "its folder holds a saved page's assets") for name in assets)
    has_classes = are_classes(names)
    for name in names:
        topic = name.rpartition("/")[0] or None
        label = topic.partition("/")[0] if topic and has_classes else None
        yield Unread(name, files[name], label, topic)


def _listed_among(
    files: dict[str, File], pages: list[str], manifest: str, folder: Path | None
) -> Iterator[Piece]:
    rows = read_manifest(manifest, files[manifest])
    # Windows ignores case, so manifests typed there need not match it.
    spelt = {name.casefold(): name for name in files}
    for at, row in enumerate(rows):
        if row.file and row.file not in files:
            rows[at] = replace(row, file=spelt.get(row.file.casefold(), row.file))
    named = {row.file for row in rows}
    # A row without a file is looked up in every WARC.
    warcs = list(filter(is_warc, pages)) if None in named else []
    for name in pages:
        if name not in named and name not in warcs:
            yield Skipped(name, f"{manifest} does not list it")
    outside = {name: folder / name for name in named if name and folder}
    yield from listed_pieces(rows, outside | files, warcs, manifest)


def _files_under(root: Path) -> _Files:
    visited = {root.resolve()}
    unreadable: list[OSError] = []
    for folder, subfolders, names in os.walk(root, followlinks=True, onerror=unreadable.append):
        fresh = []
        for name in sorted(subfolders):
            real = Path(folder, name).resolve()
            if real not in visited and not is_hidden(f"{name}/"):
                visited.add(real)
                fresh.append(name)
        subfolders[:] = fresh
        inside = Path(folder).relative_to(root).as_posix()
        yield from ((f"{inside}/{name}", f"{folder}{os.sep}{name}") for name in names)
    # Such a folder is listed as a file, which is then skipped with the reason.
    for closed in (Path(error.filename) for error in unreadable):
        yield closed.relative_to(root).as_posix(), partial(io.FileIO, closed)


def _zip_members(archive: zipfile.ZipFile) -> _Files:
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError(f"{archive.filename} has a password; unpack it and name the folder")
        name = member.filename.replace("\\", "/")
        if not member.flag_bits & _UTF8_NAME_FLAG:
            # macOS writes UTF-8 names without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        if not name.endswith("/"):
            yield name, partial(archive.open, member)


def _tar_members(archive: tarfile.TarFile, spool: IO[bytes]) -> _Files:
    """Pages are spooled now, in the archive's order: seeking back in a compressed file is slow."""

    def open_spooled(start: int, size: int) -> IO[bytes]:
        spool.seek(start)
        return io.BytesIO(spool.read(size))

    def open_member(member: tarfile.TarInfo) -> IO[bytes]:
        with suppress(KeyError, RecursionError):
            if file := archive.extractfile(member):
                return file
        raise OSError("it is not a regular file")

    for member in archive:
        is_wanted = member.isfile() and not is_clutter(clean_name(member.name))
        if is_wanted and member.size <= MAX_PAGE_BYTES:
            start = spool.tell()
            yield member.name, partial(open_spooled, start, spool.write(open_member(member).read()))
        elif not member.isdir():
            yield member.name, partial(open_member, member)
    # tarfile takes a cut between two members for the end. Reading on also checks the checksum.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError
    while archive.fileobj.read(1 << 20):
        pass
