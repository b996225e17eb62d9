"""A corpus's fields, as a table or stored with the corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.files import PathLike
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.tables import TABLE_FORMATS
from webkb_lab.corpus.duplicates import originals, sketch_of
from webkb_lab.corpus.formats.parquet import extracted_files, parts_of
from webkb_lab.corpus.labels import Labeller
from webkb_lab.corpus.links import with_links
from webkb_lab.corpus.load import Source, is_selection, load, load_in_place, with_labels
from webkb_lab.corpus.table import COLUMNS, OPTIONAL, with_own_renamed
from webkb_lab.page.table import (
    FIELDS,
    LINK_COLUMNS,
    MAIN_FIELDS,
    OWN_FIELDS,
    fields_of,
    own_texts,
    pages_of,
)

EXTRACT_FORMATS = (".parquet", *TABLE_FORMATS)


def extract_fields(pages: Source) -> pd.DataFrame:
    """The `url`, `title`, `description`, `keywords`, `body` and inbound `anchors` of each page.

    A table's rows keep their index. If it has link columns already, `anchors` comes from them.
    """
    return fields_of(load_in_place(pages))


def extract_main(pages: Source, markdown: bool = False) -> pd.DataFrame:
    """The pages with their `main_text`, as plain text or as `markdown`, and what is known of it.

    That is its `headline`, `author`, `published` (an ISO date) and `language`; its `status`, which
    is `ok` unless the page is empty, a wall or an error; and in `duplicate_of`, an earlier page
    with the same text. A field is empty where the page has none. A table's rows keep their index
    and their columns.
    """
    is_corpus = isinstance(pages, pd.DataFrame) and set(COLUMNS) <= set(pages.columns)
    is_ready = isinstance(pages, pd.DataFrame) and is_corpus and pages["html"].dtype == TEXT_DTYPE
    corpus: pd.DataFrame = pages if is_ready else load_in_place(pages, False, allow_empty=True)
    found = _with_originals(fields_in(corpus, Wanted(False, True, markdown)), corpus)
    return beside_own(corpus, found)


def beside_own(corpus: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """Only a table that was extracted before has them all, and is brought up to date."""
    is_extracted = any(set(ours) <= set(corpus) for ours in (OWN_FIELDS, MAIN_FIELDS))
    corpus = corpus if is_extracted else with_own_renamed(corpus, found)
    return corpus.assign(**dict(found.items()))


class Wanted(NamedTuple):
    """Which fields to extract: a page's own, those of its main text, and that text as Markdown."""

    own: bool = True
    main: bool = False
    markdown: bool = False


def with_fields(source: Source, labels: PathLike | None, wanted: Wanted) -> pd.DataFrame:
    """The corpus with its links and fields, which one pass over its pages gives."""
    corpus = load(source, links=is_selection(source), allow_empty=wanted.main)
    fields = _with_originals(fields_in(corpus, wanted), corpus)
    corpus = beside_own(with_links(corpus), fields)
    return with_labels(corpus, source, None if labels is None else Labeller(labels))


@collector_paused()
def fields_in(corpus: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """Those that each page gives by itself. With the main text comes its `sketch`."""
    rows, sketches = [], []
    for page in pages_of(corpus, progress=wanted.main):
        rows.append([*own_texts(page)] if wanted.own else [])
        if wanted.main:
            sketches.append(sketch_of(page.main.main_text))
            rows[-1] += (
                page.main._replace(main_text=page.markdown) if wanted.markdown else page.main
            )
    columns = OWN_FIELDS * wanted.own + MAIN_FIELDS * wanted.main
    fields = pd.DataFrame(rows, corpus.index, columns, TEXT_DTYPE)
    return fields.assign(sketch=sketches) if wanted.main else fields


def _with_originals(fields: pd.DataFrame, corpus: pd.DataFrame) -> pd.DataFrame:
    if "sketch" in fields:
        found = originals(fields.pop("sketch").tolist(), corpus["page"].tolist())
        fields["duplicate_of"] = pd.array(found, TEXT_DTYPE)
    return fields


def named_fields(corpus: pd.DataFrame, main: bool = False) -> pd.DataFrame:
    """The user's own columns follow."""
    ours = [*COLUMNS, *OPTIONAL, *LINK_COLUMNS, *_named(True), "id"]
    return corpus[[*_named(main), *corpus.columns.difference(ours, sort=False)]].fillna({"url": ""})


def stored_fields(path: Path, main: bool = False) -> Iterator[pd.DataFrame]:
    """`named_fields` of extracted Parquet, part by part."""
    for part in parts_of(extracted_files(path)):
        yield named_fields(part.read(), main)


def _named(main: bool) -> list[str]:
    return ["page", "label", *FIELDS, *[*MAIN_FIELDS, "duplicate_of"] * main]
