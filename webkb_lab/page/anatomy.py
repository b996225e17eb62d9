"""The parts of one page that a reader can tell apart, from a single parse."""

from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webkb_lab.base.memory_cache import Memo
from webkb_lab.page.markup import parse
from webkb_lab.page.table import Html, as_encoded

# A link left unclosed swallows the rest of its block; real anchor text is short.
MAX_ANCHOR_LENGTH = 300
_LINK_TAGS = ("a", "area")


class Link(NamedTuple):
    """`href` is as written, and `heading` is the last one before the link."""

    href: str
    text: str
    heading: str


@dataclass(frozen=True)
class Anatomy:
    """`base` is the `<base>` address, if any.

    `is_title_first` says that the page's whole text is its title and then its body.
    """

    title: str
    description: str
    keywords: str
    body: str
    headings: str
    links: tuple[Link, ...]
    base: str
    is_title_first: bool = False


ANATOMIES: Memo[Anatomy] = Memo(
    size=lambda page: 500 + len(page.body) + 200 * len(page.links),
    capacity=200_000_000,
)


def anatomy_of(html: Html) -> Anatomy:
    page = as_encoded(html)
    return ANATOMIES.get(page.key, lambda: _dissect(page))


def known_text(html: Html) -> str | None:
    """The page's text, but for its spacing, if finding its links has parsed it already."""
    page = ANATOMIES.peek(as_encoded(html).key) if len(ANATOMIES) else None
    return f"{page.title} {page.body}" if page and page.is_title_first else None


def _dissect(html: Html) -> Anatomy:
    tree = parse(html)
    titles = tree.tags("title")
    title = next((_text(node) for node in titles if not _in_drawing(node)), "")
    in_head = len(titles) == 1 and tree.head is not None and _text(tree.head) == title != ""
    is_title_first = not titles or (in_head and getattr(titles[0].parent, "tag", "") == "head")
    # Old pages put <title> anywhere, and it is never part of the body.
    if titles:
        tree.strip_tags(["title"])
    base = tree.css_first("base[href]") if tree.tags("base") else None
    address = (base.attrs.get("href") or "") if base else ""
    description = keywords = ""
    if tree.tags("meta"):
        description = _meta(tree, "description") or _meta(tree, "og:description")
        keywords = _meta(tree, "keywords")
    body = _text(tree.root) if tree.root else ""
    links, headings, heading = [], [], ""
    for tag, href, text in _take_links_and_headings(tree):
        if tag in _LINK_TAGS:
            links.append(Link(href, text, heading))
        else:
            heading = text
            headings += [text] if tag in ("h1", "h2", "h3") else []
    parts = (title, description, keywords, body, " ".join(headings))
    return Anatomy(*parts, tuple(links), address, is_title_first)


def _take_links_and_headings(tree: LexborHTMLParser) -> list[tuple[str | None, str, str]]:
    """The tag, `href` and text of each, in order. A link without text has its picture's.

    Each is replaced by what it says, innermost first, so that nested ones are read only once.
    """
    found = []
    for node in reversed(tree.css("a[href], area[href], h1, h2, h3, h4, h5, h6")):
        tag, source = node.tag, node.text()
        text = " ".join(source.split())[:MAX_ANCHOR_LENGTH]
        picture = None if text else node.css_first("[alt]")
        if picture and tag in _LINK_TAGS:
            text = " ".join((picture.attrs.get("alt") or "").split())[:MAX_ANCHOR_LENGTH]
        found.append((tag, node.attrs.get("href") or "", text))
        if (child := node.first_child) and (child.first_child or child.next):
            spaced = " " * source[:1].isspace() + text + " " * source[-1:].isspace()
            node.replace_with(picture if picture and picture.tag == "img" else spaced)
    return found[::-1]


def _text(node: LexborNode) -> str:
    return " ".join(node.text().split())


def _in_drawing(title: LexborNode) -> bool:
    return title.parent is not None and title.parent.tag in ("svg", "g", "path", "symbol")


def _meta(tree: LexborHTMLParser, name: str) -> str:
    node = tree.css_first(f'meta[name="{name}" i], meta[property="{name}" i]')
    return " ".join((node.attrs.get("content") or "").split()) if node else ""
