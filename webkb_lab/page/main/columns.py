"""Arithmetic on columns, which have a number for each block of a page."""

import numpy as np

Columns = dict[str, np.ndarray]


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
