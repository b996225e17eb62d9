"""Where a link leads, when two addresses name the same page, and which site a page is on."""

import re
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

from ada_url import join_url, normalize_url, parse_url, replace_url

_SCHEME = re.compile(r"\s*[a-zA-Z][a-zA-Z0-9+.-]*:")
_AUTHORITY = re.compile(r"^([^/?#]*//)[^/?#]*")
# After the scheme and any user's name, an IPv6 address or a name.
_HOST = re.compile(r"\s*(?:[\w+.-]+:)?//(?:[^/?#]*@)?+(?:\[([\w:.]+)]|([^][:/?#]+))(?![^:/?#])")
_QUERY = re.compile(r"^([^?#]*\?)([^#]*)")
# The host, port, path and query of a linkable address, once it is in the standard's spelling.
_STANDARD = re.compile(
    r"(?:https?|ftp|file)://(?:[^/@]*@)?(\[.*?\]|[^/:]*)(:\d+)?(/[^?#]*)(?:\?([^#]*))?"
)
_ARCHIVED = re.compile(r"https?://[^?#]+?/\d{4,14}(?:[a-z]{2}_)?/https?:/+(.+)")
_INDEX_PAGE = re.compile(r"/(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cgi)$", re.IGNORECASE)


def is_web_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def is_network_url(text: str) -> bool:
    """Whether it names a place on a server. A `file:` address only repeats folder names."""
    return is_web_url(text) or text.lower().startswith("ftp://")


def host_of(url: str) -> str | None:
    found = _HOST.match(re.sub(r"[\t\r\n]", "", url))
    return found and (found[1] or found[2]).lower()


def path_and_query(url: str) -> tuple[str, str]:
    """As they are written. `urlsplit` refuses some hosts and user names that browsers take."""
    parts = urlsplit(_AUTHORITY.sub(r"\1host", url, 1))
    return parts.path, parts.query


def bare_host(host: str) -> str:
    return host.removeprefix("www.").removesuffix(".")


def site_of(url: str) -> str | None:
    """The host, or for a page in a web archive such as the Wayback Machine, its first host."""
    archived = _ARCHIVED.match(url)
    return host_of(f"http://{archived[1]}" if archived else url)


@lru_cache(maxsize=100_000)
def domain_of(host: str) -> str:
    """The part of a host that someone registered: `example.co.uk` of `shop.example.co.uk`."""
    is_number = host.rpartition(".")[2].isdigit()
    return host if is_number else _public_suffixes().privatesuffix(host) or host


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def absolute(base: str, href: str, encoding: str = "utf-8") -> str:
    """Where a link leads, by the WHATWG URL standard; empty if it is malformed.

    `encoding` is the page's, in which a browser sends a query.
    """

    def escaped(letter: re.Match[str]) -> str:
        return quote(letter[0].encode(encoding, "xmlcharrefreplace"), safe="")

    if not href.isascii() and not encoding.startswith("utf"):
        href = _QUERY.sub(lambda url: url[1] + re.sub(r"[^\0-\x7f]", escaped, url[2]), href)
    try:
        if _SCHEME.match(base):
            return join_url(base, href)
        # The standard has no answer for a page without an address, whose links stay relative.
        return normalize_url(href) if _SCHEME.match(href) else urljoin(base, href.strip())
    except ValueError:
        return ""


def bare_url(url: str) -> str:
    """In the standard's spelling, without a fragment or a password; empty if it is malformed."""
    try:
        return replace_url(url, username="", password="", hash="")
    except ValueError:
        return ""


@lru_cache(maxsize=100_000)
def page_key(url: str) -> str:
    """`host/path?query`, the same for every spelling of one page's address; empty if it has none.

    The scheme, `www.`, a default port, percent-escapes, dot segments, an index page's name, a
    final slash and the fragment make no difference.
    """
    try:
        return _key(parse_url(url, ("href",))["href"])
    except ValueError:
        return ""


def link_key(base: str, href: str, encoding: str) -> str:
    """The `page_key` of where a link leads."""
    if href.startswith(("http://", "https://")) and href.isascii():
        return page_key(href)
    return "" if href.startswith("mailto:") else _key(absolute(base, href, encoding))


def _key(standard_url: str) -> str:
    if not (parts := _STANDARD.match(standard_url)):
        return ""
    host, port, path, query = parts.groups("")
    path = _INDEX_PAGE.sub("", _unescaped(path, "2F|3F")).rstrip("/")
    place = f"{bare_host(host)}{port}{path}" or "/"
    return f"{place}?{_unescaped(query, '26|2B|3D')}" if query else place


def _unescaped(text: str, kept: str) -> str:
    """But for the `kept` escapes, whose signs mean something else. Non-UTF-8 ones stay distinct."""
    if "%" not in text:
        return text
    text = re.sub(f"(?i)%({kept})", lambda escape: f"%25{escape[1].upper()}", text)
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        return unquote(text, "latin-1")
