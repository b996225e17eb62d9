"""The table of pages that every transformer takes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.memory_cache import digest

Pages: TypeAlias = pd.DataFrame | Iterable[str]
PAGES_A_BATCH = 32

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


class Encoded(NamedTuple):
    """A page's source as UTF-8, and the digest under which all work on it is remembered."""

    utf8: bytes | memoryview
    key: bytes


Html: TypeAlias = str | Encoded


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


def each_text(pages: pd.DataFrame, name: str) -> Iterator[str]:
    """`text_column`, a few at a time: as Python strings, pages take up to four times the memory."""
    column = pages[[name]] if name in pages else pages[[]]
    for start in range(0, len(pages), PAGES_A_BATCH):
        yield from text_column(column.iloc[start : start + PAGES_A_BATCH], name)


def each_html(pages: pd.DataFrame) -> Iterator[Html]:
    """The pages where they lie, if they are stored as UTF-8. A parser needs no string."""
    if "html" not in pages or pages["html"].dtype != TEXT_DTYPE:
        return each_text(pages, "html")
    column = pa.table({"html": pages["html"]})["html"].cast(pa.large_string())
    return (as_encoded(view) for chunk in column.chunks if len(chunk) for view in _views(chunk))


def _views(texts: pa.LargeStringArray) -> Iterator[memoryview]:
    """Arrow's own cells are copies."""
    texts = texts.fill_null("") if texts.null_count else texts
    _, offsets, content = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset).tolist()
    whole = memoryview(content or b"").cast("B")
    return (whole[start:stop] for start, stop in pairwise(starts))


def as_text(html: Html) -> str:
    return html if isinstance(html, str) else str(html.utf8, "utf-8")


def as_encoded(html: Html | bytes | memoryview) -> Encoded:
    if isinstance(html, Encoded):
        return html
    utf8 = html.encode("utf-8", "ignore") if isinstance(html, str) else html
    return Encoded(utf8, digest(utf8))
