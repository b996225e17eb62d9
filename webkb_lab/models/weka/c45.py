"""C4.5 release 8, as WEKA's J48 builds it."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from webkb_lab.base.errors import InputError
from webkb_lab.features.matrices import Matrix
from webkb_lab.models.base import SparseClassifier
from webkb_lab.models.weka.c45_learning import collapse, grow, prune
from webkb_lab.models.weka.decision_tree import LEAF, TOLERANCE, Tree


class C45(SparseClassifier):
    """A pruned decision tree split by gain ratio, which is not scikit-learn's CART.

    Parameters
    ----------
    confidence : float
        Of the pessimistic error estimate, above 0 and at most 0.5. Lower prunes more.
    min_leaf : int
        The fewest training rows in a leaf.
    pruned : bool
        False keeps the grown tree, as J48's `-U` does.

    Attributes
    ----------
    tree_ : Tree
    """

    tree_: Tree

    def __init__(self, confidence: float = 0.25, min_leaf: int = 2, pruned: bool = True) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.pruned = pruned

    def fit(self, X: Matrix, y: Any) -> Self:
        if not 0 < self.confidence <= 0.5:
            raise InputError(f"confidence must be above 0 and at most 0.5, not {self.confidence}")
        if not isinstance(self.min_leaf, Integral) or int(self.min_leaf) < 1:
            raise InputError(f"min_leaf must be a whole number from 1, not {self.min_leaf}")
        rows, targets = self._training_set(X, y)
        tree = collapse(grow(rows, targets, self.min_leaf))
        self.tree_ = prune(tree, rows, targets, self.confidence) if self.pruned else tree
        return self

    def predict_proba(self, X: Matrix) -> np.ndarray:
        counts = self._leaf_counts(X)
        return counts / counts.sum(axis=1, keepdims=True)

    def class_scores(self, X: Matrix) -> np.ndarray:
        # Smoothing lets a large pure leaf be surer than a small one.
        return np.log(self._leaf_counts(X) + 1)

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The attributes tested on the row's way down, and how far each moves the log odds."""
        path = self._path(row)
        counts = self.tree_.counts[path] + 1
        return self.tree_.attribute[path[:-1]], np.diff(
            np.log(counts[:, chosen] / counts[:, rival])
        )

    def passed_as_zero(self, row: sparse.csr_matrix) -> np.ndarray:
        """For each test of `evidence`, whether the row went the way that a zero goes."""
        path = self._path(row)
        went_left = self.tree_.children[path[:-1], 0] == path[1:]
        return went_left == (-self.tree_.threshold[path[:-1]] < TOLERANCE)

    def to_text(self, feature_names: Sequence[str] | None = None) -> str:
        """The tree as J48 prints it. A leaf shows (training rows/those it gets wrong)."""
        check_is_fitted(self)
        tree, lines = self.tree_, []
        for node, parent, depth in tree.walk():
            line = ""
            if parent != LEAF:
                name = self.attribute_name(parent, feature_names)
                sign = "<=" if tree.children[parent, 0] == node else ">"
                threshold = _six_decimals(tree.threshold[parent])
                line = f"{'|   ' * (depth - 1)}{name} {sign} {threshold}"
            if tree.attribute[node] == LEAF:
                counts = tree.counts[node]
                wrong = counts.sum() - counts.max()
                size = f"{counts.sum():.1f}" + (f"/{wrong:.1f}" if wrong else "")
                line += f": {self.classes_[counts.argmax()]} ({size})"
            lines.append(line)
        return "\n".join(filter(None, lines))

    def attribute_name(self, node: int, feature_names: Sequence[str] | None = None) -> str:
        names = getattr(self, "feature_names_in_", None) if feature_names is None else feature_names
        attribute = self.tree_.attribute[node]
        return f"x{attribute}" if names is None else str(names[attribute])

    def _path(self, row: sparse.csr_matrix) -> list[int]:
        path = [0]
        while self.tree_.attribute[path[-1]] != LEAF:
            path.append(self.tree_.children_reached(row, np.zeros(1, np.int64), path[-1])[0])
        return path

    def _leaf_counts(self, X: Matrix) -> np.ndarray:
        rows = self._rows(X)
        return self.tree_.counts[self.tree_.leaves_reached(rows, np.arange(rows.shape[0]))]


def _six_decimals(value: float) -> str:
    """Halves round away from zero, as WEKA prints them."""
    rounded = np.sign(value) * np.floor(abs(value) * 1e6 + 0.5) / 1e6
    return np.format_float_positional(rounded + 0.0, 6, trim="-")
