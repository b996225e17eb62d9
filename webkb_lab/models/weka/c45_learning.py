"""C4.5's two steps: growing a tree by gain ratio, and pruning it by estimated errors."""

import math

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from webkb_lab.base.compiled import compiled
from webkb_lab.features.levels import LN2, Entries, sorted_entries, spread, tally, xlogx_table
from webkb_lab.models.weka.decision_tree import LEAF, TOLERANCE, Tree

SMALLEST_GAP = 1e-5
AVERAGE_GAIN_SLACK = 1e-3
LARGEST_REQUIRED_SIDE = 25
PRUNING_SLACK = 0.1 + TOLERANCE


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


def collapse(tree: Tree) -> Tree:
    """Make a leaf of each subtree that does not lower the training error."""
    as_leaf = tree.counts.sum(axis=1) - tree.counts.max(axis=1)
    as_subtree = as_leaf.copy()
    # Children come after their parent, so going backwards finishes them first.
    for node in np.flatnonzero(tree.attribute != LEAF)[::-1]:
        as_subtree[node] = as_subtree[tree.children[node]].sum()
    tree.attribute[as_subtree >= as_leaf] = LEAF
    return tree.compacted()


def estimated_errors(counts: np.ndarray, confidence: float) -> float:
    """The errors expected of leaves with these class counts, at the upper confidence limit."""
    counts = counts[counts.any(axis=1)]
    rows = counts.sum(axis=1)
    errors = rows - counts.max(axis=1)
    z = ndtri(1 - confidence)
    rate = np.minimum((errors + 0.5) / rows, 1)
    margin = z * np.sqrt(rate * (1 - rate) / rows + z**2 / (4 * rows**2))
    upper_rate = (rate + z**2 / (2 * rows) + margin) / (1 + z**2 / rows)
    # The normal approximation fails without errors, where the binomial limit is exact.
    return float(np.sum(rows * np.where(errors == 0, 1 - confidence ** (1 / rows), upper_rate)))


def prune(tree: Tree, X: sparse.csr_matrix, targets: np.ndarray, confidence: float) -> Tree:
    """Bottom up, replace a subtree by a leaf or by its larger branch where that costs no more."""
    classes = tree.counts.shape[1]
    estimate = np.zeros(len(tree.attribute))
    pending = [(0, np.arange(len(targets)), False)]
    while pending:
        node, rows, branches_done = pending.pop()
        tree.counts[node] = np.bincount(targets[rows], minlength=classes)
        if tree.attribute[node] == LEAF:
            estimate[node] = estimated_errors(tree.counts[[node]], confidence)
            continue
        left, right = tree.children[node]
        if not branches_done:
            reached = tree.children_reached(X, rows, node)
            pending.append((node, rows, True))
            pending.extend((child, rows[reached == child], False) for child in (right, left))
            continue

        larger = left if tree.counts[left].sum() > tree.counts[right].sum() else right
        _, leaves = np.unique(tree.leaves_reached(X, rows, larger), return_inverse=True)
        raised_counts = np.zeros((leaves.max() + 1, classes), np.int64)
        np.add.at(raised_counts, (leaves, targets[rows]), 1)
        as_raised = estimated_errors(raised_counts, confidence)
        as_leaf = estimated_errors(tree.counts[[node]], confidence)
        estimate[node] = estimate[left] + estimate[right]
        if as_leaf < min(estimate[node], as_raised) + PRUNING_SLACK:
            tree.attribute[node], estimate[node] = LEAF, as_leaf
        elif as_raised < estimate[node] + PRUNING_SLACK:
            for array in (tree.attribute, tree.threshold, tree.children):
                array[node] = array[larger]
            pending.append((node, rows, False))
    return tree.compacted()
