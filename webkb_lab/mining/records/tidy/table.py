"""A list as a tidy table."""

from collections.abc import Iterator, Sequence

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.notes import Note
from webkb_lab.mining.records.alignment import parted
from webkb_lab.mining.records.columns import SOURCE_COLUMN
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.records.tidy.reading import Reader, Style, Wanted
from webkb_lab.mining.records.tidy.sources import Sources
from webkb_lab.page.values.amounts import read_amounts
from webkb_lab.page.values.kinds import DATE, LINK, MONEY, NUMBER, TEXT
from webkb_lab.page.values.prices import offer_in

_KINDS = {"number": NUMBER, "rating": NUMBER, "date": DATE, "link": LINK, "image": LINK}
_KINDS |= dict.fromkeys(["price", "old price", "highest price"], MONEY)
_LARGEST_EXACT = 2**53


def tidy_table(
    sources: Sources, plan: Sequence[Wanted], is_merged: bool, style: Style | None
) -> tuple[pd.DataFrame, Style]:
    """With the style that its columns showed. The `style` that is given is a recipe's.

    A missing number is NaN or NA, and a missing text is empty.
    """
    reader = Reader(sources, style)
    kinds = {wanted.name: _KINDS.get(wanted.type, TEXT) for wanted in plan}
    columns = {wanted.name: _series(reader.values(wanted), kinds[wanted.name]) for wanted in plan}
    notes = reader.notes + ([] if style is None else [*_misfits(sources, plan, columns)])
    if is_merged:
        name = distinct([*kinds, SOURCE_COLUMN])[-1]
        kinds[name] = TEXT
        columns[name] = _series([record[0].page.name for record in sources.records], TEXT)
    table = pd.DataFrame(columns, index=range(len(sources.records)))
    table.attrs |= {"types": kinds, "notes": notes}
    return table, reader.style


def _misfits(
    sources: Sources, plan: Sequence[Wanted], columns: dict[str, pd.Series]
) -> Iterator[Note]:
    """Signs that a recipe is behind its site."""
    for wanted in plan:
        values = columns[wanted.name]
        if not wanted.is_required and (values.astype(object).fillna("") == "").all():
            yield Note("nothing was found for it", column=wanted.name)
        if wanted.type == "price" and not sources.is_table:
            rows = []
            for number, (record, price) in enumerate(
                zip(sources.records, values.astype(float), strict=True)
            ):
                shown = offer_in(" ".join(parted([node])[0] for node in record)[:1000]).prices
                amounts = read_amounts(shown, record[0].language)
                rows += [
                    f"row {number + 1}: {text}"
                    for text, a in zip(shown, amounts, strict=True)
                    if price / 2 < (a.value or 0) < price
                ][:1]
            if rows:
                about = "records that also show a lower price, which the recipe does not take"
                yield Note(about, tuple(rows), True, wanted.name)


def _series(values: Sequence[object], kind: str) -> pd.Series:
    if kind not in (NUMBER, MONEY):
        return pd.Series([value or "" for value in values], dtype=TEXT_DTYPE)
    numbers = pd.Series(values, dtype=float)
    known = numbers.dropna()
    are_whole = ((known % 1 == 0) & (known.abs() < _LARGEST_EXACT)).all()
    return numbers.astype("Int64") if are_whole else numbers
