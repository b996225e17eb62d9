"""Aligned columns as a table that people can use: named, typed, and with links of their own."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from webkb_lab.mining.cell_types import DATE, LINK, NUMBER, TEXT, column_type
from webkb_lab.mining.records.addresses import addresses_of, link_targets
from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.names import column_names, distinct
from webkb_lab.mining.records.node import TEXT_TAG, Record
from webkb_lab.mining.year_columns import is_year_column

SOURCE_COLUMN = "page"
_SEPARATOR = re.compile(r"[\s|·•,;:.()\[\]/»«\u203a\u2039\-–—\"“”]*")


class Field(NamedTuple):
    name: str
    kind: str
    cells: list[str]


def text_fields(columns: Sequence[Column], count: int) -> list[Field]:
    """A field for each column, with a cell for each of `count` records."""
    fields = []
    for column, name in zip(columns, column_names(columns), strict=True):
        cells = [column.texts.get(number, "") for number in range(count)]
        kind = column_type(column.texts.values())
        is_year = kind == NUMBER and is_year_column(name, cells)
        fields.append(Field(name, DATE if is_year else kind, cells))
    return fields


def as_table(columns: Sequence[Column], records: Sequence[Record], sources: bool) -> pd.DataFrame:
    """Every cell is text. `attrs["types"]` has each column's type."""
    pairs = list(zip(columns, text_fields(columns, len(records)), strict=True))
    filled = {column.header for column in columns if column.texts}
    # A header keeps one column, even if nothing stands under it.
    fields = [
        field._replace(name=field.name or field.kind)
        for column, field in pairs
        if _says_something(column) or (column.header and column.header not in filled)
    ]
    fields += _address_fields(pairs, records)
    names = distinct([SOURCE_COLUMN] * sources + [field.name for field in fields])
    named = dict(zip(names[sources:], fields, strict=True))
    if sources:
        named[SOURCE_COLUMN] = Field("", TEXT, [record[0].page.name for record in records])
    table = pd.DataFrame({name: field.cells for name, field in named.items()}, dtype="str")
    table.attrs["types"] = {name: field.kind for name, field in named.items()}
    return table


def _says_something(column: Column) -> bool:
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
