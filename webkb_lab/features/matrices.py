"""Sparse matrices: a few sums and conversions, and the base of the transformers that make them."""

from collections.abc import Iterator
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from webkb_lab.base.errors import InputError, check_choice

Matrix: TypeAlias = np.ndarray | sparse.spmatrix | sparse.sparray
# A CSR matrix as compiled loops take it: where each row starts, the columns and the values.
Rows: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]
MAX_DENSE_BYTES = 2_000_000_000


class WideTransformer(TransformerMixin, BaseEstimator):
    """It gives a table only when it is asked itself, and never for a global `set_config`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options | {"auto_wrap_output_keys": None})

    def set_output(self, *, transform: str | None = None) -> Self:
        if transform is None:
            return self
        check_choice("output", transform, ("default", "pandas"))
        if transform == "pandas" and not hasattr(self, "get_feature_names_out"):
            raise InputError(
                f"{type(self).__name__} cannot give a table, because its columns are hashes "
                "without names; leave its output sparse, or use PageVectorizer"
            )
        # `clone` copies the attribute of this name.
        self._sklearn_output_config = {"transform": transform}
        return self

    def _output(self, rows: Matrix, X: Any) -> Any:
        if getattr(self, "_sklearn_output_config", {}).get("transform") != "pandas":
            return rows
        index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
        return pd.DataFrame(dense(rows), index, self.get_feature_names_out(), copy=False)


def dense(X: Any) -> np.ndarray:
    if not sparse.issparse(X):
        return X
    rows, columns = X.shape
    if rows * columns * X.dtype.itemsize > MAX_DENSE_BYTES:
        raise InputError(
            f"{rows:,} pages by {columns:,} terms take over {MAX_DENSE_BYTES // 10**9} GB as a "
            "dense matrix; select features first, or use a classifier that takes sparse rows"
        )
    return X.toarray()


def canonical(X: Matrix) -> sparse.csr_matrix:
    """A CSR copy with ascending columns and no stored zeros, which the compiled loops rely on."""
    rows = sparse.csr_matrix(X, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows


def arrays_of(X: sparse.csr_matrix) -> Rows:
    return X.indptr, X.indices, X.data


def in_parts(X: sparse.csr_matrix, size: int) -> Iterator[sparse.csr_matrix]:
    """So many rows at a time, to bound the memory of work on each entry."""
    return (X[start : start + size] for start in range(0, X.shape[0], size))


def entry_rows(X: sparse.csr_matrix) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))


def count_by_row(X: sparse.csr_matrix, is_counted: np.ndarray) -> np.ndarray:
    """How many of some stored entries each row has."""
    return np.diff(np.searchsorted(np.flatnonzero(is_counted), X.indptr))


def members(groups: np.ndarray) -> sparse.csr_matrix:
    """Shape (groups, rows), with a 1 for each row. Its product with rows adds up each group."""
    return sparse.csr_matrix((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def class_sums(rows: sparse.csr_matrix, targets: np.ndarray) -> np.ndarray:
    """Shape (classes, features)."""
    return (members(targets).astype(float) @ rows).toarray()


def pages_having(rows: sparse.csr_matrix) -> np.ndarray:
    """How many rows store each column. `np.bincount` would first copy all the indices."""
    counts = np.zeros(rows.shape[1], np.int64)
    np.add.at(counts, rows.indices, 1)
    return counts
