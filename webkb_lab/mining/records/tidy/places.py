"""The evidence about each place in a list's records. Every clue is a share, from 0 to 1."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import fmean, median

from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import TEXT_TAG, path_in
from webkb_lab.mining.records.regions import share_of, spread
from webkb_lab.mining.records.tidy.reading import BYLINE, Reader
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.amounts import prices_in
from webkb_lab.page.values.bare_years import is_second_date
from webkb_lab.page.values.bylines import names_in
from webkb_lab.page.values.date_columns import looks_like_years, names_a_date
from webkb_lab.page.values.dates import mentions
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, TEXT, column_type
from webkb_lab.page.values.prices import offer_in, rating_in, states_a_rating

MOST_PLACES = 400
_NEAR = 3
_NAMING = ("class", "itemprop", "rel", "data-testid", "data-test", "data-ui")
_NAME = r"[A-Z][^\s\d,]*(?: [A-Z][^\s\d,]*){1,2}"
_NAMES = re.compile(rf"(?:[Bb]y )?{_NAME}(?:(?:, |,? (?:&|and) ){_NAME})*")
_LEAD = re.compile(r"[^\W\d](?:[^\W\d]| ){1,25}?(?=:| \W{0,3}\d)")
_SAYS_BY = re.compile(rf"{BYLINE.pattern}|\d{{4}},? (?:by|von|par|por) [A-Z]")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_NO_YEARS = {"price", "count", "score", "pages"}
_NO_NAME = re.compile(r"\d+ \w|\W*$|\w+(?: [a-z]+){3}")


class Place:
    """One source, judged by a sample of its cells.

    `before` is the text that stands before it in every record, such as `by` or `Price:`.
    """

    def __init__(self, source: str, reader: Reader, before: str) -> None:
        self.source, self.reader, self.before = source, reader, before
        self.column, self.is_field = reader.sources.columns[source], source in reader.sources.fields
        self.rows = set(self.column.texts)
        self.share = len(self.rows) / reader.count
        self.sample = spread(sorted(self.rows))
        self.texts = [self.column.values[number] for number in self.sample]
        self.length = median(map(len, self.texts))
        self.distinct = len(set(self.texts)) / len(self.texts)
        self.is_constant = len(set(self.texts)) == 1 < len(self.texts)
        sources, first = reader.sources, self.sample[0]
        self._cell = self.column.cells[first][0]
        self._path = path_in(sources.records[first], self._cell, sources.parents)
        self.tags = {node.tag for node in self._path}
        # A higher heading counts a little more.
        self.in_heading = max((1.2 - int(tag[1]) / 15 for tag in self.tags & HEADINGS), default=0)
        self.is_stressed = not self.tags.isdisjoint(("b", "strong", "dt", "cite", "i", "em"))
        self.wordy, self.is_long = min(self.length, 40) / 40, self.length > 150

    def part(self, test: Callable[[str], object]) -> float:
        """The share of its texts that pass."""
        return share_of(self.texts, test)

    def matching(self, pattern: str) -> float:
        """The share that have the pattern, in `what is before⟨text⟩what follows →link`."""
        return share_of(self._in_context, re.compile(pattern).search)

    @cached_property
    def _in_context(self) -> list[str]:
        ends = (self.column.cells[number][-1] for number in self.sample)
        return [
            f"{self.before}⟨{text[:200]}⟩{end.page.text[end.end : end.end + 40]} →{link}"
            for text, end, link in zip(self.texts, ends, self.links, strict=True)
        ]

    @cached_property
    def kind(self) -> str:
        return column_type(self.texts, self.reader.sources.language)

    @cached_property
    def label(self) -> str:
        """The words that announce each value: `Price:` before it, or `Sale price` in it."""
        if self.before.endswith(":"):
            return self.before.rstrip(": ")
        leads = {lead[0] if (lead := _LEAD.match(text)) else "" for text in self.texts}
        is_label = len(leads) == 1 < len(set(self.texts)) and not self.several_prices
        return leads.pop() if is_label else ""

    @cached_property
    def words(self) -> dict[str, bool]:
        """Those of its label and boxes, and whether each is the label's or the nearest box's.

        A record's own box names no field.
        """
        boxes = [node for node in self._path if node.tag != TEXT_TAG]
        near = (boxes if len(self.reader.sources.records[0]) > 1 else boxes[:-1])[:_NEAR]
        own, *outer = [" ".join(map(n.attribute, _NAMING)) for n in near if n.attributes] or [""]
        own += f" {self.label} {'' if prices_in(self.before) else self.before[-25:]}"
        said = ((" ".join(outer), False), (own, True))
        return {word.lower(): is_own for text, is_own in said for word in _WORD.findall(text)}

    @cached_property
    def early(self) -> float:
        """1 if no text or picture comes before it in a record."""
        cells, records = self.column.cells, self.reader.sources.records
        # A cell that spans from a row above starts before its record.
        before = (max(cells[n][0].first - records[n][0].first, 0) for n in self.sample)
        return 4 / (4 + median(before))

    @cached_property
    def links(self) -> list[str]:
        """Where most of each cell leads."""

        def link(number: int, text: str) -> str:
            large = (n for n in self.column.cells[number][0].walk() if 2 * n.length > len(text))
            return next(filter(None, map(self.reader.sources.targets.get, large)), "")

        return list(map(link, self.sample, self.texts))

    @property
    def linked(self) -> float:
        return share_of(self.links, bool)

    @property
    def echoed(self) -> float:
        """How well it agrees with what a record's addresses, pictures and data call the record."""

        def agreement(number: int, text: str) -> float:
            own = Counter(re.findall(r"[^\W_]+", text.lower()))
            names = self.reader.sources.names(number)
            return max((2 * (own & n).total() / (own + n).total() for n in names), default=0)

        return fmean(map(agreement, self.sample[:8], self.texts))

    @property
    def is_text(self) -> bool:
        """Whether it is one text with letters, and no amount or date."""
        is_link = self._cell.tag == "a" and self._cell.shape.leaves <= 3
        is_one = self.is_field or is_link or self._cell.tag in HEADINGS or self._cell.leaves == 1
        has_letters = self.part(lambda text: any(map(str.isalpha, text))) >= 0.5
        return is_one and has_letters and self.length <= 300 and self.kind not in (MONEY, DATE)

    @property
    def is_prose(self) -> bool:
        return self.is_field and self.kind == TEXT and self.length >= 15

    @property
    def is_name(self) -> bool:
        if self.length > 60 or self.kind != TEXT:
            return False
        if not self.is_field:
            return self.part(lambda text: _NAMES.fullmatch(text[:200])) > 0.8
        names = (names_in(text) if mentions(text) else text for text in self.texts)
        return fmean(bool(_NO_NAME.match(name) or BYLINE.fullmatch(name)) for name in names) <= 0.5

    @property
    def is_byline(self) -> bool:
        return bool(BYLINE.fullmatch(self.before)) or self.part(_SAYS_BY.search) > 0.7

    @cached_property
    def priced(self) -> float:
        return self.part(lambda text: re.search(r"\d", text) and prices_in(text))

    @cached_property
    def offered(self) -> float:
        """Cells with a price that is not struck through, or with a bare figure."""
        if self.length > 100 or not (self.priced or self.kind == NUMBER):
            return 0
        standing = (self.column.parts[number][0] for number in self.sample)
        return fmean(bool(re.search(r"\d", text) and offer_in(text).prices) for text in standing)

    @property
    def ends_a_figure(self) -> float:
        """As the €90 of 249€90 does."""
        cells = [self.column.cells[number][0] for number in self.sample]
        return share_of(cells, lambda c: re.match(r"\d\S", c.page.text[c.start - 1 : c.start + 1]))

    @property
    def several_prices(self) -> float:
        return self.part(lambda text: len(prices_in(text)) > 1 + offer_in(text).is_range)

    @cached_property
    def starred(self) -> float:
        return self.part(lambda text: states_a_rating(text) or text[0] in "★☆⭐")

    @property
    def rated(self) -> float:
        """A figure in brackets is the number of reviews, and the same in each is a button's."""
        found = [rating_in(text) for text in self.texts if text[0] != "("]
        ratings = [rating for rating in found if rating is not None]
        return len(ratings) / len(self.texts) if len(set(ratings)) > 1 or not ratings[2:] else 0

    @cached_property
    def is_dated(self) -> bool:
        if not self.is_field or self.length > 100 or not self.part(re.compile(r"\d[\d年]").search):
            return False
        is_named = names_a_date(" ".join(self.words)) or "time" in self.tags
        may_be_years = is_named or not (self.before or self.words.keys() & _NO_YEARS)
        are_years = may_be_years and self.kind in (NUMBER, DATE) and looks_like_years(self.texts)
        dates = self.reader.dates_of(self.source).values()
        return sum(date.is_certain or are_years for date in dates) >= 0.7 * len(self.rows)

    @property
    def has_days(self) -> float:
        return share_of(self.reader.dates_of(self.source).values(), lambda date: date.day)

    @property
    def is_second_date(self) -> bool:
        """Blogs give the class `updated` to their only date."""
        number, date = min(self.reader.dates_of(self.source).items())
        lead = self.column.values[number][: date.start]
        return is_second_date(" ".join([self.before, lead, *self.words.keys() - {"updated"}]))

    def lies_in(self, others: Sequence[Column]) -> bool:
        """Whether nearly all its cells lie in those of the other columns."""

        def is_inside(number: int) -> bool:
            start, end = self.column.cells[number][0].start, self.column.cells[number][-1].end
            boxes = (other.cells[number] for other in others if number in other.cells)
            return any(box[0].start <= start and end <= box[-1].end for box in boxes)

        return share_of(self.rows, is_inside) >= 0.9

    def copies(self, other: dict[int, str]) -> bool:
        """Whether it repeats a column, or a part of one, or adds only "Add ... to compare"."""

        def repeats(number: int) -> bool:
            text, known = self.column.texts[number], other.get(number, "")
            shorter, longer = sorted((text, known), key=len)
            adds_little = len(text) < len(known) + 40
            return text == known or (len(shorter) > 10 and adds_little and shorter in longer)

        return share_of(self.rows, repeats) >= 0.9


def places_of(reader: Reader) -> list[Place]:
    """The fields in their order, and then the boxes around them."""
    places, before = [], ""
    for source, column in [*reader.sources.columns.items()][:MOST_PLACES]:
        if column.texts:
            places.append(place := Place(source, reader, before))
            before = place.texts[0] if place.is_field and len(set(place.texts)) == 1 else ""
    return places
