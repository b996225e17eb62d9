"""The type of a column of text."""

import numpy as np
import pandas as pd
import pyarrow as pa

# This is `str` since pandas 3. Before that, `str` would turn a missing value into the word "nan".
TEXT_DTYPE = pd.StringDtype(
    *(["pyarrow_numpy"] if pd.__version__.startswith("2.2.") else ["pyarrow", np.nan])
)


def as_pandas(table: pa.Table) -> pd.DataFrame:
    """With text in that type, whichever version of pandas this is."""
    return table.to_pandas(
        types_mapper={pa.string(): TEXT_DTYPE, pa.large_string(): TEXT_DTYPE}.get
    )


def long_texts(texts: list[str]) -> pa.LargeStringArray:
    """Arrow's own builder grows as it goes, and so takes a fifth more memory for a corpus."""
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    return pa.LargeStringArray.from_buffers(len(encoded), *buffers)
