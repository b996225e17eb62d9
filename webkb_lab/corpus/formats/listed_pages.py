"""The pages that a manifest or a list of URLs names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from webkb_lab.corpus.document import Document, Found, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.manifest import Listed, parse_manifest, parse_url_list
from webkb_lab.corpus.formats.opening import (
    FileOpener,
    Opener,
    opener_in,
    read_bytes,
    text_of,
)
from webkb_lab.corpus.formats.pieces import Piece, Unread, file_documents
from webkb_lab.errors import InputError
from webkb_lab.urls import page_key


def manifest_pieces(path: Path) -> Iterator[Piece]:
    beside = {file.name: FileOpener(file) for file in sorted(path.parent.glob("*.[wW][aA]*"))}
    return listed_pieces(read_manifest(path), opener_in(path.parent), beside)


def is_url_list(path: Path) -> bool:
    is_text = path.suffix.lower() in (".txt", ".urls")
    return is_text and b"<" not in read_bytes(FileOpener(path))


def url_list_pieces(path: Path) -> Iterable[Piece]:
    return fetched(parse_url_list(text_of(path.name, FileOpener(path)), path.name))


def fetched(urls: list[str]) -> Iterator[Found]:
    # The HTTP client takes a tenth of a second to import, and most sources need none.
    from webkb_lab.corpus.fetch import fetch_pages

    return fetch_pages(urls)


def read_manifest(path: Path) -> list[Listed]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path.name} is a workbook; save its sheet as CSV, and name that file")
    return parse_manifest(text_of(str(path), FileOpener(path)), path.name)


def listed_pieces(
    rows: list[Listed], opener_of: Callable[[str], Opener | None], beside: Mapping[str, Opener]
) -> Iterator[Piece]:
    """The pages that a manifest lists, in its order.

    A row with only a URL is looked up in the WARC files `beside` the manifest. Such rows are
    fetched only if those files hold none of them.
    """
    warcs = {row.file: opener_of(row.file) for row in rows if row.file and is_warc(row.file)}
    bare_urls = [row.url for row in rows if row.url and not row.file]
    if not bare_urls:
        # Only a look-up by URL needs a WARC's pages in memory.
        searched = {row.file for row in rows if row.url}
        warcs = {name: opener for name, opener in warcs.items() if name in searched}
    if bare_urls:
        warcs |= {name: opener for name, opener in beside.items() if is_warc(name)}
    in_warc = {name: list(file_documents(name, opener)) for name, opener in warcs.items() if opener}
    captured = _by_address(page for pages in in_warc.values() for page in pages)
    if bare_urls and not any(page_key(url) in captured for url in bare_urls):
        captured |= {page.page: page for page in fetched(bare_urls)}

    for row in rows:
        opener = opener_of(row.file) if row.file else None
        found: Iterable[Piece]
        if row.url and (not row.file or row.file in in_warc):
            page = captured.get(row.url) or captured.get(page_key(row.url))
            found = [page or Skipped(row.url, "it is not in the WARC file")]
        elif row.file in in_warc:
            found = in_warc[row.file]
        elif row.file and opener:
            found = [Unread(row.file, opener, row.label, url=row.url)]
        else:
            found = [Skipped(str(row.file), "there is no such file")]
        for piece in found:
            if isinstance(piece, Document):
                piece = replace(piece, url=piece.url or row.url, label=row.label)
            yield piece


def _by_address(pages: Iterable[Found]) -> dict[str, Found]:
    """Pages by their URL as written and by its key. A whole capture wins over any other."""
    index: dict[str, Found] = {}
    for page in sorted(
        pages, key=lambda page: 2 if isinstance(page, Skipped) else bool(page.partial)
    ):
        index.setdefault(page.page, page)
        index.setdefault(page_key(page.page), page)
    return index
