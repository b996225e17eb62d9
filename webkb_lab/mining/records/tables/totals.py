"""Total rows. The word is not enough, since a company may be called Total: the figures decide."""

import re
from collections import Counter
from collections.abc import Collection

from webkb_lab.mining.records.node import Node
from webkb_lab.mining.records.tables.headers import is_bold
from webkb_lab.mining.records.tables.spans import Cells
from webkb_lab.page.values.amounts import read_amounts
from webkb_lab.page.values.date_columns import looks_like_years
from webkb_lab.page.values.kinds import TEXT, is_blank, type_of

_TOTAL = re.compile(
    r"(?P<kind>(?:grand|sub|career|overall|season|team|zwischen|gesamt|sous)[ -]?)?"
    r"(?:total(?:s|e|es)?|sum|summe|gesamt|insgesamt|totaal|overall|合計|合计|总计|итого|всего)"
    r"(?: ?\(.*\))?(?P<mark>\W*)",
    re.IGNORECASE,
)
# Rounded figures do not add up exactly.
_ROUNDING = 0.005


def total_rows(body: dict[Node, Cells], headings: Collection[Node]) -> set[Node]:
    labels = {row: label for row, cells in body.items() if (label := _label(cells))}
    if not labels:
        return set()
    rows, values = list(body), _values(body)
    everything, since, totals = Counter[int](), Counter[int](), set()
    others = Counter[int]()
    for row in (row for row in rows if row not in labels):
        others.update(values[row])
    for row, after in zip(rows, [*rows[1:], None], strict=True):
        if row in labels and (own := values[row]):
            cell, word = labels[row]
            words = [c for c in body[row].values() if c is not cell and _has_words(c)]
            sums = sum(
                any(_is_near(v, s[at]) for s in (since, everything, others))
                for at, v in own.items()
            )
            is_at_an_end = after is None or after in headings or row is rows[0]
            # A table that shows only its largest rows has a total beyond their sum.
            exceeds = is_at_an_end and all(
                abs(v) >= abs(since[at] or others[at]) for at, v in own.items()
            )
            is_set_off = (
                is_at_an_end
                and is_bold(cell)
                and not is_bold(body[rows[len(rows) // 2 - 1]].get(min(body[row]), cell))
            )
            is_shown = (sums or exceeds or is_set_off) and not words
            if (
                word["kind"]
                or ":" in word["mark"]
                or is_shown
                or (sums == len(own) and is_at_an_end)
            ):
                totals.add(row)
        if row in totals or row in headings:
            since = Counter()
        else:
            everything.update(values[row])
            since.update(values[row])
    return totals


def _label(cells: Cells) -> tuple[Node, re.Match[str]] | None:
    filled = [cell for cell in cells.values() if cell.length][:2]
    found = ((cell, _TOTAL.fullmatch(cell.text)) for cell in filled if cell.length < 60)
    return next(((cell, word) for cell, word in found if word), None)


def _has_words(cell: Node) -> bool:
    return (
        type_of(cell.text) == TEXT
        and not is_blank(cell.text)
        and not any(map(str.isdecimal, cell.text))
    )


def _values(body: dict[Node, Cells]) -> dict[Node, dict[int, float]]:
    """Each row's figures, by column. Years add up to nothing."""
    columns: dict[int, dict[Node, str]] = {}
    for row, cells in body.items():
        for at, cell in cells.items():
            columns.setdefault(at, {})[row] = cell.text
    values: dict[Node, dict[int, float]] = {row: {} for row in body}
    for at, texts in columns.items():
        if not looks_like_years([*texts.values()]):
            amounts = read_amounts([*texts.values()], next(iter(body)).language)
            for row, amount in zip(texts, amounts, strict=True):
                values[row] |= {} if amount.value is None else {at: amount.value}
    return values


def _is_near(value: float, total: float) -> bool:
    return total != 0 and abs(value - total) <= _ROUNDING * abs(total)
