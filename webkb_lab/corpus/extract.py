"""A corpus's six fields, as a table or stored with the corpus."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from webkb_lab.corpus.formats.parquet import extracted_files, parts_of, write_parquet
from webkb_lab.corpus.load import Source, load
from webkb_lab.files import PathLike, check_extension
from webkb_lab.tables import TABLE_FORMATS, save_table
from webkb_lab.text.fields import FIELDS, OWN_FIELDS, fields_of

EXTRACT_FORMATS = (".parquet", *TABLE_FORMATS)


def extract_fields(pages: Source) -> pd.DataFrame:
    """The `url`, `title`, `description`, `keywords`, `body` and inbound `anchors` of each page.

    A table's rows keep their index. If it has link columns already, `anchors` comes from them.
    """
    corpus = load(pages)
    fields = fields_of(corpus)
    if isinstance(pages, pd.DataFrame) and len(pages) == len(fields):
        fields.index = pages.index
    return fields


def named_fields(corpus: pd.DataFrame) -> pd.DataFrame:
    return corpus[["page", "label"]].join(fields_of(corpus))


def stored_fields(path: Path) -> Iterator[pd.DataFrame]:
    """`named_fields` of extracted Parquet, part by part."""
    for part in parts_of(extracted_files(path)):
        yield part.read(["page", "label", *FIELDS]).fillna({"url": ""})


def with_fields(corpus: pd.DataFrame) -> pd.DataFrame:
    """The corpus with the four fields that it lacks: `url` and `anchors` are its own columns."""
    return corpus.assign(**dict(fields_of(corpus)[OWN_FIELDS].items()))


def save_extracted(corpus: pd.DataFrame, path: PathLike) -> None:
    """Write the fields as the extension says. Parquet also holds the corpus, so `load` reads it."""
    if check_extension(path, EXTRACT_FORMATS) == ".parquet":
        write_parquet(with_fields(corpus), path)
    else:
        save_table(named_fields(corpus), path)
