"""Which addresses a crawl may request, and their one spelling."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

import httpx

from webkb_lab.base.errors import InputError
from webkb_lab.base.urls import bare_host, bare_url, is_web_url

MAX_URL_LENGTH = 2_000
_NOT_A_PAGE = re.compile(
    r"\.(?:7z|au|avi|bib|bmp|bz2|css|csv|deb|dmg|docx?|dvi|eps|exe|gif|gz|ico|iso|jar|jpe?g|mov|"
    r"mp[34g]|mpeg|ogg|pdf|png|pptx?|ps|rar|rpm|svg|tar|tgz|tiff?|ttf|txt|wav|web[mp]|woff2?|xbm|"
    r"xlsx?|xz|z|zip)$",
    re.IGNORECASE,
)


def request_url(url: str) -> str:
    """The address as it is sent, so that scope and robots.txt judge what the server will see.

    It has no fragment and no password, and is empty for what is no http or https address.
    """
    if not is_web_url(url) or len(url) > MAX_URL_LENGTH:
        return ""
    try:
        sent = httpx.URL(bare_url(url))
        return str(sent) if sent.host else ""
    except (ValueError, httpx.InvalidURL):
        return ""


def seed_url(text: str) -> str:
    text = str(text).strip()
    if not (url := request_url(text)):
        raise InputError(f"cannot crawl {text!r}; give a URL that starts with http:// or https://")
    if "@" in text.split("/")[2]:
        raise InputError("a crawl cannot log in; give the URL without a name and a password")
    return url


def may_be_page(url: str) -> bool:
    """By the name alone, which spares the server a request. A wiki's `File:a.jpg` is a page."""
    name = urlsplit(url).path.rpartition("/")[2]
    return ":" in name or not _NOT_A_PAGE.search(name)


def server_of(url: str) -> tuple[str, int | None]:
    """`www.` and the scheme make no difference, but another port is another server."""
    parsed = httpx.URL(url)
    return bare_host(parsed.host), parsed.port


class Scope:
    def __init__(self, seed: str, hosts: Sequence[str]) -> None:
        self._home = server_of(seed)
        self._others = [_named_server(name) for text in hosts for name in text.split(",")]

    def __contains__(self, url: str) -> bool:
        host, port = server_of(url)
        return (host, port) == self._home or any(
            f".{host}".endswith(f".{other}") and port == its_port
            for other, its_port in self._others
        )


def _named_server(name: str) -> tuple[str, int | None]:
    name = name.strip().lstrip("*.")
    url = request_url(name if "://" in name else f"http://{name}")
    if not url or " " in name:
        raise InputError(f"{name!r} is no host; give one such as example.org")
    return server_of(url)
