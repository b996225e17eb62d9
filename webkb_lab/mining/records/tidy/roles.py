"""Which place in a list's records has the title, the price, the date and the other roles."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from statistics import fmean, median

from webkb_lab.mining.records.alignment import Column, parted
from webkb_lab.mining.records.node import HEADINGS, TEXT_TAG
from webkb_lab.mining.records.tidy.reading import BYLINE, Reader, Wanted
from webkb_lab.mining.records.tidy.sources import RECORD
from webkb_lab.mining.values.amounts import prices_in, written
from webkb_lab.mining.values.bare_years import is_second_date
from webkb_lab.mining.values.date_columns import looks_like_years, names_a_date
from webkb_lab.mining.values.kinds import DATE, MONEY, NUMBER, TEXT, column_type
from webkb_lab.mining.values.ratings import rating_in, states_a_rating

_SAMPLE, _NEAR, _MOST_PLACES = 40, 3, 400
_NAMING = ("class", "itemprop", "rel", "data-testid", "data-test", "data-ui")
_AUTHOR = {"author", "authors", "byline", "poster", "vcard", "username", "user", "reviewer"}
_PROFILE = re.compile(r"/(?:authors?|users?|members?|profiles?|u|by)[/?_]|memberlist")


class Place:
    """The evidence about one source, from a sample of its cells."""

    def __init__(self, source: str, column: Column, reader: Reader, before: str) -> None:
        sources = reader.sources
        self.source, self.column, self.before, self.reader = source, column, before, reader
        self.is_field, self.rows = source in sources.fields, set(column.texts)
        self.share = len(self.rows) / len(sources.records)
        numbers = sorted(self.rows)[:: len(self.rows) // _SAMPLE + 1]
        self.texts = [column.values[number] for number in numbers]
        self.length = median(map(len, self.texts))
        self.distinct = len(set(self.texts)) / len(self.texts)
        self._paths = [sources.around(column.cells[number][0], number) for number in numbers]
        self.links = [
            next(filter(None, (sources.targets.get(n) for n in path[0].walk() if n.length > len(text) / 2)), "")
            for path, text in zip(self._paths, self.texts, strict=True)
        ]  # fmt: skip
        self.start = median(
            p[0].first - sources.records[n][0].first
            for p, n in zip(self._paths, numbers, strict=True)
        )

    @cached_property
    def words(self) -> set[str]:
        """Those of its label and of its nearest boxes' names. The record's own name no field."""
        path = [node for node in self._paths[0] if node.tag != TEXT_TAG]
        is_part = len(self.reader.sources.records[0]) > 1
        near = (path if is_part else path[:-1])[:_NEAR]
        names = " ".join(node.attribute(name) for node in near for name in _NAMING)
        label = self.before if self.before.endswith(":") else ""
        return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", f"{names} {label}")}

    @cached_property
    def tags(self) -> set[str]:
        return {node.tag for node in self._paths[0]}

    @cached_property
    def kind(self) -> str:
        return column_type(self.texts, self.reader.sources.language)

    def part(self, test: Callable[[str], object]) -> float:
        return fmean(bool(test(text)) for text in self.texts)


def places_of(reader: Reader) -> list[Place]:
    """The fields in their order, and then the boxes around them."""
    places, before = [], ""
    for source, column in [*reader.sources.columns.items()][:_MOST_PLACES]:
        if column.texts and source != RECORD:
            places.append(place := Place(source, column, reader, before))
            is_label = place.is_field and len(set(place.texts)) == 1
            before = place.texts[0] if is_label else ""
    return places


def _chosen(scores: dict[Place, float], least: float = 0.3) -> tuple[str, ...]:
    """The best place, and those that hold the same field in the records that lack it."""
    ranked = sorted((p for p in scores if scores[p] > 0), key=lambda p: -scores[p] * p.share**0.5)
    chosen: list[Place] = []
    rows: set[int] = set()
    for place in ranked:
        is_elsewhere = len(place.rows - rows) >= 0.7 * len(place.rows)
        is_as_good = not chosen or scores[place] >= 0.9 * scores[chosen[0]]
        if place.rows - rows and (
            is_as_good or (is_elsewhere and scores[place] >= 0.5 * scores[chosen[0]])
        ):
            chosen.append(place)
            rows |= place.rows
    is_enough = chosen and len(rows) >= least * len(chosen[0].reader.sources.records)
    return tuple(place.source for place in chosen) if is_enough else ()


def _author(place: Place) -> float:
    if (
        place.kind != TEXT
        or not place.is_field
        or place.length > 60
        or place.part(BYLINE.fullmatch)
    ):
        return 0
    is_announced = (
        BYLINE.fullmatch(place.before) or place.before == "de" or place.part(BYLINE.match) > 0.7
    )
    is_profile = fmean(bool(_PROFILE.search(link)) for link in place.links) > 0.7
    is_named = bool(place.words & _AUTHOR) or any(word.endswith("user") for word in place.words)
    is_other = place.words & {"date", "time", "location", "count", "bio", "avatar"}
    if place.part(lambda text: re.match(r"\d+ \w+|\W*$", text)) > 0.5 or (
        is_other and not is_announced
    ):
        return 0
    is_alone = place.distinct > 0.3 or is_profile or is_announced or "author" in place.words
    return (2 * bool(is_announced) + 2 * is_profile + 2 * is_named + place.distinct / 2) * bool(
        is_alone and (is_announced or is_profile or is_named)
    )


def _title(place: Place, names: dict[int, str], authors: list[object], least: float) -> float:
    cell = next(iter(place.column.cells.values()))[0]
    is_box = not place.is_field and cell.tag not in (*HEADINGS, "a")
    if (
        place.kind in (MONEY, DATE)
        or place.length > 300
        or place.part(lambda t: any(map(str.isalpha, t))) < 0.5
    ):
        return 0
    is_named = bool(place.words & {"title", "name", "headline", "titlelink", "subject"})
    is_declared = (
        sum(names.get(n) == text for n, text in place.column.texts.items()) > len(place.rows) / 2
    )
    is_heading = not place.tags.isdisjoint(HEADINGS)
    if (
        not place.is_field
        and (is_box or (not is_heading and cell.shape.leaves > 3))
        and not is_declared
    ):
        return 0
    is_other = place.words & {"brand", "vendor", "category", "company", "location", "description"}
    evidence = (
        3 * is_heading + 3 * is_declared + 1.5 * is_named + 2 * fmean(map(bool, place.links))
        + 0.5 * bool(place.tags & {"b", "strong", "dt", "cite", "i", "em"}) + 1.5 / (1 + place.start / 4)
        + min(place.length, 40) / 25 - 1.5 * bool(is_other) - 2 * (place.length > 150)
        - 2 * place.part(prices_in)
    )  # fmt: skip
    texts = place.column.texts.items()
    names_its_author = sum(str(authors[n]) in text for n, text in texts if authors[n])
    is_enough = evidence * place.distinct > least and 2 * names_its_author < len(texts)
    return evidence * place.distinct * is_enough


def _price(place: Place) -> float:
    """A box of prices is the better source, as it has the whole figure, and what is struck."""
    is_named = bool(place.words & {"price", "prices", "preis", "prix", "precio", "prijs", "cost"})
    is_priced = place.part(prices_in) >= 0.6 or (is_named and place.kind == NUMBER)
    if not is_priced or place.length > (100 if is_named else 30):
        return 0
    cells = [place.column.cells[number] for number in sorted(place.rows)[:_SAMPLE]]
    stands = fmean(any(map(str.isdecimal, parted(cell)[0])) for cell in cells)
    other = r"(?i)\b(?:save|saving|off|shipping|delivery|was|rrp|msrp|compared?|over|unit)\b|^[-+]"
    is_other = (
        re.search(other, " ".join([place.before, *place.words]))
        or place.part(lambda t: re.search(other, t) and len(prices_in(t)) < 2) > 0.5
    )
    is_now = bool(place.words & {"sale", "special", "final", "current", "now", "reduced"})
    evidence = (
        2 + is_named + 0.5 * is_now + (place.part(prices_in) > 0.5) + 0.3 * place.part(written)
    )
    return stands * (evidence + 0.3 / (1 + place.start / 10)) * (not is_other)


def _rating(place: Place) -> float:
    is_named = place.words & {"rating", "ratings", "stars", "star"} and not place.words & {"count"}
    is_starred = place.part(lambda text: re.match("[★☆⭐]", text)) > 0.5
    is_stated = place.part(states_a_rating) > 0.5
    if (
        not (is_named or is_stated or is_starred)
        or place.part(lambda t: rating_in(t) is not None) < 0.7
    ):
        return 0
    return (
        (1 + is_stated + 0.5 * place.is_field)
        * (0.3 + min(place.distinct * len(place.texts) - 1, 1))
        * (is_stated or is_starred or not place.part(lambda t: t.startswith("(")))
    )


def _date(place: Place) -> float:
    if (
        place.length > 100
        or not place.is_field
        or not place.part(lambda t: re.search(r"\d\d|\d年", t))
    ):
        return 0
    dates = place.reader.dates_of(place.source)
    is_named = names_a_date(" ".join(place.words)) or "time" in place.tags
    are_years = (
        place.kind in (NUMBER, DATE)
        and (is_named or not place.before)
        and looks_like_years(place.texts)
    )
    are_years = are_years and (is_named or not place.words & {"price", "count", "score"})
    if sum(date.is_certain or are_years for date in dates.values()) < 0.7 * len(place.rows):
        return 0
    first = min(dates)
    label = f"{place.before} {place.column.values[first][: dates[first].start]} {' '.join(place.words - {'updated'})}"
    return (2 + (place.kind == DATE) + 0.5 * is_named + 1 / (1 + place.start / 10)) * (
        0.3 if is_second_date(label) else 1
    )


def _summary(place: Place) -> float:
    is_named = place.words & {
        "description",
        "desc",
        "summary",
        "excerpt",
        "snippet",
        "dek",
        "teaser",
    }
    is_long = fmean(map(len, place.texts)) >= (15 if is_named else 45) and place.kind == TEXT and place.is_field
    return (
        is_long
        * place.distinct
        * (min(place.length, 200) / 100 + 2 * bool(is_named))
        * (place.distinct > 0.5)
    )


def overlaps(place: Place, others: Iterable[Column]) -> bool:
    """Whether most of its cells lie in those of the other columns."""
    others = list(others)
    inside = (
        any(
            (around := other.cells.get(number)) and around[0].start <= cell[0].start and cell[-1].end <= around[-1].end
            for other in others
        )
        for number, cell in place.column.cells.items() if number in place.rows
    )  # fmt: skip
    return sum(inside) >= 0.9 * len(place.rows)


def roles_of(reader: Reader, places: list[Place]) -> Iterator[Wanted]:
    """Each role that a column may have. Those that turn out to be empty are left out later."""
    sources = reader.sources
    taken: list[Column] = []

    def best(score: Callable[[Place], float], least: float = 0.3) -> tuple[str, ...]:
        return _chosen({p: score(p) for p in places if not overlaps(p, taken)}, least)

    def take(found: tuple[str, ...]) -> tuple[str, ...]:
        taken.extend(map(sources.column, found))
        return found

    rating, author = take(best(_rating, 0.1)), take(best(_author))
    price = take(best(_price))
    names = sources.texts.get("declared name", {})
    # Posts and reviews often have no title, but a button such as "Follow Ann".
    authors = reader.values(Wanted("", "name", author))
    title = best(lambda place: _title(place, names, authors, 2.5 if author else 1.5), 0.5)
    if not title and not author:
        title = best(
            lambda place: place.is_field and place.kind == TEXT and 1 / (1 + place.start), 0.5
        )
    quoted = reader.values(Wanted("", "quoted", (RECORD,)))
    is_quoted = (
        fmean(
            text != whole
            for text, whole in zip(quoted, reader.texts_of(RECORD).values(), strict=True)
        )
        > 0.7
    )
    date = best(_date)
    take(title)
    # A citation is one running text, with its title and its year somewhere in it.
    is_a_card = price or any(p.source in title and p.tags & HEADINGS for p in places)
    if not (date or is_a_card) and len(reader.dates_of(RECORD)) >= 0.8 * len(sources.records):
        date = (RECORD,)
    is_cited = is_quoted and not is_a_card
    yield Wanted("title", "quoted", (RECORD,)) if is_cited else Wanted("title", "text", title)
    yield Wanted("url", "link", (*title, *_addresses(reader, "link", "a")))
    yield Wanted("image", "image", _addresses(reader, "image", "img"))
    price += ("declared price",)
    yield from (Wanted(kind, kind, price) for kind in ("price", "currency", "highest price"))
    struck = tuple(
        p.source
        for p in places
        if p.length < 60 and any(parted(p.column.cells[n])[1] for n in p.rows)
    )
    yield Wanted("old price", "old price", struck if price[1:] else ())
    yield Wanted("date", "date", (*date, "declared date"))
    yield Wanted("author", "name", (*author, "declared author"))
    yield Wanted("rating", "rating", (*rating, "declared rating"))
    yield Wanted("summary", "text", best(_summary))


def _addresses(reader: Reader, kind: str, tag: str) -> tuple[str, ...]:
    """The links or pictures that differ from record to record, as icons and buttons do not."""
    found = {
        source: reader.values(Wanted("", kind, (source,)))
        for source, column in [*reader.sources.columns.items()][:_MOST_PLACES]
        if column.cells and source != RECORD and next(iter(column.cells.values()))[0].tag == tag
    }
    distinct = {source: len(set(values) - {None}) for source, values in found.items()}
    chosen: list[str] = []
    rows: set[int] = set()
    for source in sorted(found, key=lambda source: -distinct[source]):
        own = {number for number, value in enumerate(found[source]) if value}
        if 2 * distinct[source] > len(own) and len(own - rows) > len(own) / 2:
            chosen.append(source)
            rows |= own
    return tuple(chosen) if len(rows) > 0.1 * len(reader.sources.records) else ()
