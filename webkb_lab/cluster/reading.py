"""The first stage of extraction: any source to staged parts of decoded pages."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.batches import batches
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
    as_frame,
    folder_facts,
    noting_partial,
    readable_rows,
    report_skipped,
    row_size,
    unused_columns,
    warn_of_pages,
)
from webkb_lab.files import atomic_path
from webkb_lab.inputs import note_read
from webkb_lab.memory_cache import digest
from webkb_lab.startup import collector_paused
from webkb_lab.urls import page_key

BYTES_A_PART = 32_000_000
# A file's size is not asked for until a worker opens it, and a WARC file is a task of its own.
_FILES_A_TASK = 500
# Pages, each with a reason.
_Named = list[tuple[str, str]]


class Staged(NamedTuple):
    """A part on disk, and the little that the coordinator keeps of it: two hashes a page."""

    path: Path
    names: np.ndarray
    keys: np.ndarray
    facts: tuple[bool, bool]
    has_html: bool


class Corpus(NamedTuple):
    """`kept` says which rows of each part are pages of the corpus."""

    parts: list[Staged]
    kept: list[np.ndarray]
    unused_columns: list[str]
    invented: bool


def stage(workers: Workers, source: Source, folder: Path) -> Corpus:
    path = path_of(source)
    pieces_at = format_of(path).pieces if path else None
    if path is None or pieces_at is None:
        return _from_tables(source, path, folder)
    workers.check_sees(path.resolve())
    shares = batches(_portable(pieces_at(path.resolve())), PAGES_A_PART, _piece_size, BYTES_A_PART)
    tasks = ((share, folder / str(number)) for number, share in enumerate(shares))
    results = workers.map("reading", _read, tasks)
    parts = [part for staged, *_ in results for part in staged]
    kept = _first_of_each_name(parts)
    skipped = [page for _, unreadable, _ in results for page in unreadable]
    for part, rows in zip(parts, kept, strict=True):
        if not rows.all():
            skipped += [
                (n, REPEATED_NAME) for n in pd.read_feather(part.path, ["page"])["page"][~rows]
            ]
    report_skipped(skipped, str(source), sum(map(np.sum, kept)), any(p.has_html for p in parts))
    warn_of_pages("partial", [page for *_, partial in results for page in partial])
    facts = all(part.facts[0] for part in parts), any(part.facts[1] for part in parts)
    return Corpus(parts, kept, unused_columns(*facts), False)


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
    return Corpus(parts, _first_of_each_name(parts), [], invented)


def _portable(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Workers open files on disk themselves. What lies inside an archive is read for them."""
    for piece in pieces:
        if isinstance(piece, Unread) and isinstance(piece.opener, FileOpener):
            note_read(piece.opener.path)
            yield piece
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
        parts.append(part._replace(facts=folder_facts(pages)))
    return parts, skipped, partial


def _staged(pages: pd.DataFrame, path: Path) -> Staged:
    pages = pages.reset_index(drop=True)
    with atomic_path(path) as scratch:
        pages.to_feather(scratch, compression="lz4")
    names = np.array([digest(name) for name in pages["page"]], "S20")
    keys = key_hashes(map(page_key, addresses_of(pages)))
    return Staged(path, names, keys, (False, False), bool((pages["html"] != "").any()))


def _first_of_each_name(parts: list[Staged]) -> list[np.ndarray]:
    names = np.concatenate([np.empty(0, "S20"), *(part.names for part in parts)])
    first = np.zeros(len(names), bool)
    first[np.unique(names, return_index=True)[1]] = True
    return np.split(first, np.cumsum([len(part.names) for part in parts]))[:-1]
