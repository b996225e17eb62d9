"""A list as a tidy table, and the signs that a recipe is behind its site."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import listing
from webkb_lab.base.notes import Note
from webkb_lab.mining.records.alignment import parted
from webkb_lab.mining.records.columns import SOURCE_COLUMN, distinct
from webkb_lab.mining.records.regions import share_of
from webkb_lab.mining.records.tidy.plan import plan_of
from webkb_lab.mining.records.tidy.reading import Reader
from webkb_lab.mining.records.tidy.recipe import Recipe
from webkb_lab.mining.records.tidy.sources import Sources
from webkb_lab.page.values.amounts import read_amounts
from webkb_lab.page.values.kinds import DATE, LINK, MONEY, NUMBER, TEXT
from webkb_lab.page.values.prices import offer_in

_KINDS = {"number": NUMBER, "rating": NUMBER, "date": DATE, "link": LINK, "image": LINK}
_KINDS |= dict.fromkeys(["price", "old price", "highest price"], MONEY)
_LARGEST_EXACT = 2**53

Values = dict[int, Any]


def tidy_table(sources: Sources, recipe: Recipe | None, is_merged: bool) -> pd.DataFrame:
    """A missing number is NaN or NA, and a missing text is empty."""
    plan, notes = (recipe.columns, []) if recipe else plan_of(sources)
    reader = Reader(sources, recipe.style if recipe else None)
    columns = {wanted.name: reader.values(wanted) for wanted in plan}
    kinds = {wanted.name: _KINDS.get(wanted.type, TEXT) for wanted in plan}
    if recipe:
        notes += _empty_columns(sources, recipe, columns)
        for wanted in plan:
            if wanted.type == "price" and not sources.is_table:
                notes += _lower_prices(sources, wanted.name, columns[wanted.name])
    if is_merged:
        name = distinct([*kinds, SOURCE_COLUMN])[-1]
        kinds[name] = TEXT
        columns[name] = dict(enumerate(record[0].page.name for record in sources.records))
    series = {name: _series(values, reader.count, kinds[name]) for name, values in columns.items()}
    table = pd.DataFrame(series, index=range(reader.count))
    recipe = recipe or Recipe.of(sources, plan, reader.style)
    table.attrs = {"types": kinds, "notes": reader.notes + notes, "recipe": recipe}
    return table


def _series(values: Values, count: int, kind: str) -> pd.Series:
    if kind not in (NUMBER, MONEY):
        return pd.Series([values.get(number, "") for number in range(count)], dtype=TEXT_DTYPE)
    are_whole = all(value % 1 == 0 and abs(value) < _LARGEST_EXACT for value in values.values())
    return pd.Series([*map(values.get, range(count))], dtype="Int64" if are_whole else float)


def _empty_columns(sources: Sources, recipe: Recipe, columns: dict[str, Values]) -> Iterator[Note]:
    """It is an error if every page lacks most of the columns that the recipe requires."""
    required = [wanted.name for wanted in recipe.columns if wanted.is_required]
    rows = defaultdict(list)
    for number, record in enumerate(sources.records):
        rows[record[0].page].append(number)
    lacking = {
        page: [name for name in required if share_of(own, columns[name].__contains__) < 0.5]
        for page, own in rows.items()
    }
    if all(2 * len(names) > len(required) for names in lacking.values()):
        lacked = [name for name in required if any(name in names for names in lacking.values())]
        raise recipe.misfit(f"the list lacks the columns {listing(lacked)}")
    about = "pages where it is mostly empty, though the recipe requires it"
    for page, names in lacking.items():
        yield from (Note(about, (page.name,), True, name) for name in names)
    for name, values in columns.items():
        if not values and name not in required:
            yield Note("nothing was found for it", column=name)


def _lower_prices(sources: Sources, name: str, prices: Values) -> Iterator[Note]:
    """A sale may put the price to pay where the recipe does not look."""
    about = "records that also show a lower price, which the recipe does not take"
    for number, price in sorted(prices.items()):
        record = sources.records[number]
        shown = offer_in(" ".join(parted([node])[0] for node in record)[:1000]).prices
        for text, amount in zip(shown, read_amounts(shown, record[0].language), strict=True):
            if price / 2 < (amount.value or 0) < price:
                yield Note(about, (f"row {number + 1}: {text}",), True, name)
                break
