"""scikit-learn's `set_output` for transformers whose rows are wide and sparse."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.features.matrices import Matrix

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
