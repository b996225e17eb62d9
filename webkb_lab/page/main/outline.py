"""A page as its blocks of text, and the elements that hold them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from turbohtml import Element, Text

from webkb_lab.page.parsing import WORD_END, collapsed
from webkb_lab.page.tags import (
    BLOCK_TAGS,
    INLINE_TAGS,
    NOT_PROSE,
    attributes_of,
    is_hidden,
    span_of,
)

_KNOWN = INLINE_TAGS | BLOCK_TAGS
_NAMING = frozenset("class id role itemprop itemtype rel aria-label data-testid".split())
# A row with more in a cell lays out the page, and is no row of data.
_MOST_IN_A_CELL, _LONGEST_CELL = 3, 600
_MOST_SPANNED = 20
_BREAK = "\0"
_AROUND_BREAKS = re.compile(r" ?\0[ \0]*")


class Within(NamedTuple):
    """The nearest element of each kind around a text, or 0."""

    link: int = 0
    stress: int = 0
    cell: int = 0
    item: int = 0
    code: int = 0
    hidden: int = 0


_KINDS = {"a": 0, "b": 1, "strong": 1, "i": 1, "em": 1, "td": 2, "th": 2, "li": 3, "pre": 4}


class Elements:
    """The elements that have text, by number, with parents first. 0 is none, and 1 the page.

    A name is the tag with the classes and the like. A holder is the element whose block the text
    belongs to. These are lists because an object for each element would double the time.
    """

    def __init__(self) -> None:
        self.parents, self.holders = [0, 0], [0, 0]
        self.tags, self.names = ["", ""], ["", "-document"]
        self.within = [Within(), Within()]
        self.nodes: dict[int, Element] = {}
        self._numbers: dict[object, int] = {}

    def number_of(self, node: object) -> int:
        """It adds the node and its ancestors, if they are new."""
        new, numbers = [], self._numbers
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
                elif key in ("hidden", "style") and is_hidden(attributes_of(node)):
                    within = within._replace(hidden=number)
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


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item, table row or piece of code.

    It is made of `pieces` of text, each from one of its `nodes` and in one of its `owners`. The
    `pictures` and `controls` are those since the block before it.
    """

    holder: int
    pictures: int = 0
    controls: int = 0
    text: str = ""
    pieces: list[str] = field(default_factory=list)
    nodes: list[Text] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)


class Outline(NamedTuple):
    elements: Elements
    blocks: list[Block]


def outline_of(root: Element) -> Outline:
    elements = Elements()
    blocks = _blocks(root, elements)
    for block in blocks:
        text = "".join(block.pieces)
        if elements.within[block.holder].code:
            lines = text.replace(_BREAK, "\n").split("\n")
            block.text = "\n".join(map(str.rstrip, lines)).strip("\n")
        else:
            text = collapsed(text)
            block.text = _AROUND_BREAKS.sub("\n", text) if _BREAK in text else text
    return Outline(elements, _with_rows_joined(blocks, elements))


def prose_in(root: Element) -> Iterator[Element | Text]:
    """Its elements and texts, in order, but for pictures and controls."""
    nodes = root.descendants
    for node in nodes:
        if isinstance(node, Text):
            yield node
        elif isinstance(node, Element):
            if node.tag not in NOT_PROSE:
                yield node
            else:
                for _ in node.descendants:
                    next(nodes)


def _blocks(root: Element, elements: Elements) -> list[Block]:
    blocks: list[Block] = []
    block, last, in_code = Block(-1), 0, False
    gap, breaks, pictures, controls = "", 0, 0, 0
    for node in prose_in(root):
        if isinstance(node, Element):
            tag = node.tag
            if tag in BLOCK_TAGS:
                breaks = max(breaks, 1) if in_code else 2
            elif tag == "br":
                breaks += 1
            elif tag not in INLINE_TAGS and not in_code:
                gap = " "
                pictures += tag == "img"
                controls += tag in ("input", "button")
            continue
        if not (text := node.data.replace(WORD_END, "")):
            continue
        if text.isspace():
            gap += text
            continue
        owner = elements.number_of(node.parent)
        holder, within = elements.holders[owner], elements.within[owner]
        if within.hidden > holder:
            continue
        in_code = within.code > 0
        if holder != block.holder or (breaks > 1 and not in_code):
            block = Block(holder, pictures, controls)
            blocks.append(block)
            gap, pictures, controls = _indentation(node) if in_code else "", 0, 0
        elif breaks and not (in_code and "\n" in gap + block.pieces[-1][-1]):
            gap = _BREAK * breaks + gap
        elif not (gap or in_code):
            gap = _between(elements, last, owner, block.pieces[-1], text)
        block.pieces.append(gap + text)
        block.nodes.append(node)
        block.owners.append(owner)
        last, gap, breaks = owner, "", 0
    return blocks


def _indentation(first: Text) -> str:
    """Highlighted code has its indentation in a text node of its own."""
    before, parent = first.previous_sibling, first.parent
    if before is None and isinstance(parent, Element) and parent.tag != "pre":
        before = parent.previous_sibling
    text = before.data.replace(WORD_END, "") if isinstance(before, Text) else ""
    return text.rpartition("\n")[2] if text.isspace() else ""


def _between(elements: Elements, first: int, second: int, before: str, after: str) -> str:
    """What parts texts that touch in the source, where styles often set them apart."""
    if elements.tags[second] == "sup" and before[-1].isdigit() and after.lstrip("-−")[:1].isdigit():
        return "^"
    if 0 < elements.within[first].link < elements.within[second].link:
        return " "
    if elements.tags[first] not in _KNOWN:
        return " " * after[0].isalnum()
    return " " * (after[0].isupper() and (before[-1].islower() or before[-1].isdigit()))


def _with_rows_joined(blocks: list[Block], elements: Elements) -> list[Block]:
    """A row of data is one block, so it is kept or dropped whole and no cell changes column."""

    def cell_of(block: Block) -> int:
        return elements.within[block.holder].cell

    runs = groupby(blocks, lambda block: elements.parents[cell_of(block)])
    rows = [(row, list(parts)) for row, parts in runs]
    # A table inside a cell cuts its row in two.
    cuts = Counter(row for row, _ in rows)
    joined: list[Block] = []
    for row, parts in rows:
        is_plain = row and cuts[row] == 1 and not any(elements.within[b.holder].code for b in parts)
        cells = {
            elements.nodes[cell]: [block.text for block in own]
            for cell, own in groupby(parts if is_plain else [], cell_of)
        }
        texts = _texts_of_row(elements.nodes[row], cells) if cells else []
        if (
            len(texts) < 2
            or max(map(len, cells.values())) > _MOST_IN_A_CELL
            or max(map(len, texts)) > _LONGEST_CELL
        ):
            joined += parts
            continue
        whole = Block(row, parts[0].pictures, parts[0].controls, " | ".join(texts).strip())
        for block in parts:
            whole.pieces += block.pieces
            whole.nodes += block.nodes
            whole.owners += block.owners
        joined.append(whole)
    return joined


def _texts_of_row(row: Element, cells: dict[Element, list[str]]) -> list[str]:
    texts: list[str] = []
    spanned = 0
    for cell in row:
        if isinstance(cell, Element) and cell.tag in ("td", "th"):
            texts += [*[""] * spanned, collapsed(" ".join(cells.get(cell, ())))]
            spanned = min(span_of(cell.attr("colspan")), _MOST_SPANNED) - 1
    return texts
