"""Simple Tree Matching (Yang, 1991), in which class names and kinds of text weigh a match."""

import re
from collections.abc import Callable, Sequence
from itertools import product, starmap
from typing import TypeVar

from webkb_lab.mining.records.node import TEXT_TAG, Node, Shape
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.kinds import type_of

One = TypeVar("One")
Other = TypeVar("Other")

# These bound the time of one match, and its recursion. Records are far smaller.
_MOST_KIDS = 24
_MOST_LEVELS = 40
_LARGEST_MATCHED = 400
_LABEL = re.compile(r"[^\W\d][^\d:]{0,24}:")


def best_pairs(
    ones: Sequence[One], others: Sequence[Other], score: Callable[[One, Other], float]
) -> tuple[float, list[tuple[int, int]]]:
    """The pairing in order with the highest sum of scores. Of equals, the earliest is taken."""
    sums = [[0.0] * (len(others) + 1) for _ in range(len(ones) + 1)]
    scores = [[score(one, other) for other in others] for one in ones]
    for i in reversed(range(len(ones))):
        row, below, gains = sums[i], sums[i + 1], scores[i]
        for j in reversed(range(len(others))):
            row[j] = max(below[j + 1] + gains[j], below[j], row[j + 1])
    pairs, i, j = [], 0, 0
    while i < len(ones) and j < len(others):
        if scores[i][j] and sums[i + 1][j + 1] + scores[i][j] >= sums[i][j] - 1e-9:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif sums[i][j + 1] >= sums[i + 1][j]:
            j += 1
        else:
            i += 1
    return sums[0][0], pairs


class Matcher:
    """Gives nodes their shapes, and remembers each comparison: a list repeats few shapes."""

    def __init__(self, content_similarity: bool) -> None:
        self._content = content_similarity
        self._shapes: dict[tuple[str, frozenset[str], tuple[Shape, ...]], Shape] = {}
        self._matched: dict[tuple[Shape, Shape], float] = {}

    def give_shape(self, node: Node) -> None:
        """Its children must have theirs. Five like paragraphs or links count as one."""
        kids = [] if node.is_sealed else [kid.shape for kid in node.kids]
        if node.tag != "tr" and len(kids) > 1:
            kids = list(dict.fromkeys(kids))
        if any(kid.height >= _MOST_LEVELS for kid in kids):
            node.is_sealed, kids = True, []
        is_text = node.tag == TEXT_TAG
        marks = _content_marks(node) if is_text and self._content else node.classes
        key = (node.tag, marks, tuple(kids[:_MOST_KIDS]))
        if key not in self._shapes:
            self._shapes[key] = Shape(
                *key,
                size=1 + sum(kid.size for kid in key[2]),
                leaves=sum(kid.leaves for kid in key[2]) or min(node.leaves, 1),
                height=1 + max((kid.height for kid in kids), default=0),
                has_classes=bool(node.classes) or any(kid.has_classes for kid in kids),
            )
        node.shape = self._shapes[key]

    def matched(self, one: Shape, other: Shape) -> float:
        """The weight of the largest top-down mapping that keeps the order of siblings."""
        if one is other:
            return one.size
        if one.tag != other.tag and not (one.tag in HEADINGS and other.tag in HEADINGS):
            return 0
        if (one, other) not in self._matched:
            if len(one.kids) > 1 and len(other.kids) > 1:
                below = best_pairs(one.kids, other.kids, self.matched)[0]
            else:
                below = max(starmap(self.matched, product(one.kids, other.kids)), default=0)
            self._matched[one, other] = agreement(one, other) + below
        return self._matched[one, other]

    def similarity(self, one: Shape, other: Shape) -> float:
        """From 0 to 1: the matched weight over the mean size."""
        if min(one.size, other.size) > _LARGEST_MATCHED and one is not other:
            return agreement(one, other) / 2 if one.tag == other.tag else 0
        return 2 * self.matched(one, other) / (one.size + other.size)

    def resemblance(self, one: Node, other: Node) -> float:
        """Similarity that also asks for the same type of text, of about the same length."""
        short, long = sorted((one.length + 10, other.length + 10))
        same_type = long > 100 or type_of(one.text) == type_of(other.text)
        content = (short / long) ** 0.3 * (1 if same_type else 0.6)
        return self.similarity(one.shape, other.shape) * content


def agreement(one: Shape, other: Shape) -> float:
    """What two nodes of one tag are worth as a pair, apart from their children."""
    if one.marks == other.marks:
        return 1
    shared = len(one.marks & other.marks) / max(len(one.marks), len(other.marks))
    if shared or one.tag == TEXT_TAG:
        return 0.5 + shared / 2
    return 0.05 if one.marks and other.marks else 0.3


def _content_marks(node: Node) -> frozenset[str]:
    text = node.text
    label = _LABEL.match(text) if ":" in text[:26] else None
    return frozenset((type_of(text), label[0]) if label else (type_of(text),))
