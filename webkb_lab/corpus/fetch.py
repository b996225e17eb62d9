"""The one HTTP client, and what it fetches: single pages and large downloads."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import httpx
from tqdm import tqdm

from webkb_lab import __version__
from webkb_lab.corpus.document import Document, Found, Skipped, header_block
from webkb_lab.errors import InputError
from webkb_lab.text.limits import MAX_PAGE_BYTES, TOO_LARGE
from webkb_lab.urls import is_web_url

ROBOT_NAME = "webkb-lab"
USER_AGENT = f"{ROBOT_NAME}/{__version__}"
STALL_SECONDS = 20
PAGE_SECONDS = 60
MAX_REDIRECTS = 10
TOO_MANY_REDIRECTS = f"it redirects in a loop, or more than {MAX_REDIRECTS} times"


class Reply(NamedTuple):
    """`content` is decompressed. It is empty unless the request succeeded."""

    url: str
    status: int
    headers: httpx.Headers
    content: bytes
    redirect: str | None

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_html(self) -> bool:
        return _is_html(self.headers)

    def document(self, name: str) -> Document:
        headers = header_block(self.headers.multi_items())
        return Document(name, self.content, self.url, headers=headers)


def http_client() -> httpx.Client:
    """It follows no redirect by itself, so that each step can be checked."""
    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}
    return httpx.Client(headers=headers, timeout=STALL_SECONDS)


def get(
    client: httpx.Client, url: str, max_bytes: int, seconds: float, only_html: bool = False
) -> Reply:
    """One request. Reading stops one byte past `max_bytes`; a failure is an InputError."""
    deadline = time.monotonic() + seconds
    too_slow = InputError(f"it took longer than the limit of {seconds:.3g} s to fetch")

    def read() -> Reply:
        content = bytearray()
        with _response(client, url) as response:
            if response.is_success and (not only_html or _is_html(response.headers)):
                _check_compression(response.headers)
                for chunk in response.iter_bytes():
                    content += chunk[: max_bytes + 1 - len(content)]
                    if len(content) > max_bytes:
                        break
                    if time.monotonic() > deadline:
                        raise too_slow
        redirect = response.next_request and str(response.next_request.url)
        return Reply(url, response.status_code, response.headers, bytes(content), redirect or None)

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
        raise InputError(f"the server sent nothing for {STALL_SECONDS:g} s") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OverflowError) as error:
        raise InputError(f"it could not be fetched ({error or type(error).__name__})") from error


def _is_html(headers: httpx.Headers) -> bool:
    return "html" in (headers.get("Content-Type") or "html").lower()


def _check_compression(headers: httpx.Headers) -> None:
    """One gzip layer grows a chunk a thousandfold at most. The others have no such bound."""
    layers = [name.lower() for name in headers.get_list("Content-Encoding", split_commas=True)]
    if len(layers) > 1 or {"br", "zstd"} & set(layers):
        raise InputError(f"it is compressed in a way that was not asked for ({', '.join(layers)})")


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
        reply = get(client, url, MAX_PAGE_BYTES, PAGE_SECONDS)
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
