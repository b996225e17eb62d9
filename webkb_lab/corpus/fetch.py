"""The one HTTP client, and what it fetches: single pages and large downloads."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx
from tqdm import tqdm

from webkb_lab import __version__
from webkb_lab.corpus.document import Document, Found, Skipped, header_block
from webkb_lab.errors import InputError
from webkb_lab.text.limits import MAX_PAGE_BYTES, TOO_LARGE
from webkb_lab.text.urls import is_web_url

USER_AGENT = f"webkb-lab/{__version__}"
STALL_SECONDS = 20
PAGE_SECONDS = 60
MAX_REDIRECTS = 10


def http_client() -> httpx.Client:
    return httpx.Client(
        headers={"User-Agent": USER_AGENT},
        timeout=STALL_SECONDS,
        follow_redirects=True,
        max_redirects=MAX_REDIRECTS,
    )


@contextmanager
def _response(client: httpx.Client, url: str) -> Iterator[httpx.Response]:
    """A successful response, still streaming. Any failure is an InputError with the reason."""
    if not is_web_url(url):
        raise InputError("it is not a URL that starts with http:// or https://")
    try:
        with client.stream("GET", url) as response:
            if not response.is_success:
                raise InputError(f"the server answered {response.status_code}")
            yield response
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InputError(f"it could not be fetched ({error or type(error).__name__})") from error


def fetch_pages(urls: Sequence[str]) -> Iterator[Found]:
    """Each page is named by the URL asked for; its `url` is where any redirects led."""
    with http_client() as client:
        for url in tqdm(urls, desc="fetching", unit="page", delay=1, leave=False):
            try:
                yield _fetch_page(client, url)
            except InputError as error:
                yield Skipped(url, str(error))


def _fetch_page(client: httpx.Client, url: str) -> Document:
    deadline = time.monotonic() + PAGE_SECONDS
    content = bytearray()
    with _response(client, url) as response:
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MAX_PAGE_BYTES:
                raise InputError(TOO_LARGE)
            if time.monotonic() > deadline:
                raise InputError(f"it took longer than the limit of {PAGE_SECONDS} s to fetch")
    headers = header_block(response.headers.multi_items())
    return Document(url, bytes(content), str(response.url), headers=headers)


def download(url: str, path: Path, max_bytes: int) -> None:
    """Save a file exactly as the server holds it, with a progress bar."""
    with http_client() as client, path.open("wb") as file:
        client.headers["Accept-Encoding"] = "identity"
        with _response(client, url) as response:
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdigit() else None
            with tqdm(desc="downloading", total=total, unit="B", unit_scale=True) as bar:
                # Raw, because some servers label a .gz file as gzip-encoded.
                for chunk in response.iter_raw():
                    bar.update(file.write(chunk))
                    if file.tell() > max_bytes:
                        raise InputError(f"it is larger than the limit of {max_bytes:,} bytes")
