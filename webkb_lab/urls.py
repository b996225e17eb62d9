"""When two addresses name the same page, and which site a page is on."""

import posixpath
import re
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}
_LINKABLE_SCHEMES = {*_DEFAULT_PORTS, "file"}
_INDEX_PAGE = re.compile(r"/(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cgi)$", re.IGNORECASE)


def is_web_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def is_network_url(text: str) -> bool:
    """Whether it names a place on a server. A `file:` address only repeats folder names."""
    return is_web_url(text) or text.lower().startswith("ftp://")


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def bare_host(host: str) -> str:
    return host.removeprefix("www.").removesuffix(".")


def absolute(base: str, href: str) -> str:
    """Where a link leads; empty if it is malformed."""
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return ""


@lru_cache(maxsize=100_000)
def page_key(url: str) -> str:
    """`host/path?query`, the same for every spelling of one page's address; empty if it has none.

    The scheme, `www.`, a default port, percent-escapes, dot segments, an index page's name, a
    final slash and the fragment make no difference.
    """
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return ""
    if parts.scheme not in _LINKABLE_SCHEMES:
        return ""
    host = bare_host(parts.hostname or "")
    if port not in (None, _DEFAULT_PORTS.get(parts.scheme)):
        host = f"{host}:{port}"
    path = unquote(parts.path)
    if "/." in path:
        path = posixpath.normpath(path)
    path = _INDEX_PAGE.sub("", path).rstrip("/")
    return (host + path or "/") + (f"?{unquote(parts.query)}" if parts.query else "")
