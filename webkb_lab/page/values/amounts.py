"""Numbers and prices. The whole column decides what a dot, a comma or a letter means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from math import log10
from statistics import fmean, pstdev
from typing import NamedTuple

import regex

from webkb_lab.base.notes import Note
from webkb_lab.page.values.vocabulary import (
    SUPERSCRIPTS,
    any_of,
    currencies,
    decimal_mark,
    in_plain_figures,
    scales,
)

LONGEST_VALUE = 60
# A mark that never parts thousands, as the Arabic one does not. The patterns have it as \0.
ONLY_DECIMAL = "\0"
UNREADABLE = "cells left empty, as they are not one number"
AMBIGUOUS = "cells left empty, as the mark may part thousands or decimals; give the language"

_DIGITS = r"(?:\d+(?:[.,'\0]\d+| \d{3}(?!\d))*|(?<![^\W\d])[.,\0]\d+)"
_NUMBER = re.compile(
    rf"(?P<before>\D*?)(?P<digits>{_DIGITS})(?:[.,:][-–]-?)?"
    rf"(?: ?[x×·] ?10(?P<tens>⁻?[⁰¹²³⁴-⁹]{{1,2}})|(?P<raised>[{SUPERSCRIPTS}]+))?(?P<after>\D*)"
)
_FOOTNOTES = re.compile(rf"(?: ?(?:\[[^\[\]]{{1,20}}\]|[*†‡§ᵃ-ᶻ]|⁽[{SUPERSCRIPTS}]+⁾))+")
# As in 1,2 M€, and in 1億2,800万.
_SIGN_SCALES = {"K": "thousand", "T": "thousand", "M": "million", "G": "bn", "B": "bn"}
_SCALED_SIGN = re.compile(r"(?<=\d) ?(K|M|G|B|T(?=€))(?=[$€£¥])")
_UNIT = r"\d[\d,]{0,5}[兆億亿万千억만천]"
_COMPOUND = re.compile(rf"(?:{_UNIT} ?){{1,4}}\d[\d,]{{0,5}}[万千만천]?")
# French shops write 19€99.
_CENTS_LAST = re.compile(rf"(?<=\d) ?€([\d{SUPERSCRIPTS}]{{2}})$")
_LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789-")
_SPELLED = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?P<mark>[{other}' ])(?:\d{{2,3}}(?P=mark))*\d{{3}})"
        rf"(?:[{point}\0]\d+(?: \d{{3}})*)?"
    )
    for point, other in (".,", ",.")
}


class Amount(NamedTuple):
    """`doubt` says why a cell with something in it has no value.

    `point` is the decimal mark that was chosen, if the cell alone could have either.
    """

    value: float | None = None
    currency: str = ""
    unit: str = ""
    doubt: str = ""
    point: str = ""


class Written(NamedTuple):
    """The parts of one cell. `word` follows the digits, as a scale or a unit.

    `is_attached` tells `1.2M` from `300 K` and `100m`, whose letters are more likely units.
    """

    digits: str
    sign: int
    is_bracketed: bool
    currency: str
    word: str
    is_attached: bool
    raised: str
    tens: int

    def by(self, point: str) -> Decimal | None:
        """Its digits, if they can have that decimal mark."""
        if not _SPELLED[point].fullmatch(self.digits):
            return None
        return Decimal(re.sub(r"[,\0]", ".", re.sub(rf"[^\d{point}\0]", "", self.digits)))


@cache
def _currency() -> regex.Pattern[str]:
    return regex.compile(currencies())


@lru_cache(maxsize=50_000)
def written(cell: str) -> Written | None:
    """None unless it has one number, with only a sign or a currency before it."""
    text = _FOOTNOTES.sub("", in_plain_figures(cell)).strip() if len(cell) <= LONGEST_VALUE else ""
    text = _COMPOUND.sub(_summed, _SCALED_SIGN.sub(lambda m: f" {_SIGN_SCALES[m[1]]} ", text))
    text = _CENTS_LAST.sub(lambda m: f"{ONLY_DECIMAL}{m[1].translate(_LOWERED)}€", text)
    if not (match := _NUMBER.fullmatch(text)):
        return None
    before, after = match["before"], match["after"].rstrip(f"{SUPERSCRIPTS}, ")
    is_bracketed = "(" in before and ")" in after
    if is_bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    signs = _currency().findall(f"{before}0{after}")
    before, after = _currency().sub("", before), _currency().sub("", after)
    lead, word = before.replace(" ", ""), " ".join(after.split()).strip(".")
    if lead not in ("", "+", "#", "-", "–"):
        return None
    sign = -1 if lead in ("-", "–") or after[:1] == word == "-" else 1
    raised = (match["raised"] or "").translate(_LOWERED)
    currency = max(signs, key=len, default="")
    is_attached = after[:1] != " " and word not in ("m", "mm")
    word = "" if after[:1] == word == "-" else word.lower().removesuffix(" de")
    digits, power = match["digits"], int((match["tens"] or "0").translate(_LOWERED))
    # As in 1.2k views.
    if is_attached and (counted := re.fullmatch(r"([kmb]) (\w{3,}s)", word)):
        word, power = counted[2], power + scales("")[counted[1]]
    return Written(digits, sign, is_bracketed, currency, word, is_attached, raised, power)


def _summed(match: re.Match[str]) -> str:
    parts = re.findall(r"([\d,]+)([^\d, ]?)", match[0])
    return str(sum(int(n.replace(",", "")) * 10 ** scales("").get(w, 0) for n, w in parts))


def is_currency(text: str) -> bool:
    return _currency().fullmatch(text) is not None


@cache
def _price() -> regex.Pattern[str]:
    scale = rf"(?: ?(?i:{any_of(scales(''))})\.?(?![A-Za-z]))?"
    number, sign = rf"(?:{_COMPOUND.pattern}|{_DIGITS}(?:[.,:][-–]-?)?{scale})", currencies()
    return regex.compile(rf"{sign} ?{number}|(?<![\d.,]){number} ?{sign}(?!\d)")


def prices_in(text: str) -> list[regex.Match[str]]:
    """The numbers with a currency in running text."""
    return list(_price().finditer(in_plain_figures(text)))


def point_of(cells: Iterable[str]) -> str:
    """The decimal mark that some of the cells can only have: none, one, or both."""
    found = filter(None, map(written, cells))
    possible = ("".join(point for point in ".," if one.by(point) is not None) for one in found)
    return "".join(sorted({points for points in possible if len(points) == 1}))


def read_amounts(
    cells: Sequence[str], language: str = "", point: str = "", header: str = ""
) -> list[Amount]:
    """One for each cell.

    Parameters
    ----------
    point : the decimal mark of the rest of the table, for a column that does not show its own.
    header : if it names a scale, as `in millions` does, all cells are given in that scale.
    """
    parts = list(map(written, cells))
    found = list(filter(None, parts))
    own = point_of(cells)
    point = own or _point_by_form(found, point if len(point) == 1 else decimal_mark(language))
    powers, raised = _scales_in(found, language), _meaning_of_raised(found)
    # Accounts put losses in brackets. Counts that all have them, as those of reviews, are none.
    is_count = (one.is_bracketed and not one.currency for one in found)
    is_ledger = not all(is_count) or bool(header and not all(o.digits.isdecimal() for o in found))
    scale = _scale_of(header, language)
    units = [one.word for one in found if one.word not in powers]
    usual = max(sorted(set(units)), key=units.count, default="") if len(set(units)) < 20 else ""

    def amount(cell: str, one: Written | None) -> Amount:
        if one is None:
            return Amount(doubt=UNREADABLE if any(map(str.isalnum, cell)) else "")
        values = {mark: value for mark in ".," if (value := one.by(mark)) is not None}
        unit = "" if one.word in powers else one.word
        is_usual = unit.removesuffix("s") == usual.removesuffix("s") and not one.currency
        if not values or not (unit in ("", "%") or is_usual):
            return Amount(doubt=UNREADABLE)
        is_either = len(set(values.values())) > 1
        if is_either and point not in values:
            return Amount(doubt=AMBIGUOUS)
        value = values.get(point, next(iter(values.values())))
        may_have_cents = raised == "cents" or (one.currency and value == int(value))
        if may_have_cents and re.fullmatch(r"\d\d", one.raised):
            value += Decimal(one.raised) / 100
        elif raised == "power" and one.raised:
            value **= int(one.raised)
        sign = -1 if one.is_bracketed and is_ledger else one.sign
        value = sign * value.scaleb(one.tens + powers.get(one.word, scale) - scale)
        return Amount(float(value), one.currency, unit, point=point if is_either else "")

    return list(map(amount, cells, parts))


def notes_on_amounts(read: Sequence[tuple[Amount, str]], column: str) -> Iterator[Note]:
    """The cells without a value. Each amount is given with the words that name its cell."""
    for doubt in (UNREADABLE, AMBIGUOUS):
        if texts := tuple(text for amount, text in read if amount.doubt == doubt):
            yield Note(doubt, texts, True, column)


def _point_by_form(found: list[Written], expected: str) -> str:
    """For a column in which each mark has three digits after it, and could be either."""
    marked = [one for one in found if one.by(".") != one.by(",")]
    marks = {one.digits[-4] for one in marked}
    if len(marks) != 1:
        return expected
    mark = marks.pop()
    parting_thousands = "," if mark == "." else "."
    if expected == parting_thousands or (not expected and mark == ","):
        return parting_thousands

    def spread(point: str) -> float:
        return pstdev(log10(value) for one in found if (value := one.by(point)))

    # Whoever leaves out the decimals of 850 does not write those of 1.200, nor of $1.200.
    with_zeros = {one for one in marked if one.digits.endswith("0")}
    if with_zeros and any(one.digits.isdecimal() and int(one.digits) for one in found):
        is_closer = spread(parting_thousands) < spread(mark)
        return parting_thousands if is_closer or not expected else expected
    if all(one.currency and one in with_zeros for one in marked):
        return "" if expected else parting_thousands
    return expected


def _scales_in(found: list[Written], language: str) -> dict[str, int]:
    """`m` is a million beside a currency or a `k`, and else a metre. So with `300 K` and `mm`."""
    known = scales(language)
    scaled = [one for one in found if one.word in known]
    letters = {one.word for one in scaled}
    is_shown = len(letters - {"mm"}) > 1 or any(one.currency for one in found)
    has_units = any(one.word.isalpha() and one.word not in known for one in found)
    words = {word for word in letters if len(word) > 2 or not word.isascii()}
    words |= letters & {"bn", "tn"}
    if not has_units:
        words |= {one.word for one in scaled if is_shown or one.is_attached}
    return {word: known[word] for word in words}


def _scale_of(header: str, language: str) -> int:
    """A single letter counts only beside a currency, as in `€m`."""
    if re.search(r"(?<!\d)0{3}s?\b", header):
        return 3
    known, has_currency = scales(language), _currency().search(header)
    words = regex.findall(r"\p{L}+", _currency().sub(" ", header).lower())
    powers = (
        known.get(w) or known.get(w.removesuffix("s")) for w in words if w[1:] or has_currency
    )
    return next(filter(None, powers), 0)


def _meaning_of_raised(found: list[Written]) -> str:
    """Raised digits are footnotes, unless most cells have them as cents or as powers."""
    raised = [one for one in found if one.raised]
    if 2 * len(raised) <= len(found):
        return ""
    is_small = all(re.fullmatch(r"-?\d\d?", one.raised) for one in raised)
    if is_small and {one.digits for one in raised} in ({"10"}, {"2"}):
        return "power"
    are_cents = fmean(bool(re.fullmatch(r"00|[2-9][059]", one.raised)) for one in raised) >= 0.5
    return "cents" if are_cents else ""
