"""A record's prices, among its savings, postage and labels; and its rating."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from webkb_lab.page.values.amounts import prices_in, written
from webkb_lab.page.values.vocabulary import in_plain_figures, scales

RATING_WORDS = {word: n for n, word in enumerate("zero one two three four five".split())}
_SCORE = r"(?<![\d.,/])(\d\d?(?:[.,]\d{1,8})?)"
_STATED = re.compile(
    rf"{_SCORE}(?: stars?)? ?(?:out of|/|von|sur|de|su|van|of) ?(?:5|10)(?:[.,]0)?"
    r"(?= ?(?:$|[.,()]\D|[.(]|stars?|stern|étoile|estrel|stell|sterr|rating|based))"
    rf"|{_SCORE}[ -]?(?:stars?(?: rating)?|sterne?n?|étoiles?|estrellas?|★|⭐)(?=$|[.,(]| [\d(])"
    rf"|{_SCORE} (?:avg|average) rating"
    rf"|\b(?:rated|rating|bewertung):? {_SCORE}(?![\d,.]?\d)",
    re.IGNORECASE,
)
_BARE = re.compile(r"(?:[★☆⭐] ?)*(\d\d?(?:[.,]\d\d?)?)(?: ?\(.*\)| (?:avg|average)\b.*)?")
_LONGEST = 100
_FORMER = re.compile(
    r"(?i)\b(?:was|rrp|msrp|uvp|statt|originally|compared? (?:to|at)|"
    r"(?:list|old|original) price)\W*$|(?:通常価格|定価|原价)\W*$"
)
_BEFORE_ANOTHER_AMOUNT = re.compile(
    r"(?i)(?:save|saving|over|shipping|delivery|plus|zzgl|dont|incl\w*|inkl|\+|^-)\W*$"
)
_AFTER_ANOTHER_AMOUNT = re.compile(
    r" ?(?:(?i:off|shipping|delivery|deposit|pfand|per)\b|/ ?[a-z\d])"
)
_NEAR = 20
_TO = r" ?(?:[-–—~]|to|bis|à) ?"


def states_a_rating(text: str) -> bool:
    return len(text) <= _LONGEST and _STATED.search(text) is not None


def rating_in(text: str) -> float | None:
    """Also of a bare figure or word, so the caller must know that the text is a rating."""
    if match := _STATED.search(text[:_LONGEST]) or _BARE.fullmatch(text):
        score = float(next(filter(None, match.groups())).replace(",", "."))
        return score if score <= 10 else None
    if re.fullmatch(r"[★⭐]*½?☆*", stars := re.sub(r"[\s\ufe0f]", "", text)) and stars:
        return len(stars.rstrip("☆½")) + 0.5 * ("½" in stars)
    return RATING_WORDS.get(text.lower())


class Offer(NamedTuple):
    """`prices` are texts of one amount each, and `rest` is all else that the text says.

    `former` are those that a word such as `was` comes before.
    """

    prices: list[str]
    is_range: bool
    rest: str
    former: tuple[str, ...] = ()


@lru_cache(maxsize=50_000)
def offer_in(text: str, language: str = "") -> Offer:
    # What `mil` means is not sure, so it stays with its figure and is reported.
    if (one := written(text)) and (one.word in ("", "%", "mil") or one.word in scales(language)):
        return Offer([text], False, "")
    text = in_plain_figures(text)
    found = prices_in(text)
    labels = {match: text[max(match.start() - 20, 0) : match.start()] for match in found}
    is_range = len(found) == 2 and re.fullmatch(_TO, text[found[0].end() : found[1].start()])
    if (is_range or len(found) == 1) and _FORMER.search(labels[found[0]]):
        return Offer([], False, "", (found[0][0],))
    if len(found) == 1:
        before, price, after = text[: found[0].start()], found[0][0], text[found[0].end() :]
        # In $10-20 and 10-20 €, one figure has no sign of its own, and in $1-2M no scale.
        other = re.fullmatch(rf"{_TO}([\d.,]+)", after) or re.fullmatch(rf"([\d.,]+){_TO}", before)
        if other and (end := written(price)) and not end.word:
            return Offer([price, other[1]], True, "")
        if re.match(rf"{_TO}\d", after) or re.search(rf"\d{_TO}$", before):
            return Offer([], False, text)
    if is_range:
        rest = text[: found[0].start()] + text[found[1].end() :]
        return Offer([match[0] for match in found], True, rest.strip())
    former = [match for match in found if _FORMER.search(labels[match])]
    asked = [m for m in found if m not in former and not _BEFORE_ANOTHER_AMOUNT.search(labels[m])]
    outside = [match for match in asked if not labels[match].endswith("(")]
    own = [m for m in outside if not _AFTER_ANOTHER_AMOUNT.match(text, m.end())] or asked[:1]
    for match in [*own, *former]:
        text = text.replace(match[0], "", 1)
    return Offer([m[0] for m in own], False, text.strip(), tuple(m[0] for m in former))


def range_around(text: str, start: int, end: int) -> str:
    """The range of prices that a short stretch of the text is one end of, if there is one."""
    low = max(start - _NEAR, 0)
    near = text[low : end + _NEAR] if end - start < _NEAR else ""
    for first, second in pairwise(prices_in(near) if "-" in near or "–" in near else ()):
        is_inside = first.start() <= start - low + 1 and end - low <= second.end()
        if is_inside and re.fullmatch(" [-–] |[-–]", near[first.end() : second.start()]):
            return near[first.start() : second.end()]
    return ""
