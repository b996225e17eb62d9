"""The table of formats, by which `load` and the cluster read a path."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import pandas as pd

from webkb_lab.base.errors import InputError
from webkb_lab.base.tables import records_of
from webkb_lab.corpus.document import Document, Skipped
from webkb_lab.corpus.formats.archives import is_tar, tar_pieces, zip_pieces
from webkb_lab.corpus.formats.folder import folder_pieces
from webkb_lab.corpus.formats.listed_pages import (
    is_url_list,
    manifest_pieces,
    read_manifest,
    url_list_pieces,
)
from webkb_lab.corpus.formats.parquet import is_parquet, read_parquet
from webkb_lab.corpus.formats.pieces import Piece, documents_in, single_file
from webkb_lab.corpus.formats.sheets import SHEETS
from webkb_lab.corpus.labels import rows_of_pages
from webkb_lab.corpus.table import from_frame, to_table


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


def _manifest(path: Path) -> Iterator[Piece]:
    """Rows with `inside` name pages of another corpus, which is read for them."""
    rows = read_manifest(path)
    for inside in dict.fromkeys(row.inside for row in rows if row.inside):
        source = path.parent / inside
        if not source.exists() or named(*SHEETS)(source):
            raise InputError(
                f"{path.name} lists pages inside {inside}, which is no corpus; mend it"
            )
        pages = table_at(source, inside)
        own = [row for row in rows if row.inside in (inside, None)]
        found = rows_of_pages(own, pages, path)
        for page, row in zip(records_of(pages), found, strict=True):
            if row:
                given: dict[str, Any] = {
                    key: page.get(key) for key in ("page", "url", "headers", "fetched")
                }
                yield Document(content=str(page["html"]), label=row.label, drawn=row.drawn, **given)
        used = set(found)
        rows = [row for row in rows if row not in used]
    yield from (Skipped(str(r.file or r.url), f"it is not in {r.inside}") for r in rows if r.inside)
    yield from manifest_pieces([row for row in rows if not row.inside], path.parent)


def _spreadsheet(path: Path) -> NoReturn:
    raise InputError(f"{path} is a spreadsheet of another kind; save it as .xlsx or CSV")


# The first that matches a path reads it.
FORMATS = {
    "Parquet": Format(is_parquet, table=_parquet),
    "folder": Format(Path.is_dir, folder_pieces),
    "zip": Format(named(".zip"), zip_pieces),
    "tar": Format(is_tar, tar_pieces),
    "manifest": Format(named(*SHEETS), _manifest),
    "spreadsheet": Format(named(".ods", ".numbers"), _spreadsheet),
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
