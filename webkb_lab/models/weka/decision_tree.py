"""A binary decision tree in arrays, and the way of rows down it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.features.matrices import Rows, arrays_of

LEAF = -1
# Numbers closer than this compare as equal, in WEKA.
TOLERANCE = 1e-6


class Tree(NamedTuple):
    """Node 0 is the root. A row goes to `children[node, 0]` if its value is at most the threshold.

    `attribute` is LEAF at a leaf, and `counts[node]` holds the training rows of each class.
    """

    attribute: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    counts: np.ndarray

    def leaves_reached(self, X: sparse.csr_matrix, rows: np.ndarray, start: int = 0) -> np.ndarray:
        return _descend(self, arrays_of(X), rows, start, len(self.attribute))

    def children_reached(self, X: sparse.csr_matrix, rows: np.ndarray, node: int) -> np.ndarray:
        return _descend(self, arrays_of(X), rows, node, 1)

    def walk(self) -> Iterator[tuple[int, int, int]]:
        """(node, its parent, its depth) from the root, each node before its subtrees."""
        pending = [(0, LEAF, 0)]
        while pending:
            node, parent, depth = pending.pop()
            yield node, parent, depth
            if self.attribute[node] != LEAF:
                pending.extend((child, node, depth + 1) for child in self.children[node, ::-1])

    def compacted(self) -> "Tree":
        """The tree without the nodes that pruning cut off."""
        kept = np.array([node for node, _, _ in self.walk()])
        number = np.zeros(len(self.attribute), np.int64)
        number[kept] = np.arange(len(kept))
        children = np.where(self.attribute[kept, None] == LEAF, LEAF, number[self.children[kept]])
        return Tree(self.attribute[kept], self.threshold[kept], children, self.counts[kept])


@compiled()
def _descend(tree: Tree, X: Rows, rows: np.ndarray, start: int, steps: int) -> np.ndarray:
    starts, columns, values = X
    reached = np.empty(len(rows), np.int64)
    for position, row in enumerate(rows):
        node, end = start, starts[row + 1]
        for _ in range(steps):
            attribute = tree.attribute[node]
            if attribute == LEAF:
                break
            at = starts[row] + np.searchsorted(columns[starts[row] : end], attribute)
            value = values[at] if at < end and columns[at] == attribute else 0.0
            node = tree.children[node, 0 if value - tree.threshold[node] < TOLERANCE else 1]
        reached[position] = node
    return reached
