"""What a reader sees and the bare text lacks: raised and struck figures, controls and icons."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from turbohtml import Element

from webkb_lab.mining.records.node import Node
from webkb_lab.page.values.amounts import is_currency
from webkb_lab.page.values.prices import RATING_WORDS, states_a_rating
from webkb_lab.page.values.vocabulary import SUPERSCRIPTS

_RAISED = str.maketrans("0123456789-−", f"{SUPERSCRIPTS}⁻")
_WHOLE_PRICE = re.compile(r"(?P<sign>[^\d\s]{0,4}) ?(?P<digits>\d+(?:[.,]\d{3})*)$")
_LOOKS = {
    "raised": re.compile(r"vertical-align: ?super|\b(?:sup|superscript|footnote)\b"),
    "cents": re.compile(r"cents?\b|fraction|decimal"),
    "found": re.compile("highlight|match"),
    "struck": re.compile(r"(?<!hover:)line-through|strike-?through"),
    "former": re.compile(
        r"price[-_]*(?:old|was|compare|original|strike)"
        r"|(?:old|was|compare|original|previous|strike|list)[-_]*(?:at[-_]?)?price"
    ),
}
_RATED = re.compile(r"rating|(?<![a-z])stars?(?![a-z])", re.IGNORECASE)
_RATING_CLASS = re.compile(r"(?:rating|stars?)[-_]*([0-5])(?:[-_.]?([05]))?")
_LABELS = ("aria-label", "alt", "title")
_UNSHOWN_INPUTS = ("hidden", "password", "submit", "button", "reset", "image", "file")
_LONGEST_LABEL = 60


@lru_cache(maxsize=20_000)
def looks_of(classes: str, style: str) -> frozenset[str]:
    """Those of the `_LOOKS` that an element seems to have."""
    said = f"{classes} {style}".lower()
    return frozenset(look for look, pattern in _LOOKS.items() if pattern.search(said))


def is_struck(node: Node, by_name: bool = True) -> bool:
    is_named = by_name and "former" in node.looks
    return is_named or node.tag in ("s", "del", "strike") or "struck" in node.looks


@dataclass(slots=True)
class Seam:
    """Where a `piece` of text follows the text `before` it, with tags between the two.

    `closed` are the elements that ended there, and `opened` those that began.
    """

    before: str
    piece: str
    closed: Sequence[Node]
    opened: Sequence[Node]

    def as_shown(self) -> str:
        """The piece as it must be written, so that two figures never run together as one."""
        if not (self._follows_digit or self._is_raised or self._are_two_words):
            return self.piece
        if cents := self._as_cents():
            return cents
        if (self._is_raised or self._is_note_link) and not re.search(r"\d[.,]$", self.before):
            return self._as_raised()
        if self._are_two_figures:
            return kept_apart(f" {self.piece}")
        return f" {self.piece}" if self._are_two_words else self.piece

    def _as_cents(self) -> str:
        """The 99 of `$12<sup>99</sup>`, with a decimal mark."""
        digits = self.piece.strip()
        if not (self._follows_digit and len(digits) == 2 and digits.isdecimal()):
            return ""
        if not (self._touches or self._is_raised) or self._parts_struck or self._is_note_link:
            return ""
        if not (price := _WHOLE_PRICE.search(self.before)):
            return ""
        has_sign = any(is_currency(price["sign"][at:]) for at in range(4))
        mark = "," if "." in price["digits"] else "."
        return mark + digits if has_sign or self._looks("cents") else ""

    def _as_raised(self) -> str:
        """A power in raised digits, or a footnote's mark in brackets."""
        text, is_link = self.piece.strip(), self._is_note_link
        if re.fullmatch(r"[-−]?[0-9]+", text):
            return f"[{text}]" if is_link else text.translate(_RAISED)
        is_mark = re.fullmatch(r"\(\w{1,2}\)|\d+(?:, ?\d+)+|[a-df-np-z]", text)
        return f"[{text}]" if is_mark and (self._follows_digit or is_link) else self.piece

    @property
    def _are_two_figures(self) -> bool:
        first, closed, opened = self.piece[0], self.closed, self.opened
        if not (
            self._follows_digit and self._touches and (first.isdecimal() or is_currency(first))
        ):
            return False
        if self._parts_struck:
            return True
        # A search marks a part of a number, and a counter has a like box for each digit.
        if not opened or self._opens("mark", "em") or self._looks("found"):
            return False
        if closed:
            return len(self.piece) > 1 or opened[0].classes != closed[0].classes
        return self._is_styled

    @property
    def _are_two_words(self) -> bool:
        """Styles set a brand apart from the name after it."""
        changes_case = self.before[-1].islower() and self.piece[0].isupper()
        return changes_case and bool(self.closed) and self._is_styled

    @property
    def _follows_digit(self) -> bool:
        return self.before[-1].isdecimal()

    @property
    def _touches(self) -> bool:
        return self.piece[0] != " "

    @property
    def _is_styled(self) -> bool:
        return any(node.classes for node in self.opened)

    @property
    def _is_raised(self) -> bool:
        return any(node.tag == "sup" or "raised" in node.looks for node in self.opened)

    @property
    def _is_note_link(self) -> bool:
        is_attached = self._follows_digit and self._touches and len(self.piece) < 3
        return self._opens("a") and (is_attached or self._is_raised)

    @property
    def _parts_struck(self) -> bool:
        return self._touches and any(map(is_struck, [*self.opened, *self.closed]))

    def _opens(self, *tags: str) -> bool:
        return any(node.tag in tags for node in self.opened)

    def _looks(self, look: str) -> bool:
        return any(look in node.looks for node in self.opened)


def kept_apart(piece: str) -> str:
    """After a figure and one space, three digits would read as its thousands. They get two."""
    return f" {piece}" if re.match(r" \d{3}(?!\d)", piece) else piece


def value_shown(element: Element, in_a_cell: bool, under_a_header: bool) -> str:
    """That of an element without text: a control's, a rating's, or the icon's that fills a cell."""
    match element.tag:
        case "select":
            chosen = element.select("option[selected]") or element.select("option")[:1]
            return ", ".join(option.text.strip() for option in chosen)
        case "textarea":
            return element.text
        case "input":
            kind = (element.attr("type") or "").lower()
            if kind in ("checkbox", "radio"):
                return ("yes" if "checked" in element.attrs else "no") if in_a_cell else ""
            return "" if kind in _UNSHOWN_INPUTS else element.attr("value") or ""
        case "progress" | "meter":
            return element.attr("value") or ""
        case "td" | "th":
            return _icon_in(element, under_a_header) or _rating_of(element)
    return _rating_of(element)


def _icon_in(cell: Element, under_a_header: bool) -> str:
    """A linked icon in a table without headers is a button."""
    if cell.select_one("table" if under_a_header else "table, a, button"):
        return ""
    icons = [cell, *cell.select("[aria-label], [alt], [title], svg")[:5]]
    return next(filter(None, map(_label_of, icons)), "")


def _label_of(element: Element) -> str:
    labels = [element.attr(name) or "" for name in _LABELS]
    if element.tag == "svg":
        labels += [title.text for title in element.iter_elements("title")]
    return next((label for label in map(str.strip, labels) if 0 < len(label) <= _LONGEST_LABEL), "")


def _rating_of(element: Element) -> str:
    label, classes = _label_of(element), element.attr("class") or ""
    if label and states_a_rating(label) and element.tag != "button":
        return label
    if not _RATED.search(classes):
        return ""
    for stated in (label, element.attr("data-rating"), element.attr("data-score")):
        if stated and re.fullmatch(r"\d\d?(?:[.,]\d+)?", stated):
            return stated
    for name in classes.split():
        stars = _RATING_CLASS.fullmatch(name.lower().removeprefix("a-"))
        if stars and not _is_one_star(element):
            return ".".join(filter(None, stars.groups()))
        if name.lower() in RATING_WORDS:
            return name
    return ""


def _is_one_star(element: Element) -> bool:
    """`star-2` between `star-1` and `star-3` is a place in the row, and no rating."""
    row = islice((one for one in element.parent or () if isinstance(one, Element)), 6)
    return sum(bool(_RATING_CLASS.search(one.attr("class") or "")) for one in row) > 2
