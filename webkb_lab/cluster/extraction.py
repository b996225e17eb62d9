"""Extraction on workers, into a folder of Parquet parts that appears only once it is whole."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from webkb_lab.base.batches import batches
from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import (
    PathLike,
    atomic_path,
    check_extension,
    check_writable,
    scratch_folder,
)
from webkb_lab.base.inputs import ReplacesInput, claim_output, note_read
from webkb_lab.base.urls import page_key
from webkb_lab.cluster.exchange import KeyFilter, key_hashes
from webkb_lab.cluster.linking import DECIDED, Linking, part_name
from webkb_lab.cluster.workers import Workers
from webkb_lab.corpus.document import Document
from webkb_lab.corpus.duplicates import originals
from webkb_lab.corpus.extract import Wanted
from webkb_lab.corpus.formats import parquet
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.parquet import INDEX_NAME, PAGES_A_PART
from webkb_lab.corpus.formats.pieces import Piece, Unread, documents_in
from webkb_lab.corpus.formats.texts import table_of_texts
from webkb_lab.corpus.labels import Labeller
from webkb_lab.corpus.links import addresses_of
from webkb_lab.corpus.load import Source, is_selection, load, path_of, with_labels
from webkb_lab.corpus.sources import pieces_at
from webkb_lab.corpus.table import OF_DRAFTS, Reasons, draft_tables, no_pages_in, settled

BYTES_A_PART = 32_000_000
# A file's size is not asked for until a worker opens it, and a WARC file is a task of its own.
_FILES_A_TASK = 500
# A bucket's links are in one worker's memory at once; more buckets mean more, smaller reads.
_PARTS_A_BUCKET = 12
# Pages wait on disk in *staged* files. For each file, the client keeps a *catalogue* without HTML.
_Catalogues = dict[Path, pd.DataFrame]


def check_target(target: PathLike, source: Source) -> None:
    """Only an earlier output is ever replaced, and never one that holds the input."""
    check_extension(target, [".parquet"])
    path, given = Path(target).expanduser().resolve(), path_of(source)
    if given and given.resolve().is_relative_to(path):
        raise ReplacesInput(target)
    check_writable(path.with_name(f"{path.name}.part") if path.is_dir() else path)
    is_ours = (path / INDEX_NAME).is_file()
    for entry in path.iterdir() if path.is_dir() else ():
        if not (is_ours and (entry.name == INDEX_NAME or entry.match("part-*.parquet"))):
            raise InputError(f"the folder {target} holds {entry.name}; name another output")


def extract(
    workers: Workers, source: Source, target: PathLike, labels: PathLike | None, wanted: Wanted
) -> int:
    """Returns the number of pages."""
    check_target(target, source)
    labeller = Labeller(labels) if labels else None
    with scratch_folder(target) as folder:
        workers.check_sees(folder)
        staged, pages = _stage(workers, source, folder / "staged")
        pages = with_labels(pages, source, labeller)
        # pandas would copy the lists of skipped pages into every part.
        invented, pages.attrs = bool(pages.attrs.get("invented")), {}
        paths = list(staged)
        parts: list[tuple[int, Path, np.ndarray]] = []
        for number, rows in pages[["page"]].groupby(level=0):
            is_kept = staged[paths[number]].index.isin(rows.index.get_level_values(1))
            parts.append((len(parts), paths[number], is_kept))
        count = min(len(parts), max(2 * workers.count, math.ceil(len(parts) / _PARTS_A_BUCKET)))
        unused = list(staged[paths[0]].columns.difference(pages.columns))
        job = Linking(folder, len(parts), count, unused, invented, wanted)
        job.known_keys.write_bytes(KeyFilter.of(pages["key"].to_numpy()).flags)

        sketches = [one for own in workers.map("parsing", job.dissect, parts) for one in own]
        columns = pages.drop(columns=["key", "has_html"])
        if wanted.main:
            found = originals(sketches, pages["page"].tolist())
            columns["duplicate_of"] = pd.array(found, TEXT_DTYPE)
        decided = [
            (*part, rows) for part, (_, rows) in zip(parts, columns.groupby(level=0), strict=True)
        ]
        buckets = [(bucket,) for bucket in range(count)]
        workers.map("grouping links", job.gather, buckets)
        workers.map("mapping sites", job.place, buckets)
        workers.map("writing", job.assemble, decided)

        # A worker that died midway may have left a scratch file.
        for leftover in job.output.glob(".*"):
            leftover.unlink()
        parquet.write_index(job.output, [part_name(number) for number in range(len(parts))])
        _replace(Path(target).expanduser().resolve(), job.output, folder / "replaced")
    return len(pages)


def _stage(workers: Workers, source: Source, folder: Path) -> tuple[_Catalogues, pd.DataFrame]:
    """The catalogues, and the corpus that they make, indexed by each file's number and row."""
    path = path_of(source)
    if path and not parquet.is_parquet(path) and table_of_texts(path) is None:
        workers.check_sees(path.resolve())
        shares = batches(_portable(pieces_at(path)), PAGES_A_PART, _piece_size, BYTES_A_PART)
        tasks = ((share, folder / str(number)) for number, share in enumerate(shares))
        staged: _Catalogues = {}
        skipped: Reasons = []
        for catalogues, reasons in workers.map("reading", _read, tasks):
            staged |= catalogues
            skipped += reasons
        pages = settled(list(staged.values()), skipped, str(source))
        if not pages["has_html"].any():
            raise no_pages_in(source)
        return staged, pages
    # Extracted Parquet passes through part by part. The other sources fit in memory.
    if files := parquet.extracted_files(path) if path and parquet.is_parquet(path) else []:
        tables = (part.read() for part in parquet.parts_of(files))
        invented = parquet.is_invented(files)
    else:
        # The links of webkb-600 come from pages that it leaves out.
        whole = load(source, links=is_selection(source))
        tables = (whole[at : at + PAGES_A_PART] for at in range(0, len(whole), PAGES_A_PART))
        invented = whole.attrs.get("invented", False)
    staged = _staged(tables, folder / "table")
    pages = pd.concat(staged.values(), keys=range(len(staged)))
    pages.attrs = {"invented": invented}
    return staged, pages


def _portable(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Workers open files on disk themselves. What lies inside an archive is read for them."""
    for piece in pieces:
        if isinstance(piece, Unread) and not callable(piece.file):
            note_read(piece.file)
            yield replace(piece, file=Path(piece.file).absolute())
        else:
            yield from documents_in([piece])


def _piece_size(piece: Piece) -> int:
    if isinstance(piece, Unread):
        return BYTES_A_PART if is_warc(piece.name) else BYTES_A_PART // _FILES_A_TASK
    # Dask warns of a task that carries more than ten megabytes.
    return 5 * len(piece.content) if isinstance(piece, Document) else 0


def _read(pieces: list[Piece], stem: Path) -> tuple[_Catalogues, Reasons]:
    skipped: Reasons = []
    return _staged(draft_tables(pieces, skipped, PAGES_A_PART, BYTES_A_PART), stem), skipped


def _staged(tables: Iterable[pd.DataFrame], stem: Path) -> _Catalogues:
    staged = {}
    for number, table in enumerate(tables):
        pages, path = table.reset_index(drop=True), Path(f"{stem}-{number}.arrow")
        with atomic_path(path) as scratch:
            pages.to_feather(scratch, compression="lz4")
        staged[path] = pages.filter([*DECIDED, "url", "site", *OF_DRAFTS]).assign(
            key=key_hashes(map(page_key, addresses_of(pages))), has_html=pages["html"] != ""
        )
    return staged


def _replace(target: Path, fresh: Path, aside: Path) -> None:
    """A folder cannot be renamed over another, so the old one steps aside first."""
    claim_output(target)
    try:
        if target.exists():
            target.rename(aside)
        fresh.rename(target)
    finally:
        if aside.exists() and not target.exists():
            aside.rename(target)
