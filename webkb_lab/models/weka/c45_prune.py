"""C4.5's pruning: collapsing, pessimistic error estimates and subtree raising."""

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from webkb_lab.models.weka.decision_tree import LEAF, TOLERANCE, Tree

PRUNING_SLACK = 0.1 + TOLERANCE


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
