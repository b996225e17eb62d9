"""A column's values, read from its sources as its type says."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.addresses import picture_of
from webkb_lab.mining.records.alignment import parted
from webkb_lab.mining.records.node import text_of
from webkb_lab.mining.records.tidy.sources import HEADER, RECORD, Sources
from webkb_lab.page.values.amounts import (
    ONLY_DECIMAL,
    UNREADABLE,
    Amount,
    notes_on_amounts,
    point_of,
    read_amounts,
)
from webkb_lab.page.values.bare_years import dates_in, standing
from webkb_lab.page.values.date_columns import notes_on_dates, read_dates
from webkb_lab.page.values.dates import Mention, is_date, order_of
from webkb_lab.page.values.prices import Offer, offer_in, range_around
from webkb_lab.page.values.ratings import rating_in

BYLINE = re.compile(r"(?i:(?:(?:posted|written|reviewed) )?(?:by|von|par|por|door)\b):? ?")
_QUOTED = re.compile(r"(?:“|``|\"|„)(.{10,300}?)[,.]?(?:”|''|\"|“)")

Offers = dict[int, tuple[Offer, list[Amount]]]


class Wanted(NamedTuple):
    """One column of a recipe. The first of `sources` that has a value in a record gives it.

    `unit` is the word after each figure of a count, such as `reviews`.
    """

    name: str
    type: str
    sources: tuple[str, ...]
    is_required: bool = False
    unit: str = ""


class Style(NamedTuple):
    """A site's decimal mark, and the first of `d`, `M` and `y` in its dates, if they are known."""

    point: str = ""
    order: str = ""


class Reader:
    """`notes` gathers what could not be read, and `style` what the columns showed of the site."""

    def __init__(self, sources: Sources, style: Style | None = None) -> None:
        self.sources, self.notes, self.style = sources, list[Note](), style or Style()
        self._given, self._count, self._language = (
            self.style,
            len(sources.records),
            sources.language,
        )
        self._offered: dict[tuple[tuple[str, ...], bool], Offers] = {}
        self._languages = [record[0].language for record in sources.records]
        cells = [pair for column in sources.fields.values() for pair in column.values.items()]
        self._points = {
            language: point_of(cells[at][1] for at in own)
            for language, own in self._by_language([number for number, _ in cells]).items()
        }

    def _by_language(self, numbers: Sequence[int]) -> dict[str, list[int]]:
        """The places in `numbers` of each language's records. Pages may differ."""
        places = defaultdict(list)
        for at, number in enumerate(numbers):
            places[self._languages[number]].append(at)
        return places

    def _amounts(self, numbers: Sequence[int], texts: Sequence[str]) -> list[Amount]:
        found: dict[int, Amount] = {}
        for language, own in self._by_language(numbers).items():
            point = self._points.get(language) or self._given.point
            read = read_amounts([texts[at] for at in own], language, point, self.sources.is_table)
            found |= zip(own, read, strict=True)
            shown = {amount.point for amount in read} | {point}
            self.style = self.style._replace(
                point=self.style.point or max(shown & {".", ",", ""}, default="")
            )
        return [found[at] for at in range(len(texts))]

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
        """Without the stop or comma that ends the field before it."""
        return self._first(wanted, lambda text: re.sub(r"^[.,;:|·] ", "", text))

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

    def _rows(self, wanted: Wanted) -> dict[int, str]:
        """How a note names each cell that says something."""
        texts = self._first(wanted, lambda text: text * any(c.isalnum() or c == "★" for c in text))
        return {number: f"row {number + 1}: {texts[number][:200]}" for number in sorted(texts)}

    def _note(self, about: str, rows: list[str], wanted: Wanted, is_warning: bool = True) -> None:
        self.notes += [Note(about, tuple(rows), is_warning, wanted.name)] * bool(rows)

    def _number(self, wanted: Wanted) -> dict[int, float | None]:
        cells, is_table = self._first(wanted), self.sources.is_table
        read = self._amounts([*cells], [*cells.values()])
        units = ("", wanted.unit.removesuffix("s"))
        read = [
            a if not wanted.unit or a.unit.removesuffix("s") in units else Amount(doubt=UNREADABLE)
            for a in read
        ]
        amounts, rows = dict(zip(cells, read, strict=True)), self._rows(wanted)
        self.notes += notes_on_amounts([(amounts[n], row) for n, row in rows.items()], wanted.name)
        if is_table and (signs := sorted({amount.unit for amount in read} - {""})):
            self.notes.append(Note(f"in {' or '.join(signs)}", column=wanted.name))
        return {number: amount.value for number, amount in amounts.items()}

    def _offers(self, wanted: Wanted) -> Offers:
        if (key := (wanted.sources, wanted.type == "old price")) not in self._offered:
            self._offered[key] = self._read_offers(wanted)
        return self._offered[key]

    def _read_offers(self, wanted: Wanted) -> Offers:
        """From each record's first source that has a price. A table's cell must have no more."""
        found: dict[int, Offer] = {}
        for source in wanted.sources:
            cells = self.sources.column(source).cells
            for number, text in self.texts_of(source).items():
                struck = ""
                if source in self.sources.texts:
                    sign = self.sources.texts.get("declared currency", {}).get(number, "")
                    text = f"{text.replace('.', ONLY_DECIMAL)} {sign}"
                else:
                    text, struck = parted(cells[number])
                    first, last = cells[number][0], cells[number][-1]
                    if not (struck or self.sources.is_table or offer_in(text).rest):
                        text = range_around(first.page.text, first.start, last.end) or text
                offer = offer_in(text, self._language)
                if wanted.type == "old price":
                    offer = (
                        Offer([*offer.former], False, "")
                        if offer.former
                        else offer_in(struck, self._language)
                    )
                # On a card, "$9 -" is half of a range and "-$2" a saving.
                if not self.sources.is_table and re.search(r"^[-–−]|(?<![.,:-])[-–]$", text):
                    continue
                is_whole = not offer.rest and (offer.is_range or not offer.prices[1:])
                if number not in found and offer.prices and (is_whole or not self.sources.is_table):
                    found[number] = offer
        texts = [price for offer in found.values() for price in offer.prices]
        amounts = iter(
            self._amounts([n for n, offer in found.items() for _ in offer.prices], texts)
        )
        return {n: (offer, [next(amounts) for _ in offer.prices]) for n, offer in found.items()}

    def _price(self, wanted: Wanted) -> dict[int, float | None]:
        offers = self._offers(wanted)
        values = {
            n: {a.value for a in own if a.value is not None} for n, (_, own) in offers.items()
        }
        if wanted.type == "price":
            rows = self._rows(wanted)
            unread = (n for n in rows if not values.get(n))
            doubts = [
                (offers[n][1][0] if n in offers else Amount(doubt=UNREADABLE), rows[n])
                for n in unread
            ]
            self.notes += notes_on_amounts(doubts, wanted.name)
            several = [rows[n] for n, own in values.items() if len(own) > 1 and n in rows]
            self._note(
                "cells of several prices, of which it has the lowest", several, wanted, False
            )
        return {number: min(own, default=None) for number, own in values.items()}

    def _highest_price(self, wanted: Wanted) -> dict[int, float | None]:
        offers = self._offers(wanted).items()
        ranges = {n: [a.value or 0 for a in own] for n, (offer, own) in offers if offer.is_range}
        return {number: max(ends) for number, ends in ranges.items() if max(ends)}

    def _currency(self, wanted: Wanted) -> dict[int, str]:
        signs = {n: max(a.currency for a in own) for n, (_, own) in self._offers(wanted).items()}
        declared = self.sources.texts.get("declared currency", {})
        return {n: own for n, sign in signs.items() if (own := sign or declared.get(n))}

    def _rating(self, wanted: Wanted) -> dict[int, float | None]:
        rated = self._first(wanted, lambda text: text if rating_in(text) is not None else "")
        if len(rated) > 1 and {text.replace(" ", "") for text in rated.values()} == {"★" * 5}:
            # Only a style says how many of them are filled.
            rated = {}
        # "0 reviews" stands where there is no rating.
        rows = self._rows(wanted).items()
        unread = [row for n, row in rows if n not in rated and not re.search(r": \(?0\b", row)]
        self._note("cells left empty, as they are no rating", unread, wanted)
        return {number: rating_in(text) for number, text in rated.items()}

    def dates_of(self, source: str, name: str = "") -> dict[int, Mention]:
        """In a column of dates each cell's first, and in running text its likeliest."""
        cells, found = self.texts_of(source), dict[int, Mention | None]()
        numbers = [*cells]
        for language, own in self._by_language(numbers).items():
            rows = [numbers[at] for at in own]
            texts = [cells[number] for number in rows]
            order = order_of(texts, language, self._given.order)
            if source.startswith(HEADER) or all(
                len(t) < 12 or is_date(t, language) for t in texts[:50]
            ):
                dates = read_dates(texts, name, language, self._given.order)
            else:
                each = zip(dates_in(texts, language, order), texts, strict=True)
                dates = [max(some, key=partial(standing, text=t), default=None) for some, t in each]
            found |= zip(rows, dates, strict=True)
            if not self.style.order and order_of(texts) == order != "?":
                self.style = self.style._replace(order=order)
        return {number: date for number, date in found.items() if date}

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
        rows = self._rows(wanted)
        self.notes += notes_on_dates([(date, rows[n]) for n, date in found.items()], wanted.name)
        unread = [row for number, row in rows.items() if number not in found]
        self._note("cells left empty, as they have no date with a year", unread, wanted)
        return {number: date.iso for number, date in found.items()}


Read = Callable[[Reader, Wanted], "dict[int, str] | dict[int, float | None]"]
TYPES: dict[str, Read] = {
    "text": Reader._text, "quoted": Reader._quoted, "name": Reader._name, "number": Reader._number,
    "price": Reader._price, "old price": Reader._price, "highest price": Reader._highest_price,
    "currency": Reader._currency, "rating": Reader._rating, "date": Reader._date,
    "link": Reader._link, "image": Reader._image,
}  # fmt: skip


def share_of(values: Sequence[object]) -> float:
    return sum(value is not None for value in values) / len(values)
