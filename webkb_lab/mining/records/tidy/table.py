"""A list as a tidy table."""

from collections.abc import Sequence

import pandas as pd

from webkb_lab.mining.records.columns import SOURCE_COLUMN
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.records.tidy.reading import Reader, Wanted
from webkb_lab.mining.records.tidy.sources import Sources
from webkb_lab.mining.values.kinds import DATE, LINK, MONEY, NUMBER, TEXT

_KINDS = {"number": NUMBER, "rating": NUMBER, "date": DATE, "link": LINK, "image": LINK}
_KINDS |= dict.fromkeys(["price", "old price", "highest price"], MONEY)
_LARGEST_EXACT = 2**53


def tidy_table(sources: Sources, plan: Sequence[Wanted], is_merged: bool) -> pd.DataFrame:
    """A missing number is NaN or NA, and a missing text is empty. `attrs` has types and notes."""
    reader = Reader(sources)
    kinds = {wanted.name: _KINDS.get(wanted.type, TEXT) for wanted in plan}
    columns = {wanted.name: _series(reader.values(wanted), kinds[wanted.name]) for wanted in plan}
    if is_merged:
        name = distinct([*kinds, SOURCE_COLUMN])[-1]
        kinds[name] = TEXT
        columns[name] = _series([record[0].page.name for record in sources.records], TEXT)
    table = pd.DataFrame(columns, index=range(len(sources.records)))
    table.attrs |= {"types": kinds, "notes": reader.notes}
    return table


def _series(values: Sequence[object], kind: str) -> pd.Series:
    if kind not in (NUMBER, MONEY):
        return pd.Series([value or "" for value in values], dtype="str")
    numbers = pd.Series(values, dtype=float)
    known = numbers.dropna()
    are_whole = ((known % 1 == 0) & (known.abs() < _LARGEST_EXACT)).all()
    return numbers.astype("Int64") if are_whole else numbers
