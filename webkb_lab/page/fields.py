"""The six text fields of a page, and the four of its main content."""

import pandas as pd
from tqdm import tqdm

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.page.anatomy import anatomy_of
from webkb_lab.page.main.reading import Main, read_main
from webkb_lab.page.markup import naming_refusals
from webkb_lab.page.table import each_html, each_text, text_column

# Those that the page itself holds.
OWN_FIELDS = ["title", "description", "keywords", "body"]
FIELDS = ["url", *OWN_FIELDS, "anchors"]
MAIN_FIELDS = list(Main._fields)


def fields_of(pages: pd.DataFrame) -> pd.DataFrame:
    """One row a page. `anchors` is read from the link columns; a missing field is empty."""
    with naming_refusals(pages):
        parts = [anatomy_of(html) for html in each_html(pages)]
    columns = {
        name: text_column(pages, name)
        if name in ("url", "anchors")
        else [getattr(page, name) for page in parts]
        for name in FIELDS
    }
    return pd.DataFrame(columns, pages.index, dtype=TEXT_DTYPE)


def main_fields_of(pages: pd.DataFrame) -> pd.DataFrame:
    sources = zip(each_text(pages, "html"), text_column(pages, "url"), strict=True)
    reading = tqdm(
        sources, "main text", len(pages), unit=" pages", delay=5, leave=False, disable=None
    )
    rows = [read_main(html, url) for html, url in reading]
    return pd.DataFrame(rows, pages.index, MAIN_FIELDS, dtype=TEXT_DTYPE)
