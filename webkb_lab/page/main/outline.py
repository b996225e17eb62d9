"""A page as its blocks of text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from turbohtml import Element, Text

from webkb_lab.page.main.elements import Elements
from webkb_lab.page.main.formulas import formula_of, raised
from webkb_lab.page.parsing import WORD_END, collapsed
from webkb_lab.page.tags import BLOCK_TAGS, HEADINGS, INLINE_TAGS, NOT_PROSE, span_of

_KNOWN = INLINE_TAGS | BLOCK_TAGS
# A row with more in a cell lays out the page, and is no row of data.
_MOST_IN_A_CELL, _LONGEST_CELL = 3, 600
_MOST_SPANNED = 20
BREAK, _SOFT_HYPHEN = "\0", "\xad"
_AROUND_BREAKS = re.compile(r" ?\0[ \0]*")
_LINE_NUMBERS = re.compile(r"[\s\0]*\d[\d\s\0]*")
_ANCHOR = re.compile(r"(?:\[[^\[\]]{1,30}\]|[¶#§🔗\u200b\s])+")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f1e6-\U0001faff][\u200d-\U0001faff]{0,10}")


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item, table row or piece of code.

    It is made of `pieces` of text, each from one of its `nodes` and in one of its `owners`. The
    `pictures`, `controls` and empty `slots` are those since the block before it. A row has the
    blocks of each of its `cells`.
    """

    holder: int
    pictures: int = 0
    controls: int = 0
    slots: int = 0
    text: str = ""
    pieces: list[str] = field(default_factory=list)
    nodes: list[Text | Element] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    cells: tuple[list["Block"], ...] = ()

    def extend(self, other: "Block") -> None:
        self.pieces += other.pieces
        self.nodes += other.nodes
        self.owners += other.owners


class Outline(NamedTuple):
    elements: Elements
    blocks: list[Block]


def outline_of(root: Element) -> Outline:
    elements = Elements()
    blocks = _blocks(root, elements)
    for block in blocks:
        if elements.within[block.holder].code:
            code = _without_line_numbers(block.pieces).replace("\xa0", " ")
            lines = code.replace(BREAK, "\n").split("\n")
            block.text = "\n".join(map(str.rstrip, lines)).strip("\n")
            continue
        if elements.tags[block.holder] in (*HEADINGS, "dt"):
            _drop_anchor(block, elements)
        text = collapsed("".join(block.pieces))
        block.text = _AROUND_BREAKS.sub("\n", text) if BREAK in text else text
    return Outline(elements, _with_rows_joined([one for one in blocks if one.text], elements))


def prose_in(root: Element) -> Iterator[Element | Text]:
    """Its elements and texts, in order, but for pictures, controls and the parts of formulas."""
    nodes = root.descendants
    for node in nodes:
        if isinstance(node, Text):
            yield node
        elif isinstance(node, Element):
            if node.tag not in NOT_PROSE:
                yield node
            if node.tag in NOT_PROSE or node.tag == "math":
                for _ in node.descendants:
                    next(nodes)


def _blocks(root: Element, elements: Elements) -> list[Block]:
    blocks: list[Block] = []
    block, last, in_code = Block(-1), 0, False
    gap, breaks, pictures, controls, slots = "", 0, list[Element](), 0, 0
    for node in prose_in(root):
        if isinstance(node, Text):
            text = node.data.replace(WORD_END, "").replace(_SOFT_HYPHEN, "")
        elif not (text := _written(node) if (tag := node.tag) in ("math", "img") else ""):
            if in_code and tag in ("tr", "td"):
                gap, breaks = "", breaks + (tag == "tr" or not breaks)
            elif in_code and tag == "div" and ("\xa0" in gap or not len(node)):
                gap, breaks = "", max(breaks, 1) + 1
            elif tag in BLOCK_TAGS:
                breaks = max(breaks, 1) if in_code else 2
                slots += tag == "div" and not len(node)
            elif tag == "br":
                breaks += 1
            elif tag == "img":
                gap = gap if in_code else " "
                pictures.append(node)
            elif tag not in INLINE_TAGS and not in_code:
                gap = " "
                controls += tag in ("input", "button")
        if not text or text.isspace():
            gap += text
            continue
        owner = elements.number_of(node.parent)
        # Where a picture or styles draw a formula, the formula itself is hidden.
        if isinstance(node, Element) and elements.within[owner].hidden == owner:
            owner = elements.parents[owner]
        holder, within = elements.holders[owner], elements.within[owner]
        if within.hidden > holder:
            continue
        in_code = within.code > 0
        if holder != block.holder or (breaks > 1 and not in_code):
            is_one_word = text[0].islower() and _is_drop_cap(block, elements)
            block.holder = holder if is_one_word else block.holder
            if not is_one_word:
                blocks.append(block := Block(holder, len(pictures), controls, slots))
            gap, controls, slots = _indentation(node) if in_code else "", 0, 0
        elif breaks and not (in_code and "\n" in gap + block.pieces[-1][-1]):
            gap = BREAK * breaks + gap
        elif not (gap or in_code):
            if "sup" in (elements.tags[owner], elements.tags[elements.parents[within.link]]):
                text = raised(text, within.link > 0)
            gap = _between(elements, last, owner, block.pieces[-1], text)
        if pictures:
            elements.pictures[node], pictures = pictures, []
        block.pieces.append(gap + text)
        block.nodes.append(node)
        block.owners.append(owner)
        last, gap, breaks = owner, "", 0
    elements.pictures[None] = pictures
    return blocks


def _written(node: Element) -> str:
    """A formula, or the emoji that a picture stands for."""
    if node.tag == "math":
        return formula_of(node)
    return alt if _EMOJI.fullmatch(alt := node.attr("alt") or "") else ""


def _is_drop_cap(block: Block, elements: Elements) -> bool:
    """A capital in a box of its own, which floats beside the rest of its word."""
    if len(block.pieces) != 1 or len(letter := block.pieces[0].lstrip(' "“')) != 1:
        return False
    return letter.isupper() and elements.tags[block.holder] == "div"


def _drop_anchor(block: Block, elements: Elements) -> None:
    """A heading's link to itself or to its editor, such as ¶ or [edit]."""
    for at in range(max(len(block.pieces) - 5, 1), len(block.pieces)):
        has_link = any(elements.within[owner].link for owner in block.owners[at:])
        if has_link and _ANCHOR.fullmatch("".join(block.pieces[at:]).strip()):
            del block.pieces[at:], block.nodes[at:], block.owners[at:]
            return


def _without_line_numbers(pieces: list[str]) -> str:
    """They count up, each in a box of its own that opens a line, or all in one before the code."""
    whole, numbered = "".join(pieces), {}
    for at, piece in enumerate(pieces):
        opens = not at or pieces[at - 1].endswith("\n") or piece[0] in "\n\0"
        if opens and _LINE_NUMBERS.fullmatch(piece[:5000]):
            numbered[at] = list(map(int, re.findall(r"\d{1,9}", piece)))
    numbers = [number for own in numbered.values() for number in own]
    if not numbers[1:] or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return whole
    if not pieces[1:] and whole.strip() != "\n".join(map(str, range(1, len(numbers) + 1))):
        return whole

    def gap_of(at: int) -> str:
        is_broken = "".join(pieces[at + 1 : at + 2]).startswith(BREAK)
        return "" if is_broken else re.split(r"[^\n\0]", pieces[at])[0]

    return "".join(gap_of(at) if at in numbered else piece for at, piece in enumerate(pieces))


def _indentation(first: Text | Element) -> str:
    """Highlighted code has its indentation in a text node of its own."""
    before, parent = first.previous_sibling, first.parent
    if before is None and isinstance(parent, Element) and parent.tag not in ("pre", "td"):
        before = parent.previous_sibling
    text = before.data.replace(WORD_END, "") if isinstance(before, Text) else ""
    return text.rpartition("\n")[2] if text.isspace() else ""


def _between(elements: Elements, first: int, second: int, before: str, after: str) -> str:
    """What parts texts that touch in the source, where styles often set them apart."""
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
    grids: dict[int, dict[Element, list[Element | None]]] = {}
    for row, parts in rows:
        if not row or cuts[row] > 1 or any(elements.within[b.holder].code for b in parts):
            joined += parts
            continue
        if (section := elements.parents[row]) not in grids:
            grids[section] = dict(_grid_of(elements.nodes[section]))
        filled = {elements.nodes[cell]: list(own) for cell, own in groupby(parts, cell_of)}
        places = grids[section].get(elements.nodes[row], [])
        cells = tuple(filled.get(cell, []) if cell else [] for cell in places)
        texts = [collapsed(" ".join(block.text for block in cell)) for cell in cells]
        is_data = len(cells) > 1 and max(map(len, cells)) <= _MOST_IN_A_CELL
        if not is_data or max(map(len, texts)) > _LONGEST_CELL:
            joined += parts
            continue
        whole = Block(row, parts[0].pictures, parts[0].controls, parts[0].slots)
        whole.text, whole.cells = " | ".join(texts).strip(), cells
        for block in parts:
            whole.extend(block)
        joined.append(whole)
    return joined


def _grid_of(section: Element) -> Iterator[tuple[Element, list[Element | None]]]:
    """Each row's cells in their columns, with None where a cell above or before it spans."""
    covered_until: dict[int, int] = {}
    rows = (row for row in section if isinstance(row, Element) and row.tag == "tr")
    for number, row in enumerate(rows):
        places: list[Element | None] = []
        column = 0
        for cell in (one for one in row if isinstance(one, Element) and one.tag in ("td", "th")):
            while covered_until.get(column, 0) > number and column < _MOST_SPANNED**2:
                column += 1
            places += [*[None] * (column - len(places)), cell]
            width = min(span_of(cell.attr("colspan")), _MOST_SPANNED)
            if (height := span_of(cell.attr("rowspan"), "rowspan")) > 1:
                covered_until |= dict.fromkeys(range(column, column + width), number + height)
            column += width
        yield row, places
