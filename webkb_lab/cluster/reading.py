"""The first stage of extraction: any source to staged parts of decoded pages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from webkb_lab.base.batches import batches
from webkb_lab.base.files import atomic_path
from webkb_lab.base.inputs import note_read
from webkb_lab.base.memory_cache import digest
from webkb_lab.base.startup import collector_paused
from webkb_lab.base.urls import page_key
from webkb_lab.cluster.exchange import key_hashes
from webkb_lab.cluster.workers import Workers
from webkb_lab.corpus.document import Document
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.opening import FileOpener
from webkb_lab.corpus.formats.parquet import (
    PAGES_A_PART,
    extracted_files,
    is_invented,
    is_parquet,
    parts_of,
)
from webkb_lab.corpus.formats.pieces import Piece, Unread, documents_in
from webkb_lab.corpus.links import addresses_of
from webkb_lab.corpus.load import Source, load, path_of
from webkb_lab.corpus.sources import format_of
from webkb_lab.corpus.table import (
    REPEATED_NAME,
    Names,
    as_frame,
    column_facts,
    noting_partial,
    readable_rows,
    report_skipped,
    row_size,
    unused_columns,
    version_of,
    warn_of_pages,
)
from webkb_lab.page.table import text_column

BYTES_A_PART = 32_000_000
# A file's size is not asked for until a worker opens it, and a WARC file is a task of its own.
_FILES_A_TASK = 500
# Pages, each with a reason.
_Named = list[tuple[str, str]]


class Staged(NamedTuple):
    """A part on disk, and the little that the coordinator keeps of it: a few hashes a page."""

    path: Path
    names: np.ndarray
    keys: np.ndarray
    has_html: bool
    facts: set[str]
    versions: list[bytes]


class Corpus(NamedTuple):
    """`kept` says which rows of each part are pages, and `renamed` which of those get new names."""

    parts: list[Staged]
    kept: list[np.ndarray]
    renamed: list[dict[int, str]]
    unused_columns: list[str]
    invented: bool


def stage(workers: Workers, source: Source, folder: Path) -> Corpus:
    path = path_of(source)
    pieces_at = format_of(path).pieces if path else None
    if path is None or pieces_at is None:
        return _from_tables(source, path, folder)
    workers.check_sees(path.resolve())
    shares = batches(_portable(pieces_at(path)), PAGES_A_PART, _piece_size, BYTES_A_PART)
    tasks = ((share, folder / str(number)) for number, share in enumerate(shares))
    results = workers.map("reading", _read, tasks)
    parts = [part for staged, *_ in results for part in staged]
    skipped = [page for _, unreadable, _ in results for page in unreadable]
    kept, renamed = _named_once(parts, skipped)
    report_skipped(skipped, str(source), sum(map(np.sum, kept)), any(p.has_html for p in parts))
    warn_of_pages("partial", [page for *_, partial in results for page in partial])
    facts = {fact for part in parts for fact in part.facts}
    return Corpus(parts, kept, renamed, unused_columns(facts), False)


def _from_tables(source: Source, path: Path | None, folder: Path) -> Corpus:
    """Extracted Parquet passes through part by part. The other sources fit in memory."""
    tables: Iterable[pd.DataFrame]
    if path and is_parquet(path) and (files := extracted_files(path)):
        tables, invented = (part.read() for part in parts_of(files)), is_invented(files[0])
    else:
        # The links of webkb-600 come from pages that it leaves out.
        pages = load(source, links=isinstance(source, str) and source == "webkb-600")
        tables = (pages[at : at + PAGES_A_PART] for at in range(0, len(pages), PAGES_A_PART))
        invented = bool(pages.attrs.get("invented"))
    parts = [_staged(table, folder / f"{n}.arrow") for n, table in enumerate(tables)]
    return Corpus(parts, *_named_once(parts, []), [], invented)


def _portable(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Workers open files on disk themselves. What lies inside an archive is read for them."""
    for piece in pieces:
        if isinstance(piece, Unread) and isinstance(piece.opener, FileOpener):
            note_read(piece.opener.path)
            yield replace(piece, opener=FileOpener(Path(piece.opener.path).absolute()))
        else:
            yield from documents_in([piece])


def _piece_size(piece: Piece) -> int:
    if isinstance(piece, Unread):
        return BYTES_A_PART if is_warc(piece.name) else BYTES_A_PART // _FILES_A_TASK
    # Dask warns of a task that carries more than ten megabytes.
    return 5 * len(piece.content) if isinstance(piece, Document) else 0


@collector_paused()
def _read(pieces: list[Piece], stem: Path) -> tuple[list[Staged], _Named, _Named]:
    skipped: _Named = []
    partial: _Named = []
    parts = []
    rows = noting_partial(readable_rows(documents_in(pieces), skipped), partial)
    for number, batch in enumerate(batches(rows, PAGES_A_PART, row_size, BYTES_A_PART)):
        pages = as_frame(batch)
        part = _staged(pages, stem.with_name(f"{stem.name}-{number}.arrow"))
        parts.append(
            part._replace(facts=column_facts(pages), versions=list(map(version_of, batch)))
        )
    return parts, skipped, partial


def _staged(pages: pd.DataFrame, path: Path) -> Staged:
    pages = pages.reset_index(drop=True)
    with atomic_path(path) as scratch:
        pages.to_feather(scratch, compression="lz4")
    names = np.array([digest(name) for name in pages["page"]], "S20")
    keys = key_hashes(map(page_key, addresses_of(pages)))
    return Staged(path, names, keys, bool((pages["html"] != "").any()), set(), [])


def _named_once(
    parts: list[Staged], skipped: _Named
) -> tuple[list[np.ndarray], list[dict[int, str]]]:
    """As the serial reader names pages. Only the names that occur twice need a look."""
    hashes = np.concatenate([np.empty(0, "S20"), *(part.names for part in parts)])
    _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    repeats = np.split(counts[which] > 1, np.cumsum([len(part.names) for part in parts]))[:-1]
    kept, renamed, names = [~rows for rows in repeats], [], Names()
    for part, rows, is_kept in zip(parts, repeats, kept, strict=True):
        changes = {}
        if rows.any():
            pages = read_columns(part.path, ["page", "fetched"])
            own, times = text_column(pages, "page"), text_column(pages, "fetched")
        for row in np.flatnonzero(rows).tolist():
            name = names.claim(own[row], times[row], part.versions[row] if part.versions else b"")
            if name is None:
                skipped.append((own[row], REPEATED_NAME))
            else:
                is_kept[row], changes[row] = True, name
        renamed.append(changes)
    return kept, renamed


def read_columns(path: Path, names: list[str]) -> pd.DataFrame:
    """Those that a staged part has."""
    with pa.ipc.open_file(path) as file:
        return pd.read_feather(path, [name for name in names if name in file.schema.names])
