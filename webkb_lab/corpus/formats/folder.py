"""A folder of pages: a subfolder for each class, or a labels.csv."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NoReturn

from webkb_lab.base.errors import InputError
from webkb_lab.corpus.document import Skipped
from webkb_lab.corpus.formats.file_names import (
    MANIFEST_NAMES,
    are_classes,
    is_clutter,
    is_hidden,
    is_warc,
    label_of,
    page_names,
)
from webkb_lab.corpus.formats.listed_pages import listed_pieces
from webkb_lab.corpus.formats.manifest import parse_manifest
from webkb_lab.corpus.formats.opening import (
    FileOpener,
    Opener,
    clean_name,
    opener_in,
    read_list,
)
from webkb_lab.corpus.formats.pieces import Piece, Unread

# By their relative names.
Files = dict[str, Opener]


def folder_pieces(path: Path) -> Iterator[Piece]:
    return pieces_among(_files_under(path), path)


def add_file(files: Files, name: str, opener: Opener) -> None:
    """Of files with one name the last counts, as in unpacking. The others are listed as skipped."""

    def refuse() -> NoReturn:
        raise InputError("a later file has the same name")

    if name in files and not is_clutter(name):
        copies = (f"{name} (copy {number})" for number in count(1))
        files[next(copy for copy in copies if copy not in files)] = refuse
    files[name] = opener


def pieces_among(files: Files, folder: Path | None = None) -> Iterator[Piece]:
    """The pages among the files of a folder or an archive, labelled by a manifest or by place."""
    names, assets = page_names(files)
    manifests = (name for own in MANIFEST_NAMES for name in files if name.lower() == own)
    if (manifest := next(manifests, None)) is None:
        yield from (Skipped(name, "its folder holds a saved page's assets") for name in assets)
        has_classes = are_classes(names)
        for name in names:
            label = label_of(name) if has_classes else None
            yield Unread(name, files[name], label, name.rpartition("/")[0] or None)
        return
    rows = parse_manifest(read_list(manifest, files[manifest]), manifest)
    # Windows ignores case, so manifests typed there need not match it.
    spelt = {name.casefold(): name for name in files}
    rows = [
        replace(row, file=spelt.get(row.file.casefold(), row.file))
        if row.file and row.file not in files
        else row
        for row in rows
    ]
    named = {row.file for row in rows}
    searches_warcs = None in named
    for name in names:
        if name not in named and not (searches_warcs and is_warc(name)):
            yield Skipped(name, f"{manifest} does not list it")
    on_disk = opener_in(folder) if folder else lambda name: None
    warcs = {name: files[name] for name in names}
    yield from listed_pieces(rows, lambda name: files.get(name) or on_disk(name), warcs)


def _files_under(root: Path) -> Files:
    files: Files = {}
    visited = {root.resolve()}

    def note_unreadable(error: OSError) -> None:
        folder = Path(error.filename)
        files[clean_name(folder.relative_to(root).as_posix())] = lambda: folder.open("rb")

    for folder, subfolders, names in os.walk(root, followlinks=True, onerror=note_unreadable):
        fresh = []
        for name in sorted(subfolders):
            real = Path(folder, name).resolve()
            if real not in visited and not is_hidden(f"{name}/"):
                visited.add(real)
                fresh.append(name)
        subfolders[:] = fresh
        inside = Path(folder).relative_to(root).as_posix()
        for name in names:
            add_file(files, clean_name(f"{inside}/{name}"), FileOpener(f"{folder}{os.sep}{name}"))
    return files
