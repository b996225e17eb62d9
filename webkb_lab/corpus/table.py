"""Documents, or a user's own DataFrame, to the corpus table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from webkb_lab.base.batches import batches, in_steps
from webkb_lab.base.dtypes import TEXT_DTYPE, long_texts
from webkb_lab.base.errors import InputError, listing, warn
from webkb_lab.base.inputs import ReplacesInput
from webkb_lab.base.memory_cache import digest
from webkb_lab.corpus.document import Document, Found, Row, Skipped, to_row, utf8_of
from webkb_lab.corpus.formats.listed_pages import listed_pieces
from webkb_lab.corpus.formats.manifest import listed, rows_in, without_repeats
from webkb_lab.corpus.formats.opening import (
    opener_in,
)
from webkb_lab.corpus.formats.pieces import documents_in
from webkb_lab.corpus.formats.sheets import Sheet, cell_text

COLUMNS = ["page", "html", "headers", "url", "site", "label"]
UNIVERSITIES = ("cornell", "texas", "washington", "wisconsin", "misc")
REPEATED_NAME = "an earlier page has the same name"
# These are kept only if some page has a value.
_OPTIONAL = ["folder", "fetched", "drawn"]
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
    pages = pages.drop(columns=unused_columns(column_facts(pages)))
    pages.attrs |= {"skipped": skipped, "partial": partial}
    return pages


class Names:
    """Gives pages names of their own. A later capture of an address gets its time added."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._captures: set[tuple[str, str, bytes]] = set()

    def claim(self, page: str, fetched: str | None, version: bytes) -> str | None:
        """None for a repeat, such as a capture that adds nothing to another of the same day."""
        day = (fetched or "")[: len("2024-01-31")]
        if page in self._taken and (not day or (page, day, version) in self._captures):
            return None
        if day:
            self._captures |= {(page, day, version), (page, day, b"")}
        choices = chain(
            [page, f"{page} ({fetched})"], (f"{page} ({fetched}, {n})" for n in count(2))
        )
        self._taken.add(name := next(name for name in choices if name not in self._taken))
        return name


def version_of(row: Row) -> bytes:
    """What tells a whole capture from others. A partial one counts as the same as any."""
    return digest(utf8_of(row)) if row["fetched"] and not row["partial"] else b""


def _named_once(rows: Iterable[Row], skipped: list[tuple[str, str]]) -> Iterator[Row]:
    names = Names()
    for row in rows:
        if (name := names.claim(str(row["page"]), row["fetched"], version_of(row))) is None:
            skipped.append((str(row["page"]), REPEATED_NAME))
        else:
            row["page"] = name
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
    """With every column that it may need: only the whole corpus shows which mean anything."""
    others = [name for name in [*COLUMNS, "topic", *_OPTIONAL] if name != "html"]
    pages = pd.DataFrame(rows, columns=others, dtype=TEXT_DTYPE)
    pages.insert(COLUMNS.index("html"), "html", long_texts(list(map(utf8_of, rows))))
    folders = [f"/{row['page']}".split("/")[-2] for row in rows]
    return pages.assign(university=pd.array(folders, dtype=TEXT_DTYPE))


def column_facts(pages: pd.DataFrame) -> set[str]:
    """What some of the pages show, so that a corpus's facts are the union of its parts'."""
    facts = {name: pages[name].count() for name in _OPTIONAL}
    facts["topic"] = pages["topic"].str.contains("/", regex=False, na=False).any()
    facts["other folders"] = not pages["university"].isin(UNIVERSITIES).all()
    return {name for name, holds in facts.items() if holds}


def unused_columns(facts: set[str]) -> list[str]:
    """WebKB's subfolders are universities, and anyone else's are topics."""
    used = facts if "other folders" in facts else facts - {"topic"} | {"university"}
    return [name for name in ("topic", "university", *_OPTIONAL) if name not in used]


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A corpus from a table with `html`, or with a manifest's columns. Other columns are kept."""
    frame = frame.rename(columns=_standard_name)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"the table has two columns named {repeated!r}; keep one")

    def column(name: str) -> list[str]:
        return [
            "" if pd.isna(cell) else cell_text(cell) for cell in frame.get(name, [""] * len(frame))
        ]

    if "html" not in frame:
        if not {"file", "url"} & set(frame.columns):
            raise InputError("the table has no `html`, `file` or `url` column; add one")
        header = ["file", "url", "label", "drawn"]
        sheet = Sheet([header, *map(list, zip(*map(column, header), strict=True))], title="table")
        rows = without_repeats(rows_in(sheet, "the table").values(), "the table")
        return to_table(documents_in(listed_pieces(rows, opener_in(Path()), {})), "the table")

    rows = list(map(listed, column("file"), column("url"), column("label")))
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


def each_that_can(take: Callable[[Any], object], pages: Iterable[tuple[str, Any]]) -> None:
    """Take each named page. A bad one is skipped with a warning, unless all are bad."""
    failures, taken = [], 0
    for name, page in pages:
        try:
            take(page)
            taken += 1
        except ReplacesInput:
            raise
        except InputError as error:
            failures.append((name, error))
    if failures and not taken:
        raise failures[0][1]
    warn_of_pages("skipped", [(name, str(error)) for name, error in failures])
