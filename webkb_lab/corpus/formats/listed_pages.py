"""The pages that a manifest or a list of URLs names."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from webkb_lab.base.urls import page_key
from webkb_lab.corpus.document import Found, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.manifest import Listed, parse_manifest, parse_url_list
from webkb_lab.corpus.formats.opening import (
    FileOpener,
    Opener,
    opener_in,
    read_bytes,
    read_list,
)
from webkb_lab.corpus.formats.pieces import Piece, Unread, file_documents
from webkb_lab.page.decoding import decode_typed


def manifest_pieces(rows: list[Listed], folder: Path) -> Iterator[Piece]:
    beside = {file.name: FileOpener(file) for file in sorted(folder.glob("*.[wW][aA]*"))}
    return listed_pieces(rows, opener_in(folder), beside)


def is_url_list(path: Path) -> bool:
    is_text = path.suffix.lower() in (".txt", ".urls")
    return is_text and b"<" not in read_bytes(FileOpener(path))


def url_list_pieces(path: Path) -> Iterable[Piece]:
    text = decode_typed(read_list(path.name, FileOpener(path)), path.name)
    return fetched(parse_url_list(text, path.name))


def fetched(urls: list[str]) -> Iterator[Found]:
    # The HTTP client takes a tenth of a second to import, and most sources need none.
    from webkb_lab.corpus.fetch import fetch_pages

    return fetch_pages(urls)


def read_manifest(path: Path) -> list[Listed]:
    return parse_manifest(read_list(str(path), FileOpener(path)), path.name)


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
        captured |= {page.page: [page] for page in fetched(bare_urls)}
    dated = {(page_key(row.url), row.fetched) for row in rows if row.url and row.fetched}

    for row in rows:
        opener = opener_of(row.file) if row.file else None
        found: Iterable[Piece]
        if row.url and (not row.file or row.file in in_warc):
            key = page_key(row.url)
            pages = captured.get(row.url) or captured.get(key, [])
            times = [(getattr(page, "fetched", None), page) for page in pages]
            named = [page for time, page in times if time and time == row.fetched]
            others = [page for time, page in times if not time or (key, time) not in dated]
            found = named or others or [Skipped(row.url, "it is not in the WARC file")]
        elif row.file in in_warc:
            found = in_warc[row.file]
        elif row.file and opener:
            found = [Unread(row.file, opener)]
        else:
            found = [Skipped(str(row.file), "there is no such file")]
        for piece in found:
            if not isinstance(piece, Skipped):
                piece = replace(piece, url=piece.url or row.url, label=row.label, drawn=row.drawn)
            yield piece


def _by_address(pages: Iterable[Found]) -> dict[str, list[Found]]:
    """Each address's captures, by its URL as written and by its key. Whole ones come first."""
    index: dict[str, list[Found]] = {}
    for page in sorted(
        pages, key=lambda page: 2 if isinstance(page, Skipped) else bool(page.partial)
    ):
        index.setdefault(page.page, []).append(page)
        index.setdefault(page_key(page.page), index[page.page])
    return index
