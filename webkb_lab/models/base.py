"""What the package's learners share: input checks, and prediction from scores."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from webkb_lab.base.errors import InputError
from webkb_lab.features.hashing import BLOCK_WIDTH, WIDTH
from webkb_lab.features.matrices import Matrix, canonical, count_by_row

# As if each page had so many more unknown terms, so that two known words are not a known page.
_DOUBT = 10


class Classifier(ClassifierMixin, BaseEstimator):
    """It predicts the class with the highest score. The first class wins a tie, as in WEKA."""

    classes_: np.ndarray

    def predict(self, X: Matrix) -> np.ndarray:
        scores = self.class_scores(X)
        return self.classes_[scores.argmax(axis=1)]

    def class_scores(self, X: Matrix) -> np.ndarray:
        """Shape (rows, classes). Differences between scores say how sure the model is."""
        raise NotImplementedError


class SparseClassifier(Classifier):
    """A classifier of any matrix, which it reads as sparse rows."""

    def _training_set(
        self, X: Matrix, y: Any, copy: bool = True
    ) -> tuple[sparse.csr_matrix, np.ndarray]:
        """The rows, and each one's class as a position in `classes_`.

        Without `copy`, they may be the caller's own, and in single precision.
        """
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, targets = np.unique(y, return_inverse=True)
        is_ready = not copy and sparse.issparse(X) and X.has_canonical_format and X.data.all()
        return X if is_ready else canonical(X), targets

    def _rows(self, X: Matrix) -> sparse.csr_matrix:
        check_is_fitted(self)
        return canonical(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class LinearClassifier(SparseClassifier):
    """A classifier whose scores are `X @ coef_.T + intercept_`, with one row of `coef_` a class.

    A subclass's `fit` starts with `_training_set`, which checks the input and sets `classes_`.
    """

    coef_: np.ndarray
    intercept_: np.ndarray

    def class_scores(self, X: Matrix) -> np.ndarray:
        rows = self._rows(X)
        if len(self.coef_) != len(self.classes_):
            raise InputError(
                f"{type(self).__name__}.coef_ needs a row for each class, also for two"
            )
        if rows.nnz < rows.shape[1]:
            # SciPy would copy all the weights, which for one page takes longer than reading it.
            used = np.unique(rows.indices)
            return rows[:, used] @ self.coef_[:, used].T + self.intercept_
        return rows @ self.coef_.T + self.intercept_

    def decision_function(self, X: Matrix) -> np.ndarray:
        return _decisions(self.class_scores(X))

    def evidence(
        self, row: sparse.csr_matrix, chosen: int, rival: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row's columns, and what each adds to the chosen class's lead over its rival."""
        lead = self.coef_[chosen, row.indices] - self.coef_[rival, row.indices]
        return row.indices, row.data * lead


class FieldClassifier(Classifier):
    """A classifier of a page's hashed fields, which scores the page in several *views*.

    View 0 reads all blocks, and each further one does without some. A page is judged in the last
    view that loses none of its tokens, so that one without links is compared with its like.
    """

    # Shape (views, blocks).
    UNREAD: np.ndarray

    def view_scores(self, X: sparse.csr_matrix) -> np.ndarray:
        """Shape (views, rows, classes)."""
        raise NotImplementedError

    def familiarity(self, X: sparse.csr_matrix) -> np.ndarray:
        """Shape (rows, 2): the `known_share` of each, and its likeness to the training pages."""
        raise NotImplementedError

    def views_of(self, X: sparse.csr_matrix) -> np.ndarray:
        blocks = X.indices // BLOCK_WIDTH
        loses_nothing = [count_by_row(X, unread[blocks]) == 0 for unread in self.UNREAD[1:]]
        return np.sum(loses_nothing, axis=0)

    def decision_function(self, X: sparse.csr_matrix) -> np.ndarray:
        return _decisions(self.class_scores(X))

    def _known_share(self, X: sparse.csr_matrix, block: int, known: np.ndarray) -> np.ndarray:
        in_block = X.indices // BLOCK_WIDTH == block
        is_known = in_block.copy()
        is_known[in_block] = pd.Index(known).get_indexer(X.indices[in_block]) >= 0
        return known_share(count_by_row(X, is_known), count_by_row(X, in_block))

    def _check(self, X: Any, reader: type) -> None:
        is_hashed = sparse.issparse(X) and X.format == "csr" and X.shape[1] == WIDTH
        if not is_hashed or X.indices.max(initial=0) // BLOCK_WIDTH >= self.UNREAD.shape[1]:
            raise InputError(
                f"{type(self).__name__} takes the matrix that {reader.__name__} makes; "
                f"put lab.{reader.__name__}() before it, as make_model does"
            )


def known_share(known: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """How much of each page's distinct terms a model knows; NaN for a page without any."""
    return np.where(terms > 0, known / (terms + _DOUBT), np.nan)


def _decisions(scores: np.ndarray) -> np.ndarray:
    """Class scores as scikit-learn expects them: for two classes, the second's lead."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


def log_scores(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, np.finfo(float).tiny))


def decided(
    classes: np.ndarray, scores: np.ndarray, several: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's label, and its lead over the next best answer.

    With `several`, a row gets each class whose score is above 0, and else its best one.
    """
    names, best = np.asarray(classes, object), scores.argmax(axis=1)
    if not several:
        return names[best], leads(scores)
    given = (scores > 0) | (np.arange(len(names)) == best[:, None])
    # A row's only label cannot be taken away, but another can replace it.
    is_only = given & (given.sum(axis=1) == 1)[:, None]
    changes = np.where(is_only, leads(scores)[:, None], np.abs(scores))
    return np.array([";".join(names[own]) for own in given], object), changes.min(axis=1)


def leads(scores: np.ndarray) -> np.ndarray:
    """How far each row's best score is ahead of its second."""
    ranked = np.sort(scores, axis=-1)[..., -2:]
    return ranked[..., -1] - ranked[..., 0]
