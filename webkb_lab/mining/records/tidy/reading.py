"""A column's values, read from its sources as its type says."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.columns import picture_of
from webkb_lab.mining.records.node import Node, text_of
from webkb_lab.mining.records.tidy.offers import former_offers, offers_to_pay
from webkb_lab.mining.records.tidy.sources import HEADER, RECORD, Sources
from webkb_lab.page.values.amounts import (
    UNREADABLE,
    Amount,
    notes_on_amounts,
    point_of,
    read_amounts,
)
from webkb_lab.page.values.bare_years import dates_in, in_the_past, standing
from webkb_lab.page.values.bylines import names_in
from webkb_lab.page.values.date_columns import machine_date, notes_on_dates, read_dates
from webkb_lab.page.values.dates import Mention, is_date, mentions, order_of
from webkb_lab.page.values.prices import Offer, rating_in

BYLINE = re.compile(r"^(?i:(?:(?:posted|written|reviewed) )?(?:by|von|par|por|door)\b):? ?")
QUOTED = re.compile(r"(?:“|``|\"|„)(.{10,300}?)[,.]?(?:”|''|\"|“)")
_END_OF_THE_FIELD_BEFORE = re.compile(r"^[.,;:|·] ")

Value = TypeVar("Value")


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
    """Columns as mappings from a record's number to its value, without the records that have none.

    `notes` gathers what could not be read, and `style` what the columns showed of the site.
    """

    def __init__(self, sources: Sources, style: Style | None = None) -> None:
        self.sources, self.count, self.notes = sources, len(sources.records), list[Note]()
        self.style = self._given = style or Style()

    def values(self, wanted: Wanted) -> dict[int, Any]:
        return TYPES[wanted.type](self, wanted)

    def read(self, kind: str, *sources: str) -> dict[int, Any]:
        """What a column of that type would have."""
        return self.values(Wanted("", kind, sources))

    def texts_of(self, source: str) -> dict[int, str]:
        """Without what is struck through, where a figure takes its place."""
        if source == RECORD:
            return dict(enumerate(map(text_of, self.sources.records)))
        return self.sources.texts.get(source) or self.sources.column(source).values

    def _first(self, wanted: Wanted, part: Callable[[str], str] = str) -> dict[int, str]:
        """For each record, the `part` of its first source's text that has one."""
        found: dict[int, str] = {}
        for source in wanted.sources:
            parts = ((n, part(text)) for n, text in self.texts_of(source).items() if n not in found)
            found |= {number: text for number, text in parts if text}
        return found

    def _rows(self, wanted: Wanted) -> dict[int, str]:
        """How a note names each cell that says something."""
        texts = self._first(wanted, lambda text: text if re.search(r"[^\W_]|★", text) else "")
        return {number: f"row {number + 1}: {texts[number][:200]}" for number in sorted(texts)}

    def _note(self, about: str, rows: list[str], wanted: Wanted, is_warning: bool = True) -> None:
        if rows:
            self.notes.append(Note(about, tuple(rows), is_warning, wanted.name))

    def _by_language(self, cells: Mapping[int, Value]) -> dict[str, dict[int, Value]]:
        """The pages of one table may differ in language."""
        parts: dict[str, dict[int, Value]] = defaultdict(dict)
        for number, cell in cells.items():
            parts[self.sources.records[number][0].language][number] = cell
        return parts

    def _header(self, source: str) -> str:
        return source.removeprefix(HEADER) if self.sources.is_table else ""

    def _text(self, wanted: Wanted) -> dict[int, str]:
        return self._first(wanted, partial(_END_OF_THE_FIELD_BEFORE.sub, ""))

    def _name(self, wanted: Wanted) -> dict[int, str]:
        """A byline that also has a date is cut down to its names."""
        return self._first(wanted, lambda t: names_in(t) if mentions(t) else BYLINE.sub("", t))

    def _quoted(self, wanted: Wanted) -> dict[int, str]:
        return self._first(wanted, lambda text: m[1] if (m := QUOTED.search(text)) else text)

    def _link(self, wanted: Wanted) -> dict[int, str]:
        return self._addresses(wanted, self.sources.targets.get)

    def _image(self, wanted: Wanted) -> dict[int, str]:
        return self._addresses(wanted, lambda node: picture_of(node) if node.tag == "img" else "")

    def _addresses(self, wanted: Wanted, address: Callable[[Node], str | None]) -> dict[int, str]:
        found: dict[int, str] = {}
        for source in wanted.sources:
            for number, cell in self.sources.column(source).cells.items():
                addresses = (address(node) for part in cell for node in part.walk())
                if number not in found and (first := next(filter(None, addresses), "")):
                    found[number] = first
        return found

    @cached_property
    def _points(self) -> dict[str, str]:
        """For each language, the decimal mark that all the fields together show."""
        texts: dict[str, list[str]] = defaultdict(list)
        for column in self.sources.fields.values():
            for language, own in self._by_language(column.values).items():
                texts[language] += own.values()
        return {language: point_of(own) for language, own in texts.items()}

    def _amounts(self, figures: dict[int, list[str]], wanted: Wanted) -> dict[int, list[Amount]]:
        """Each record's figures, all read as one column."""
        found: dict[int, list[Amount]] = {}
        for language, own in self._by_language(figures).items():
            point = self._points.get(language) or self._given.point
            column = [text for texts in own.values() for text in texts]
            amounts = read_amounts(
                column, language, point, self._header("".join(wanted.sources[:1]))
            )
            each = iter(amounts)
            found |= {number: [next(each) for _ in texts] for number, texts in own.items()}
            shown = {point, *(amount.point for amount in amounts)} & {".", ","}
            self.style = self.style._replace(point=self.style.point or max(shown, default=""))
        return found

    def _number(self, wanted: Wanted) -> dict[int, float]:
        cells = {number: [text] for number, text in self._first(wanted).items()}
        amounts = {number: own[0] for number, own in self._amounts(cells, wanted).items()}
        for number, amount in amounts.items():
            is_in_its_unit = amount.unit.removesuffix("s") in ("", wanted.unit.removesuffix("s"))
            if wanted.unit and not is_in_its_unit:
                amounts[number] = Amount(doubt=UNREADABLE)
        rows = self._rows(wanted).items()
        self.notes += notes_on_amounts([(amounts[n], row) for n, row in rows], wanted.name)
        if self.sources.is_table and (units := {a.unit for a in amounts.values()} - {""}):
            self.notes.append(Note(f"in {' or '.join(sorted(units))}", column=wanted.name))
        return {n: amount.value for n, amount in amounts.items() if amount.value is not None}

    def _prices(self, offers: dict[int, Offer], wanted: Wanted) -> dict[int, list[Amount]]:
        return self._amounts({number: offer.prices for number, offer in offers.items()}, wanted)

    def _price(self, wanted: Wanted) -> dict[int, float]:
        prices = self._prices(offers_to_pay(self.sources, wanted.sources), wanted)
        values, rows = _values_of(prices), self._rows(wanted)
        unreadable = [Amount(doubt=UNREADABLE)]
        unread = [(prices.get(n, unreadable)[0], row) for n, row in rows.items() if n not in values]
        self.notes += notes_on_amounts(unread, wanted.name)
        several = [row for number, row in rows.items() if len(values.get(number, ())) > 1]
        self._note("cells of several prices, of which it has the lowest", several, wanted, False)
        return {number: min(own) for number, own in values.items()}

    def _old_price(self, wanted: Wanted) -> dict[int, float]:
        prices = self._prices(former_offers(self.sources, wanted.sources), wanted)
        return {number: min(own) for number, own in _values_of(prices).items()}

    def _highest_price(self, wanted: Wanted) -> dict[int, float]:
        offers = offers_to_pay(self.sources, wanted.sources)
        values = _values_of(self._prices(offers, wanted))
        return {number: max(own) for number, own in values.items() if offers[number].is_range}

    def _currency(self, wanted: Wanted) -> dict[int, str]:
        prices = self._prices(offers_to_pay(self.sources, wanted.sources), wanted).items()
        declared = self.sources.texts["declared currency"]
        signs = {n: max(price.currency for price in own) or declared.get(n) for n, own in prices}
        return {number: sign for number, sign in signs.items() if sign}

    def _rating(self, wanted: Wanted) -> dict[int, float | None]:
        rated = self._first(wanted, lambda text: text if rating_in(text) is not None else "")
        if len(rated) > 1 and {text.replace(" ", "") for text in rated.values()} == {"★" * 5}:
            rated = {}  # only a style says how many of them are filled
        # "0 reviews" stands where there is no rating.
        rows = self._rows(wanted).items()
        unread = [row for n, row in rows if n not in rated and not re.search(r": \(?0\b", row)]
        self._note("cells left empty, as they are no rating", unread, wanted)
        return {number: rating_in(text) for number, text in rated.items()}

    def dates_of(self, source: str) -> dict[int, Mention]:
        """In a column of dates each cell's first, and in running text its likeliest."""
        if source == "declared date":
            stamps = {
                n: machine_date(text, text_of(self.sources.records[n]), self.sources.language)
                for n, text in self.texts_of(source).items()
            }
            return {number: date for number, date in stamps.items() if date}
        header = self._header(source)
        found: dict[int, Mention | None] = {}
        for language, own in self._by_language(self.texts_of(source)).items():
            texts = [*own.values()]
            order = order_of(texts, language, self._given.order)
            if header or all(len(text) < 12 or is_date(text, language) for text in texts[:50]):
                dates = read_dates(texts, header, language, self._given.order)
                rows = (f"{header} {text_of(self.sources.records[n])}" for n in own)
                dates = [d and in_the_past(d, row) for d, row in zip(dates, rows, strict=True)]
            else:
                each = zip(dates_in(texts, language, order), texts, strict=True)
                dates = [max(some, key=partial(standing, text=t), default=None) for some, t in each]
            found |= zip(own, dates, strict=True)
            if not self.style.order and order_of(texts) == order != "?":
                self.style = self.style._replace(order=order)
        return {number: date for number, date in found.items() if date}

    def _date(self, wanted: Wanted) -> dict[int, str]:
        """A declared date wins where it agrees with the shown one and is more exact."""
        found: dict[int, Mention] = {}
        for source in wanted.sources:
            for number, date in self.dates_of(source).items():
                known = found.setdefault(number, date)
                if source in self.sources.texts and date.iso.startswith(known.iso):
                    found[number] = date
        rows = self._rows(wanted)
        self.notes += notes_on_dates([(date, rows[n]) for n, date in found.items()], wanted.name)
        unread = [row for number, row in rows.items() if number not in found]
        self._note("cells left empty, as they have no date with a year", unread, wanted)
        return {number: date.iso for number, date in found.items()}


TYPES: dict[str, Callable[[Reader, Wanted], dict[int, Any]]] = {
    "text": Reader._text, "quoted": Reader._quoted, "name": Reader._name, "number": Reader._number,
    "price": Reader._price, "old price": Reader._old_price, "highest price": Reader._highest_price,
    "currency": Reader._currency, "rating": Reader._rating, "date": Reader._date,
    "link": Reader._link, "image": Reader._image,
}  # fmt: skip


def _values_of(prices: dict[int, list[Amount]]) -> dict[int, set[float]]:
    values = {n: {a.value for a in own if a.value is not None} for n, own in prices.items()}
    return {number: own for number, own in values.items() if own}
