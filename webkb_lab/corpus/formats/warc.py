"""The HTML pages of a WARC file, or of the WARC files in a WACZ."""

import gzip
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import IO, Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeadersParserException

from webkb_lab.base.errors import InputError
from webkb_lab.corpus.codings import content_of, zstd
from webkb_lab.corpus.document import Document, Found, Skipped, header_block
from webkb_lab.corpus.formats.file_names import is_hidden, is_warc
from webkb_lab.page.decoding import MAX_PAGE_BYTES

_NOT_MODIFIED = 304
_DEEPEST_WACZ = 3
_ZSTD, _ZSTD_DICTIONARY = b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
# warcio raises AttributeError at a record that is cut before its address.
_BROKEN = (zstd.ZstdError, ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError)
Opener = Callable[[], IO[bytes]]
# An address, and when it was fetched.
_Visit = tuple[str, str | None]


class _Strict:
    """warcio takes a decompressor's EOFError for the end of the archive, which would hide a cut."""

    def __init__(self, stream: Any) -> None:
        self._stream, self.tell = stream, stream.tell

    def read(self, size: int = -1) -> bytes:
        try:
            return self._stream.read(size)
        except EOFError as error:
            raise OSError("truncated") from error


def warc_pages(name: str, opener: Opener) -> Iterator[Found]:
    """Each page is named by its URL. Redirects, requests and other media are passed over.

    A file that is damaged or cut short raises EOFError or OSError.
    """
    # A partial capture gives way to a whole one of the same day, so it comes last.
    partial_pages = []
    try:
        with ExitStack() as stack:
            for page in _pages(_warcs_in(name, opener, stack)):
                if isinstance(page, Document) and page.partial:
                    partial_pages.append(page)
                else:
                    yield page
    except _BROKEN as error:
        raise EOFError from error
    yield from partial_pages


def _warcs_in(name: str, opener: Opener, stack: ExitStack, depth: int = 0) -> list[Opener]:
    """A WACZ holds WARC files, or else WACZ files, one for each crawl."""
    if not name.lower().endswith(".wacz") or depth == _DEEPEST_WACZ:
        return [opener]
    archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(opener())))
    # In a file that is cut short, zipfile takes the end of an inner WACZ for that of the whole.
    if min((member.header_offset for member in archive.infolist()), default=0):
        raise EOFError
    return [
        warc
        for inner in sorted(archive.namelist())
        if is_warc(inner) and not is_hidden(inner)
        for warc in _warcs_in(inner, partial(archive.open, inner), stack, depth + 1)
    ]


def _pages(warcs: list[Opener]) -> Iterator[Found]:
    """A `revisit` record only names an earlier capture, so those pages take a second pass."""
    revisits: dict[str, list[_Visit]] = defaultdict(list)
    waiting: dict[_Visit, None] = {}
    for record in _records(warcs):
        url, status = record.rec_headers.get_header("WARC-Target-URI"), _status(record)
        if url and record.rec_type in ("response", "resource", "revisit") and _is_html(record):
            if record.rec_type != "revisit" or status >= 400:
                yield from _page(url, record)
            elif status < 300 or status == _NOT_MODIFIED:
                waiting[url, _time(record)] = None
                for key in _keys_of_original(record):
                    revisits[key].append((url, _time(record)))
    for record in _records(warcs) if waiting else ():
        is_capture = record.rec_type in ("response", "resource") and _status(record) < 300
        keys = _keys_of_capture(record) if is_capture else []
        visits = dict.fromkeys(v for key in keys for v in revisits.get(key, ()) if v in waiting)
        original = list(_page("", record)) if visits and _is_html(record) else []
        for url, time in visits:
            del waiting[url, time]
            for page in original:
                if isinstance(page, Document):
                    yield replace(page, page=url, url=url, fetched=time)
                else:
                    yield Skipped(url, page.reason)
    for url, _ in waiting:
        yield Skipped(url, "it is a revisit of a capture that is not in this file")


def _keys_of_capture(record: ArcWarcRecord) -> list[str]:
    field = record.rec_headers.get_header
    dated = f"{field('WARC-Target-URI')} {field('WARC-Date')}"
    return [key for key in (field("WARC-Record-ID"), field("WARC-Payload-Digest"), dated) if key]


def _keys_of_original(revisit: ArcWarcRecord) -> list[str]:
    """If the server said that nothing had changed, the digest is that of its empty answer."""
    field = revisit.rec_headers.get_header
    url = field("WARC-Refers-To-Target-URI") or field("WARC-Target-URI")
    is_identical = "not-modified" not in (field("WARC-Profile") or "")
    digest = field("WARC-Payload-Digest") if is_identical else None
    dated = f"{url} {field('WARC-Refers-To-Date')}"
    return [key for key in (field("WARC-Refers-To"), digest, dated) if key]


def _records(warcs: list[Opener]) -> Iterator[ArcWarcRecord]:
    for opener in warcs:
        with opener() as file:
            stream = _Strict(_decompressing(file))
            records = ArchiveIterator(stream)
            for record in records:
                length = record.rec_headers.get_header("Content-Length") or ""
                if record.format != "warc" or not length.strip().isdecimal():
                    raise EOFError
                while _status(record) < 200 and record.raw_stream.limit > 0:
                    # An interim answer, such as 103 Early Hints, comes before the real one.
                    record.http_headers = records.loader.http_parser.parse(record.raw_stream)
                yield record
                while record.raw_stream.read(1 << 20):
                    pass
                if record.raw_stream.limit > 0:
                    raise EOFError
            # warcio also ends quietly at a cut inside a record's headers.
            if records.offset < stream.tell():
                raise EOFError


def _decompressing(file: IO[bytes]) -> Any:
    """warcio itself refuses a WARC that was compressed whole, as `gzip crawl.warc` does."""
    start = file.read(8)
    if start.startswith(_ZSTD_DICTIONARY):
        words = file.read(int.from_bytes(start[4:], "little"))
        words = zstd.ZstdDecompressor().decompress(words, 1 << 27) if words[:4] == _ZSTD else words
        return zstd.ZstdFile(file, zstd_dict=zstd.ZstdDict(words, is_raw=True))
    file.seek(0)
    if start.startswith(_ZSTD):
        return zstd.ZstdFile(file)
    return gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file


def _time(record: ArcWarcRecord) -> str | None:
    return record.rec_headers.get_header("WARC-Date")


def _status(record: ArcWarcRecord) -> int:
    code = record.http_headers.get_statuscode() if record.http_headers else "200"
    return int(code) if code.isdecimal() and len(code) == 3 else 999


def _content_type(record: ArcWarcRecord) -> str:
    if record.http_headers:
        return record.http_headers.get_header("Content-Type") or "html"
    is_unsaid = record.rec_type == "revisit" or "application/http" in (record.content_type or "")
    return "html" if is_unsaid else record.content_type or "html"


def _is_html(record: ArcWarcRecord) -> bool:
    return "html" in _content_type(record).lower()


def _page(url: str, record: ArcWarcRecord) -> Iterator[Found]:
    http, status = record.http_headers, _status(record)
    if not 200 <= status < 300:
        if not 300 <= status < 400 or status == _NOT_MODIFIED:
            yield Skipped(url, f"the server answered {http.get_statuscode()}")
        return
    headers = http.headers if http else [("Content-Type", _content_type(record))]
    try:
        raw = record.raw_stream.read(MAX_PAGE_BYTES + 1)
        content, lack = content_of(raw, status, headers, MAX_PAGE_BYTES)
    except InputError as error:
        yield Skipped(url, str(error))
        return
    if (cause := record.rec_headers.get_header("WARC-Truncated")) is not None:
        lack = f"the crawler stopped reading it ({cause or 'unspecified'})"
    elif record.rec_headers.get_header("WARC-Segment-Number"):
        lack = "the WARC holds it in segments, and only the first is read"
    yield Document(
        url, content, url, headers=header_block(headers), partial=lack, fetched=_time(record)
    )
