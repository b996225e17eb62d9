"""Finding the documents of each kind of source."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import pandas as pd

from webkb_lab.corpus.document import Document, Found, Skipped
from webkb_lab.corpus.fetch import fetch_pages
from webkb_lab.corpus.layout import MANIFEST_NAME, is_warc, label_of, page_names
from webkb_lab.corpus.manifest import Listed, parse_manifest, parse_url_list
from webkb_lab.corpus.trees import FileOpener, Opener, Tree, is_archive, open_tree, read_bytes
from webkb_lab.corpus.warc import warc_pages
from webkb_lab.errors import InputError, listing, warn
from webkb_lab.text.decoding import decode
from webkb_lab.text.pages import text_column
from webkb_lab.urls import page_key

_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class Unread:
    """A page or a WARC file that is yet to be opened, with what its place says of its pages."""

    name: str
    opener: Opener
    label: str | None = None
    topic: str | None = None
    url: str | None = None


Piece = Found | Unread


def documents_at(path: Path) -> Iterator[Found]:
    """The documents of a folder, an archive, a WARC, a manifest, a list of URLs or one page."""
    return documents_in(pieces_at(path))


def documents_in(pieces: Iterable[Piece]) -> Iterator[Found]:
    for piece in pieces:
        if not isinstance(piece, Unread):
            yield piece
            continue
        for page in _file_documents(piece.name, piece.opener):
            if isinstance(page, Document):
                page = replace(
                    page, url=page.url or piece.url, label=piece.label, topic=piece.topic
                )
            yield page


def pieces_at(path: Path) -> Iterator[Piece]:
    """Files are left unread, so that workers can read them."""
    suffix = path.suffix.lower()
    if path.is_dir() or is_archive(path):
        with open_tree(path) as tree:
            yield from _tree_pieces(tree, path)
    elif suffix in (".csv", ".tsv"):
        beside = {file.name: FileOpener(file) for file in sorted(path.parent.glob("*.warc*"))}
        yield from listed_pieces(read_manifest(path), opener_in(path.parent), beside)
    elif suffix in _SPREADSHEETS:
        raise InputError(f"{path} is a spreadsheet; save it as CSV with columns file, url, label")
    elif suffix in (".txt", ".urls") and "<" not in (text := _text(path.name, FileOpener(path))):
        yield from fetch_pages(parse_url_list(text, path.name))
    else:
        yield Unread(path.name, FileOpener(path))


def read_manifest(path: Path) -> list[Listed]:
    return parse_manifest(_text(str(path), FileOpener(path)), path.name)


def opener_in(folder: Path) -> Callable[[str], Opener]:
    return lambda name: FileOpener(folder / name)


def _text(name: str, opener: Opener) -> str:
    try:
        return decode(read_bytes(opener))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _file_documents(name: str, opener: Opener) -> Iterator[Found]:
    if is_warc(name):
        yield from warc_pages(name, opener)
        return
    try:
        yield Document(name, read_bytes(opener))
    except InputError as error:
        yield Skipped(name, str(error))


def _tree_pieces(tree: Tree, path: Path) -> Iterator[Piece]:
    names = page_names(tree)
    manifest = next((name for name in tree if name.lower() == MANIFEST_NAME), None)
    if manifest is None:
        for name in names:
            yield Unread(name, tree[name], label_of(name), name.rpartition("/")[0] or None)
        return
    rows = parse_manifest(_text(manifest, tree[manifest]), manifest)
    # Windows ignores case, so manifests typed there need not match it.
    spelt = {name.casefold(): name for name in tree}
    rows = [
        replace(row, file=spelt.get(row.file.casefold(), row.file))
        if row.file and row.file not in tree
        else row
        for row in rows
    ]
    files = {row.file for row in rows}
    if unlisted := [name for name in names if name not in files and not is_warc(name)]:
        warn(f"{manifest} does not list {listing(unlisted)}, so they are left out")
    on_disk = opener_in(path) if path.is_dir() else lambda name: None
    warcs = {name: tree[name] for name in names}
    yield from listed_pieces(rows, lambda name: tree.get(name) or on_disk(name), warcs)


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
    in_warc = {name: list(warc_pages(name, opener)) for name, opener in warcs.items() if opener}
    captured = _by_address(page for pages in in_warc.values() for page in pages)
    if bare_urls and not any(page_key(url) in captured for url in bare_urls):
        captured |= {page.page: page for page in fetch_pages(bare_urls)}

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
    """Pages by their URL as written and by its key. A good capture wins over a failed one."""
    index: dict[str, Found] = {}
    for page in sorted(pages, key=lambda page: isinstance(page, Skipped)):
        index.setdefault(page.page, page)
        index.setdefault(page_key(page.page), page)
    return index


class Labeller:
    """The labels of a separate manifest, found by a page's name or else by its URL."""

    def __init__(self, manifest: Path) -> None:
        rows = read_manifest(manifest)
        self._by_file = {PurePosixPath(row.file): row.label for row in rows if row.file}
        self._by_url = {page_key(row.url): row.label for row in rows if row.url}
        self._by_url.pop("", None)
        self._name = manifest

    def labelled(self, pages: pd.DataFrame) -> pd.DataFrame:
        labels = [
            self._by_file.get(PurePosixPath(page)) or self._by_url.get(page_key(url))
            for page, url in zip(pages["page"], text_column(pages, "url"), strict=True)
        ]
        return pages.drop(columns="topic", errors="ignore").assign(label=pd.array(labels, "str"))

    def check_used(self, labelled_pages: int) -> None:
        if not labelled_pages:
            raise InputError(
                f"{self._name} labels none of the pages; check its file, url and label columns"
            )
