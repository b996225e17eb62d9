"""A corpus's fields, as a table or stored with the corpus."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import listing, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.tables import TABLE_FORMATS
from webkb_lab.corpus.formats.parquet import extracted_files, parts_of
from webkb_lab.corpus.labels import Labeller
from webkb_lab.corpus.links import with_links
from webkb_lab.corpus.load import Source, is_selection, load, load_in_place, with_labels
from webkb_lab.corpus.table import COLUMNS
from webkb_lab.page.table import (
    FIELDS,
    MAIN_FIELDS,
    OWN_FIELDS,
    fields_of,
    main_fields_of,
    own_texts,
    pages_of,
)

EXTRACT_FORMATS = (".parquet", *TABLE_FORMATS)


def extract_fields(pages: Source) -> pd.DataFrame:
    """The `url`, `title`, `description`, `keywords`, `body` and inbound `anchors` of each page.

    A table's rows keep their index. If it has link columns already, `anchors` comes from them.
    """
    return fields_of(load_in_place(pages))


def extract_main(pages: Source) -> pd.DataFrame:
    """The pages with their `main_text`, `headline`, `author` and `published` (an ISO date).

    A field is empty where the page has none. A table's rows keep their index and their columns.
    """
    is_corpus = isinstance(pages, pd.DataFrame) and set(COLUMNS) <= set(pages.columns)
    is_ready = isinstance(pages, pd.DataFrame) and is_corpus and pages["html"].dtype == TEXT_DTYPE
    corpus: pd.DataFrame = pages if is_ready else load_in_place(pages, False, allow_empty=True)
    found = main_fields_of(corpus)
    if own := [name for name in found if name in corpus and not corpus[name].equals(found[name])]:
        warn(f"the result replaces the table's own {listing(own)}; rename a column to keep it")
    return corpus.assign(**dict(found.items()))


def with_fields(source: Source, labels: PathLike | None = None, main: bool = False) -> pd.DataFrame:
    """The corpus with its links and fields, which one pass over its pages gives."""
    corpus = load(source, links=is_selection(source), allow_empty=main)
    fields = own_fields(corpus, main)
    corpus = with_links(corpus).assign(**dict(fields.items()))
    return with_labels(corpus, source, None if labels is None else Labeller(labels))


def own_fields(corpus: pd.DataFrame, main: bool = False) -> pd.DataFrame:
    """The fields that a corpus lacks: `url` and `anchors` are its own columns."""
    rows = [(*own_texts(page), *(page.main if main else ())) for page in pages_of(corpus, main)]
    return pd.DataFrame(rows, corpus.index, [*OWN_FIELDS, *MAIN_FIELDS * main], TEXT_DTYPE)


def named_fields(corpus: pd.DataFrame, main: bool = False) -> pd.DataFrame:
    return corpus[_named(main)].fillna({"url": ""})


def stored_fields(path: Path, main: bool = False) -> Iterator[pd.DataFrame]:
    """`named_fields` of extracted Parquet, part by part."""
    for part in parts_of(extracted_files(path)):
        yield named_fields(part.read(_named(main)), main)


def _named(main: bool) -> list[str]:
    return ["page", "label", *FIELDS, *MAIN_FIELDS * main]
