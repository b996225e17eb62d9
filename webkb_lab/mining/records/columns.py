"""Aligned columns as a table that people can use: named, typed, and with links of their own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from webkb_lab.mining.records.alignment import Column, cell_text
from webkb_lab.mining.records.node import HEADINGS, TEXT_TAG, Node, Record
from webkb_lab.mining.tokens import DATE, LINK, NUMBER, TEXT, column_type
from webkb_lab.mining.year_columns import is_year_column
from webkb_lab.text.urls import absolute

SOURCE_COLUMN = "page"
_SEPARATOR = re.compile(r"[\s|·•,;:.()\[\]/»«\u203a\u2039\-–—\"“”]*")
_ADDRESS = re.compile(r"(?:https?|ftp|file)://|mailto:|\.{0,2}/", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src", "src", "srcset", "data-srcset")
# Words of class names that say how a thing looks, and not what it is.
_LOOKS = frozenset(
    "align auto bg block bold border bottom box btn cell center clear clearfix col color column "
    "container content css dark display fl flex float font fr full gap gray grey grid has hidden "
    "hover icon inline inner is item items js justify large left lg light link main margin max md "
    "medium middle min muted no none normal nowrap outer overflow padding primary pull regular "
    "relative right rounded row secondary semibold sm small span sr start style text top truncate "
    "underline uppercase white wrap wrapper xl xs odd even first last only mb ml mr mt mx my pb pl "
    "pr pt px py".split()
)


class _Found(NamedTuple):
    name: str
    kind: str
    cells: list[str]


def as_table(columns: Sequence[Column], records: Sequence[Record], sources: bool) -> pd.DataFrame:
    """Every cell is text. `attrs["types"]` has each column's type."""
    texts: list[_Found] = []
    addresses: dict[tuple[str, ...], _Found] = {}
    targets = _targets(records)
    label = ""
    for column in columns:
        nodes = [column.cells.get(number) for number in range(len(records))]
        cells = [cell_text(cell) if cell else "" for cell in nodes]
        kind = column_type(cells)
        name = column.header or _marked_name(column) or label or _class_name(column)
        if kind == NUMBER and is_year_column(name, cells):
            kind = DATE
        is_bare = not column.header and column.path[-1:] and column.path[-1].tag == TEXT_TAG
        if column.header or (
            any(cells) and not (is_bare and all(map(_SEPARATOR.fullmatch, cells)))
        ):
            label = _label(cells)
            texts.append(
                _Found("label" if label and not column.header else name or kind, kind, cells)
            )
        for suffix, found in _addresses(nodes, targets):
            own = f"{name} {suffix}" if name and not name.endswith(suffix) else name or suffix
            addresses.setdefault(tuple(found), _Found(own, LINK, found))
    found_columns = [*_without_empty_parts(texts), *addresses.values()]
    pages = [_Found(SOURCE_COLUMN, TEXT, [record[0].page.name for record in records])]
    names = _distinct([found.name for found in (pages if sources else []) + found_columns])
    named = dict(zip(names[sources:], found_columns, strict=True))
    named |= {SOURCE_COLUMN: pages[0]} if sources else {}
    table = pd.DataFrame({name: found.cells for name, found in named.items()}, dtype="str")
    table.attrs["types"] = {name: found.kind for name, found in named.items()}
    return table


def _without_empty_parts(texts: list[_Found]) -> list[_Found]:
    """A header keeps one column, even if nothing stands under it."""
    filled = {found.name for found in texts if any(found.cells)}
    return [found for found in texts if any(found.cells) or found.name not in filled]


def _label(cells: list[str]) -> str:
    """The `Price` of a column in which every cell says `Price:`."""
    texts = set(cells) - {""}
    only = texts.pop() if len(texts) == 1 and len(cells) > 1 else ""
    return only.rstrip(": ") if only.endswith(":") and len(only) < 40 else ""


def _marked_name(column: Column) -> str:
    marked = (node.attribute("itemprop").split() for node in reversed(column.path[-3:]))
    return next((names[0] for names in marked if names and names[0] != "url"), "")


def _class_name(column: Column) -> str:
    """From the nearest class that names a thing. A record's own class names no one column."""
    tags = [node for node in column.path if node.tag != TEXT_TAG]
    for node in reversed(
        tags[-3:] if column.path[:1] and column.path[0].tag == "td" else tags[1:][-3:] or tags
    ):
        for name in node.attribute("class").split():
            own = name.rpartition("__")[2].partition("--")[0]
            words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", own)
            is_plain = re.fullmatch(r"[A-Za-z][A-Za-z_-]+", own) and len(words) < 5
            if is_plain and any(len(w) > 2 and w.lower() not in _LOOKS for w in words):
                return own
        if node.tag in HEADINGS:
            return "title"
    return ""


def _targets(records: Sequence[Record]) -> dict[Node, str]:
    """Where each node leads, by the link that it is or lies in."""
    targets = {}
    for record in records:
        row = record[0].row
        stack = [(node, "") for node in (*record, *(row.cells.values() if row else ()))]
        while stack:
            node, target = stack.pop()
            if node.tag == "a":
                target = _address(node, node.attribute("href"))
            if target:
                targets[node] = target
            stack += [(kid, target) for kid in node.kids]
    return targets


def _addresses(
    cells: list[Sequence[Node] | None], targets: dict[Node, str]
) -> Iterator[tuple[str, list[str]]]:
    """A cell with several links or pictures gets them all, with spaces between."""
    inside = [[node for part in cell or () for node in part.walk()] for cell in cells]
    links = [[targets.get(node) for node in nodes] for nodes in inside]
    images = [[_picture(node) for node in nodes if node.tag == "img"] for nodes in inside]
    for suffix, found in (("link", links), ("image", images)):
        joined = [" ".join(dict.fromkeys(filter(None, addresses))) for addresses in found]
        if any(joined):
            yield suffix, joined


def _picture(node: Node) -> str:
    """Pages that load pictures late keep a placeholder in `src`."""
    sources = (
        "".join(node.attribute(name).split()[:1]) if "set" in name else node.attribute(name)
        for name in _LAZY_SOURCES
    )
    return next(filter(None, (_address(node, source) for source in sources)), "")


def _address(node: Node, written: str) -> str:
    """Absolute, or `./name` if the page's own address is unknown. Scripts are no addresses."""
    written = re.sub(r"[\t\r\n]", "", written).strip()
    if written in ("", "#"):
        return ""
    address = re.sub(r"\s", "%20", absolute(node.page.base, written))
    if _ADDRESS.match(address):
        return address
    return "" if not address or _SCHEME.match(address) else f"./{address}"


def _distinct(names: list[str]) -> list[str]:
    taken, repeats, distinct = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        while repeats[name] > 1 and f"{name} {repeats[name]}" in taken:
            repeats[name] += 1
        distinct.append(name if repeats[name] == 1 else f"{name} {repeats[name]}")
    return distinct
