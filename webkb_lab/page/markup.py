"""Three ways to remove markup: the thesis's regex, BeautifulSoup, and the fast parser."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pandas as pd
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from webkb_lab.base.errors import InputError
from webkb_lab.page.limits import check, checked, encoded
from webkb_lab.page.prescan import spaced
from webkb_lab.page.repairs import repaired
from webkb_lab.page.table import Html, as_encoded, each_html

INVISIBLE_TAGS = ["script", "style", "template", "iframe", "noembed"]
# These repeat or gloss the text beside them: the readings of ruby, and a formula's source.
INVISIBLE_TAGS += ["rt", "rp", "annotation", "annotation-xml"]
_MOST_NESTED_FRAMES = 3
# React sends late content in such a hidden element, and a script moves it into place.
_STREAMED = re.compile(r"(?:.*[\W_])?S:[0-9a-f]+")
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_ANY_TAG = re.compile(r"<[^>]*>")
# Digests of pages within the limits that need no repair, so that `load` alone has to look.
_SOUND: set[bytes] = set()
_MOST_REMEMBERED = 200_000


def parse(html: Html, frames: int = _MOST_NESTED_FRAMES) -> LexborHTMLParser:
    """The page's tree without invisible text. Its nodes' `text()` keeps words apart."""
    tree = tree_of(spaced(readable_source(html, frames)))
    tree.strip_tags(INVISIBLE_TAGS)
    return tree


def tree_of(source: bytes) -> LexborHTMLParser:
    # Events only mirror <option> elements, in time quadratic in their number.
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def readable_source(html: Html, frames: int = _MOST_NESTED_FRAMES) -> bytes:
    """The page as a parser gets it. An InputError says which limit it is beyond."""

    def body_of(document: str) -> str:
        body = parse(document, frames - 1).body if frames else None
        return (body.inner_html or "") if body else ""

    page = as_encoded(html)
    source = encoded(page)
    if page.key in _SOUND:
        return source
    check(source)
    if (mended := repaired(source, body_of)) != source:
        # What a repair brings to light must keep to the limits too.
        return checked(mended.decode())
    if len(_SOUND) >= _MOST_REMEMBERED:
        _SOUND.clear()
    _SOUND.add(page.key)
    return source


@contextmanager
def naming_refusals(pages: pd.DataFrame) -> Iterator[None]:
    """For work on a table that did not come from `load`: say which page is beyond a limit."""
    try:
        yield
    except InputError:
        for row, html in zip(pages.index, each_html(pages), strict=True):
            try:
                readable_source(html)
            except InputError as error:
                raise InputError(f"the page in row {row}: {error}; load() skips it") from None
        raise


def is_hidden(attributes: dict[str, str | None]) -> bool:
    style = attributes.get("style")
    is_streamed = _STREAMED.fullmatch(attributes.get("id") or "")
    return not is_streamed and ("hidden" in attributes or bool(style and _HIDING.search(style)))


def lexbor_text(html: Html) -> str:
    root = parse(html).root
    return root.text() if root else ""


def regex_text(html: str) -> str:
    """The thesis's way: everything from a `<` to the next `>` becomes a space."""
    # Past the last ">" nothing can match, and trying each "<" there takes quadratic time.
    end = html.rfind(">") + 1
    return _ANY_TAG.sub(" ", html[:end]) + html[end:]


def beautifulsoup_text(html: str) -> str:
    from bs4 import BeautifulSoup

    # The leading tag keeps BeautifulSoup from mistaking a short text for a file name.
    soup = BeautifulSoup("<html>" + spaced(readable_source(html)).decode(), "html.parser")
    for element in soup(INVISIBLE_TAGS):
        element.extract()
    return soup.get_text()


REMOVERS: dict[str, Callable[[str], str]] = {
    "lexbor": lexbor_text,
    "regex": regex_text,
    "beautifulsoup": beautifulsoup_text,
}
