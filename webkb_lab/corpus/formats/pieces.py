"""What a reader gives: pages, and files that are left unread so that a worker can read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import ReplacesInput
from webkb_lab.corpus.document import Document, Found, Skipped
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.formats.opening import (
    FileOpener,
    Opener,
    read_bytes,
)


@dataclass(frozen=True)
class Unread:
    """A page or a WARC file that is yet to be opened, with what its place says of its pages."""

    name: str
    opener: Opener
    label: str | None = None
    topic: str | None = None
    url: str | None = None
    drawn: str | None = None


Piece = Found | Unread


def documents_in(pieces: Iterable[Piece]) -> Iterator[Found]:
    for piece in pieces:
        if not isinstance(piece, Unread):
            yield piece
            continue
        for page in file_documents(piece.name, piece.opener):
            if isinstance(page, Document):
                url = page.url or piece.url
                page = replace(
                    page, url=url, label=piece.label, topic=piece.topic, drawn=piece.drawn
                )
            yield page


def file_documents(name: str, opener: Opener) -> Iterator[Found]:
    if is_warc(name):
        from webkb_lab.corpus.formats.warc import warc_pages

        yield from warc_pages(name, opener)
        return
    try:
        yield Document(name, read_bytes(opener))
    except ReplacesInput:
        raise
    except InputError as error:
        yield Skipped(name, str(error))


def single_file(path: Path) -> Iterator[Piece]:
    yield Unread(path.name, FileOpener(path))
