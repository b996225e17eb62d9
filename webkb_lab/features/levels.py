"""Each column's distinct values, or *levels*, with their classes: where C4.5 and MDL cut."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled

LN2 = math.log(2)


class Entries(NamedTuple):
    """A matrix's non-zero entries by column, then by value, each with its row and its class."""

    columns: np.ndarray
    values: np.ndarray
    rows: np.ndarray
    targets: np.ndarray


def sorted_entries(X: sparse.csr_matrix, targets: np.ndarray) -> Entries:
    entries = X.tocoo()
    order = by_column_and_value(entries.col, entries.data)
    rows = entries.row[order].astype(np.int64)
    return Entries(entries.col[order].astype(np.int64), entries.data[order], rows, targets[rows])


def by_column_and_value(columns: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The order that `np.lexsort` gives, in half its time. Equal entries come in any order."""
    ranks = np.empty(len(values), np.int64)
    ranks[np.argsort(values)] = np.arange(len(values))
    return np.argsort(columns.astype(np.int64) * len(values) + ranks)


def xlogx_table(largest: int) -> np.ndarray:
    """`n ln n` for each count from 0, since entropies are sums of these."""
    counts = np.arange(largest + 1, dtype=float)
    return counts * np.log(np.maximum(counts, 1))


@compiled(inline="always")
def tally(values: np.ndarray, targets: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, ...]:
    """The `levels` of one column's entries, with its unstored zeros in their place; and `below`.

    `below[i, c]` is the number of rows of class `c` under level `i`, and its last row is `totals`.
    """
    levels = np.empty(len(values) + 1)
    below = np.empty((len(values) + 2, len(totals)), np.int64)
    below[0] = 0
    count, at, has_zeros = 0, 0, len(values) < totals.sum()
    while at < len(values) or has_zeros:
        is_zero = has_zeros and (at == len(values) or values[at] > 0)
        levels[count] = 0.0 if is_zero else values[at]
        for c in range(len(totals)):
            below[count + 1, c] = totals[c] if is_zero else below[count, c]
        if is_zero:
            for later in range(at, len(values)):
                below[count + 1, targets[later]] -= 1
            has_zeros = False
        while at < len(values) and values[at] == levels[count]:
            below[count + 1, targets[at]] += 1
            at += 1
        count += 1
    return levels[:count], below[: count + 1]


@compiled(inline="always")
def spread(below: np.ndarray, first: int, last: int, xlogx: np.ndarray) -> tuple[float, int]:
    """Rows times class entropy, in nats, of the levels from `first` up to `last`; and the rows."""
    rows = 0
    total = 0.0
    for c in range(below.shape[1]):
        count = below[last, c] - below[first, c]
        rows += count
        total += xlogx[count]
    return xlogx[rows] - total, rows
