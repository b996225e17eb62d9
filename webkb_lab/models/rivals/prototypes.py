"""The centroid and multinomial Naive Bayes, which both learn from the sum of each class's rows.

DragPushing (Tan et al., 2005) mends these sums by the training pages that they get wrong. The
paper's exact update rules were not available, so these follow its idea: add a misclassified page
to its own class's sum, and take it from the predicted class's, down to zero at most.
"""

from typing import Any, NoReturn, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize
from sklearn.utils import Tags

from webkb_lab.base.compiled import compiled
from webkb_lab.base.errors import InputError
from webkb_lab.features.matrices import Matrix, Rows, arrays_of, class_sums
from webkb_lab.models.base import LinearClassifier


class _FromSums(LinearClassifier):
    def __init__(self, rounds: int = 0, step: float = 1.0) -> None:
        self.rounds = rounds
        self.step = step

    def _weights(self, sums: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _refined(self, rows: sparse.csr_matrix, targets: np.ndarray, alpha: float) -> np.ndarray:
        """The weights of the round with the fewest training errors, which may be the first ones."""
        rounds, step = self.rounds, self.step
        if rounds < 0 or not step > 0:
            raise InputError(f"rounds must be 0 or more and step above 0, not {rounds} and {step}")

        def errors(weights: np.ndarray) -> int:
            return np.sum((rows @ weights.T + self.intercept_).argmax(axis=1) != targets)

        sums, random = class_sums(rows, targets), np.random.default_rng(0)
        best = self._weights(sums)
        least = errors(best) if rounds else 0
        for _ in range(rounds):
            if least == 0:
                break
            # Pages usually come class by class, and the last class would have the last word.
            order = random.permutation(len(targets))
            _drag_and_push(arrays_of(rows), targets, order, sums, step, alpha)
            weights = self._weights(sums)
            if (count := errors(weights)) < least:
                best, least = weights, count
        return best


class Centroid(_FromSums):
    """The class whose summed training rows have the highest cosine with the row.

    scikit-learn's `NearestCentroid` measures Euclidean distance, which is another classifier.

    Parameters
    ----------
    rounds : passes of DragPushing over the training rows; 0 for the plain centroid.
    step : how much of a misclassified row moves.
    """

    def fit(self, X: Matrix, y: Any) -> Self:
        rows, targets = self._training_set(X, y)
        self.intercept_ = np.zeros(len(self.classes_))
        self.coef_ = self._refined(rows, targets, alpha=0.0)
        return self

    def _weights(self, sums: np.ndarray) -> np.ndarray:
        return normalize(sums)


class MultinomialBayes(_FromSums):
    """Predicts as scikit-learn's `MultinomialNB`, unless DragPushing refines its word counts.

    Parameters
    ----------
    rounds, step : as for `Centroid`.
    alpha : what is added to every count.
    """

    def __init__(self, rounds: int = 0, step: float = 1.0, alpha: float = 1.0) -> None:
        super().__init__(rounds, step)
        self.alpha = alpha

    def fit(self, X: Matrix, y: Any) -> Self:
        if not self.alpha > 0:
            raise InputError(f"alpha must be above 0, not {self.alpha}")
        rows, targets = self._training_set(X, y)
        if rows.nnz and rows.data.min() < 0:
            raise InputError("Negative values in data are not counts; use the weighting count")
        self.intercept_ = np.log(np.bincount(targets)) - np.log(len(targets))
        self.coef_ = self._refined(rows, targets, self.alpha)
        return self

    def predict_proba(self, X: Matrix) -> np.ndarray:
        return softmax(self.class_scores(X), axis=1)

    @property
    def decision_function(self) -> NoReturn:
        """Like scikit-learn's Naive Bayes, it has probabilities instead."""
        raise AttributeError("decision_function")

    def _weights(self, sums: np.ndarray) -> np.ndarray:
        smoothed = sums + self.alpha
        return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = True
        return tags


@compiled()
def _drag_and_push(
    rows: Rows, targets: np.ndarray, order: np.ndarray, sums: np.ndarray, step: float, alpha: float
) -> None:
    """One round. Pages are judged by Naive Bayes with that `alpha`, or by cosine if it is 0."""
    starts, columns, values = rows
    priors = np.log(np.bincount(targets)) if alpha else np.zeros(len(sums))
    totals, squares = sums.sum(axis=1) + alpha * sums.shape[1], (sums * sums).sum(axis=1)
    for row in order:
        entries, scores = range(starts[row], starts[row + 1]), priors.copy()
        for c in range(len(sums)):
            length = np.sqrt(max(squares[c], 1e-300))
            for at in entries:
                held = sums[c, columns[at]]
                weight = np.log((held + alpha) / totals[c]) if alpha else held / length
                scores[c] += values[at] * weight
        right, predicted = int(targets[row]), int(scores.argmax())
        if predicted == right:
            continue
        for at in entries:
            for c, change in ((right, step * values[at]), (predicted, -step * values[at])):
                old = sums[c, columns[at]]
                new = max(old + change, 0.0) if old >= 0 and values[at] > 0 else old + change
                sums[c, columns[at]] = new
                totals[c] += new - old
                squares[c] += new * new - old * old
