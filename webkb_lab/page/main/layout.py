"""Blocks as plain text, with their paragraphs, list items, table rows and lines of code."""

from collections import Counter
from collections.abc import Iterable

from webkb_lab.page.main.outline import Outline

# An item of more blocks is a card or a post, and gets no bullet.
_MOST_IN_AN_ITEM = 3


def laid_out(outline: Outline, kept: Iterable[bool]) -> str:
    """A blank line between blocks, but not between the items of a list or the rows of a table."""
    parts, last, marks = [], "", item_marks(outline)
    for at, (block, is_kept) in enumerate(zip(outline.blocks, kept, strict=True)):
        if is_kept:
            kind = "item" if at in marks else outline.elements.tags[block.holder]
            parts += ["\n" if kind == last in ("item", "tr") else "\n\n", marks.get(at, "")]
            parts.append(block.text)
            last = kind
    return "".join(parts[1:])


def item_marks(outline: Outline) -> dict[int, str]:
    """The bullet or number of each block that opens a list item."""
    elements, blocks = outline
    items = [elements.within[block.holder].item for block in blocks]
    sizes, marks = Counter(items), {}
    lengths = Counter(elements.parents[item] for item in sizes)
    last_numbers: dict[int, int] = {}
    for at, item in enumerate(items):
        if not item or not (size := sizes.pop(item, 0)):
            continue
        parent, mark = elements.parents[item], "- "
        if elements.tags[parent] == "ol":
            step = -1 if "reversed" in elements.nodes[parent].attrs else 1
            first = _number(elements.attribute(parent, "start"), 1 if step > 0 else lengths[parent])
            following = last_numbers.get(parent, first - step) + step
            last_numbers[parent] = _number(elements.attribute(item, "value"), following)
            mark = f"{last_numbers[parent]}. "
        if size <= _MOST_IN_AN_ITEM:
            marks[at] = "  " * bool(elements.within[parent].item) + mark
    return marks


def _number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default
