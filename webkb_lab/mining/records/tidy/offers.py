"""The prices of each record, as the page writes them: declared, in a table's cell, or on a card."""

from collections.abc import Iterator, Sequence

from webkb_lab.mining.records.tidy.sources import Sources
from webkb_lab.page.values.amounts import ONLY_DECIMAL
from webkb_lab.page.values.prices import Offer, offer_in, range_around

Offers = Iterator[tuple[int, Offer]]


def offers_to_pay(sources: Sources, names: Sequence[str]) -> dict[int, Offer]:
    shown = _in_cells if sources.is_table else _on_cards
    offers = ((_declared if name in sources.texts else shown)(sources, name) for name in names)
    return _first_of(sources, offers)


def former_offers(sources: Sources, names: Sequence[str]) -> dict[int, Offer]:
    return _first_of(sources, (_former(sources, name) for name in names))


def _first_of(sources: Sources, each: Iterator[Offers]) -> dict[int, Offer]:
    """From each record's first source that has a price. A table's cell must say no more."""
    found: dict[int, Offer] = {}
    for number, offer in (pair for offers in each for pair in offers):
        is_whole = not offer.rest and (offer.is_range or len(offer.prices) == 1)
        if offer.prices and (is_whole or not sources.is_table):
            found.setdefault(number, offer)
    return found


def _declared(sources: Sources, name: str) -> Offers:
    """For machines a point is always decimal, and the currency stands apart."""
    for number, text in sources.texts[name].items():
        sign = sources.texts["declared currency"].get(number, "")
        yield number, offer_in(f"{text.replace('.', ONLY_DECIMAL)} {sign}", sources.language)


def _in_cells(sources: Sources, name: str) -> Offers:
    for number, (standing, _) in sources.column(name).parts.items():
        yield number, offer_in(standing, sources.language)


def _on_cards(sources: Sources, name: str) -> Offers:
    """A bare price may be one end of a range whose other end is in the next box."""
    column = sources.column(name)
    for number, (text, struck) in column.parts.items():
        if not struck and not offer_in(text, sources.language).rest.strip("-– "):
            cell = column.cells[number]
            text = range_around(cell[0].page.text, cell[0].start, cell[-1].end) or text
        if not text.startswith(("-", "–", "−")):  # a saving
            yield number, offer_in(text, sources.language)


def _former(sources: Sources, name: str) -> Offers:
    """The prices after a word such as `was`, or else those that are struck through."""
    for number, (standing, struck) in sources.column(name).parts.items():
        told = offer_in(standing, sources.language).former
        yield number, Offer([*told], False, "") if told else offer_in(struck, sources.language)
