"""Documents, or a user's own DataFrame, to the corpus table."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from webkb_lab.batches import batches, in_steps
from webkb_lab.corpus.document import Document, Found, Row, Skipped, to_row, utf8_of
from webkb_lab.corpus.formats.listed_pages import listed_pieces
from webkb_lab.corpus.formats.manifest import listed, without_repeats
from webkb_lab.corpus.formats.opening import (
    opener_in,
)
from webkb_lab.corpus.formats.pieces import documents_in
from webkb_lab.dtypes import TEXT_DTYPE, long_texts
from webkb_lab.errors import InputError, listing, warn

COLUMNS = ["page", "html", "headers", "url", "site", "label"]
UNIVERSITIES = ("cornell", "texas", "washington", "wisconsin", "misc")
REPEATED_NAME = "an earlier page has the same name"
_MOST_WARNINGS = 20
_ROWS_A_BATCH, _CHARACTERS_A_BATCH = 10_000, 4_000_000


def to_table(documents: Iterable[Found], source: str) -> pd.DataFrame:
    """One row a readable page. `attrs["skipped"]` holds the others as (page, reason).

    `attrs["partial"]` names, in the same way, the rows that are not their whole page.
    """
    skipped: list[tuple[str, str]] = []
    partial: list[tuple[str, str]] = []
    reading = tqdm(documents, desc="reading", unit=" pages", delay=5, leave=False, disable=None)
    rows = noting_partial(_named_once(readable_rows(reading, skipped), skipped), partial)
    parts = list(map(as_frame, batches(rows, _ROWS_A_BATCH, row_size, _CHARACTERS_A_BATCH)))
    report_skipped(skipped, source, sum(map(len, parts)), bool(parts))
    warn_of_pages("partial", partial)
    pages = pd.concat(parts, ignore_index=True)
    pages = pages.drop(columns=unused_columns(*folder_facts(pages)))
    pages.attrs |= {"skipped": skipped, "partial": partial}
    return pages


def _named_once(rows: Iterable[Row], skipped: list[tuple[str, str]]) -> Iterator[Row]:
    names = set()
    for row in rows:
        if row["page"] in names:
            skipped.append((str(row["page"]), REPEATED_NAME))
        else:
            names.add(row["page"])
            yield row


def noting_partial(rows: Iterable[Row], partial: list[tuple[str, str]]) -> Iterator[Row]:
    for row in rows:
        if row["partial"]:
            partial.append((str(row["page"]), row["partial"]))
        yield row


def row_size(row: Row) -> int:
    return len(row["html"] or "")


def readable_rows(documents: Iterable[Found], skipped: list[tuple[str, str]]) -> Iterator[Row]:
    """Each document that is a page. The others are added to `skipped`."""
    for document in chain.from_iterable(in_steps(documents, _size)):
        try:
            if isinstance(document, Skipped):
                raise InputError(document.reason)
            yield to_row(document)
        except InputError as error:
            skipped.append((document.page, str(error)))


def _size(document: Found) -> int:
    return len(document.content) if isinstance(document, Document) else 0


def report_skipped(skipped: list[tuple[str, str]], source: str, read: int, any_html: bool) -> None:
    """Warn of each skipped page, or refuse a source with nothing else."""
    reasons = [f"{page}: {reason}" for page, reason in skipped]
    if not read and len(reasons) == 1:
        raise InputError(f"no page to read: {reasons[0]}")
    if not read and reasons:
        raise InputError(f"no page in {source} can be read: {listing(reasons, 2)}")
    if not any_html:
        raise InputError(f"no pages in {source}: it is empty or holds no HTML files")
    warn_of_pages("skipped", skipped)


def warn_of_pages(kind: str, pages: list[tuple[str, str]]) -> None:
    """`kind` is the key of `attrs` that lists them."""
    did = "skipped" if kind == "skipped" else "loaded a partial copy of"
    for page, reason in pages[:_MOST_WARNINGS]:
        warn(f"{did} {page}: {reason}")
    if (more := len(pages) - _MOST_WARNINGS) > 0:
        warn(f'{did} {more} more pages; load(...).attrs["{kind}"] has them all')


def as_frame(rows: list[Row]) -> pd.DataFrame:
    """With `topic` and `university`: only the whole corpus shows whether they mean anything."""
    others = [name for name in [*COLUMNS, "topic"] if name != "html"]
    pages = pd.DataFrame(rows, columns=others, dtype=TEXT_DTYPE)
    pages.insert(COLUMNS.index("html"), "html", long_texts(list(map(utf8_of, rows))))
    folders = [f"/{row['page']}".split("/")[-2] for row in rows]
    return pages.assign(university=pd.array(folders, dtype=TEXT_DTYPE))


def folder_facts(pages: pd.DataFrame) -> tuple[bool, bool]:
    """Whether all pages lie in WebKB's university folders, and whether any lies in a subfolder."""
    nested = pages["topic"].str.contains("/", regex=False, na=False)
    return bool(pages["university"].isin(UNIVERSITIES).all()), bool(nested.any())


def unused_columns(in_universities: bool, nested: bool) -> list[str]:
    """WebKB's subfolders are universities, and anyone else's are topics."""
    return ["topic"] if in_universities else ["university"] if nested else ["topic", "university"]


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A corpus from a table with `html`, or with a manifest's columns. Other columns are kept."""
    frame = frame.rename(columns=_standard_name)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"the table has two columns named {repeated!r}; keep one")

    def column(name: str) -> list[str]:
        return [_cell_text(cell) for cell in frame[name]] if name in frame else [""] * len(frame)

    rows = list(map(listed, column("file"), column("url"), column("label")))
    if "html" not in frame:
        if not {"file", "url"} & set(frame.columns):
            raise InputError("the table has no `html`, `file` or `url` column; add one")
        rows = without_repeats([row for row in rows if row.file or row.url], "the table")
        return to_table(documents_in(listed_pieces(rows, opener_in(Path()), {})), "the table")

    choices = (column("page"), column("file"), column("url"), list(map(str, frame.index)))
    names = next(
        (names for names in choices if all(names) and len(set(names)) == len(frame)),
        [str(number) for number in range(len(frame))],
    )
    documents = [
        Document(name, html, row.url, row.label, headers or None)
        if isinstance(html, str | bytes)
        else Skipped(name, "its `html` is missing")
        for name, html, row, headers in zip(
            names, frame["html"], rows, column("headers"), strict=True
        )
    ]
    pages = to_table(documents, "the table")
    given = frame.drop(columns="html").set_axis(names).loc[pages["page"]].reset_index(drop=True)
    for name in given.columns.difference(COLUMNS, sort=False):
        pages[name] = given[name]
    if "site" in given:
        pages["site"] = given["site"].astype(TEXT_DTYPE).fillna(pages["site"])
    skipped = [*frame.attrs.get("skipped", []), *pages.attrs["skipped"]]
    pages.attrs = {"partial": [], **frame.attrs, "skipped": skipped}
    return pages


def _standard_name(name: Any) -> Any:
    tidy = str(name).strip().lower()
    return tidy if tidy in (*COLUMNS, "file") else name


def _cell_text(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    # pandas turns a column of whole numbers into floats when one is missing.
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
