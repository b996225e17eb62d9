"""Growing a C4.5 tree on sparse numeric attributes (Quinlan, 1993 and 1996)."""

import math

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.features.levels import LN2, Entries, sorted_entries, spread, tally, xlogx_table
from webkb_lab.models.weka.decision_tree import LEAF, TOLERANCE, Tree

SMALLEST_GAP = 1e-5
AVERAGE_GAIN_SLACK = 1e-3
LARGEST_REQUIRED_SIDE = 25


def grow(X: sparse.csr_matrix, targets: np.ndarray, min_leaf: int) -> Tree:
    """The unpruned tree."""
    classes, most_nodes = targets.max() + 1, 2 * len(targets)
    tree = Tree(
        np.full(most_nodes, LEAF),
        np.zeros(most_nodes),
        np.full((most_nodes, 2), LEAF),
        np.zeros((most_nodes, classes), np.int64),
    )
    everything, xlogx = sorted_entries(X, targets), xlogx_table(len(targets))
    is_left = np.zeros(len(targets), bool)
    pending = [(0, np.arange(len(targets)), everything)]
    nodes = 1
    while pending:
        node, rows, entries = pending.pop()
        totals = tree.counts[node] = np.bincount(targets[rows], minlength=classes)
        if len(rows) < 2 * min_leaf or totals.max() == len(rows):
            continue
        side = 0.1 * len(rows) / classes
        side = min_leaf if side <= min_leaf + TOLERANCE else min(side, LARGEST_REQUIRED_SIDE)
        attribute, midpoint = _best_split(entries, totals, float(side), xlogx)
        if attribute == LEAF:
            continue
        tree.attribute[node] = attribute
        tree.threshold[node] = _seen_value_under(midpoint, everything, attribute, len(targets))
        tree.children[node] = nodes, nodes + 1
        is_left[rows] = tree.children_reached(X, rows, node) == nodes
        entry_is_left = is_left[entries.rows]
        for goes_left in (True, False):
            kept = np.flatnonzero(entry_is_left == goes_left)
            child_entries = Entries(*(array[kept] for array in entries))
            pending.append((nodes, rows[is_left[rows] == goes_left], child_entries))
            nodes += 1
    return tree.compacted()


def _seen_value_under(midpoint: float, entries: Entries, attribute: int, rows: int) -> float:
    """The threshold is the largest value in the whole training set that is not above the cut.

    Of values that compare as equal, the one in the earlier row stays.
    """
    stored = slice(*np.searchsorted(entries.columns, [attribute, attribute + 1]))
    values = np.zeros(rows)
    values[entries.rows[stored]] = entries.values[stored]
    threshold = -math.inf
    for record in np.unique(np.maximum.accumulate(values[values - midpoint < TOLERANCE])).tolist():
        if record - threshold > TOLERANCE:
            threshold = record
    return threshold


@compiled()
def _best_split(
    entries: Entries, totals: np.ndarray, side: float, xlogx: np.ndarray
) -> tuple[int, float]:
    """The attribute with the best gain ratio among those of at least average gain, and its cut."""
    columns, values, _, targets = entries
    candidates, end, total_gain = [], 0, 0.0
    while end < len(columns):
        start = end
        while end < len(columns) and columns[end] == columns[start]:
            end += 1
        # One side of any cut lies wholly among the stored entries.
        if end - start < side - TOLERANCE:
            continue
        levels, below = tally(values[start:end], targets[start:end], totals)
        gain, ratio, cut = _best_cut(levels, below, side, xlogx)
        if gain >= TOLERANCE:
            candidates.append((columns[start], cut, gain, ratio))
            total_gain += gain
    best, best_ratio = (LEAF, 0.0), 0.0
    for attribute, cut, gain, ratio in candidates:
        good_enough = gain >= total_gain / len(candidates) - AVERAGE_GAIN_SLACK
        if good_enough and ratio - best_ratio > TOLERANCE:
            best, best_ratio = (attribute, cut), ratio
    return best


@compiled(inline="always")
def _best_cut(
    levels: np.ndarray, below: np.ndarray, side: float, xlogx: np.ndarray
) -> tuple[float, float, float]:
    """One attribute's gain in bits, less the cost of choosing its cut; its ratio; the cut."""
    count = len(levels)
    whole, size = spread(below, 0, count, xlogx)
    candidates, best, best_gain, best_rows = 0, 0, 0.0, 0
    for level in range(1, count):
        if levels[level - 1] + SMALLEST_GAP >= levels[level]:
            continue
        left, left_rows = spread(below, 0, level, xlogx)
        if min(left_rows, size - left_rows) < side - TOLERANCE:
            continue
        candidates += 1
        gain = (whole - left - spread(below, level, count, xlogx)[0]) / LN2 / size
        if gain - best_gain > TOLERANCE:
            best, best_gain, best_rows = level, gain, left_rows
    if best == 0:
        return 0.0, 0.0, 0.0
    gain = best_gain - math.log2(candidates) / size
    split_information = (xlogx[size] - xlogx[best_rows] - xlogx[size - best_rows]) / LN2 / size
    midpoint = (levels[best - 1] + levels[best]) / 2
    # Between neighbouring floats the midpoint rounds to one of them.
    return gain, gain / split_information, midpoint if midpoint < levels[best] else levels[best - 1]
