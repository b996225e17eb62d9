"""A column of numbers or prices as values that can be charted."""

import re
from collections.abc import Sequence

from webkb_lab.mining.cell_types import MONEY, NUMBER, type_of

_AMOUNT = re.compile(
    r"(?P<sign>[-−])?[^\d\-−]*?(?P<digits>\d+(?:[.,'’ ]\d+)*|(?<![a-z])[.,]\d+)"
    r"(?P<unit>(?:[km]|bn)\b)?",
    re.IGNORECASE,
)
_UNITS = {"": 1, "k": 1e3, "m": 1e6, "bn": 1e9}
# 1,5 and 1.234,56 and 1.234.567, which English would not write.
_DECIMAL_COMMA = re.compile(r",(?:\d{1,2}|\d{4,})$|\.\d{3}[.,]|^0,")
_MOST_DIGITS = 30


def amounts(cells: Sequence[str]) -> list[float | None]:
    """None for a cell that is no number. The whole column decides what a comma means."""
    found = [_AMOUNT.search(cell) if type_of(cell) in (NUMBER, MONEY) else None for cell in cells]
    has_commas = any(_DECIMAL_COMMA.search(match["digits"]) for match in found if match)
    return [_value(match, "," if has_commas else ".") if match else None for match in found]


def _value(match: re.Match[str], point: str) -> float | None:
    digits = re.sub(rf"[^\d{point}]", "", match["digits"]).replace(",", ".")
    if digits.count(".") > 1 or len(digits) > _MOST_DIGITS:
        return None
    return (-1 if match["sign"] else 1) * float(digits) * _UNITS[(match["unit"] or "").lower()]
