"""An HTTP body as it travelled, to its content: for live replies and for WARC records alike."""

import re
import sys
import zlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import brotli
import h11

from webkb_lab.base.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Headers = Iterable[tuple[str, str]]
_MOST_LAYERS = 4
# A decompressor that meets damage gives nothing of the piece that holds it.
_PIECE = 1 << 16
_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]{1,16}[ \t]*(?:;[^\r\n]*)?\r\n")
_PLAIN = re.compile(
    rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff|\s*<[\w!?]|[^\x00-\x08\x0e-\x1f\x7f-\xff]{16}"
)
_RANGE = re.compile(r"\s*bytes\s+(\d{1,18})-(\d{1,18})/(\d{1,18})", re.I)


class Body(NamedTuple):
    """`partial` says why it is not the whole content, and is empty if it is."""

    content: bytes
    partial: str = ""


class _Brotli:
    """With the names that the other decompressors have."""

    unused_data = b""

    def __init__(self) -> None:
        self._own = brotli.Decompressor()

    def decompress(self, data: bytes, most: int) -> bytes:
        content = self._own.process(data, output_buffer_limit=most)
        while len(content) < most and (more := self._own.process(b"", output_buffer_limit=most)):
            content += more
        return content

    @property
    def eof(self) -> bool:
        return self._own.is_finished()


def _inflater(start: bytes) -> Any:
    """Servers send `deflate` with and without zlib's header."""
    is_wrapped = start == b"\x1f\x8b" or (start[0] & 15 == 8 and int.from_bytes(start) % 31 == 0)
    return zlib.decompressobj(zlib.MAX_WBITS + 32 if is_wrapped else -zlib.MAX_WBITS)


# Each coding's decompressor for the first two bytes, and how a further member would start.
_CODINGS: dict[str, tuple[Callable[[bytes], Any], tuple[bytes, ...]]] = {
    "gzip": (_inflater, (b"\x1f\x8b", b"\x1f")),
    "deflate": (_inflater, ()),
    "br": (lambda _: _Brotli(), ()),
    "zstd": (lambda _: zstd.ZstdDecompressor(), (b"\x28\xb5", b"\x28", b"\x50\x2a")),
}


def content_of(raw: bytes, status: int, headers: Headers, most: int) -> Body:
    """Undo the transfer and content codings. The content stops soon after `most` bytes.

    Some crawlers store a body decoded and leave its headers, so what is plain already stays.
    """
    fields = [(name.lower(), value) for name, value in headers]
    layers = [
        layer.strip().lower().removeprefix("x-")
        for header in ("content-encoding", "transfer-encoding")
        for name, value in fields
        for layer in value.split(",")
        if name == header and layer.strip().lower() not in ("", "identity", "none")
    ]
    if len(layers) > _MOST_LAYERS:
        raise InputError(f"it is compressed {len(layers)} times over")
    # A crawler that undid a coding left a length that is wrong.
    has_length = not (layers and _PLAIN.match(raw)) and "chunked" not in layers
    content, partial = raw, _shortfall(len(raw), status, dict(fields), has_length)
    if not raw and "chunked" in layers:
        raise InputError("it ends before its first chunk")
    for layer in reversed(layers):
        if content:
            was_cut = len(content) > most
            body = _unchunked(content) if layer == "chunked" else _undone(layer, content, most)
            content, partial = body.content, partial or body.partial
            if was_cut and len(content) <= most:
                raise InputError(f"it is larger than the limit of {most / 10**6:g} MB")
    # Past the limit, it is the reader who stopped.
    return Body(content, partial if len(content) <= most else "")


def _shortfall(size: int, status: int, fields: dict[str, str], has_length: bool) -> str:
    if status == 206:
        span = _RANGE.match(fields.get("content-range", ""))
        if not span or (int(span[1]), int(span[2]) + 1) != (0, int(span[3])):
            return "the server sent only a part of it (status 206)"
    length = fields.get("content-length", "").partition(",")[0].strip()
    if has_length and re.fullmatch("[0-9]{1,18}", length) and size < int(length):
        return f"it has {size:,} of its {int(length):,} bytes"
    return ""


def _unchunked(raw: bytes) -> Body:
    if not _FIRST_CHUNK.match(raw):
        if re.fullmatch(rb"[0-9a-fA-F]+\r?", raw):
            raise InputError("it ends before its first chunk")
        return Body(raw)
    reader = h11.Connection(h11.CLIENT)
    parts: list[bytes] = []
    reader.send(h11.Request(method="GET", target="/", headers=[("Host", "stored")]))
    reader.receive_data(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + raw)
    try:
        while (event := reader.next_event()) is not h11.NEED_DATA:
            if isinstance(event, h11.EndOfMessage):
                return Body(b"".join(parts))
            parts += [bytes(event.data)] if isinstance(event, h11.Data) else []
    except h11.RemoteProtocolError:
        return Body(b"".join(parts), "its chunks are damaged")
    return Body(b"".join(parts), "its chunks end early")


def _undone(coding: str, raw: bytes, most: int) -> Body:
    if _PLAIN.match(raw):
        return Body(raw)
    if coding not in _CODINGS:
        raise InputError(f"it is compressed in an unknown way ({coding})")
    body = _decompressed(coding, raw, most)
    if body.partial and not body.content:
        raise InputError(body.partial)
    return body


def _decompressed(coding: str, raw: bytes, most: int) -> Body:
    make, member_starts = _CODINGS[coding]
    content, own, at = bytearray(), make(raw[:2]), 0
    try:
        while at < len(raw):
            piece = raw[at : at + _PIECE]
            content += own.decompress(piece, most + 1 - len(content))
            at += len(piece) - len(own.unused_data)
            if len(content) > most or (own.eof and raw[at : at + 2] not in member_starts):
                return Body(bytes(content))
            own = make(raw[at : at + 2]) if own.eof else own
    except (zlib.error, brotli.error, zstd.ZstdError):
        return Body(bytes(content), f"its {coding} compression is damaged")
    return Body(bytes(content), f"its {coding} compression ends early")
