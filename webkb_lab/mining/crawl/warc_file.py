"""A crawl's WARC file, which is also all that resuming needs.

Format 1 has a `warcinfo` record with the seed and the version, a `response` record for each page,
and a `metadata` record for each address that gave none. Each record is a gzip member of its own,
appended in one write.
"""

import io
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

import httpx
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from webkb_lab.base.errors import InputError
from webkb_lab.base.files import atomic_path
from webkb_lab.corpus.fetch import USER_AGENT, Reply

FORMAT_VERSION = 1
_VERSION_FIELD, _DEPTH_FIELD = "webkb-lab-crawl", "Crawl-Depth"
# These describe the bytes as they travelled, and the archive holds them decompressed.
_TRANSPORT = {b"content-encoding", b"transfer-encoding", b"content-length"}
# A note on this address names the limit at which a run stopped. A later, empty one takes it back.
END_OF_RUN = "urn:webkb-lab:end-of-run"
_TRUNCATED = "WARC-Truncated"
_DAMAGE = (zlib.error, ArchiveLoadFailed, EOFError, TypeError, ValueError)
_ELSEWHERE = "name another file, or replace it with --restart"


class Kept(NamedTuple):
    reply: Reply
    depth: int


class Passed(NamedTuple):
    """An address that gave no page. `may_recover` has it tried again on resuming."""

    url: str
    reason: str
    may_recover: bool


class Archive:
    """Nothing is written before the first page, so a crawl that cannot start replaces nothing."""

    def __init__(self, path: Path, seed: str) -> None:
        self.path, self._seed, self._is_begun = path, seed, False

    def replay(self) -> Iterator[Kept | Passed]:
        """The visits of an earlier run. A last record that was cut short is then removed."""
        whole = 0
        try:
            with self.path.open("r+b") as file:
                for record, end in _records(file):
                    if whole:
                        yield _visit(record)
                    else:
                        self._check_origin(record)
                    whole, self._is_begun = end, True
                if not whole and file.tell():
                    raise EOFError
                file.truncate(whole)
        except OSError as error:
            raise InputError(f"cannot resume {self.path}: {error.strerror}") from error
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{self.path} is damaged or is no crawl; {_ELSEWHERE}") from error

    def _check_origin(self, record: ArcWarcRecord) -> None:
        lines = record.content_stream().read().decode(errors="replace").splitlines()
        info = {name: value for name, _, value in (line.partition(": ") for line in lines)}
        if record.rec_type != "warcinfo" or _VERSION_FIELD not in info:
            raise InputError(f"{self.path} was written by another program; {_ELSEWHERE}")
        if int(info[_VERSION_FIELD]) > FORMAT_VERSION:
            raise InputError(f"{self.path} is from a later webkb-lab; upgrade to resume it")
        if unquote(info.get("seed", "")) != unquote(self._seed):
            raise InputError(f"{self.path} holds a crawl of {info.get('seed')}; {_ELSEWHERE}")

    def add(self, visit: Kept | Passed) -> None:
        member = _packed(_page_record(visit) if isinstance(visit, Kept) else _note_record(visit))
        if self._is_begun:
            self._append(member)
        elif isinstance(visit, Kept):
            info = {"software": USER_AGENT, "seed": self._seed, _VERSION_FIELD: FORMAT_VERSION}
            head = _packed(BufferWARCWriter().create_warcinfo_record("", info))
            with atomic_path(self.path, updating=True) as scratch:
                scratch.write_bytes(head + member)
            self._is_begun = True

    def _append(self, member: bytes) -> None:
        try:
            with self.path.open("ab", buffering=0) as file:
                end = file.tell()
                if file.write(member) != len(member):
                    file.truncate(end)
                    raise InputError(f"cannot write {self.path}: the disk is full")
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from error


def limit_in(path: Path) -> str:
    """The limit at which the crawl in this file last stopped, if it is a crawl and did."""
    limit = ""
    with suppress(OSError, *_DAMAGE), path.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_headers.get_header("WARC-Target-URI") == END_OF_RUN:
                limit = json.loads(record.content_stream().read())["reason"]
    return limit


def _records(file: IO[bytes]) -> Iterator[tuple[ArcWarcRecord, int]]:
    """Each whole one, and where it ends. warcio does not notice a gzip member that is cut short."""
    inflater, parts = zlib.decompressobj(wbits=31), []
    while chunk := file.read(1 << 14):
        parts.append(inflater.decompress(chunk))
        if inflater.eof:
            (record,) = islice(ArchiveIterator(io.BytesIO(b"".join(parts))), 1)
            yield record, file.seek(-len(inflater.unused_data), io.SEEK_CUR)
            inflater, parts = zlib.decompressobj(wbits=31), []


def _packed(record: ArcWarcRecord) -> bytes:
    writer = BufferWARCWriter()
    writer.write_record(record)
    return writer.get_contents()


def _page_record(page: Kept) -> ArcWarcRecord:
    reply = page.reply
    headers = [
        (name.decode("ascii"), value.decode("ascii", "backslashreplace"))
        for name, value in reply.headers.raw
        if name.lower() not in _TRANSPORT
    ]
    headers.append(("Content-Length", str(len(reply.content))))
    status = f"{reply.status} {httpx.codes.get_reason_phrase(reply.status)}"
    return BufferWARCWriter().create_warc_record(
        reply.url,
        "response",
        payload=io.BytesIO(reply.content),
        length=len(reply.content),
        http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
        warc_headers_dict={_DEPTH_FIELD: str(page.depth)}
        | ({_TRUNCATED: "unspecified"} if reply.partial else {}),
    )


def _note_record(note: Passed) -> ArcWarcRecord:
    text = json.dumps(note._asdict()).encode()
    return BufferWARCWriter().create_warc_record(
        note.url, "metadata", io.BytesIO(text), len(text), warc_content_type="application/json"
    )


def _visit(record: ArcWarcRecord) -> Kept | Passed:
    content = record.content_stream().read()
    if record.rec_type != "response":
        return Passed(**json.loads(content))
    http, fields = record.http_headers, record.rec_headers
    url, status = fields.get_header("WARC-Target-URI"), int(http.get_statuscode())
    partial = "it did not arrive whole" if fields.get_header(_TRUNCATED) else ""
    reply = Reply(url, status, httpx.Headers(http.headers), content, None, partial)
    return Kept(reply, int(fields.get_header(_DEPTH_FIELD)))
