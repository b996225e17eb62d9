"""The parts of a page that saved models read. They hash these texts, so none may change."""

from copy import copy
from typing import NamedTuple

from turbohtml import Element

from webkb_lab.page.declared import Declared
from webkb_lab.page.parsing import collapsed
from webkb_lab.page.tags import HEADINGS

# A link left unclosed swallows the rest of its block; real anchor text is short.
MAX_ANCHOR_LENGTH = 300
_LINKS_AND_HEADINGS = HEADINGS | {"a", "area"}
_SURROUNDINGS = frozenset("nav header footer aside select noscript svg".split())
# A shorter <main> is a placeholder that scripts would have filled.
_SHORTEST_MAIN = 200


class Link(NamedTuple):
    """`href` is as written, and `heading` is the last one before the link."""

    href: str
    text: str
    heading: str


class Content(NamedTuple):
    """The body without what its tags call a menu, header or footer. Lengths are in characters."""

    text: str
    link_length: int
    paragraph_lengths: list[int]


class Parts(NamedTuple):
    """`text` is the whole page's, and `body` lacks its titles. `base` is `<base>`'s address."""

    text: str
    title: str
    description: str
    keywords: str
    body: str
    headings: str
    links: list[Link]
    base: str
    content: Content


def parts_of(root: Element, declared: Declared) -> Parts:
    # Others read the page's own tree, so the pruning is done on a copy.
    rest = copy(root)
    # Old pages put <title> anywhere, and it is never part of the body.
    for title in list(rest.iter_elements("title")):
        title.extract()
    body = collapsed(rest.text)
    links, headings = _links_and_headings(rest)
    description, open_graph, keywords = (
        collapsed(declared.first_written.get(name, ""))
        for name in ("description", "og:description", "keywords")
    )
    return Parts(
        text=root.text,
        title=next(iter(declared.titles), ""),
        description=description or open_graph,
        keywords=keywords,
        body=body,
        headings=" ".join(headings),
        links=links,
        base=declared.base,
        content=_content(rest, body),
    )


def _links_and_headings(root: Element) -> tuple[list[Link], list[str]]:
    """A link without text has its picture's."""
    links, headings, heading = [], [], ""
    for element in root.iter_elements(_LINKS_AND_HEADINGS):
        if element.tag in HEADINGS:
            heading = _heading_text(element)
            if element.tag <= "h3":
                headings.append(heading)
        elif (href := element.attr("href")) is not None:
            if not (text := _opening(element.text)) and (picture := _picture(element)):
                text = _opening(picture.attr("alt") or "")
            links.append(Link(href, text, heading))
    return links, headings


def _heading_text(heading: Element) -> str:
    """A linked picture may stand for a letter in it. Any other link without text has its `alt`."""
    if any(link.text.isspace() for link in heading.iter_elements("a")):
        heading = copy(heading)
        for link in heading.select("a[href]"):
            if link.text.isspace() and (picture := _picture(link)):
                link.text = "" if picture.tag == "img" else f" {picture.attr('alt')} "
    return _opening(heading.text)


def _opening(text: str) -> str:
    return " ".join(text.split(maxsplit=MAX_ANCHOR_LENGTH))[:MAX_ANCHOR_LENGTH]


def _picture(link: Element) -> Element | None:
    return link if "alt" in link.attrs else link.select_one("[alt]")


def _content(root: Element, body: str) -> Content:
    """It takes the tree apart."""
    surroundings = list(root.iter_elements(_SURROUNDINGS))
    for element in surroundings:
        element.extract()
    main = root.select_one("main, [role=main]")
    if main is None or len(main.text.strip()) < _SHORTEST_MAIN:
        main = root
    text = collapsed(main.text) if surroundings or main != root else body
    # Each is measured and then removed, innermost first, so that nested text counts only once.
    lengths: dict[str, list[int]] = {"a": [], "p": []}
    for element in reversed(list(main.iter_elements(lengths))):
        lengths[element.tag].append(len(collapsed(element.extract().text)))
    return Content(text, sum(lengths["a"]), lengths["p"])
