"""ReliefF (Kononenko, 1994) on sparse rows, in memory linear in the data."""

from typing import Any

import numpy as np

from webkb_lab.base.compiled import compiled
from webkb_lab.features.matrices import Matrix, canonical


def relief_f(X: Matrix, y: Any, neighbours: int = 10) -> np.ndarray:
    """A score function for `SelectKBest`, as WEKA's `ReliefFAttributeEval` computes it.

    A feature gains by differing between each row and its nearest rows of each other class,
    weighed by that class's size, and loses by differing from the nearest of the row's own class.
    Distances are Manhattan, with each feature scaled to a range of 1.
    """
    rows = canonical(X)
    ranges = (rows.max(axis=0) - rows.min(axis=0)).toarray().ravel()
    rows.data /= np.where(ranges > 0, ranges, np.inf)[rows.indices]
    columns = rows.tocsc()
    return _scores(
        (rows.indptr, rows.indices, rows.data),
        (columns.indptr, columns.indices, columns.data),
        np.asarray(abs(rows).sum(axis=1)).ravel(),
        np.unique(np.asarray(y), return_inverse=True)[1],
        neighbours,
    )


Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


@compiled(nogil=True)
def _scores(
    rows: Arrays, columns: Arrays, lengths: np.ndarray, targets: np.ndarray, neighbours: int
) -> np.ndarray:
    scores, sizes = np.zeros(len(columns[0]) - 1), np.bincount(targets)
    for row, own in enumerate(targets):
        wanted = np.minimum(sizes - (np.arange(len(sizes)) == own), neighbours)
        left = wanted.copy()
        for other in np.argsort(_distances(rows, columns, lengths, row), kind="mergesort"):
            c = targets[other]
            if other != row and left[c]:
                left[c] -= 1
                share = -1.0 if c == own else sizes[c] / (len(targets) - sizes[own])
                _add_differences(scores, rows, row, other, share / wanted[c])
    return scores / len(targets)


@compiled()
def _distances(rows: Arrays, columns: Arrays, lengths: np.ndarray, row: int) -> np.ndarray:
    """Two rows without a common feature are their two lengths apart; mend that for the rest."""
    column_starts, others, values = columns
    distances = lengths + lengths[row]
    for at in range(rows[0][row], rows[0][row + 1]):
        column, value = rows[1][at], rows[2][at]
        for entry in range(column_starts[column], column_starts[column + 1]):
            distances[others[entry]] += abs(value - values[entry]) - abs(value) - abs(values[entry])
    return distances


@compiled()
def _add_differences(scores: np.ndarray, rows: Arrays, row: int, other: int, weight: float) -> None:
    starts, columns, values = rows
    here, there = starts[row], starts[other]
    while here < starts[row + 1] or there < starts[other + 1]:
        mine = columns[here] if here < starts[row + 1] else len(scores)
        theirs = columns[there] if there < starts[other + 1] else len(scores)
        difference = 0.0
        if mine <= theirs:
            difference += values[here]
            here += 1
        if theirs <= mine:
            difference -= values[there]
            there += 1
        scores[min(mine, theirs)] += weight * abs(difference)
