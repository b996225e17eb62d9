"""Recipes: a list and its columns as JSON that a person can edit, for other pages of the site."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.base.files import PathLike, check_extension, write_text
from webkb_lab.base.inputs import read_text
from webkb_lab.base.outputs import Kind, kind_of
from webkb_lab.base.tables import json_of
from webkb_lab.mining.records.node import Node
from webkb_lab.mining.records.tidy.declared import DECLARED
from webkb_lab.mining.records.tidy.reading import TYPES, Style, Wanted
from webkb_lab.mining.records.tidy.sources import (
    HEADER,
    HEADING,
    RECORD,
    SELECTOR,
    Parents,
    Sources,
    matches,
    selector_of,
)

FORMAT, FORMAT_VERSION = "webkb-lab recipe", 1
_MOST_SELECTORS = 8
_ORDERS = {"": "", "d": "day first", "M": "month first", "y": "year first"}


class Recipe(NamedTuple):
    """`selectors` find the first element of each record. A real table is known by its headers."""

    selectors: tuple[str, ...]
    columns: tuple[Wanted, ...]
    style: Style

    @classmethod
    def of(cls, sources: Sources, plan: Sequence[Wanted], style: Style) -> "Recipe":
        openers = () if sources.is_table else (record[0] for record in sources.records)
        found = Counter(selector_of(node, sources.parents) for node in openers)
        selectors = tuple(name for name, _ in found.most_common(_MOST_SELECTORS))
        return cls(selectors, tuple(plan), style)

    @property
    def headers(self) -> set[str]:
        """Those of a real table. In another list, `header > a` is a selector."""
        sources = () if self.selectors else (s for column in self.columns for s in column.sources)
        return {source.removeprefix(HEADER) for source in sources if source.startswith(HEADER)}

    def fit(self, node: Node, parents: Parents) -> float:
        """From 0 to 1: how well it does as the first element of a record."""
        if node.row and not node.row.is_data:
            return 0
        if self.selectors:
            return any(matches(node, selector, parents) for selector in self.selectors)
        return len(self.headers.intersection(node.row.names)) / len(self.headers) if node.row else 0

    def misfit(self, why: str) -> InputError:
        advice = "if the site has changed, save a new recipe"
        return InputError(f"the recipe does not fit: {why}; {advice}")


def save_recipe(table: pd.DataFrame, path: PathLike) -> None:
    """Write the recipe of a tidy table, with the columns that it still has."""
    check_extension(path, [".json"])
    if not isinstance(table, pd.DataFrame) or "recipe" not in table.attrs:
        raise InputError("a recipe is saved from one table of find_records(..., tidy=True)")
    recipe: Recipe = table.attrs["recipe"]
    wanted = {column.name: column for column in recipe.columns}
    if unknown := [name for name in table.columns if name not in table.attrs["types"]]:
        raise InputError(f"the column {unknown[0]!r} is not from the page; rename it in the recipe")
    columns = [
        {"name": one.name, "type": one.type, "from": one.sources, "required": one.is_required}
        | ({"unit": one.unit} if one.unit else {})
        for one in (wanted[name] for name in table.columns if name in wanted)
    ]
    style = {"decimal": recipe.style.point, "date order": _ORDERS[recipe.style.order]}
    stored = {"format": FORMAT, "version": FORMAT_VERSION, "list": recipe.selectors}
    text = json_of(stored | style | {"columns": columns})
    write_text(path, text, updating=kind_of(path) == Kind.RECIPE, kind=Kind.RECIPE)


def load_recipe(path: PathLike) -> Recipe:
    try:
        stored = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    is_recipe = isinstance(stored, dict) and stored.get("format") == FORMAT
    if not is_recipe or not isinstance(stored.get("version"), int):
        raise InputError(f"{path} is not a recipe; make one with records --save-recipe")
    if stored["version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer webkb-lab; upgrade to use it")
    try:
        return _checked(stored)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _checked(stored: dict[str, Any]) -> Recipe:
    for key in stored:
        check_choice("key", key, ["format", "version", "list", "decimal", "date order", "columns"])
    entries = stored.get("columns")
    if not isinstance(entries, list) or not entries:
        raise InputError('"columns" must be a list of one or more')
    point, order = stored.get("decimal", ""), stored.get("date order", "")
    check_choice("decimal mark", point, [".", ",", ""])
    check_choice("date order", order, _ORDERS.values())
    style = Style(point, next(key for key, name in _ORDERS.items() if name == order))
    selectors = tuple(_selectors(stored.get("list", []), '"list"'))
    recipe = Recipe(selectors, tuple(map(_column, entries)), style)
    if not recipe.selectors and not recipe.headers:
        raise InputError('"list" must have a selector, such as li.product')
    name, count = Counter(column.name for column in recipe.columns).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} columns are named {name!r}")
    return recipe


def _column(entry: Any) -> Wanted:
    if not (isinstance(entry, dict) and isinstance(entry.get("name"), str) and entry.get("from")):
        raise InputError(f'a column needs a "name" and a "from", and {entry!r} lacks one')
    for key in entry:
        check_choice("key of a column", key, ["name", "type", "from", "required", "unit"])
    kind, is_required = entry.get("type", "text"), entry.get("required", False)
    check_choice("type", kind, TYPES)
    if not isinstance(is_required, bool):
        raise InputError(f'"required" must be true or false, not {is_required!r}')
    sources = tuple(_selectors(entry["from"], f'"from" of {entry["name"]}'))
    return Wanted(entry["name"], kind, sources, is_required, str(entry.get("unit", "")).lower())


def _selectors(given: Any, where: str) -> Iterator[str]:
    for one in given if isinstance(given, list) else [given]:
        text = " ".join(one.split()) if isinstance(one, str) else ""
        is_named = text in (RECORD, HEADING, *DECLARED) or text.startswith(HEADER)
        if not is_named and not SELECTOR.fullmatch(text.partition(" (")[0]):
            raise InputError(
                f"{where} has {one!r}; a selector has only tags, class names and >, as in p.by > a"
            )
        yield text
