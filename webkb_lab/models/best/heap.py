"""Learning from a few labels, helped by the shape of all the pages."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from webkb_lab.corpus.label_names import are_several, membership
from webkb_lab.models.base import decided, leads
from webkb_lab.models.best.block_weights import BlockWeights
from webkb_lab.models.best.field_svm import FieldSVM

DIMENSIONS = 30
# The main directions count this much again, beside the pages' own features.
_OF_DIRECTIONS = 0.5
_RIDGE = 0.3
# Of several labels, a page gets those that score so much.
_LEAST_SCORE = 0.35
# Of the pages that are guessed to be of a class, this share is learned from.
_SURE_SHARE = 0.8
MOST_LABELS, _MOST_GUESSES = 2_000, 10_000


def guessed(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels and leads that a heap's scores come to, if it learned from these labels."""
    several = are_several(labels)
    return decided(membership(labels)[0], scores - _LEAST_SCORE * several, several)


class Heap:
    """The rows of `PageFeatures`, weighted and placed without any label.

    `places` has each page on the main directions in which the pages differ, at unit length.
    """

    def __init__(self, features: sparse.csr_matrix, seed: int) -> None:
        self.features, self.seed = features, seed
        rows = BlockWeights().fit_transform(features)
        self._rows = rows / np.float32(np.sqrt(rows.data @ rows.data / rows.shape[0]) or 1)
        self._to_mean = self._rows @ np.asarray(self._rows.mean(axis=0)).ravel()
        directions = self._principal_components()
        self._directions = directions / (np.sqrt((directions**2).sum(axis=1).mean()) or 1)
        self.places = normalize(directions)

    def scores(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Of each page for each of the sorted classes, by ridge regression on these rows."""
        used = np.random.default_rng(self.seed).permutation(len(rows))[:MOST_LABELS]
        rows, has = rows[used], membership(labels)[1][used]
        own, directions, to_mean = self._rows[rows], self._directions, self._to_mean
        constant = 1 + to_mean.mean()
        shares = np.linalg.solve(self._kernel(rows, has), has.astype(float))
        scores = self._rows @ (own.T @ shares.astype(np.float32))
        scores = scores + _OF_DIRECTIONS * directions @ (directions[rows].T @ shares)
        scores += np.outer(constant - to_mean, shares.sum(axis=0)) - to_mean[rows] @ shares
        return scores - scores.mean(axis=0) / 2

    def left_out_scores(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """What `scores` gives each of these rows if it learns from the others."""
        wanted = membership(labels)[1].astype(float)
        inverse = np.linalg.inv(self._kernel(rows, wanted))
        shares = inverse @ wanted
        errors = shares / np.diag(inverse)[:, None]
        # The kernel is centred, so the mean score of the whole heap is the sum of the shares.
        means = shares.sum(axis=0) - inverse.sum(axis=0)[:, None] * errors
        return wanted - errors - means / 2

    def taught(
        self, learner: FieldSVM, rows: np.ndarray, labels: np.ndarray, unseen: Iterable[int] = ()
    ) -> FieldSVM:
        """Fit it to these rows, and then again with the surest guesses at all but the `unseen`."""
        learner.fit(self.features[rows], labels)
        scores = self.scores(rows, labels) + learner.class_scores(self.features) / 2
        others = np.setdiff1d(np.arange(len(scores)), [*rows, *unseen])
        others = np.random.default_rng(self.seed).permutation(others)[:_MOST_GUESSES]
        others = others[np.argsort(-leads(scores[others]), kind="stable")]
        guesses = scores.argmax(axis=1)
        by_class = [others[guesses[others] == number] for number in range(scores.shape[1])]
        sure = np.concatenate([own[: int(_SURE_SHARE * len(own))] for own in by_class])
        labels = np.append(labels, learner.classes_[guesses[sure]])
        return learner.fit(self.features[np.append(rows, sure)], labels)

    def _kernel(self, rows: np.ndarray, has: np.ndarray) -> np.ndarray:
        own, directions, to_mean = self._rows[rows], self._directions[rows], self._to_mean
        kernel = (own @ own.T).toarray() + _OF_DIRECTIONS * directions @ directions.T
        kernel += 1 + to_mean.mean() - to_mean[rows] - to_mean[rows, None]
        # A small class's pages weigh more.
        sizes = has @ has.sum(axis=0) / has.sum(axis=1)
        return kernel + np.diag(_RIDGE * sizes * has.shape[1] / len(rows))

    def _principal_components(self) -> np.ndarray:
        """By subspace iteration, which needs no centred copy and takes any number of pages."""

        def times_kernel(block: np.ndarray) -> np.ndarray:
            product = self._rows @ (self._rows.T @ (block - block.mean(axis=0)).astype(np.float32))
            return product - product.mean(axis=0)

        basis = np.random.default_rng(self.seed).normal(size=(self._rows.shape[0], DIMENSIONS + 15))
        for _ in range(4):
            basis = np.linalg.qr(times_kernel(basis))[0]
        values, vectors = np.linalg.eigh(basis.T @ times_kernel(basis))
        # What is left of rounding errors is no direction.
        return (basis @ vectors * np.sqrt(values * (values > 1e-4)))[:, : -DIMENSIONS - 1 : -1]
