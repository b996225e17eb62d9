"""A corpus's fields, as a table or stored with the corpus."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import listing, warn
from webkb_lab.base.files import PathLike, check_extension
from webkb_lab.base.tables import TABLE_FORMATS, save_table
from webkb_lab.corpus.formats.parquet import extracted_files, parts_of, write_parquet
from webkb_lab.corpus.load import Source, load_in_place
from webkb_lab.corpus.table import COLUMNS
from webkb_lab.page.fields import FIELDS, MAIN_FIELDS, OWN_FIELDS, fields_of, main_fields_of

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


def named_fields(corpus: pd.DataFrame, main: bool = False) -> pd.DataFrame:
    return with_fields(corpus, main)[_named(main)].fillna({"url": ""})


def stored_fields(path: Path, main: bool = False) -> Iterator[pd.DataFrame]:
    """`named_fields` of extracted Parquet, part by part."""
    for part in parts_of(extracted_files(path)):
        yield part.read(_named(main)).fillna({"url": ""})


def _named(main: bool) -> list[str]:
    return ["page", "label", *FIELDS, *MAIN_FIELDS * main]


def own_fields(corpus: pd.DataFrame, main: bool = False) -> pd.DataFrame:
    """The fields that a corpus lacks: `url` and `anchors` are its own columns."""
    fields = fields_of(corpus)[OWN_FIELDS]
    return fields.assign(**dict(main_fields_of(corpus).items())) if main else fields


def with_fields(corpus: pd.DataFrame, main: bool = False) -> pd.DataFrame:
    return corpus.assign(**dict(own_fields(corpus, main).items()))


def save_extracted(corpus: pd.DataFrame, path: PathLike, main: bool = False) -> None:
    """Write the fields as the extension says. Parquet also holds the corpus, so `load` reads it."""
    if check_extension(path, EXTRACT_FORMATS) == ".parquet":
        write_parquet(with_fields(corpus, main), path)
    else:
        save_table(named_fields(corpus, main), path)
