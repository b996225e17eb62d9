"""Arithmetic on a page's blocks: by their order, and by the elements that hold them."""

import numpy as np

from webkb_lab.page.main.outline import Outline

Columns = dict[str, np.ndarray]


class Nesting:
    """An element holds the blocks from `start` up to `stop`.

    Wrappers that hold the same blocks are one level, so it does not matter how many a site's
    templates add. `outer` is each element's outermost such wrapper, and `up` leads to the next
    level's.
    """

    def __init__(self, outline: Outline) -> None:
        parents = outline.elements.parents
        holders = [block.holder for block in outline.blocks]
        start, stop = [len(holders)] * len(parents), [0] * len(parents)
        for at, holder in enumerate(holders):
            if not stop[holder]:
                start[holder] = at
            stop[holder] = at + 1
        for element in range(len(parents) - 1, 0, -1):
            if stop[element]:
                parent = parents[element]
                if start[element] < start[parent]:
                    start[parent] = start[element]
                if stop[element] > stop[parent]:
                    stop[parent] = stop[element]
        self.parent, self.holder = np.array(parents), np.array(holders)
        self.stop = np.array(stop)
        self.start = np.minimum(np.array(start), self.stop)
        self.count = self.stop - self.start
        is_wrapped = self.count == self.count[self.parent]
        self.outer = np.where(is_wrapped, self.parent, np.arange(len(parents)))
        while ((further := self.outer[self.outer]) != self.outer).any():
            self.outer = further
        self.up = self.outer[self.parent[self.outer]]

    def levels(self, count: int) -> list[np.ndarray]:
        """For each block, the smallest element that holds more than it, the next, and so on."""
        own = self.outer[self.holder]
        found = [np.where(self.count[own] > 1, own, self.up[own])]
        while len(found) < count:
            found.append(self.up[found[-1]])
        return found

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each element, the sum of its blocks' values."""
        sums = np.zeros((len(values) + 1, *values.shape[1:]))
        np.cumsum(values, axis=0, out=sums[1:])
        return sums[self.stop] - sums[self.start]

    def along_paths(self, values: np.ndarray, join: np.ufunc = np.add) -> np.ndarray:
        """Each element's value joined with those of its ancestors. The page's own must be 0."""
        above = self.parent
        while above.any():
            values, above = join(values, values[above]), above[above]
        return values

    def shared_with(self, element: int) -> tuple[np.ndarray, np.ndarray]:
        """For each block, the smallest level that holds it and this element, and how far up."""
        path = [self.outer[element]]
        while path[-1]:
            path.append(self.up[path[-1]])
        blocks = np.arange(len(self.holder))
        steps = np.maximum(
            np.searchsorted(-self.start[path], -blocks),
            np.searchsorted(self.stop[path], blocks, "right"),
        )
        return np.array(path)[steps], steps


def as_rows(columns: Columns) -> np.ndarray:
    return np.array(list(columns.values()), np.float32).T


def neighbours(name: str, values: np.ndarray, offsets: tuple[int, ...]) -> Columns:
    reach = max(offsets)
    padded = np.concatenate([np.zeros(reach), values, np.zeros(reach)])
    return {f"{name} {by:+}": padded[reach + by :][: len(values)] for by in offsets}


def numbered(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A small number for each distinct pair."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def mean_by(groups: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.bincount(groups, values * weights)[groups] / np.bincount(groups, weights)[groups]


def last_where(flags: np.ndarray) -> np.ndarray:
    return np.maximum.accumulate(np.arange(len(flags)) * flags)
