"""The elements that hold a page's text, and what each makes of the text within it."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element, Text

from webkb_lab.page.tags import BLOCK_TAGS, attributes_of, is_hidden

_NAMING = frozenset("class id role itemprop itemtype rel aria-label data-testid".split())
# Style sheets are not read, so the usual frameworks' names stand for them, on a wide screen.
_LABEL = re.compile(r"(?i)(?<![\w:-])(?:sr-?only|screen-?reader[\w-]*)(?![\w-])|visually-?hidden")
_HIDDEN = re.compile(r"(?<!\S)(?:d-(?:md-|lg-)?none|(?:md:|lg:)?hidden)(?!\S)")
_SHOWN = re.compile(r"d-(?:sm|md|lg|xl)-[^n]|(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)")
_TOOLTIP = re.compile(r"(?<![\w-])tooltip(?:[-_]*(?:text|content|inner))?(?![\w-])")
_LISTING = re.compile("highlight|hljs|code")


class Within(NamedTuple):
    """The nearest element of each kind around a text, or 0.

    A page may uncover what is `hidden`, but a `label` is only for screen readers or the pointer.
    """

    link: int = 0
    stress: int = 0
    cell: int = 0
    item: int = 0
    code: int = 0
    hidden: int = 0
    label: int = 0


_KINDS = {"a": 0, "b": 1, "strong": 1, "i": 1, "em": 1, "td": 2, "th": 2, "li": 3, "pre": 4}


class Elements:
    """The elements that have text, by number, with parents first. 0 is none, and 1 the page.

    A name is the tag with the classes and the like. A holder is the element whose block the text
    belongs to. These are lists because an object for each element would double the time.
    `pictures` has those that stand before each text, or at the page's end.
    """

    def __init__(self) -> None:
        self.parents, self.holders = [0, 0], [0, 0]
        self.tags, self.names = ["", ""], ["", "-document"]
        self.within = [Within(), Within()]
        self.nodes: dict[int, Element] = {}
        self.numbers: dict[object, int] = {}
        self.pictures: dict[Text | Element | None, list[Element]] = {}

    def number_of(self, node: object) -> int:
        """It adds the node and its ancestors, if they are new."""
        new, numbers = [], self.numbers
        while node not in numbers and isinstance(node, Element):
            new.append(node)
            node = node.parent
        number = numbers.get(node, 1)
        for node in reversed(new):
            parent, number = number, len(self.tags)
            numbers[node], self.nodes[number] = number, node
            name = tag = node.tag
            within, attributes = self.within[parent], node.attrs
            is_block = tag in BLOCK_TAGS and not within.code
            for key in attributes:
                if key in _NAMING:
                    name = f"{name} {node.attr(key)}"
                elif key in ("hidden", "style", "aria-hidden") and _is_unread(node, key):
                    within = within._replace(hidden=number)
            is_listing = tag == "table" and _LISTING.search(name + self.names[parent])
            look = "listing" if is_listing else _look_of(name)
            if look or (within.code and tag == "button"):
                within = _restyled(within, look, node, number)
            if tag in _KINDS and (tag != "a" or "href" in attributes):
                around = list(within)
                around[_KINDS[tag]] = number
                within = tuple.__new__(Within, around)
            self.parents.append(parent)
            self.holders.append(number if is_block else self.holders[parent])
            self.tags.append(tag)
            self.names.append(name)
            self.within.append(within)
        return number

    def attribute(self, number: int, name: str) -> str:
        return self.nodes[number].attr(name) or ""

    def path(self, number: int) -> list[int]:
        """The element and its ancestors, the outermost first."""
        found = []
        while number > 1:
            found.append(number)
            number = self.parents[number]
        return found[::-1]


def _is_unread(node: Element, attribute: str) -> bool:
    """Hidden, struck out, or the drawing of the formula before it."""
    if attribute == "aria-hidden":
        before = node.previous_sibling
        return isinstance(before, Element) and before.matches(":has(> math)")
    return is_hidden(attributes_of(node)) or "line-through" in (node.attr("style") or "")


@lru_cache(maxsize=50_000)
def _look_of(name: str) -> str:
    if name.startswith(("html", "body")):
        return ""
    if _TOOLTIP.search(name):
        return "tooltip"
    is_struck = name.partition(" ")[0] in ("del", "s", "strike") or " line-through" in name
    if is_struck or (_HIDDEN.search(name) and not _SHOWN.search(name)):
        return "hidden"
    return "label" if _LABEL.search(name) else ""


def _restyled(within: Within, look: str, node: Element, number: int) -> Within:
    if look == "listing":
        has_lines = node.select_one("pre, [data-line-number], td.code")
        return within._replace(code=number) if has_lines and not node.find("th") else within
    # Some call the word that has a tooltip so.
    if look == "tooltip" and (node.tag == "a" or node.matches("[title], :has([class*=tooltip])")):
        return within
    return within._replace(hidden=number, label=within.label if look == "hidden" else number)
