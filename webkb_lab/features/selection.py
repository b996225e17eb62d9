"""Scores of features for `SelectKBest`. All but ReliefF go by a term's presence in each class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import entropy

from webkb_lab.features.matrices import Matrix, canonical, class_sums


def chi_squared(X: Matrix, y: Any) -> np.ndarray:
    """Pearson's statistic. scikit-learn's `chi2` leaves out the pages that lack the term."""
    table = _presence_tables(X, y)
    expected = table.sum(axis=0) * table.sum(axis=1, keepdims=True) / len(y)
    return ((table - expected) ** 2 / np.where(expected > 0, expected, 1)).sum(axis=(0, 1))


def information_gain(X: Matrix, y: Any) -> np.ndarray:
    """The bits that a term's presence tells about the class."""
    term, label, both = _entropies(X, y)
    return np.maximum(term + label - both, 0)


def symmetrical_uncertainty(X: Matrix, y: Any) -> np.ndarray:
    """Twice the information gain over the entropies of term and class: from 0 to 1."""
    term, label, both = _entropies(X, y)
    return 2 * np.maximum(term + label - both, 0) / np.where(term + label > 0, term + label, 1)


def relief_f(X: Matrix, y: Any, neighbours: int = 10) -> np.ndarray:
    """ReliefF (Kononenko, 1994), as WEKA's `ReliefFAttributeEval` computes it.

    A feature gains by differing between each row and its nearest rows of each other class,
    weighed by that class's size, and loses by differing from the nearest of the row's own class.
    Distances are Manhattan, with each feature scaled to a range of 1.
    """
    rows, targets = canonical(X), np.unique(np.asarray(y), return_inverse=True)[1]
    ranges = (rows.max(axis=0) - rows.min(axis=0)).toarray().ravel()
    rows.data /= np.where(ranges > 0, ranges, np.inf)[rows.indices]
    classes = [np.flatnonzero(targets == target) for target in range(targets.max() + 1)]
    pairs = []
    for row, distances in enumerate(_distances(rows)):
        for target, others in enumerate(classes):
            others, rest = others[others != row], len(targets) - len(classes[targets[row]])
            nearest = others[np.argsort(distances[others], kind="stable")[:neighbours]]
            share = -1 if target == targets[row] else len(others) / rest
            pairs += [(row, other, share / len(nearest)) for other in nearest]
    scores = np.zeros(rows.shape[1])
    # As many pairs at a time as there are rows keeps the memory linear in the data.
    for start in range(0, len(pairs), len(targets)):
        some = pairs[start : start + len(targets)]
        firsts, seconds, weights = map(np.array, zip(*some, strict=True))
        scores += weights @ abs(rows[firsts] - rows[seconds])
    return scores / len(targets)


def _distances(rows: sparse.csr_matrix) -> Iterator[np.ndarray]:
    """Two rows without a common feature are their two lengths apart; mend that for the rest."""
    columns, lengths = rows.T.tocsr(), np.asarray(abs(rows).sum(axis=1)).ravel()
    for row, length in zip(rows, lengths, strict=True):
        shared, distances = columns[row.indices], lengths + length
        own, theirs = np.repeat(row.data, np.diff(shared.indptr)), shared.data
        np.add.at(distances, shared.indices, abs(own - theirs) - abs(own) - abs(theirs))
        yield distances


def _presence_tables(X: Matrix, y: Any) -> np.ndarray:
    """Shape (2, classes, features): the pages with each term, and those without."""
    targets = np.unique(np.asarray(y), return_inverse=True)[1]
    present = class_sums(canonical(X).astype(bool), targets)
    return np.array([present, np.bincount(targets)[:, None] - present])


def _entropies(X: Matrix, y: Any) -> list[np.ndarray]:
    table = _presence_tables(X, y)
    margins = (table.sum(axis=1), table.sum(axis=0), table.reshape(-1, table.shape[2]))
    return [entropy(counts, base=2) for counts in margins]
