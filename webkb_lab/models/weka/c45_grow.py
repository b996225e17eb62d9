"""Growing a C4.5 tree on sparse numeric attributes (Quinlan, 1993 and 1996)."""

import math

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.features.matrices import (
    SortedColumns,
    sorted_columns,
    spread,
    tally_column,
    xlogx_table,
)
from webkb_lab.models.weka.decision_tree import LEAF, TOLERANCE, Tree

LN2 = math.log(2)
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
    everything = sorted_columns(X)
    entry_columns = np.repeat(np.arange(X.shape[1]), np.diff(everything.starts))
    xlogx = xlogx_table(len(targets))
    is_left = np.zeros(len(targets), bool)
    pending = [(0, np.arange(len(targets)), (entry_columns, everything.values, everything.rows))]
    nodes = 1
    while pending:
        node, rows, entries = pending.pop()
        totals = tree.counts[node] = np.bincount(targets[rows], minlength=classes)
        if len(rows) < 2 * min_leaf or totals.max() == len(rows):
            continue
        side = 0.1 * len(rows) / classes
        side = min_leaf if side <= min_leaf + TOLERANCE else min(side, LARGEST_REQUIRED_SIDE)
        attribute, midpoint = _best_split(*entries, targets, totals, float(side), xlogx)
        if attribute == LEAF:
            continue
        tree.attribute[node] = attribute
        tree.threshold[node] = _seen_value_under(midpoint, everything, attribute, len(targets))
        tree.children[node] = nodes, nodes + 1
        is_left[rows] = tree.children_reached(X, rows, node) == nodes
        entry_is_left = is_left[entries[2]]
        for goes_left in (True, False):
            kept = np.flatnonzero(entry_is_left == goes_left)
            child_entries = (entries[0][kept], entries[1][kept], entries[2][kept])
            pending.append((nodes, rows[is_left[rows] == goes_left], child_entries))
            nodes += 1
    return tree.compacted()


def _seen_value_under(midpoint: float, columns: SortedColumns, attribute: int, rows: int) -> float:
    """The threshold is the largest value in the whole training set that is not above the cut.

    Of values that compare as equal, the one in the earlier row stays.
    """
    stored = slice(columns.starts[attribute], columns.starts[attribute + 1])
    values = np.zeros(rows)
    values[columns.rows[stored]] = columns.values[stored]
    threshold = -math.inf
    for record in np.unique(np.maximum.accumulate(values[values - midpoint < TOLERANCE])).tolist():
        if record - threshold > TOLERANCE:
            threshold = record
    return threshold


@compiled()
def _best_split(
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    targets: np.ndarray,
    totals: np.ndarray,
    side: float,
    xlogx: np.ndarray,
) -> tuple[int, float]:
    """The attribute with the best gain ratio among those of at least average gain, and its cut."""
    size = 0
    for total in totals:
        size += total
    levels = np.empty(size + 1)
    below = np.empty((size + 2, len(totals)), np.int64)
    attributes = np.empty(len(columns), np.int64)
    gains, ratios, cuts = np.empty(len(columns)), np.empty(len(columns)), np.empty(len(columns))
    found, end, total_gain = 0, 0, 0.0
    while end < len(columns):
        start = end
        while end < len(columns) and columns[end] == columns[start]:
            end += 1
        # One side of any cut lies wholly among the stored entries.
        if end - start < side - TOLERANCE:
            continue
        count = tally_column(values, rows, start, end, targets, totals, levels, below)
        gains[found], ratios[found], cuts[found] = _best_cut(levels, below, count, side, xlogx)
        if gains[found] >= TOLERANCE:
            attributes[found] = columns[start]
            total_gain += gains[found]
            found += 1

    attribute, cut, best_ratio = LEAF, 0.0, 0.0
    for candidate in range(found):
        good_enough = gains[candidate] >= total_gain / found - AVERAGE_GAIN_SLACK
        if good_enough and ratios[candidate] - best_ratio > TOLERANCE:
            attribute, cut, best_ratio = attributes[candidate], cuts[candidate], ratios[candidate]
    return attribute, cut


@compiled(inline="always")
def _best_cut(
    levels: np.ndarray, below: np.ndarray, count: int, side: float, xlogx: np.ndarray
) -> tuple[float, float, float]:
    """One attribute's gain in bits, less the cost of choosing its cut; its ratio; the cut."""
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
