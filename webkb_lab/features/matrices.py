"""Sparse matrices in the forms that compiled loops walk: by row, and by sorted column."""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled

Matrix: TypeAlias = np.ndarray | sparse.spmatrix | sparse.sparray


class SortedColumns(NamedTuple):
    """A matrix's non-zero entries by column, then by value. `starts` bounds each column."""

    starts: np.ndarray
    values: np.ndarray
    rows: np.ndarray


def sorted_columns(X: sparse.csr_matrix) -> SortedColumns:
    entries = X.tocoo()
    by_value = np.argsort(entries.data, kind="stable")
    # SciPy's counting sort by column keeps the order by value within each column.
    ranks = np.arange(entries.nnz + 1)
    order = sparse.csr_matrix(
        (by_value, entries.col[by_value], ranks), (entries.nnz, X.shape[1])
    ).tocsc()
    return SortedColumns(
        order.indptr.astype(np.int64),
        entries.data[order.data],
        entries.row[order.data].astype(np.int64),
    )


def xlogx_table(largest: int) -> np.ndarray:
    """`n ln n` for each count from 0, since entropies are sums of these."""
    counts = np.arange(largest + 1, dtype=float)
    return counts * np.log(np.maximum(counts, 1))


@compiled(inline="always")
def tally_column(
    values: np.ndarray,
    rows: np.ndarray,
    start: int,
    end: int,
    targets: np.ndarray,
    totals: np.ndarray,
    levels: np.ndarray,
    below: np.ndarray,
) -> int:
    """Tally one column's entries, with its unstored zeros in their place. Returns its level count.

    `levels[i]` becomes the i-th distinct value, and `below[i, c]` the number of rows of class `c`
    under that level, for i up to the level count. `totals` is the class counts of all rows.
    """
    classes = len(totals)
    zeros = start - end
    for c in range(classes):
        below[0, c] = 0
        zeros += totals[c]
    count = 0
    at = start
    while at < end or zeros > 0:
        for c in range(classes):
            below[count + 1, c] = below[count, c]
        if zeros > 0 and (at == end or values[at] > 0):
            levels[count] = 0.0
            for c in range(classes):
                below[count + 1, c] = totals[c]
            for later in range(at, end):
                below[count + 1, targets[rows[later]]] -= 1
            zeros = 0
        else:
            levels[count] = values[at]
            while at < end and values[at] == levels[count]:
                below[count + 1, targets[rows[at]]] += 1
                at += 1
        count += 1
    return count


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


def canonical(X: Matrix) -> sparse.csr_matrix:
    """A CSR copy with ascending columns and no stored zeros, which the compiled loops rely on."""
    rows = sparse.csr_matrix(X, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows


def class_sums(rows: sparse.csr_matrix, targets: np.ndarray) -> np.ndarray:
    """Shape (classes, features)."""
    members = sparse.csr_matrix((np.ones(len(targets)), (targets, np.arange(len(targets)))))
    return (members @ rows).toarray()


def pages_having(rows: sparse.csr_matrix) -> np.ndarray:
    """How many rows store each column. `np.bincount` would first copy all the indices."""
    counts = np.zeros(rows.shape[1], np.int64)
    np.add.at(counts, rows.indices, 1)
    return counts
