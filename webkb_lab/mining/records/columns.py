"""Aligned columns as a table of text: named, typed, and with links of their own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.notes import Note
from webkb_lab.base.urls import absolute
from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import TEXT_TAG, Node, Record
from webkb_lab.page.tags import HEADINGS, picture_sources
from webkb_lab.page.values.date_columns import is_year_column
from webkb_lab.page.values.kinds import DATE, LINK, NUMBER, TEXT, column_type

SOURCE_COLUMN, GROUP_COLUMN = "page", "group"
_SEPARATOR = re.compile(r"[\s|·•,;:.()\[\]/»«\u203a\u2039\-–—\"“”]*")
LABEL = "label"
_NEAR = 3
# Words of class names that say how a thing looks, and not what it is.
_LOOKS = frozenset(
    "align auto base between bg black block bold border bottom box btn cell center clear clearfix "
    "col color column common condensed container content css cursor dark display even first fl "
    "flex float font fr full gap gray grey grid grow group has heading hidden hover icon inline "
    "inner is item items js justify large last leading left lg light line link main margin max md "
    "medium middle min mini muted no none normal nowrap odd only outer overflow padding pointer "
    "primary pull regular relative right rounded row secondary semibold shrink size sm small "
    "space spacing span sr start style text tight top tracking transition truncate underline "
    "uppercase white wrap wrapper xl xs".split()
)
# Words of class names that say what a field is. Most others are a style's, or a program's.
FIELD_WORDS = (
    "brand vendor company category location address venue language genre sku model weight "
    "duration stock availability status discount badge tags tag rank score votes views replies "
    "comments reviews count site source domain subtitle posts time age points likes price rating "
    "pages"
).split()
_ADDRESS = re.compile(r"(?:https?|ftp|file)://|mailto:|\.{0,2}/", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)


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
        may_be_years = kind == NUMBER and not _is_counted(columns[at + 1 : at + 2])
        if may_be_years and is_year_column(name, values, language, is_first or not is_named):
            kind = DATE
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


def column_names(columns: Sequence[Column]) -> list[str]:
    """Each one's header, its `itemprop`, the label before it, or its most particular class name."""
    offered = [list(dict.fromkeys(_class_names(column))) for column in columns]
    holders = Counter(name for names in offered for name in names)
    names, label = [], ""
    for column, classes in zip(columns, offered, strict=True):
        own_label = "" if column.header else _label(column)
        name = column.header or _marked_name(column) or label
        name = name or min(classes, key=holders.__getitem__, default="")
        names.append(LABEL if own_label else name)
        label = own_label if any(column.texts.values()) else label
    return names


def distinct(names: Sequence[str]) -> list[str]:
    """The second `price` becomes `price 2`."""
    taken, repeats, result = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        while repeats[name] > 1 and f"{name} {repeats[name]}" in taken:
            repeats[name] += 1
        result.append(name if repeats[name] == 1 else f"{name} {repeats[name]}")
    return result


def _label(column: Column) -> str:
    """The `Price` of a column in which every cell says `Price:`."""
    texts = set(column.texts.values())
    only = texts.pop() if len(texts) == 1 < len(column.texts) else ""
    return only.rstrip(": ") if only.endswith(":") and len(only) < 40 else ""


def _marked_name(column: Column) -> str:
    marked = (node.attribute("itemprop").split() for node in reversed(column.path[-_NEAR:]))
    return next((names[0] for names in marked if names and names[0] != "url"), "")


def _class_names(column: Column) -> Iterator[str]:
    """Those that name a thing, the nearest first. A record's own class names no one column."""
    tags = [node for node in column.path if node.tag != TEXT_TAG]
    inner = tags if tags[:1] and tags[0].tag == "td" else tags[1:] or tags
    for node in reversed(inner[-_NEAR:]):
        for name in node.attribute("class").split():
            own = name.rpartition("__")[2].partition("--")[0]
            words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", own)
            is_plain = re.fullmatch(r"[A-Za-z][A-Za-z_-]+", own) and len(words) < 5
            if is_plain and any(len(word) > 2 and word.lower() not in _LOOKS for word in words):
                yield own
        if node.tag in HEADINGS or node.tag == "time":
            yield "time" if node.tag == "time" else "title"


def link_targets(records: Sequence[Record]) -> dict[Node, str]:
    """Where each node leads, by the link that it is or lies in."""
    targets = {}
    for record in records:
        row = record[0].row
        stack = [(node, "") for node in (row.cells.values() if row and not record[1:] else record)]
        while stack:
            node, target = stack.pop()
            if node.tag == "a":
                target = _address(node, node.attribute("href"))
            if target:
                targets[node] = target
            stack += [(kid, target) for kid in node.kids]
    return targets


def addresses_of(
    column: Column, count: int, targets: dict[Node, str]
) -> Iterator[tuple[str, list[str]]]:
    """A cell with several links or pictures gets them all, with spaces between."""
    links, images = [""] * count, [""] * count
    for number, cell in column.cells.items():
        inside = [node for part in cell for node in part.walk()]
        links[number] = _joined(targets.get(node, "") for node in inside)
        images[number] = _joined(picture_of(node) for node in inside if node.tag == "img")
    return ((kind, found) for kind, found in (("link", links), ("image", images)) if any(found))


def _joined(addresses: Iterator[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, addresses)))


def picture_of(node: Node) -> str:
    sources = picture_sources(node.attribute)
    return next(filter(None, (_address(node, source) for source in sources)), "")


def _address(node: Node, written: str) -> str:
    """Absolute, or `./name` if the page's own address is unknown. Scripts are no addresses."""
    written = re.sub(r"[\t\r\n]", "", written).strip()
    if written in ("", "#"):
        return ""
    # A saved file's place on this disk says nothing of its site.
    is_of_the_site = written.startswith("/") and node.page.base.startswith("file:")
    base = "" if is_of_the_site else node.page.base
    written = f"https:{written}" if not base and written.startswith("//") else written
    address = re.sub(r"\s", "%20", absolute(base, written, node.page.encoding))
    if _ADDRESS.match(address):
        return address
    return "" if not address or _SCHEME.match(address) else f"./{address}"
