"""The table of pages that every transformer takes, and its pages' views as columns."""

from collections.abc import Iterable
from itertools import repeat
from operator import attrgetter
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.garbage import collector_paused
from webkb_lab.page.main.reading import Main
from webkb_lab.page.page import Page

Pages: TypeAlias = pd.DataFrame | Iterable[str]

# Those that the page itself holds.
OWN_FIELDS = ["title", "description", "keywords", "body"]
FIELDS = ["url", *OWN_FIELDS, "anchors"]
MAIN_FIELDS = list(Main._fields)

# What `load` adds from the other pages of a corpus.
LINK_TEXTS = ["anchors", "linking_titles", "linking_headings", "linking_openings"]
PLACE_COUNTS = ["levels_to_parent", "children", "folder_size", "folder_rank"]
LINK_COUNTS = [
    "in_degree",
    "links_from_above",
    "links_from_below",
    "links_from_beside",
    "links_from_afar",
    "largest_hub",
    *PLACE_COUNTS,
]
LINK_COLUMNS = [*LINK_TEXTS, *LINK_COUNTS]


def as_table(pages: Pages) -> pd.DataFrame:
    """A corpus as it is, or HTML strings as a corpus."""
    if isinstance(pages, str | bytes):
        raise InputError("expected a table of pages or a list of HTML strings, not one string")
    if not isinstance(pages, pd.DataFrame):
        pages = pd.DataFrame({"html": list(pages)})
    if "html" not in pages:
        raise InputError("the table of pages has no `html` column; make one with load()")
    if pages["html"].dtype != TEXT_DTYPE:
        for html in pages["html"].dropna():
            if not isinstance(html, str):
                raise InputError(
                    f"a page must be a string, not {type(html).__name__}; "
                    "load() reads files, and decodes a table's bytes"
                )
    return pages


def text_column(pages: pd.DataFrame, name: str) -> list[str]:
    """A column as strings, empty where a value or the whole column is missing."""
    values = pages[name].tolist() if name in pages else [""] * len(pages)
    return [value if isinstance(value, str) else "" for value in values]


def pages_of(table: pd.DataFrame, progress: bool = False) -> Iterable[Page]:
    """One at a time: as Python strings, pages would take up to four times the memory."""
    sources: Iterable[str | bytes] = repeat("")
    if "html" in table and table["html"].dtype == TEXT_DTYPE:
        column = pa.table({"html": table["html"]})["html"].cast(pa.large_binary())
        sources = (cell.as_py() or b"" for cell in column)
    elif "html" in table:
        sources = text_column(table, "html")
    names = text_column(table, "page") if "page" in table else (f"row {n}" for n in table.index)
    pages = map(Page, sources, text_column(table, "url"), names, text_column(table, "headers"))
    if progress:
        return tqdm(pages, "reading", len(table), unit=" pages", delay=5, leave=False, disable=None)
    return pages


def own_texts(page: Page) -> tuple[str, ...]:
    return attrgetter(*OWN_FIELDS)(page.parts)


def fields_of(pages: pd.DataFrame) -> pd.DataFrame:
    """One row a page. `anchors` is read from the link columns; a missing field is empty."""
    fields = pd.DataFrame(map(own_texts, pages_of(pages)), pages.index, OWN_FIELDS)
    fields = fields.assign(url=text_column(pages, "url"), anchors=text_column(pages, "anchors"))
    return fields[FIELDS].astype(TEXT_DTYPE)


@collector_paused()
def main_fields_of(pages: pd.DataFrame) -> pd.DataFrame:
    rows = [page.main for page in pages_of(pages, progress=True)]
    return pd.DataFrame(rows, pages.index, MAIN_FIELDS, dtype=TEXT_DTYPE)


@collector_paused()
def statuses_of(pages: pd.DataFrame) -> list[str]:
    return [page.status for page in pages_of(pages, progress=True)]


def page_blocks(html: str) -> pd.DataFrame:
    """A row a block: its `tag`, its `text`, its `chance` of being main text, and if it is `kept`.

    Text that the page only declares has the tag `json-ld`.
    """
    if not isinstance(html, str):
        raise InputError(f"expected one page's HTML as a string, not a {type(html).__name__}")
    return Page(html).dom.blocks.table()
