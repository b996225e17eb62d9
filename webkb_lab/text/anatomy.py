"""The parts of one page that a reader can tell apart, from a single parse."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webkb_lab.text.markup import parse
from webkb_lab.text.memo import Memo, digest

# A link left unclosed swallows the rest of its block; real anchor text is short.
MAX_ANCHOR_LENGTH = 300


@dataclass(frozen=True)
class Anatomy:
    """`links` holds (href, text) pairs as written; `base` is the `<base>` address, if any."""

    title: str
    description: str
    keywords: str
    body: str
    headings: str
    links: tuple[tuple[str, str], ...]
    base: str
    styles: str


ANATOMIES: Memo[Anatomy] = Memo(
    size=lambda page: 500 + len(page.body) + len(page.styles) + 200 * len(page.links),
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
    return Anatomy(
        title=title,
        description=_meta(tree, "description") or _meta(tree, "og:description"),
        keywords=_meta(tree, "keywords"),
        body=_text(tree.root) if tree.root else "",
        headings=" ".join(_text(node)[:MAX_ANCHOR_LENGTH] for node in tree.css("h1, h2, h3")),
        links=tuple(
            (node.attrs.get("href") or "", _anchor_text(node))
            for node in tree.css("a[href], area[href]")
        ),
        base=(base.attrs.get("href") or "") if base else "",
        styles=" ".join(
            dict.fromkeys(node.attrs.get("class") or "" for node in tree.css("[class]"))
        ),
    )


def _text(node: LexborNode) -> str:
    return " ".join(node.text().split())


def _in_drawing(title: LexborNode) -> bool:
    return title.parent is not None and title.parent.tag in ("svg", "g", "path", "symbol")


def _meta(tree: LexborHTMLParser, name: str) -> str:
    node = tree.css_first(f'meta[name="{name}" i], meta[property="{name}" i]')
    return " ".join((node.attrs.get("content") or "").split()) if node else ""


def _anchor_text(link: LexborNode) -> str:
    """The link's text, or failing that what its picture stands for."""
    text = _text(link)
    if not text and (pictured := link.css_first("[alt]")):
        text = " ".join((pictured.attrs.get("alt") or "").split())
    return text[:MAX_ANCHOR_LENGTH]
