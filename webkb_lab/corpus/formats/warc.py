"""The HTML pages of a WARC file."""

import gzip
from collections.abc import Iterator
from typing import IO

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeadersParserException

from webkb_lab.corpus.document import Document, Found, Skipped, header_block
from webkb_lab.corpus.formats.opening import DAMAGE, Opener
from webkb_lab.errors import InputError
from webkb_lab.text.limits import MAX_PAGE_BYTES


class _StrictGzip(gzip.GzipFile):
    """warcio takes an EOFError for the end of the archive, which would hide a cut."""

    def read(self, size: int | None = -1) -> bytes:
        try:
            return super().read(size)
        except EOFError as error:
            raise OSError("truncated") from error


def warc_pages(name: str, opener: Opener) -> Iterator[Found]:
    """Each page is named by its URL. Redirects, requests and other media are passed over."""
    try:
        with opener() as file:
            compressed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            # warcio itself refuses a WARC that was compressed whole, as `gzip crawl.warc` does.
            yield from _pages(_StrictGzip(fileobj=file) if compressed else file)
    except FileNotFoundError:
        yield Skipped(name, "there is no such file")
    except (*DAMAGE, ArchiveLoadFailed, StatusAndHeadersParserException) as error:
        raise InputError(
            f"{name} is truncated or is not a WARC file; copy or download it again"
        ) from error


def _pages(stream: IO[bytes] | gzip.GzipFile) -> Iterator[Found]:
    records = ArchiveIterator(stream)
    for record in records:
        if record.format != "warc" or record.length is None:
            raise EOFError
        found = _page(record)
        while record.raw_stream.read(1 << 20):
            pass
        if record.raw_stream.limit > 0:
            raise EOFError
        if found:
            yield found
    # warcio also ends quietly at a cut inside a record's headers.
    if records.offset < stream.tell():
        raise EOFError


def _page(record: ArcWarcRecord) -> Found | None:
    url = record.rec_headers.get_header("WARC-Target-URI")
    if record.rec_type not in ("response", "resource") or not url:
        return None
    http = record.http_headers
    content_type = (http.get_header("Content-Type") if http else record.content_type) or "html"
    status = http.get_statuscode() if http else "200"
    if "html" not in content_type.lower() or status.startswith("3"):
        return None
    if not status.startswith("2"):
        return Skipped(url, f"the server answered {status}")
    headers = header_block(http.headers if http else [("Content-Type", content_type)])
    return Document(url, record.content_stream().read(MAX_PAGE_BYTES + 1), url, headers=headers)
