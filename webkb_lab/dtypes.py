"""The type of a column of text."""

import numpy as np
import pandas as pd

# This is `str` since pandas 3. Before that, `str` would turn a missing value into the word "nan".
TEXT_DTYPE = pd.StringDtype(
    *(["pyarrow_numpy"] if pd.__version__.startswith("2.2.") else ["pyarrow", np.nan])
)
