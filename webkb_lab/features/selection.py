"""Scores of features for `SelectKBest`, from the table of classes against a term's presence."""

from typing import Any

import numpy as np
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


def _presence_tables(X: Matrix, y: Any) -> np.ndarray:
    """Shape (2, classes, features): the pages with each term, and those without."""
    targets = np.unique(np.asarray(y), return_inverse=True)[1]
    present = class_sums(canonical(X).astype(bool), targets)
    return np.array([present, np.bincount(targets)[:, None] - present])


def _entropies(X: Matrix, y: Any) -> list[np.ndarray]:
    table = _presence_tables(X, y)
    margins = (table.sum(axis=1), table.sum(axis=0), table.reshape(-1, table.shape[2]))
    return [entropy(counts, base=2) for counts in margins]
