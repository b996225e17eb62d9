"""Which place in a list's records has the title, the price, the date and the other roles.

Each role has a function that scores one `Place`, with 0 where it cannot have that role.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from statistics import fmean, median

from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import TEXT_TAG, path_in
from webkb_lab.mining.records.regions import share_of, spread
from webkb_lab.mining.records.tidy.reading import BYLINE, QUOTED, Reader, Wanted
from webkb_lab.mining.records.tidy.sources import RECORD
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.amounts import prices_in, written
from webkb_lab.page.values.bare_years import is_second_date
from webkb_lab.page.values.date_columns import looks_like_years, names_a_date
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, TEXT, column_type
from webkb_lab.page.values.prices import offer_in, rating_in, states_a_rating

_NEAR, _MOST_PLACES = 3, 400
_NAMING = ("class", "itemprop", "rel", "data-testid", "data-test", "data-ui")
# Words of labels and class names.
_AUTHOR = {"author", "authors", "byline", "poster", "vcard", "username", "user", "reviewer"}
_TITLE = {"title", "name", "headline", "titlelink", "subject"}
_PRICE = {"price", "prices", "preis", "prix", "precio", "prijs", "cost"}
_PRICE_TO_PAY = {"sale", "special", "final", "current", "now", "reduced"}
_RATING = {"rating", "ratings", "stars", "star"}
_SUMMARY = {"description", "desc", "summary", "excerpt", "snippet", "dek", "teaser"}
_ANOTHER_AMOUNT = re.compile(
    r"(?i)\b(?:save|saving|off|shipping|delivery|was|rrp|msrp|compared?|unit)\b"
)
_NO_NAME = re.compile(r"\d+ \w|\W*$|\w+(?: [a-z]+){3}")
_PROFILE = re.compile(r"/(?:authors?|users?|members?|profiles?|u|by)[/?_]|memberlist")


class Place:
    """The evidence about one source, from a sample of its cells.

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
        self.label = before if before.endswith(":") else ""
        sources, first = reader.sources, self.sample[0]
        self._path = path_in(sources.records[first], self.column.cells[first][0], sources.parents)
        self.tags = {node.tag for node in self._path}

    def part(self, test: Callable[[str], object]) -> float:
        """The share of its texts that pass."""
        return share_of(self.texts, test)

    @cached_property
    def kind(self) -> str:
        return column_type(self.texts, self.reader.sources.language)

    @cached_property
    def priced(self) -> float:
        return self.part(lambda text: re.search(r"\d", text) and prices_in(text))

    @cached_property
    def start(self) -> float:
        """How many texts and pictures come before it in a record."""
        cells, records = self.column.cells, self.reader.sources.records
        return median(cells[n][0].first - records[n][0].first for n in self.sample)

    @cached_property
    def links(self) -> list[str]:
        """Where most of each cell leads."""

        def link(number: int, text: str) -> str:
            large = (n for n in self.column.cells[number][0].walk() if 2 * n.length > len(text))
            return next(filter(None, map(self.reader.sources.targets.get, large)), "")

        return list(map(link, self.sample, self.texts))

    @cached_property
    def words(self) -> set[str]:
        """Those of its label and of its nearest boxes' names. A record's own box names no field."""
        boxes = [node for node in self._path if node.tag != TEXT_TAG]
        near = (boxes if len(self.reader.sources.records[0]) > 1 else boxes[:-1])[:_NEAR]
        names = " ".join([self.label, *(node.attribute(name) for node in near for name in _NAMING)])
        return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", names)}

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
    for source, column in [*reader.sources.columns.items()][:_MOST_PLACES]:
        if column.texts:
            places.append(place := Place(source, reader, before))
            before = place.texts[0] if place.is_field and len(set(place.texts)) == 1 else ""
    return places


def roles_of(reader: Reader, places: list[Place]) -> Iterator[Wanted]:
    """Each role that a column may have. Those that turn out to be empty are left out later."""
    taken: list[Column] = []

    def best(score: Callable[[Place], float], least: float = 0.3) -> tuple[str, ...]:
        scores = {place: score(place) for place in places}
        return _chosen({p: s for p, s in scores.items() if s > 0 and not p.lies_in(taken)}, least)

    def take(found: tuple[str, ...]) -> tuple[str, ...]:
        taken.extend(map(reader.sources.column, found))
        return found

    rating, author = take(best(_rating, 0.1)), take(best(_author))
    price = take(_with_other_prices(best(_price), places, reader))
    title = best(partial(_title, authors=reader.read("name", *author)), 0.5)
    if not title and not author:
        title = best(_first_text, 0.5)
    date = best(_date)
    take(title)
    summary = best(partial(_summary, titles=reader.read("text", *title)))
    # A citation is one running text, with its title and its year somewhere in it.
    is_a_card = price or any(p.source in title and p.tags & HEADINGS for p in places)
    if not (date or is_a_card) and len(reader.dates_of(RECORD)) >= 0.8 * reader.count:
        date = (RECORD,)
    is_cited = not is_a_card and share_of(reader.texts_of(RECORD).values(), QUOTED.search) > 0.7
    yield Wanted("title", "quoted", (RECORD,)) if is_cited else Wanted("title", "text", title)
    yield Wanted("url", "link", (*title, *_addresses(reader, "link", "a")))
    yield Wanted("image", "image", _addresses(reader, "image", "img"))
    yield Wanted("price", "price", (*price, "declared price"))
    yield Wanted("old price", "old price", tuple(p.source for p in places if price and _is_old(p)))
    yield Wanted("date", "date", (*date, "declared date"))
    yield Wanted("author", "name", (*author, "declared author"))
    yield Wanted("rating", "rating", (*rating, "declared rating"))
    yield Wanted("summary", "text", summary)


def _chosen(scores: dict[Place, float], least: float) -> tuple[str, ...]:
    """The best place, and those that hold the same field in the records that lack it.

    Together they must fill the share `least` of the records.
    """
    ranked = sorted(scores, key=lambda place: -scores[place] * place.share**0.5)
    chosen, rows = [], set[int]()
    for place in ranked:
        new = place.rows - rows
        is_elsewhere = len(new) >= 0.7 * len(place.rows)
        if new and scores[place] >= (0.5 if is_elsewhere else 0.9) * scores[ranked[0]]:
            chosen.append(place.source)
            rows |= new
    return tuple(chosen) if ranked and len(rows) >= least * ranked[0].reader.count else ()


def _rating(place: Place) -> float:
    """A figure in brackets is the number of reviews, and the same stars in each are a frame."""
    is_named = place.words & _RATING and "count" not in place.words
    is_bare = is_named and not place.part(lambda text: text.startswith("("))
    is_stated = place.part(lambda text: states_a_rating(text) or text[0] in "★☆⭐") > 0.4
    if not is_stated and not (is_bare and place.part(lambda t: rating_in(t) is not None) > 0.7):
        return 0
    return (1 + is_stated + 0.5 * place.is_field) * (1 if len(set(place.texts)) > 1 else 0.25)


def _author(place: Place) -> float:
    if not place.is_field or place.length > 60 or place.kind != TEXT:
        return 0
    if place.part(lambda text: _NO_NAME.match(text) or BYLINE.fullmatch(text)) > 0.5:
        return 0
    is_announced = bool(BYLINE.fullmatch(place.before)) or place.part(BYLINE.match) > 0.7
    is_profile = share_of(place.links, _PROFILE.search) > 0.7
    is_named = bool(place.words & _AUTHOR) or any(word.endswith("user") for word in place.words)
    is_button = place.distinct <= 0.3 and "author" not in place.words
    evidence = is_announced + is_profile + (is_named and not is_button)
    return evidence + place.distinct / 4 if evidence else 0


def _price(place: Place) -> float:
    """A box of prices is the better source, as it has the whole figure, and what is struck."""
    is_named = bool(place.words & _PRICE)
    if place.length > (100 if is_named else 30):
        return 0
    if place.priced < (0.4 if is_named else 0.6) and not (is_named and place.kind == NUMBER):
        return 0
    label = "" if prices_in(place.before) else place.before
    if _ANOTHER_AMOUNT.search(" ".join([label, *place.words])):
        return 0
    stands = share_of(place.sample, lambda n: re.search(r"\d", place.column.parts[n][0]))
    evidence = 2 + is_named + 0.5 * bool(place.words & _PRICE_TO_PAY) + (place.priced > 0.5)
    evidence += 0.3 * place.part(written) + 0.3 / (1 + place.start / 10)
    return stands * place.part(lambda text: offer_in(text).prices) * evidence


def _with_other_prices(
    chosen: tuple[str, ...], places: list[Place], reader: Reader
) -> tuple[str, ...]:
    """An item on sale may have its price elsewhere, and "was $9" in the usual place."""
    count = len(reader.read("price", *chosen))
    if chosen and count < reader.count:
        for place in sorted(filter(_price, places), key=_price, reverse=True)[:10]:
            if (more := len(reader.read("price", *chosen, place.source))) > count:
                chosen, count = (*chosen, place.source), more
    return chosen


def _is_old(place: Place) -> bool:
    if place.length >= 60:
        return False
    is_struck = any(struck for _, struck in place.column.parts.values())
    return is_struck or (place.priced > 0 and any(offer_in(text).former for text in place.texts))


def _title(place: Place, authors: dict[int, str]) -> float:
    cell, is_heading = next(iter(place.column.cells.values()))[0], bool(place.tags & HEADINGS)
    is_one_text = cell.tag in (*HEADINGS, "a") and (is_heading or cell.shape.leaves <= 3)
    if not (place.is_field or is_one_text) or place.length > 300 or place.kind in (MONEY, DATE):
        return 0
    # Posts and reviews often have no title, but a button such as "Follow Ann".
    by_author = share_of(place.rows, lambda n: n in authors and authors[n] in place.column.texts[n])
    if by_author >= 0.5 or place.part(lambda text: any(map(str.isalpha, text))) < 0.5:
        return 0
    is_stressed = not place.tags.isdisjoint(("b", "strong", "dt", "cite", "i", "em"))
    evidence = 3 * is_heading + 1.5 * bool(place.words & _TITLE) + 2 * share_of(place.links, bool)
    evidence += 0.5 * is_stressed + 1.5 / (1 + place.start / 4) + min(place.length, 40) / 25
    score = (evidence - 2 * (place.length > 150) - 2 * place.priced) * place.distinct
    return score if score > (2.5 if authors else 1.5) else 0


def _first_text(place: Place) -> float:
    return 1 / (1 + place.start) if place.is_field and place.kind == TEXT else 0


def _date(place: Place) -> float:
    if not place.is_field or place.length > 100 or not place.part(re.compile(r"\d[\d年]").search):
        return 0
    dates = place.reader.dates_of(place.source)
    is_named = names_a_date(" ".join(place.words)) or "time" in place.tags
    may_be_years = is_named or not (place.before or place.words & {"price", "count", "score"})
    are_years = may_be_years and place.kind in (NUMBER, DATE) and looks_like_years(place.texts)
    if sum(date.is_certain or are_years for date in dates.values()) < 0.7 * len(place.rows):
        return 0
    lead = place.column.values[min(dates)][: dates[min(dates)].start]
    # Blogs give the class `updated` to their only date.
    label = " ".join([place.before, lead, *place.words - {"updated"}])
    evidence = 2 + (place.kind == DATE) + 1 / (1 + place.start / 10)
    return evidence * (0.3 if is_second_date(label) else 1)


def _summary(place: Place, titles: dict[int, str]) -> float:
    is_named = bool(place.words & _SUMMARY)
    is_long = place.is_field and fmean(map(len, place.texts)) >= (15 if is_named else 45)
    if not is_long or place.kind != TEXT or place.distinct <= 0.5 or place.copies(titles):
        return 0
    return place.distinct * (min(place.length, 200) / 100 + 2 * is_named)


def _addresses(reader: Reader, kind: str, tag: str) -> tuple[str, ...]:
    """The links or pictures that differ from record to record, as icons and buttons do not."""
    found = {
        source: reader.read(kind, source)
        for source, column in [*reader.sources.columns.items()][:_MOST_PLACES]
        if column.cells and next(iter(column.cells.values()))[0].tag == tag
    }
    distinct = {source: len(set(values.values())) for source, values in found.items()}
    chosen, rows = [], set[int]()
    for source in sorted(found, key=lambda source: -distinct[source]):
        own = found[source].keys()
        if min(distinct[source], len(own - rows)) > len(own) / 2:
            chosen.append(source)
            rows |= own
    return tuple(chosen) if len(rows) > 0.1 * reader.count else ()
