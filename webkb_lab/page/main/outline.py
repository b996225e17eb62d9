"""A page as its blocks of text, and the elements that hold them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from webkb_lab.page.markup import INVISIBLE_TAGS, is_hidden
from webkb_lab.page.prescan import INLINE_TAGS

_BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav "
    "noscript ol p pre section summary table tbody td tfoot th thead tr ul".split()
)
_INLINE = frozenset(INLINE_TAGS)
_KNOWN = _INLINE | _BLOCK_TAGS
# What a browser draws as a picture or a control, or not at all.
_UNREAD = [*INVISIBLE_TAGS, *"title svg select datalist textarea noframes video audio".split()]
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
    """The elements that have text, by number. A parent comes first, and 0 is the page itself.

    A name is the tag with the classes and the like. A holder is the element whose block the text
    belongs to. These are lists because an object for each element would double the time.
    """

    def __init__(self) -> None:
        self.parents, self.holders, self.tags, self.names = [0], [0], [""], [""]
        self.within = [Within()]
        self.nodes: dict[int, LexborNode] = {}
        self._numbers: dict[int, int] = {}

    def number_of(self, node: LexborNode | None) -> int:
        """It adds the node and its ancestors, if they are new."""
        new, numbers = [], self._numbers
        while node is not None and (identity := node.mem_id) not in numbers:
            new.append((identity, node))
            node = node.parent
        number = 0 if node is None else numbers[identity]
        for identity, node in reversed(new):
            parent, number = number, len(self.tags)
            numbers[identity], self.nodes[number] = number, node
            name = tag = node.tag or ""
            within, attributes = self.within[parent], node.attributes
            is_block = tag in _BLOCK_TAGS and not within.code
            for key in attributes:
                if key in _NAMING:
                    name = f"{name} {attributes[key] or ''}"
                elif key in ("hidden", "style") and is_hidden(attributes):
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
        return self.nodes[number].attrs.get(name) or ""


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item, table row or piece of code.

    It is made of `pieces` of text, each in one of its `owners`. The `pictures` and `controls` are
    those since the block before it.
    """

    holder: int
    pictures: int = 0
    controls: int = 0
    text: str = ""
    pieces: list[str] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)


class Outline(NamedTuple):
    elements: Elements
    blocks: list[Block]


def outline_of(tree: LexborHTMLParser) -> Outline:
    """The tree loses what is not text."""
    tree.strip_tags(_UNREAD)
    elements = Elements()
    blocks = _blocks(tree.body, elements) if tree.body else []
    for block in blocks:
        text = "".join(block.pieces)
        if elements.within[block.holder].code:
            lines = text.replace(_BREAK, "\n").split("\n")
            block.text = "\n".join(map(str.rstrip, lines)).strip("\n")
        else:
            text = " ".join(text.split())
            block.text = _AROUND_BREAKS.sub("\n", text) if _BREAK in text else text
    return Outline(elements, _with_rows_joined(blocks, elements))


def _blocks(body: LexborNode, elements: Elements) -> list[Block]:
    blocks: list[Block] = []
    block, last, in_code = Block(-1), 0, False
    gap, breaks, pictures, controls = "", 0, 0, 0
    for node in body.traverse(include_text=True):
        tag = node.tag
        if tag != "-text":
            if tag in _BLOCK_TAGS:
                breaks = max(breaks, 1) if in_code else 2
            elif tag == "br":
                breaks += 1
            elif tag not in _INLINE and tag != "-comment" and not in_code:
                gap = " "
                pictures += tag == "img"
                controls += tag in ("input", "button")
            continue
        text = node.text_content or " "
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
        block.owners.append(owner)
        last, gap, breaks = owner, "", 0
    return blocks


def _indentation(first: LexborNode) -> str:
    """Highlighted code has its indentation in a text node of its own."""
    parent = first.parent
    before = first.prev or (parent.prev if parent and parent.tag != "pre" else None)
    text = (before.text_content or "") if before else ""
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
            elements.nodes[cell].mem_id: [block.text for block in own]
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
            whole.owners += block.owners
        joined.append(whole)
    return joined


def _texts_of_row(row: LexborNode, cells: dict[int, list[str]]) -> list[str]:
    texts: list[str] = []
    spanned = 0
    for cell in row.iter():
        if cell.tag in ("td", "th"):
            texts += [*[""] * spanned, " ".join(" ".join(cells.get(cell.mem_id, ())).split())]
            span = (cell.attributes.get("colspan") or "")[:4]
            spanned = min(int(span), _MOST_SPANNED) - 1 if span.isdecimal() else 0
    return texts
