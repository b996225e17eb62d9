"""The one HTTP client, and what it fetches: single pages and large downloads."""

import os
import string
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import quote

import httpx
from socksio import SOCKSError
from tqdm import tqdm

from webkb_lab import __version__
from webkb_lab.base.errors import InputError
from webkb_lab.base.urls import absolute, is_web_url
from webkb_lab.corpus.codings import Body, content_of
from webkb_lab.corpus.document import Document, Found, Skipped, header_block
from webkb_lab.page.decoding import MAX_PAGE_BYTES, TOO_LARGE

ROBOT_NAME = "webkb-lab"
USER_AGENT = f"{ROBOT_NAME}/{__version__}"
STALL_SECONDS = 20
PAGE_SECONDS = 60
MAX_REDIRECTS = 10
_PROXIES = ("ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
TOO_MANY_REDIRECTS = f"it redirects in a loop, or more than {MAX_REDIRECTS} times"


class Reply(NamedTuple):
    """`content` is decompressed. It is empty unless the request succeeded."""

    url: str
    status: int
    headers: httpx.Headers
    content: bytes
    redirect: str | None
    partial: str = ""

    @property
    def is_html(self) -> bool:
        return _is_html(self.headers)

    def document(self, name: str) -> Document:
        headers = header_block(self.headers.multi_items())
        return Document(name, self.content, self.url, headers=headers, partial=self.partial)


def http_client(stall_seconds: float = STALL_SECONDS) -> httpx.Client:
    """It follows no redirect by itself, so that each step can be checked."""
    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}
    try:
        # Given a transport, httpx leaves NO_PROXY unread, which is moot without a proxy.
        transport = None if _set_among(_PROXIES) else httpx.HTTPTransport()
        return httpx.Client(headers=headers, timeout=stall_seconds, transport=transport)
    except (OSError, ValueError, httpx.InvalidURL) as error:
        names = _CERTIFICATES if isinstance(error, OSError) else (*_PROXIES, "NO_PROXY")
        raise InputError(
            f"nothing can be fetched with the {_set_among(names) or 'settings'} of this "
            f"environment ({type(error).__name__}); mend it or unset it"
        ) from error


def _set_among(variables: Sequence[str]) -> str:
    return " or ".join(
        name for name, value in os.environ.items() if name.upper() in variables and value
    )


def get(
    client: httpx.Client, url: str, max_bytes: int, seconds: float, only_html: bool = False
) -> Reply:
    """One request. Reading stops just past `max_bytes`; a failure is an InputError."""
    deadline = time.monotonic() + seconds
    too_slow = InputError(f"it took longer than the limit of {seconds:.3g} s to fetch")

    def read() -> Reply:
        content = bytearray()
        with _response(client, url) as response:
            is_wanted = response.is_success and (not only_html or _is_html(response.headers))
            if is_wanted:
                for chunk in response.iter_raw():
                    content += chunk[: max_bytes + 1 - len(content)]
                    if len(content) > max_bytes:
                        break
                    if time.monotonic() > deadline:
                        raise too_slow
        status, headers = response.status_code, response.headers
        # httpx has undone the chunks, and fails if they end early.
        coded = [item for item in headers.multi_items() if item[0] != "transfer-encoding"]
        body = content_of(bytes(content), status, coded, max_bytes) if is_wanted else Body(b"")
        redirect = _location(url, headers) if response.has_redirect_location else None
        return Reply(url, status, headers, body.content, redirect, body.partial)

    try:
        return _started(read).result(seconds)
    except TimeoutError:
        raise too_slow from None


def _started(work: Callable[[], Reply]) -> Future[Reply]:
    """httpx times each read alone, so only a thread can leave a server that drips its headers."""
    future: Future[Reply] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


@contextmanager
def _response(client: httpx.Client, url: str) -> Iterator[httpx.Response]:
    if not is_web_url(url):
        raise InputError("it is not a URL that starts with http:// or https://")
    try:
        with client.stream("GET", url) as response:
            yield response
    except httpx.TimeoutException as error:
        raise InputError(f"the server sent nothing for {client.timeout.read:g} s") from error
    except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, UnicodeError, OverflowError) as error:
        raise InputError(f"it could not be fetched ({_cause(error)})") from error


def _cause(error: Exception) -> str:
    """With the variables that may be to blame."""
    cause = str(error) or type(error).__name__
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        return f"{cause}; {_set_among(_CERTIFICATES) or _CERTIFICATES[0]} names whom to trust"
    proxies = _set_among(_PROXIES)
    if proxies and isinstance(error, httpx.ConnectError | httpx.ProxyError | SOCKSError):
        return f"{cause}; check the proxy in {proxies}"
    return cause


def _location(url: str, headers: httpx.Headers) -> str:
    """A browser sends back the very bytes that it was given."""
    written = next(value for name, value in headers.raw if name.lower() == b"location")
    return absolute(url, quote(written, safe=string.punctuation + " ")) or "about:invalid"


def _is_html(headers: httpx.Headers) -> bool:
    return "html" in (headers.get("Content-Type") or "html").lower()


def fetch_pages(urls: Sequence[str]) -> Iterator[Found]:
    """Each page is named by the URL asked for; its `url` is where any redirects led."""
    with http_client() as client:
        for url in tqdm(urls, desc="fetching", unit="page", delay=1, leave=False):
            try:
                yield _page(client, url).document(url)
            except InputError as error:
                yield Skipped(url, str(error))


def _page(client: httpx.Client, url: str) -> Reply:
    for _ in range(MAX_REDIRECTS + 1):
        reply = get(client, absolute(url, url) or url, MAX_PAGE_BYTES, PAGE_SECONDS)
        if not reply.redirect:
            check_status(reply.status)
            if len(reply.content) > MAX_PAGE_BYTES:
                raise InputError(TOO_LARGE)
            return reply
        url = reply.redirect
    raise InputError(TOO_MANY_REDIRECTS)


def check_status(status: int) -> None:
    if not httpx.codes.is_success(status):
        raise InputError(f"the server answered {status}")


def download(url: str, path: Path, max_bytes: int) -> None:
    """Save a file exactly as the server holds it, with a progress bar."""
    with http_client() as client, path.open("wb") as file:
        client.headers["Accept-Encoding"] = "identity"
        client.follow_redirects, client.max_redirects = True, MAX_REDIRECTS
        with _response(client, url) as response:
            check_status(response.status_code)
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdigit() else None
            with tqdm(desc="downloading", total=total, unit="B", unit_scale=True) as bar:
                # Raw, because some servers label a .gz file as gzip-encoded.
                for chunk in response.iter_raw():
                    bar.update(file.write(chunk))
                    if file.tell() > max_bytes:
                        raise InputError(f"it is larger than the limit of {max_bytes:,} bytes")
