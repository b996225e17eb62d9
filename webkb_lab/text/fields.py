"""The six text fields of a page."""

import pandas as pd

from webkb_lab.text.anatomy import anatomy_of
from webkb_lab.text.pages import each_text, text_column

# Those that the page itself holds.
OWN_FIELDS = ["title", "description", "keywords", "body"]
FIELDS = ["url", *OWN_FIELDS, "anchors"]


def fields_of(pages: pd.DataFrame) -> pd.DataFrame:
    """One row a page. `anchors` is read from the link columns; a missing field is empty."""
    parts = [anatomy_of(html) for html in each_text(pages, "html")]
    columns = {
        name: text_column(pages, name)
        if name in ("url", "anchors")
        else [getattr(page, name) for page in parts]
        for name in FIELDS
    }
    return pd.DataFrame(columns, pages.index, dtype="str")
