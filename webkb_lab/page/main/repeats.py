"""Blocks that say again what a block near them says: pull quotes, and copies for small screens."""

import re
from collections import deque

import numpy as np

from webkb_lab.page.main.outline import Outline
from webkb_lab.page.tags import HEADINGS

_NEAR, _SHORTEST = 12, 30
_EDGES = re.compile(r"^\W+|\W+$")


def said_once(outline: Outline, kept: np.ndarray) -> np.ndarray:
    """Of the kept blocks, those that a reader sees and that repeat none in another kind of box.

    A refrain repeats in boxes of one kind, and stays.
    """
    (elements, blocks), kept = outline, kept.copy()

    def are_apart(one: int, other: int) -> bool:
        paths = (elements.path(blocks[at].holder)[-4:] for at in (one, other))
        first, second = ([re.sub(r"\d", "", elements.names[n]) for n in path] for path in paths)
        return first != second

    near: deque[tuple[int, str]] = deque(maxlen=_NEAR)
    for at in np.flatnonzero(kept).tolist():
        block, within = blocks[at], elements.within[blocks[at].holder]
        kept[at] = not within.label
        is_prose = not (within.code or block.cells or elements.tags[block.holder] in HEADINGS)
        if within.label or not is_prose or len(block.text.encode()) < _SHORTEST:
            continue
        text = _EDGES.sub("", block.text[:2000]).lower() or block.text
        for other, earlier in near:
            if kept[other] and (text in earlier or earlier in text) and are_apart(at, other):
                kept[at if text in earlier else other] = False
        near.append((at, text))
    return kept
