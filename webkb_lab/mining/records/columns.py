"""Aligned columns as a table of text: named, typed, and with links of their own."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.notes import Note
from webkb_lab.mining.records.addresses import addresses_of, link_targets
from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.names import LABEL, column_names, distinct
from webkb_lab.mining.records.node import TEXT_TAG, Record
from webkb_lab.page.values.date_columns import is_year_column
from webkb_lab.page.values.kinds import DATE, LINK, NUMBER, TEXT, column_type

SOURCE_COLUMN, GROUP_COLUMN = "page", "group"
_SEPARATOR = re.compile(r"[\s|·•,;:.()\[\]/»«\u203a\u2039\-–—\"“”]*")


class Field(NamedTuple):
    """`values` are the cells without what is struck through. `is_named` says that the page shows
    the name, as a header or a label.
    """

    name: str
    kind: str
    cells: list[str]
    values: Sequence[str] = ()
    is_named: bool = False


def text_fields(columns: Sequence[Column], count: int, language: str) -> list[Field]:
    """A field for each column, with a cell for each of `count` records."""
    fields: list[Field] = []
    for at, (column, name) in enumerate(zip(columns, column_names(columns), strict=True)):
        cells = [column.texts.get(number, "") for number in range(count)]
        values = [column.values.get(number, "") for number in range(count)]
        is_named = bool(column.header) or (at > 0 and fields[-1].name == LABEL)
        kind = column_type(column.values.values(), language)
        is_first = not any(any(field.cells) for field in fields)
        if kind == NUMBER and not _is_counted(columns[at + 1 : at + 2]):
            kind = (
                DATE if is_year_column(name, values, language, is_first or not is_named) else kind
            )
        fields.append(Field(name, kind, cells, values, is_named))
    return fields


def _is_counted(after: Sequence[Column]) -> bool:
    """Whether the same small word follows each number, as `runs` does."""
    words = {text for column in after if not column.header for text in column.texts.values()}
    return len(words) == 1 and re.fullmatch(r"[a-z]{3,}s", words.pop()) is not None


def as_table(columns: Sequence[Column], records: Sequence[Record], sources: bool) -> pd.DataFrame:
    """Every cell is text. `attrs["types"]` has each column's type."""
    fields = text_fields(columns, len(records), records[0][0].language)
    pairs = list(zip(columns, fields, strict=True))
    filled = {column.header for column in columns if column.texts}
    # A header keeps one column, even if nothing stands under it.
    fields = [
        field._replace(name=field.name or field.kind)
        for column, field in pairs
        if says_something(column) or (column.header and column.header not in filled)
    ]
    fields += _address_fields(pairs, records)
    if len(set(groups := row_groups(records))) > 1:
        fields.append(Field(GROUP_COLUMN, TEXT, groups))
    names = distinct([SOURCE_COLUMN] * sources + [field.name for field in fields])
    named = dict(zip(names[sources:], fields, strict=True))
    if sources:
        named[SOURCE_COLUMN] = Field("", TEXT, [record[0].page.name for record in records])
    table = pd.DataFrame({name: field.cells for name, field in named.items()}, dtype=TEXT_DTYPE)
    table.attrs["types"] = {name: field.kind for name, field in named.items()}
    return table


def row_groups(records: Sequence[Record]) -> list[str]:
    return [record[0].row.group if record[0].row else "" for record in records]


def notes_on_rows(records: Sequence[Record]) -> list[Note]:
    """Those of each table that the records are rows of."""
    tables = {id(row.notes): row.notes for record in records if (row := record[0].row)}
    return [note for notes in tables.values() for note in notes]


def says_something(column: Column) -> bool:
    """The commas and bars between a record's fields are no field."""
    is_bare = not column.header and column.path[-1:] and column.path[-1].tag == TEXT_TAG
    texts = column.texts.values()
    return bool(texts) and not (is_bare and all(map(_SEPARATOR.fullmatch, texts)))


def _address_fields(pairs: list[tuple[Column, Field]], records: Sequence[Record]) -> list[Field]:
    """A link that a picture and a title share is given once, and named for the title."""
    targets = link_targets(records)
    found: dict[tuple[str, ...], Field] = {}
    for column, field in sorted(pairs, key=lambda pair: not pair[0].texts):
        for kind, cells in addresses_of(column, len(records), targets):
            name = f"{field.name} {kind}" if field.name and column.texts else kind
            found.setdefault(tuple(cells), Field(name, LINK, cells))
    return list(found.values())
