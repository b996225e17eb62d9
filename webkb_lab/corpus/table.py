"""Documents, or a user's own DataFrame, to the corpus table."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import Any

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from webkb_lab.base.batches import batches
from webkb_lab.base.dtypes import TEXT_DTYPE, as_pandas, long_texts
from webkb_lab.base.errors import InputError, listing, warn
from webkb_lab.base.inputs import ReplacesInput
from webkb_lab.base.memory_cache import digest
from webkb_lab.base.sheets import cell_text
from webkb_lab.corpus.document import Document, Row, Skipped, to_row
from webkb_lab.corpus.formats.listed_pages import listed_pieces
from webkb_lab.corpus.formats.manifest import listed, listed_in
from webkb_lab.corpus.formats.pieces import Piece, documents_in
from webkb_lab.corpus.label_names import joined
from webkb_lab.corpus.labels import with_own_columns
from webkb_lab.page.plain import as_page
from webkb_lab.page.table import LINK_COLUMNS

COLUMNS = ["page", "html", "headers", "url", "site", "label"]
# These are kept only where they mean something, which only the whole corpus shows.
OPTIONAL = ["topic", "folder", "fetched", "drawn", "university"]
_READ = (*COLUMNS, "file", "text", "id")
UNIVERSITIES = ("cornell", "texas", "washington", "wisconsin", "misc")
# Pages, each with a reason.
Reasons = list[tuple[str, str]]

# `version` tells a whole capture from the others of its address. `others` is JSON.
OF_DRAFTS = ["partial", "version", "others"]
_SCHEMA = pa.schema(dict.fromkeys([*COLUMNS, *OPTIONAL, *OF_DRAFTS], pa.large_string()))
_MOST_WARNINGS = 20
_ROWS_A_BATCH, _CHARACTERS_A_BATCH = 10_000, 4_000_000


def to_table(pieces: Iterable[Piece], source: str) -> pd.DataFrame:
    """One row a readable page. `attrs["skipped"]` holds the others as (page, reason).

    `attrs["partial"]` names, in the same way, the rows that are not their whole page.
    """
    skipped: Reasons = []
    documents = documents_in(pieces)
    reading = tqdm(documents, desc="reading", unit=" pages", delay=5, leave=False, disable=None)
    parts = list(draft_tables(reading, skipped, _ROWS_A_BATCH, _CHARACTERS_A_BATCH))
    return settled(parts, skipped, source).reset_index(drop=True)


def draft_tables(
    pieces: Iterable[Piece], skipped: Reasons, most_rows: int, most_characters: int
) -> Iterator[pd.DataFrame]:
    """The pages a batch at a time, with every column that they may need. Others are `skipped`."""

    def rows() -> Iterator[Row]:
        for document in documents_in(pieces):
            try:
                if isinstance(document, Skipped):
                    raise InputError(document.reason)
                row = to_row(document)
                row["university"] = f"/{document.page}".split("/")[-2]
                row["version"] = digest(str(row["html"])).hex() if document.fetched else None
                yield row
            except InputError as error:
                skipped.append((document.page, str(error)))

    for batch in batches(rows(), most_rows, lambda row: len(row["html"] or ""), most_characters):
        html = long_texts([row.pop("html") or "" for row in batch])
        others = pa.Table.from_pylist(batch, _SCHEMA)
        yield as_pandas(others.set_column(COLUMNS.index("html"), "html", html))


def settled(drafts: list[pd.DataFrame], skipped: Reasons, source: str) -> pd.DataFrame:
    """The drafts as one corpus, in which each page has a name of its own. It needs no `html`.

    Rows are indexed by the number of their draft, and their place in it.
    """
    if not drafts:
        reasons = [f"{page}: {reason}" for page, reason in skipped]
        if len(reasons) > 1:
            raise InputError(f"no page in {source} can be read: {listing(reasons, 2)}")
        raise InputError(f"no page to read: {reasons[0]}") if reasons else no_pages_in(source)
    pages = pd.concat(drafts, keys=range(len(drafts)))
    if not pages["page"].is_unique:
        is_repeat = _repeats(pages)
        skipped += [
            (page, "an earlier page has the same name") for page in pages["page"][is_repeat]
        ]
        pages = _named_apart(pages[~is_repeat])
    cut = pages.loc[pages["partial"] != "", ["page", "partial"]]
    partial = list(cut.itertuples(index=False, name=None))
    _warn_of_pages("skipped", skipped)
    _warn_of_pages("partial", partial)
    cells: list[dict[str, str]] = [
        json.loads(own) if own else {} for own in pages["others"].fillna("").tolist()
    ]
    pages = with_own_columns(pages.drop(columns=[*OF_DRAFTS, *_unused_columns(pages)]), cells)
    hosts = " ".join(pages["site"].dropna().unique())
    pages.attrs = {"skipped": skipped, "partial": partial, "hosts": hosts}
    return pages


def no_pages_in(source: object) -> InputError:
    return InputError(f"no pages in {source}: it is empty or holds no HTML files")


def _repeats(pages: pd.DataFrame) -> pd.Series:
    """Pages whose names are taken, unless they are captures that add to those of their day."""
    visits = pages.assign(day=pages["fetched"].str[: len("2024-01-31")])
    return (
        (visits.duplicated("page") & visits["day"].isna())
        | (visits.duplicated(["page", "day"]) & (visits["partial"] != ""))
        | visits.duplicated(["page", "day", "version", "partial"])
    )


def _named_apart(pages: pd.DataFrame) -> pd.DataFrame:
    """A later capture of an address gets its time added."""
    names: dict[str, None] = {}
    for page, time in zip(pages["page"], pages["fetched"], strict=True):
        choices = chain([page, f"{page} ({time})"], (f"{page} ({time}, {n})" for n in count(2)))
        names[next(name for name in choices if name not in names)] = None
    return pages.assign(page=pd.array(list(names), TEXT_DTYPE))


def _unused_columns(pages: pd.DataFrame) -> list[str]:
    """WebKB's subfolders are universities, and anyone else's are topics."""
    is_used = {name: pages[name].count() > 0 for name in OPTIONAL}
    is_used["university"] = is_webkb = pages["university"].isin(UNIVERSITIES).all()
    is_used["topic"] = not is_webkb and pages["topic"].str.contains("/", na=False).any()
    return [name for name in OPTIONAL if not is_used[name]]


def _warn_of_pages(kind: str, pages: Reasons) -> None:
    """`kind` is the key of `attrs` that lists them."""
    did = "skipped" if kind == "skipped" else "loaded a partial copy of"
    for page, reason in pages[:_MOST_WARNINGS]:
        warn(f"{did} {page}: {reason}")
    if (more := len(pages) - _MOST_WARNINGS) > 0:
        warn(f'{did} {more} more pages; load(...).attrs["{kind}"] has them all')


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """From a table with `html`, `text` or a manifest's columns. Other columns are kept."""
    tidy = {name: str(name).strip().lower() for name in frame}
    frame = frame.rename(columns={own: to for own, to in tidy.items() if to in _READ})
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"the table has two columns named {repeated!r}; keep one")
    if "html" not in frame and "text" in frame:
        frame = _from_texts(frame)
    if "html" not in frame:
        return _from_manifest(frame)
    files, urls, labels = (_cells(frame, name) for name in ("file", "url", "label"))
    choices = (_cells(frame, "page"), files, urls, list(map(str, frame.index)))
    unique = (names for names in choices if all(names) and len(set(names)) == len(frame))
    names = next(unique, list(map(str, range(len(frame)))))
    rows = zip(
        names,
        frame["html"],
        map(listed, files, urls, labels),
        _cells(frame, "headers"),
        strict=True,
    )
    documents = (
        Document(name, html, row.url, row.label, headers or None)
        if isinstance(html, str | bytes)
        else Skipped(name, "its `html` is missing")
        for name, html, row, headers in rows
    )
    pages = to_table(documents, "the table")
    given = frame.drop(columns="html").set_axis(names).loc[pages["page"]].reset_index(drop=True)
    for name in given.columns.difference(COLUMNS, sort=False):
        pages[name] = given[name]
    if "site" in given:
        # A site is the user's own choice, unless it is the host of a URL that they have changed.
        sites, hosts = given["site"].astype(TEXT_DTYPE), frame.attrs.get("hosts", "").split()
        is_stale = sites.isin(hosts) & pages["site"].notna() & ~pages["site"].isin(hosts)
        pages["site"] = sites.mask(is_stale).fillna(pages["site"])
    skipped = [*frame.attrs.get("skipped", []), *pages.attrs["skipped"]]
    pages.attrs |= frame.attrs | {"skipped": skipped, "hosts": pages.attrs["hosts"]}
    return pages


def _from_texts(frame: pd.DataFrame) -> pd.DataFrame:
    """An `id` names each, or else its hash, so that labels find it however the table is sorted."""
    if frame.empty:
        raise InputError("the table has no texts; add a row for each under its header")
    texts, named = _cells(frame, "text"), "id" if "id" in frame else "page"
    names = pd.Series(_cells(frame, named), frame.index).str.strip()
    is_faulty = names.duplicated() | (names == "")
    if named == "id" and is_faulty.any():
        faulty = listing(names[is_faulty].map(repr).tolist(), 3)
        raise InputError(f"each text needs an id of its own, but {faulty} is not")
    taken = [*LINK_COLUMNS, "headers", *["page"] * (named == "id" or bool(is_faulty.any()))]
    if is_faulty.any():
        names[:] = [f"t{digest(' '.join(text.split())).hex()[:12]}" for text in texts]
        copies = names.groupby(names.to_numpy()).cumcount().to_numpy()
        names += [f"-{n + 1}" if n else "" for n in copies]
    frame = with_own_renamed(frame, taken).assign(page=names.to_numpy())
    if "label" in frame:
        labels = (joined(map(str, one)) if isinstance(one, list) else one for one in frame["label"])
        frame = frame.assign(label=list(labels))
    return frame.drop(columns="text").assign(html=list(map(as_page, texts)))


def with_own_renamed(table: pd.DataFrame, taken: Iterable[str]) -> pd.DataFrame:
    """A user's column makes way for one of the package's."""
    names = {name: f"own {name}" for name in taken if name in table}
    if names:
        warn(f"the table's {listing(list(names))} is kept as {listing(list(names.values()))}")
    return table.drop(columns=list(names.values()), errors="ignore").rename(columns=names)


def _from_manifest(frame: pd.DataFrame) -> pd.DataFrame:
    if "file" not in frame and "url" not in frame:
        raise InputError("the table has no `html`, `text`, `file` or `url` column; add one")
    rows = listed_in(frame.drop(columns="page", errors="ignore"))
    files = {row.file: row.file for row in rows if row.file}
    return to_table(listed_pieces(rows, files, [], "the table"), "the table")


def _cells(frame: pd.DataFrame, name: str) -> list[str]:
    return ["" if pd.isna(cell) else cell_text(cell) for cell in frame.get(name, [""] * len(frame))]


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
    _warn_of_pages("skipped", [(name, str(error)) for name, error in failures])
