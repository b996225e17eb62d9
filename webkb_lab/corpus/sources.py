"""The table of formats, by which `load` and the cluster read a path."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, NoReturn

import pandas as pd

from webkb_lab.corpus.formats.archives import is_tar, tar_pieces, zip_pieces
from webkb_lab.corpus.formats.folder import folder_pieces
from webkb_lab.corpus.formats.listed_pages import is_url_list, manifest_pieces, url_list_pieces
from webkb_lab.corpus.formats.parquet import is_parquet, read_parquet
from webkb_lab.corpus.formats.pieces import Piece, documents_in, single_file
from webkb_lab.corpus.table import from_frame, to_table
from webkb_lab.errors import InputError


class Format(NamedTuple):
    """It gives its pages as `pieces`, which workers can share out, or as one whole `table`."""

    matches: Callable[[Path], bool]
    pieces: Callable[[Path], Iterable[Piece]] | None = None
    table: Callable[[Path], pd.DataFrame] | None = None


def named(*suffixes: str) -> Callable[[Path], bool]:
    return lambda path: path.suffix.lower() in suffixes


def _parquet(path: Path) -> pd.DataFrame:
    """A file that another program wrote is read as any DataFrame is."""
    pages, is_extracted = read_parquet(path)
    pages.attrs |= {"skipped": [], "partial": []}
    return pages if is_extracted else from_frame(pages)


def _spreadsheet(path: Path) -> NoReturn:
    raise InputError(f"{path} is a spreadsheet; save it as CSV with columns file, url, label")


# The first that matches a path reads it.
FORMATS = {
    "Parquet": Format(is_parquet, table=_parquet),
    "folder": Format(Path.is_dir, folder_pieces),
    "zip": Format(named(".zip"), zip_pieces),
    "tar": Format(is_tar, tar_pieces),
    "manifest": Format(named(".csv", ".tsv"), manifest_pieces),
    "spreadsheet": Format(named(".xlsx", ".xls", ".ods", ".numbers"), _spreadsheet),
    "list of URLs": Format(is_url_list, url_list_pieces),
    "WARC or one page": Format(Path.exists, single_file),
}


def format_of(path: Path) -> Format:
    return next(format for format in FORMATS.values() if format.matches(path))


def table_at(path: Path, name: str) -> pd.DataFrame:
    _, pieces, table = format_of(path)
    if pieces:
        return to_table(documents_in(pieces(path)), name)
    assert table
    return table(path)
