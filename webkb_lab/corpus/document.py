"""One page as it was found, and how it becomes a row of the corpus."""

import json
import re
from dataclasses import dataclass, replace

from turbohtml import tokenize

from webkb_lab.base.errors import InputError
from webkb_lab.base.urls import is_web_url, site_of
from webkb_lab.page.decoding import MAX_PAGE_BYTES, TOO_LARGE, content_type_in, decode

Row = dict[str, str | None]

# Old servers and crawlers garbled header lines, so any block of lines that are not markup counts,
# provided that one of them is unmistakably a header.
_LEADING_BLOCK = re.compile(rb"(?:[ \t]*[^<\s][^\n]{0,8000}\n){1,100}(?:\r?\n|\Z|(?=<))")
_CERTAIN_HEADER = re.compile(
    rb"^(?:HTTP/\d|(?:content-(?:type|length)|mime-version|server|last-modified):)", re.I | re.M
)
_WEB_ARCHIVE = re.compile(rb"^content-type:\s*multipart/related", re.I | re.M)
_WEBKB_NAME = re.compile(r"(https?|ftp|file)[:_]\^\^([^^]*)(.*)", re.I)
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)([^\s>]+?)\s*-->", re.I)
_CANONICAL_LINK = re.compile(r"<link\s(?=[^<>]{0,2000}canonical)[^<>]{1,4000}>", re.I)
_OUR_MARK = '<meta name="generator" content="webkb-lab">'
_BINARY_SIGNATURES = (b"%PDF-", b"GIF8", b"\x89PNG", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")


@dataclass(frozen=True)
class Document:
    """`headers` is None unless the HTTP headers are already apart from the content.

    `topic` is the path of the folders that it lies in, of which `label` is the first, unless
    those are no classes.
    `partial` says why the content is not the whole page, and is empty if it is.
    `others` are a manifest's cells in the user's own columns.
    """

    page: str
    content: bytes | str
    url: str | None = None
    label: str | None = None
    headers: str | None = None
    topic: str | None = None
    partial: str = ""
    fetched: str | None = None
    drawn: str | None = None
    others: dict[str, str] | None = None


@dataclass(frozen=True)
class Skipped:
    page: str
    reason: str


Found = Document | Skipped


def header_block(items: list[tuple[str, str]]) -> str:
    """Headers as they stand in front of a saved page."""
    return "".join(f"{name}: {value}\r\n" for name, value in items) + "\r\n"


def to_row(document: Document) -> Row:
    """The decoded page with its URL and site. If it is no page, an InputError says why."""
    if len(document.content) > MAX_PAGE_BYTES:
        raise InputError(TOO_LARGE)
    if document.headers is None:
        document = _unwrapped(document)
    html = _html(document)
    if html.find(_OUR_MARK, 0, 200) >= 0:
        raise InputError(f"{document.page} was written by webkb-lab, and is a result, not a page")
    url = document.url or _url_in_name(document.page) or _url_in_page(html)
    return {
        "page": document.page,
        "html": html,
        "headers": document.headers or "",
        "url": url,
        "site": site_of(url) if url else None,
        "label": document.label,
        "topic": document.topic if document.label else None,
        "folder": None if document.label else document.topic and document.topic.partition("/")[0],
        "fetched": document.fetched,
        "drawn": document.drawn,
        "partial": document.partial,
        "others": json.dumps(document.others) if document.others else None,
    }


def _unwrapped(document: Document) -> Document:
    """The page apart from the saved HTTP headers, or the MHTML envelope, around it."""
    content = document.content
    raw = content if isinstance(content, bytes) else content[:100_000].encode("latin-1", "replace")
    block = _LEADING_BLOCK.match(raw)
    if not block or not _CERTAIN_HEADER.search(block[0]):
        return document
    if isinstance(content, bytes) and _WEB_ARCHIVE.search(block[0]):
        return _main_part(document, content)
    return replace(document, content=content[block.end() :], headers=block[0].decode("latin-1"))


def _main_part(document: Document, mhtml: bytes) -> Document:
    """The part that the envelope names as its `start`, or else the first that is a page."""
    import email.policy

    message = email.message_from_bytes(mhtml, policy=email.policy.default)
    start = str(message.get_param("start", "")).strip("<> ")
    parts = list(message.walk())
    named = [part for part in parts if start and str(part["Content-ID"]).strip("<> ") == start]
    for part in [*(inner for root in named for inner in root.walk()), *parts]:
        payload = part.get_payload(decode=True)
        is_page = part.get_content_type() in ("text/html", "application/xhtml+xml")
        if is_page and isinstance(payload, bytes):
            location = "".join(str(part.get("Content-Location", "")).split())
            return replace(
                document,
                content=payload,
                url=document.url or (location if is_web_url(location) else None),
                headers=header_block([("Content-Type", str(part["Content-Type"]))]),
            )
    raise InputError("the MHTML file holds no HTML page")


def _html(document: Document) -> str:
    if isinstance(document.content, str):
        return document.content.removeprefix("\ufeff").encode("utf-8", "replace").decode()
    html = decode(document.content, content_type_in(document.headers or ""))
    start = html[:1024]
    has_stray_nul = "\0" in start and not start.lstrip("\0 \t\r\n").startswith("<")
    if has_stray_nul or document.content.startswith(_BINARY_SIGNATURES):
        raise InputError("it is a binary file, not a web page")
    return html


def is_webkb_name(name: str) -> bool:
    return _WEBKB_NAME.match(name) is not None


def _url_in_name(page: str) -> str | None:
    """WebKB names a file by its URL, with `^` for `/`; Windows turns its colons into `_`."""
    # Some of its names end in a carriage return.
    name = _WEBKB_NAME.match(page.rstrip("/").rpartition("/")[2].strip())
    if not name:
        return None
    scheme, host, path = name.groups()
    host = re.sub(r"_(\d+)$", r":\1", host) if "_" in host else host
    return f"{scheme.lower()}://{host}{path.replace('^', '/')}"


def _url_in_page(html: str) -> str | None:
    saved = _SAVED_FROM.search(html, 0, 10_000)
    if saved and is_web_url(saved[1]):
        return saved[1]
    for tag in _CANONICAL_LINK.finditer(html):
        link = next(iter(tokenize(tag[0])), None)
        if not link or "canonical" not in (link.attr("rel") or "").lower().split():
            continue
        href = (link.attr("href") or "").strip()
        href = f"https:{href}" if href.startswith("//") else href
        if is_web_url(href):
            return href
    return None
