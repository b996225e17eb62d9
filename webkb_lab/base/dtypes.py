"""The type of a column of text."""

from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow as pa

# This is `str` since pandas 3. Before that, `str` would turn a missing value into the word "nan".
TEXT_DTYPE = pd.StringDtype(
    *(["pyarrow_numpy"] if pd.__version__.startswith("2.2.") else ["pyarrow", np.nan])
)
_LONG_BYTES = 100_000


def as_pandas(table: pa.Table) -> pd.DataFrame:
    """With text in that type, whichever version of pandas this is."""
    return table.to_pandas(
        types_mapper={pa.string(): TEXT_DTYPE, pa.large_string(): TEXT_DTYPE}.get
    )


def long_texts(encoded: list[bytes]) -> pd.api.extensions.ExtensionArray:
    """A column from UTF-8. Short texts are copied once, and long ones are used where they lie."""
    runs = groupby(encoded, lambda text: len(text) < _LONG_BYTES or id(text))
    chunks = [_joined(list(run)) for _, run in runs]
    return pd.array(pa.chunked_array(chunks, pa.large_string()), TEXT_DTYPE)


def _joined(encoded: list[bytes]) -> pa.LargeStringArray:
    """Arrow's own builder grows, and so fills twice the memory."""
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    return pa.LargeStringArray.from_buffers(len(encoded), *buffers)
