"""The table of formats, by which `load` and the cluster read a path."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import pandas as pd

from webkb_lab.base.errors import InputError
from webkb_lab.base.sheets import is_sheet
from webkb_lab.base.tables import records_of
from webkb_lab.corpus.document import Document, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.folder import folder_pieces, tar_pieces, zip_pieces
from webkb_lab.corpus.formats.listed_pages import is_url_list, listed_pieces, url_list_pieces
from webkb_lab.corpus.formats.manifest import read_manifest
from webkb_lab.corpus.formats.parquet import extracted_files, is_parquet, read_parquet
from webkb_lab.corpus.formats.pieces import Piece, Unread
from webkb_lab.corpus.formats.texts import table_of_texts
from webkb_lab.corpus.labels import rows_of_pages
from webkb_lab.corpus.table import from_frame, to_table

# A browser names a second download "pages.tar (1).gz".
_TAR_NAME = re.compile(r"\.(?:g?tar|tgz|tbz2|txz|gtar\.gz|tar.*\.(?:gz|bz2|xz))$", re.IGNORECASE)


class Format(NamedTuple):
    matches: Callable[[Path], object]
    pieces: Callable[[Path], Iterable[Piece]]


def named(*suffixes: str) -> Callable[[Path], bool]:
    return lambda path: path.suffix.lower() in suffixes


def _manifest(path: Path) -> Iterator[Piece]:
    """Rows with `inside` name pages of another corpus, which is read for them."""
    rows = read_manifest(path.name, path)
    for inside in dict.fromkeys(row.inside for row in rows if row.inside):
        source = path.parent / inside
        if not source.exists() or is_sheet(source):
            raise InputError(
                f"{path.name} lists pages inside {inside}, which is no corpus; mend it"
            )
        pages = table_at(source, inside)
        found = rows_of_pages([row for row in rows if row.inside in (inside, None)], pages, path)
        columns = pages.filter(["page", "html", "url", "headers", "fetched"])
        documents: list[Any] = records_of(columns.rename(columns={"html": "content"}))
        for document, row in zip(documents, found, strict=True):
            if row:
                yield Document(**document, **row.said)
        used = set(found)
        rows = [row for row in rows if row not in used]
    yield from (Skipped(str(r.file or r.url), f"it is not in {r.inside}") for r in rows if r.inside)
    rows = [row for row in rows if not row.inside]
    warcs = sorted(file.name for file in path.parent.glob("*") if is_warc(file.name))
    files = {name: path.parent / name for name in [*warcs, *(row.file for row in rows)] if name}
    yield from listed_pieces(rows, files, warcs, path.name)


def _spreadsheet(path: Path) -> NoReturn:
    raise InputError(f"{path} is a spreadsheet of another kind; save it as .xlsx or CSV")


# The first that matches a path reads it. Parquet is a table already, and needs no entry.
FORMATS = {
    "folder": Format(Path.is_dir, folder_pieces),
    "zip": Format(named(".zip"), zip_pieces),
    "tar": Format(lambda path: _TAR_NAME.search(path.name), tar_pieces),
    "manifest": Format(is_sheet, _manifest),
    "spreadsheet": Format(named(".ods", ".numbers"), _spreadsheet),
    "list of URLs": Format(is_url_list, url_list_pieces),
    "WARC or one page": Format(Path.exists, lambda path: [Unread(path.name, path)]),
}


def pieces_at(path: Path) -> Iterable[Piece]:
    return next(format for format in FORMATS.values() if format.matches(path)).pieces(path)


def table_at(path: Path, name: str) -> pd.DataFrame:
    if (texts := table_of_texts(path)) is not None:
        return from_frame(texts)
    if not is_parquet(path):
        return to_table(pieces_at(path), name)
    # A file that another program wrote is read as any DataFrame is.
    return read_parquet(path) if extracted_files(path) else from_frame(read_parquet(path))
