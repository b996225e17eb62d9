"""One linear SVM for each inner node of a topic tree."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from joblib import cpu_count
from scipy import sparse
from scipy.special import log_softmax
from sklearn.utils.validation import check_is_fitted

from webkb_lab.base.errors import check_choice
from webkb_lab.features.field_terms import CONTEXT, TERM_BLOCKS, FieldTerms
from webkb_lab.features.hashing import BLOCK_WIDTH
from webkb_lab.models.base import FieldClassifier
from webkb_lab.models.best.ratio_svm import RatioSVM
from webkb_lab.models.hierarchy.topic_weights import TopicWeights

DECODINGS = ("paths", "descent", "flat")
# Turns an SVM's scores into rough log-odds, so that those of different nodes can be added.
SHARPNESS = 3
_OF_NAMES = 10


class Node(NamedTuple):
    """A choice in the tree: the `classes` under it, and the branch that leads to each."""

    classes: np.ndarray
    branches: np.ndarray


def choices_in(paths: Sequence[Sequence[str]]) -> list[Node]:
    """The nodes that have a choice to make. Ending at an inner node is one of its branches."""
    turns: dict[tuple[str, ...], list[tuple[int, str]]] = {}
    for number, path in enumerate(paths):
        for depth, turn in enumerate([*path, "/"]):
            turns.setdefault(tuple(path[:depth]), []).append((number, turn))
    nodes = []
    for found in turns.values():
        classes, names = zip(*found, strict=True)
        nodes.append(Node(np.array(classes), np.unique(names, return_inverse=True)[1]))
    return [node for node in nodes if node.branches.any()]


class HierarchicalSVM(FieldClassifier):
    """Classify the rows of `FieldTerms` into paths such as `a/b/c`.

    Parameters
    ----------
    decoding : str
        `paths` takes the path whose turns are together the most probable. `descent` takes the best
        turn at each node, and never looks back. `flat` ignores the tree, for comparison.
    C : the cost of a margin error.

    Attributes
    ----------
    weights_ : TopicWeights
    nodes_ : list of Node
    coef_ : sparse matrix with a row for each branch of each node
    intercept_ : ndarray with the same rows
    """

    UNREAD = np.array([np.isin(TERM_BLOCKS, unread) for unread in ([], ["anchors", *CONTEXT])])

    def __init__(self, decoding: str = "paths", C: float = 0.5) -> None:
        self.decoding = decoding
        self.C = C

    def fit(self, X: sparse.csr_matrix, y: Any) -> Self:
        fit_node = partial(self.fit_node, *self.plan(X, y))
        with ThreadPoolExecutor(cpu_count()) as pool:
            return self.assemble(pool.map(fit_node, range(len(self.nodes_))))

    def plan(self, X: sparse.csr_matrix, y: Any) -> tuple[sparse.csr_matrix, np.ndarray]:
        """The first step of `fit`: learn the tree, and give the weighted rows and their classes."""
        check_choice("decoding", self.decoding, DECODINGS)
        self._check(X, FieldTerms)
        self.classes_, targets = np.unique(np.asarray(y), return_inverse=True)
        flat = self.decoding == "flat"
        self.nodes_ = choices_in([[str(c)] if flat else str(c).split("/") for c in self.classes_])
        self.weights_ = TopicWeights()
        return self.weights_.fit_transform(X, targets), targets

    def fit_node(
        self, rows: sparse.csr_matrix, targets: np.ndarray, number: int
    ) -> tuple[sparse.csr_matrix, np.ndarray]:
        """The second, which can run anywhere: one node's weights and intercepts."""
        classes, branches = self.nodes_[number]
        inside = np.isin(targets, classes)
        turns = branches[np.searchsorted(classes, targets[inside])]
        svm = RatioSVM(self.C).fit(rows if inside.all() else rows[inside], turns)
        return sparse.csr_matrix(svm.coef_), svm.intercept_

    def assemble(self, fitted: Iterable[tuple[sparse.csr_matrix, np.ndarray]]) -> Self:
        """The third: take every node's result, in order."""
        nothing = (sparse.csr_matrix((0, len(self.weights_.terms_)), dtype=np.float32), np.empty(0))
        weights, intercepts = zip(nothing, *fitted, strict=True)
        self.coef_, self.intercept_ = sparse.vstack(weights, "csr"), np.concatenate(intercepts)
        return self

    def class_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        """Each path's log-probability; under `descent`, how far its turns fall behind the best."""
        check_is_fitted(self)
        self._check(X, FieldTerms)
        margins = (self.weights_.transform(X) @ self.coef_.T).toarray() + self.intercept_
        scores = np.zeros((X.shape[0], len(self.classes_)))
        for (classes, branches), start in zip(self.nodes_, self._starts(), strict=False):
            turns = SHARPNESS * margins[:, start : start + branches.max() + 1]
            best = turns.max(axis=1, keepdims=True)
            turns = turns - best if self.decoding == "descent" else log_softmax(turns, axis=1)
            scores[:, classes] += turns[:, branches]
        return scores

    def name_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        """For a whole site, whose pages often use the words of its class's own name."""
        names = pd.DataFrame({"body": [str(path).rpartition("/")[2] for path in self.classes_]})
        named = self.weights_.transform(FieldTerms().transform(names))
        return _OF_NAMES * (self.weights_.transform(X) @ named.T).toarray()

    def view_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        """Scores with the rows' links and without, each of which deserves its own confidence."""
        alone = X.copy()
        alone.data[self.UNREAD[1, X.indices // BLOCK_WIDTH]] = 0
        alone.eliminate_zeros()
        return np.array([self.class_scores(X), self.class_scores(alone)])

    def familiarity(self, X: sparse.csr_matrix) -> np.ndarray:
        block = TERM_BLOCKS.index("body")
        share = self._known_share(X, block, self.weights_.terms_ + block * BLOCK_WIDTH)
        return np.column_stack([share, np.ones(len(share))])

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row's columns, and what each adds to the lead at the node where two paths part."""
        columns, positions, values = self.weights_.shares(row)
        for (classes, branches), start in zip(self.nodes_, self._starts(), strict=False):
            turn = dict(zip(classes.tolist(), (start + branches).tolist(), strict=True))
            if {chosen, rival} <= turn.keys() and turn[chosen] != turn[rival]:
                lead = (self.coef_[turn[chosen]] - self.coef_[turn[rival]]).toarray()[0]
                return columns, SHARPNESS * values * lead[positions]
        return columns, 0 * values

    def _starts(self) -> np.ndarray:
        return np.cumsum([0, *(node.branches.max() + 1 for node in self.nodes_)])
