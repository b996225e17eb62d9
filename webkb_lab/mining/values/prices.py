"""The prices in a text that may also have savings, postage and labels."""

import re
from typing import NamedTuple

from webkb_lab.mining.values.amounts import prices_in, written
from webkb_lab.mining.values.vocabulary import in_plain_figures, scales

_BEFORE_ANOTHER_AMOUNT = re.compile(
    r"(?i)(?:save|saving|over|shipping|delivery|[+(]|(?<![\d ])-|^-)\W*$"
)
_AFTER_ANOTHER_AMOUNT = re.compile(r"(?i) ?(?:off\b|shipping|delivery|/|per\b)")
_TO = r" ?(?:[-–—~]|to|bis|à) ?"


class Offer(NamedTuple):
    """`prices` are texts of one amount each, and `rest` is all else that the text says."""

    prices: list[str]
    is_range: bool
    rest: str


def offer_in(text: str, language: str = "") -> Offer:
    # What `mil` means is not sure, so it stays with its figure and is reported.
    if (one := written(text)) and (one.word in ("", "%", "mil") or one.word in scales(language)):
        return Offer([text], False, "")
    text = in_plain_figures(text)
    found = prices_in(text)
    if len(found) == 1:
        # In $10-20 and 10-20 €, one figure has no sign of its own, and in $1-2M no scale.
        before, price, after = text[: found[0].start()], found[0][0], text[found[0].end() :]
        other = re.fullmatch(rf"{_TO}([\d.,]+)", after) or re.fullmatch(rf"([\d.,]+){_TO}", before)
        if re.match(rf"{_TO}\d", after) or re.search(rf"\d{_TO}$", before):
            is_plain = other and (end := written(price)) and not end.word
            return (
                Offer([price, other[1]], True, "") if other and is_plain else Offer([], False, text)
            )
    if len(found) == 2 and re.fullmatch(_TO, text[found[0].end() : found[1].start()]):
        rest = text[: found[0].start()] + text[found[1].end() :]
        return Offer([match[0] for match in found], True, rest.strip())
    own = [
        match[0]
        for match in found
        if not _BEFORE_ANOTHER_AMOUNT.search(text[max(match.start() - 12, 0) : match.start()])
        and not _AFTER_ANOTHER_AMOUNT.match(text, match.end())
    ] or [match[0] for match in found[:1]]
    for price in own:
        text = text.replace(price, "", 1)
    return Offer(own, False, text.strip())
