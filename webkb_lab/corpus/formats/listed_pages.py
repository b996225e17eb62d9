"""The pages that a manifest or a list of URLs names."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import as_text
from webkb_lab.base.urls import is_web_url, page_key
from webkb_lab.corpus.document import Document, Found, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.manifest import Listed
from webkb_lab.corpus.formats.pieces import File, Piece, Unread, documents_in, read_list
from webkb_lab.corpus.labels import rows_of_pages


def is_url_list(path: Path) -> bool:
    return path.suffix.lower() in (".txt", ".urls") and b"<" not in read_list(path.name, path)


def url_list_pieces(path: Path) -> Iterator[Found]:
    """One URL a line. Blank lines and those that start with `#` are passed over."""
    lines = [line.strip().strip("\"'") for line in as_text(read_list(path.name, path)).splitlines()]
    urls = list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    if not any(map(is_web_url, urls)):
        raise InputError(
            f"{path.name} holds no URL; give one a line, starting with http:// or https://"
        )
    return fetched(urls)


def fetched(urls: list[str]) -> Iterator[Found]:
    # The HTTP client takes a tenth of a second to import, and most sources need none.
    from webkb_lab.corpus.fetch import fetch_pages

    return fetch_pages(urls)


def listed_pieces(
    rows: list[Listed], files: Mapping[str, File], beside: Iterable[str], manifest: str
) -> Iterator[Piece]:
    """The pages that a manifest lists, in its order. `beside` names the WARC files beside it."""
    captures = _captures(rows, files, beside, manifest)
    for row in rows:
        if row.file and row.file not in files:
            yield Skipped(row.file, "there is no such file")
        elif row.file and row not in captures:
            yield Unread(row.file, files[row.file], url=row.url, **row.said)
        else:
            exact = [page for page in captures[row] if page.page == row.url]
            absent = Skipped(str(row.url), "it is not in the WARC file")
            for page in exact or captures[row] or [absent]:
                yield replace(page, **row.said) if isinstance(page, Document) else page


def _captures(
    rows: list[Listed], files: Mapping[str, File], beside: Iterable[str], manifest: str
) -> dict[Listed, list[Found]]:
    """The pages of the rows that give a URL, with a WARC file or alone.

    A URL alone is looked up `beside` the manifest, and fetched only if none of them is there.
    """
    rows = [row for row in rows if row.url and (not row.file or is_warc(row.file))]
    alone = [str(row.url) for row in rows if not row.file]
    warcs = dict.fromkeys([*(row.file for row in rows), *(beside if alone else ())])
    pages = list(
        documents_in(Unread(name, files[name]) for name in warcs if name and name in files)
    )
    if alone and {page_key(page.page) for page in pages}.isdisjoint(map(page_key, alone)):
        pages += fetched(alone)
    pages.sort(key=lambda page: isinstance(page, Skipped) or bool(page.partial))
    visits = [(page.page, getattr(page, "fetched", None)) for page in pages]
    found = rows_of_pages(rows, pd.DataFrame(visits, columns=["url", "fetched"]), Path(manifest))
    captures: dict[Listed, list[Found]] = {row: [] for row in rows}
    for page, row in zip(pages, found, strict=True):
        if row:
            captures[row].append(page)
    return captures
