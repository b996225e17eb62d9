"""What a reader sees and the bare text lacks: raised and struck figures, controls and icons."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from webkb_lab.mining.records.node import Node
from webkb_lab.page.values.amounts import is_currency
from webkb_lab.page.values.ratings import RATING_WORDS, states_a_rating
from webkb_lab.page.values.vocabulary import SUPERSCRIPTS

_RAISED = str.maketrans("0123456789-−", f"{SUPERSCRIPTS}⁻")
_WHOLE_PRICE = re.compile(r"(?P<sign>[^\d\s]{0,4}) ?(?P<digits>\d+(?:[.,]\d{3})*)$")
_RAISING = re.compile(r"(?i)vertical-align: ?super|\b(?:sup|superscript|footnote)\b")
_CENTS = re.compile(r"(?i)cents?\b|fraction|decimal")
_STRUCK = re.compile(
    r"(?<!hover:)line-through|strike-?through|price[-_]*(?:old|was|compare|original|strike)"
    r"|(?:old|was|compare|original|previous|strike)[-_]*(?:at[-_]?)?price",
    re.IGNORECASE,
)
_RATED = re.compile(r"rating|(?<![a-z])stars?(?![a-z])", re.IGNORECASE)
_RATING_CLASS = re.compile(r"(?:rating|stars?)[-_]*([0-5])(?:[-_.]?([05]))?")
_LABELS = ("aria-label", "alt", "title")
_UNSHOWN_INPUTS = ("hidden", "password", "submit", "button", "reset", "image", "file")
_LONGEST_LABEL = 60


def is_struck(node: Node) -> bool:
    if node.tag in ("s", "del", "strike"):
        return True
    looks = f"{node.attribute('class')} {node.attribute('style')}" if node.attributes else ""
    return _STRUCK.search(looks) is not None


def facts_of(attributes: dict[str, str | None]) -> tuple[tuple[str, str], ...]:
    """Its `itemprop` with the value meant for machines, or the time that its tip shows."""
    value = attributes.get("content") or attributes.get("datetime")
    if not value and re.match(r"\d{4}-\d\d-\d\dT", attributes.get("title") or ""):
        return (("datetime", attributes["title"] or ""),)
    name = attributes.get("itemprop") or "datetime" * ("datetime" in attributes)
    return ((name, value),) if name and value else ()


def set_off(piece: str, before: str, opened: Sequence[Node], closed: Sequence[Node]) -> str:
    """A text as it must follow `before`, so that two figures never run together as one.

    `closed` are the elements that ended between the two, and `opened` those that began.
    """
    text, follows_digit = piece.strip(), before[-1].isdecimal()
    if not follows_digit and not opened:
        return piece
    tags = {node.tag for node in opened}
    looks = " ".join(f"{node.attribute('class')} {node.attribute('style')}" for node in opened)
    touches, is_raised = piece == text, "sup" in tags or _RAISING.search(looks) is not None
    is_apart = touches and any(map(is_struck, [*opened, *closed]))
    is_mark = "a" in tags and (is_raised or (follows_digit and touches and len(text) < 3))
    if follows_digit and (touches or is_raised) and re.fullmatch(r"\d\d", text):
        price = _WHOLE_PRICE.search(before)
        has_sign = price and any(is_currency(price["sign"][at:]) for at in range(4))
        if price and (has_sign or _CENTS.search(looks)) and not (is_apart or is_mark):
            return f"{',' if '.' in price['digits'] else '.'}{text}"
    if (is_raised or is_mark) and not re.search(r"\d[.,]$", before):
        return _raised(piece, follows_digit, is_linked=is_mark)
    is_styled = any(node.classes for node in opened)
    if follows_digit and touches and (text[0].isdecimal() or is_currency(text[0])):
        # A counter has a like box for each digit, and a search marks a part of a number.
        is_counter = closed and len(text) == 1 and opened and opened[0].classes == closed[0].classes
        is_found = tags & {"mark", "em"} or re.search("(?i)highlight|match", looks)
        are_two = opened and (closed or is_styled) and not (is_counter or is_found)
        return kept_apart(f" {text}") if is_apart or are_two else text
    # Styles set a brand apart from the name after it.
    is_new_word = closed and is_styled and before[-1].islower() and piece[0].isupper()
    return f" {piece}" if is_new_word else piece


def kept_apart(piece: str) -> str:
    """After a figure and one space, three digits would read as its thousands. They get two."""
    return f" {piece}" if re.match(r" \d{3}(?!\d)", piece) else piece


def _raised(piece: str, follows_digit: bool, is_linked: bool) -> str:
    text = piece.strip()
    if re.fullmatch(r"[-−]?[0-9]+", text):
        return f"[{text}]" if is_linked else text.translate(_RAISED)
    is_mark = re.fullmatch(r"\(\w{1,2}\)|\d+(?:, ?\d+)+|[a-df-np-z]", text)
    return f"[{text}]" if is_mark and (follows_digit or is_linked) else piece


def value_shown(element: LexborNode, in_a_cell: bool, under_a_header: bool) -> str:
    """That of an element without text: a control's, a rating's, or the icon's that fills a cell.

    A linked icon in a table without headers is a button.
    """
    attributes = element.attributes
    if element.tag == "select":
        chosen = element.css("option[selected]") or element.css("option")[:1]
        return ", ".join(option.text().strip() for option in chosen)
    if element.tag == "input":
        kind = (attributes.get("type") or "").lower()
        if kind in ("checkbox", "radio"):
            return ("yes" if "checked" in attributes else "no") if in_a_cell else ""
        return "" if kind in _UNSHOWN_INPUTS else attributes.get("value") or ""
    if element.tag in ("progress", "meter"):
        return attributes.get("value") or ""
    if element.tag in ("td", "th") and not element.css_first(
        "table" if under_a_header else "table, a, button"
    ):
        icons = [*element.css("[aria-label], [alt], [title], svg")[:5], element]
        if label := next(filter(None, map(_label_of, icons)), ""):
            return label
    return _rating_of(element) if attributes else ""


def _label_of(element: LexborNode) -> str:
    labels = [element.attrs.get(name) or "" for name in _LABELS]
    labels += [title.text() for title in element.css("title")] if element.tag == "svg" else []
    return next((label for label in map(str.strip, labels) if 0 < len(label) <= _LONGEST_LABEL), "")


def _rating_of(element: LexborNode) -> str:
    label, classes = _label_of(element), element.attrs.get("class") or ""
    if states_a_rating(label):
        return label
    if not _RATED.search(classes):
        return ""
    stated = (label, *(element.attrs.get(name) or "" for name in ("data-rating", "data-score")))
    found = [text for text in stated if re.fullmatch(r"\d\d?(?:[.,]\d+)?", text)]
    for name in classes.split():
        match = _RATING_CLASS.fullmatch(name.lower().removeprefix("a-"))
        found += (
            [".".join(filter(None, match.groups()))] if match and not _is_one_star(element) else []
        )
        found += [name] if name.lower() in RATING_WORDS else []
    return next(iter(found), "")


def _is_one_star(element: LexborNode) -> bool:
    """`star-2` between `star-1` and `star-3` is a place in the row, and no rating."""
    siblings = element.parent.iter() if element.parent else ()
    return (
        sum(
            _RATING_CLASS.search(s.attrs.get("class") or "") is not None
            for s, _ in zip(siblings, range(6), strict=False)
        )
        > 2
    )
