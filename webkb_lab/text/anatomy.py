"""The parts of one page that a reader can tell apart, from a single parse."""

from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webkb_lab.memory_cache import Memo, digest
from webkb_lab.text.markup import parse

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
    """`base` is the `<base>` address, if any."""

    title: str
    description: str
    keywords: str
    body: str
    headings: str
    links: tuple[Link, ...]
    base: str


ANATOMIES: Memo[Anatomy] = Memo(
    size=lambda page: 500 + len(page.body) + 200 * len(page.links),
    capacity=200_000_000,
)


def anatomy_of(html: str) -> Anatomy:
    return ANATOMIES.get(digest(html), lambda: _dissect(html))


def _dissect(html: str) -> Anatomy:
    tree = parse(html)
    titles = [node for node in tree.css("title") if not _in_drawing(node)]
    title = _text(titles[0]) if titles else ""
    # Old pages put <title> anywhere, and it is never part of the body.
    tree.strip_tags(["title"])
    base = tree.css_first("base[href]")
    address = (base.attrs.get("href") or "") if base else ""
    description = _meta(tree, "description") or _meta(tree, "og:description")
    keywords, body = _meta(tree, "keywords"), _text(tree.root) if tree.root else ""
    links, headings, heading = [], [], ""
    for tag, href, text in _take_links_and_headings(tree):
        if tag in _LINK_TAGS:
            links.append(Link(href, text, heading))
        else:
            heading = text
            headings += [text] if tag in ("h1", "h2", "h3") else []
    return Anatomy(title, description, keywords, body, " ".join(headings), tuple(links), address)


def _take_links_and_headings(tree: LexborHTMLParser) -> list[tuple[str | None, str, str]]:
    """The tag, `href` and text of each, in order. A link without text has its picture's.

    Each is replaced by what it says, innermost first, so that nested ones are read only once.
    """
    found = []
    for node in reversed(tree.css("a[href], area[href], h1, h2, h3, h4, h5, h6")):
        source = node.text()
        text = " ".join(source.split())[:MAX_ANCHOR_LENGTH]
        picture = None if text else node.css_first("[alt]")
        if picture and node.tag in _LINK_TAGS:
            text = " ".join((picture.attrs.get("alt") or "").split())[:MAX_ANCHOR_LENGTH]
        found.append((node.tag, node.attrs.get("href") or "", text))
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
