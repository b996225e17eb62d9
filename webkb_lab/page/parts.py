"""The parts of a page that saved models read. They hash these texts, so none may change."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property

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


class Parts:
    """A page's texts, links and proportions.

    Attributes
    ----------
    text : all of it, as the tree has it. `body` lacks the titles, and has single spaces.
    links : for each, its `href` as written, its text, and the last heading before it.
    base : the address in `<base>`.
    content : the body without what its tags call a menu, header or footer.
    link_length, paragraph_lengths : how many characters of the content are in those.
    """

    def __init__(self, root: Element, declared: Declared) -> None:
        self.text, self.base = root.text, declared.base
        self.title, written = next(iter(declared.titles), ""), declared.first_written
        self.description = collapsed(written["description"]) or collapsed(written["og:description"])
        self.keywords = collapsed(written["keywords"])
        # Others read the page's own tree, so the pruning is done on a copy.
        rest = copy(root)
        # Old pages put <title> anywhere, and it is never part of the body.
        self._body = rest.text if _prune(rest, "title") else self.text
        self.links, self.headings = _links_and_headings(rest)
        is_pruned, main = _prune(rest, _SURROUNDINGS), _marked_main(rest)
        self._content = main.text if is_pruned or main != rest else self._body
        self.link_length, self.paragraph_lengths = _lengths_in(main)

    @cached_property
    def body(self) -> str:
        return collapsed(self._body)

    @cached_property
    def content(self) -> str:
        return self.body if self._content is self._body else collapsed(self._content)


def _prune(root: Element, tags: str | Iterable[str]) -> bool:
    """Whether it had any."""
    return bool([element.extract() for element in list(root.iter_elements(tags))])


def _links_and_headings(root: Element) -> tuple[list[tuple[str, str, str]], str]:
    """A link without text has its picture's."""
    links, headings, heading = [], [], ""
    for element in root.iter_elements(_LINKS_AND_HEADINGS):
        if (tag := element.tag) in HEADINGS:
            heading = _heading_text(element)
            if tag <= "h3":
                headings.append(heading)
        elif (href := element.attr("href")) is not None:
            if not (text := _opening(element.text)) and (picture := _picture(element)):
                text = _opening(picture.attr("alt") or "")
            links.append((href, text, heading))
    return links, " ".join(headings)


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


def _marked_main(root: Element) -> Element:
    main = root.select_one("main, [role=main]")
    return main if main and len(main.text.strip()) >= _SHORTEST_MAIN else root


def _lengths_in(main: Element) -> tuple[int, list[int]]:
    """Each link and paragraph is taken out, innermost first, so that its text counts only once."""
    lengths: dict[str, list[int]] = {"a": [], "p": []}
    for element in reversed(list(main.iter_elements(lengths))):
        lengths[element.tag].append(len(collapsed(element.extract().text)))
    return sum(lengths["a"]), lengths["p"]
