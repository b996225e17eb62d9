"""A column's values, read from its sources as its type says."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from webkb_lab.mining.notes import Note
from webkb_lab.mining.records.addresses import picture_of
from webkb_lab.mining.records.alignment import parted
from webkb_lab.mining.records.node import text_of
from webkb_lab.mining.records.tidy.sources import HEADER, RECORD, Sources
from webkb_lab.mining.values.amounts import (
    ONLY_DECIMAL,
    Amount,
    notes_on_amounts,
    point_of,
    prices_in,
    read_amounts,
    written,
)
from webkb_lab.mining.values.bare_years import dates_in, standing
from webkb_lab.mining.values.date_columns import notes_on_dates, read_dates
from webkb_lab.mining.values.dates import Mention, is_date, order_of
from webkb_lab.mining.values.kinds import is_blank
from webkb_lab.mining.values.ratings import rating_in

BYLINE = re.compile(r"(?i:(?:(?:posted|written|reviewed) )?(?:by|von|par|por|door)\b):? ?")
_BEFORE_ANOTHER_AMOUNT = re.compile(r"(?i)(?:save|saving|over|shipping|delivery|[+(-])\W*$")
_AFTER_ANOTHER_AMOUNT = re.compile(r"(?i) ?(?:off\b|shipping|delivery|/|per\b)")
_QUOTED = re.compile(r"(?:“|``|\"|„)(.{10,300}?)[,.]?(?:”|''|\"|“)")


class Wanted(NamedTuple):
    """One column of a recipe. The first of `sources` that has a value in a record gives it."""

    name: str
    type: str
    sources: tuple[str, ...]
    is_required: bool = False


class Reader:
    """`notes` gathers what could not be read, or was a guess."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.notes = sources, list[Note]()
        self._count, self._language = len(sources.records), sources.language
        self._point = point_of(t for c in sources.fields.values() for t in c.values.values())

    def values(self, wanted: Wanted) -> list[object]:
        """None where a record has no value."""
        found = TYPES[wanted.type](self, wanted)
        return [found.get(number) for number in range(self._count)]

    def texts_of(self, source: str) -> dict[int, str]:
        """Without what is struck through, where a figure takes its place."""
        if source == RECORD:
            return dict(enumerate(map(text_of, self.sources.records)))
        return self.sources.texts.get(source) or self.sources.column(source).values

    def _first(self, wanted: Wanted, part: Callable[[str], str] = str) -> dict[int, str]:
        found: dict[int, str] = {}
        for source in wanted.sources:
            parts = ((n, part(text)) for n, text in self.texts_of(source).items() if n not in found)
            found |= {number: text for number, text in parts if text}
        return found

    def _text(self, wanted: Wanted) -> dict[int, str]:
        return self._first(wanted)

    def _quoted(self, wanted: Wanted) -> dict[int, str]:
        return self._first(
            wanted, lambda text: match[1] if (match := _QUOTED.search(text)) else text
        )

    def _name(self, wanted: Wanted) -> dict[int, str]:
        return self._first(
            wanted, lambda text: text[m.end() :] if (m := BYLINE.match(text)) else text
        )

    def _link(self, wanted: Wanted) -> dict[int, str]:
        return self._addresses(wanted, lambda node: self.sources.targets.get(node, ""))

    def _image(self, wanted: Wanted) -> dict[int, str]:
        return self._addresses(wanted, lambda node: picture_of(node) if node.tag == "img" else "")

    def _addresses(self, wanted: Wanted, address_of: Callable[..., str]) -> dict[int, str]:
        found: dict[int, str] = {}
        for source in wanted.sources:
            for number, cell in self.sources.column(source).cells.items():
                addresses = (address_of(node) for part in cell for node in part.walk())
                if number not in found and (address := next(filter(None, addresses), "")):
                    found[number] = address
        return found

    def _amounts(self, cells: dict[int, str], wanted: Wanted) -> dict[int, Amount]:
        is_ledger = wanted.sources[0].startswith(HEADER)
        amounts = read_amounts([*cells.values()], self._language, self._point, is_ledger)
        if wanted.type != "currency":
            places = [f"row {number + 1}: {text}" for number, text in cells.items()]
            self.notes += notes_on_amounts([*zip(amounts, places, strict=True)], wanted.name)
        return dict(zip(cells, amounts, strict=True))

    def _number(self, wanted: Wanted) -> dict[int, float | None]:
        amounts = self._amounts(self._first(wanted), wanted)
        if units := sorted(
            {amount.unit for amount in amounts.values()} - {""} if self.sources.is_table else ()
        ):
            self.notes.append(Note(f"in {' or '.join(units)}", column=wanted.name))
        return {number: amount.value for number, amount in amounts.items()}

    def _offers(self, wanted: Wanted) -> dict[int, list[Amount]]:
        """The prices that stand in each record's first source that has any, the lowest first."""
        found: dict[int, list[str]] = {}
        for source in wanted.sources:
            column = self.sources.column(source)
            for number, text in self.texts_of(source).items():
                if source in self.sources.texts:
                    # A machine's figure always has a decimal point.
                    sign = self.sources.texts.get("declared currency", {}).get(number, "")
                    text = f"{text.replace('.', ONLY_DECIMAL)} {sign}"
                elif number in column.cells:
                    text = parted(column.cells[number])[wanted.type == "old price"]
                if number not in found and (prices := [*_prices(text)]):
                    found[number] = prices
        places = [number for number, prices in found.items() for _ in prices]
        texts = [price for prices in found.values() for price in prices]
        amounts = read_amounts(texts, self._language, self._point, self.sources.is_table)
        offers: dict[int, list[Amount]] = {number: [] for number in found}
        for number, amount in zip(places, amounts, strict=True):
            offers[number] += [amount] * (amount.value is not None)
        if wanted.type == "price":
            named = [
                f"row {number + 1}: {text}" for number, text in zip(places, texts, strict=True)
            ]
            self.notes += notes_on_amounts([*zip(amounts, named, strict=True)], wanted.name)
        return {n: sorted(own, key=lambda a: a.value or 0) for n, own in offers.items() if own}

    def _price(self, wanted: Wanted) -> dict[int, float | None]:
        offers = self._offers(wanted)
        texts = self._first(wanted)
        if several := [n for n, own in offers.items() if own[0].value != own[-1].value]:
            rows = tuple(f"row {number + 1}: {texts[number]}" for number in several)
            self.notes.append(
                Note(
                    "cells of several prices, of which it has the lowest", rows, False, wanted.name
                )
            )
        if unread := [
            f"row {n + 1}: {text}"
            for n, text in texts.items()
            if n not in offers and not any(_prices(text)) and not is_blank(text)
        ]:
            self.notes += [
                Note(
                    "cells left empty, as they have no price that stands",
                    tuple(unread),
                    True,
                    wanted.name,
                )
            ] * (wanted.type == "price")
        return {number: own[0].value for number, own in offers.items()}

    def _highest_price(self, wanted: Wanted) -> dict[int, float | None]:
        offers = self._offers(wanted).items()
        return {number: own[-1].value for number, own in offers if own[0].value != own[-1].value}

    def _currency(self, wanted: Wanted) -> dict[int, str]:
        """A ledger gives its currency only to the first line and the last."""
        signs = {n: max(a.currency for a in own) for n, own in self._offers(wanted).items()}
        only = set(signs.values()) - {""}
        declared = self.sources.texts.get("declared currency", {})
        usual = only.pop() if len(only) == 1 else ""
        return {n: own for n, sign in signs.items() if (own := sign or declared.get(n) or usual)}

    def _rating(self, wanted: Wanted) -> dict[int, float | None]:
        rated = self._first(wanted, lambda text: text if rating_in(text) is not None else "")
        if unread := [
            f"row {n + 1}: {t}" for n, t in self._first(wanted).items() if n not in rated
        ]:
            self.notes.append(
                Note("cells left empty, as they are no rating", tuple(unread), True, wanted.name)
            )
        return {number: rating_in(text) for number, text in rated.items()}

    def dates_of(self, source: str, name: str = "") -> dict[int, Mention]:
        """In a column of dates each cell's first, and in running text its likeliest."""
        cells = self.texts_of(source)
        texts, language = [*cells.values()], "" if source in self.sources.texts else self._language
        are_dates = source.startswith(HEADER) or all(
            len(t) < 12 or is_date(t, language) for t in texts[:50]
        )
        found = read_dates(texts, name, language) if are_dates else [
            max(dates, key=lambda date: standing(date, text), default=None)
            for dates, text in zip(dates_in(texts, language, order_of(texts, language)), texts, strict=True)
        ]  # fmt: skip
        return {number: date for number, date in zip(cells, found, strict=True) if date}

    def _date(self, wanted: Wanted) -> dict[int, str]:
        """A later source wins where it is more exact, as `<time datetime>` is than 3/4/2021."""
        found: dict[int, Mention] = {}
        for source in wanted.sources:
            for number, date in self.dates_of(
                source, source.removeprefix(HEADER) * source.startswith(HEADER)
            ).items():
                if number not in found or (
                    source in self.sources.texts and date.iso.startswith(found[number].iso)
                ):
                    found[number] = date
        rows = {
            number: f"row {number + 1}: {text[:80]}" for number, text in self._first(wanted).items()
        }
        self.notes += notes_on_dates([(date, rows[n]) for n, date in found.items()], wanted.name)
        if unread := tuple(
            row
            for n, row in rows.items()
            if n not in found and not is_blank(row.partition(": ")[2])
        ):
            self.notes.append(
                Note(
                    "cells left empty, as they have no date with a year", unread, True, wanted.name
                )
            )
        return {number: date.iso for number, date in found.items()}


def _prices(text: str) -> Iterator[str]:
    """Without savings, postage and prices by weight, unless the cell has nothing else."""
    found = prices_in(text)
    if (
        len(found) < 2
        and (one := written(text))
        and (one.currency or not one.word[1:] or not found)
    ):
        yield re.sub(r" ?(?:/|per\b|each\b).*", "", text)
        return
    own = [
        match[0]
        for match in found
        if not _BEFORE_ANOTHER_AMOUNT.search(text[: match.start()][-12:].replace(" - ", " to "))
        and not _AFTER_ANOTHER_AMOUNT.match(text, match.end())
    ]
    yield from own or [match[0] for match in found[:1]]
    # In $10-20 the second figure has no sign of its own.
    if len(found) == 1 and (end := re.fullmatch(r" ?[-–] ?([\d.,]+)", text[found[0].end() :])):
        yield end[1]


Read = Callable[[Reader, Wanted], "dict[int, str] | dict[int, float | None]"]
TYPES: dict[str, Read] = {
    "text": Reader._text, "quoted": Reader._quoted, "name": Reader._name, "number": Reader._number,
    "price": Reader._price, "old price": Reader._price, "highest price": Reader._highest_price,
    "currency": Reader._currency, "rating": Reader._rating, "date": Reader._date,
    "link": Reader._link, "image": Reader._image,
}  # fmt: skip


def share_of(values: Sequence[object]) -> float:
    return sum(value is not None for value in values) / len(values)
