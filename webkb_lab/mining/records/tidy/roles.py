"""Which place in a list's records has the title, the price, the date and the other roles."""

import re
from collections.abc import Callable, Iterator
from statistics import fmean

from webkb_lab.mining.records.alignment import Column, parted
from webkb_lab.mining.records.node import HEADINGS
from webkb_lab.mining.records.regions import SAMPLE
from webkb_lab.mining.records.tidy.places import MOST_PLACES, Place, is_copy, overlaps
from webkb_lab.mining.records.tidy.reading import BYLINE, Reader, Wanted
from webkb_lab.mining.records.tidy.sources import RECORD
from webkb_lab.page.values.amounts import prices_in, written
from webkb_lab.page.values.bare_years import is_second_date
from webkb_lab.page.values.date_columns import looks_like_years, names_a_date
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, TEXT
from webkb_lab.page.values.prices import offer_in
from webkb_lab.page.values.ratings import rating_in, states_a_rating

_AUTHOR = {"author", "authors", "byline", "poster", "vcard", "username", "user", "reviewer"}
_SUMMARY = {"description", "desc", "summary", "excerpt", "snippet", "dek", "teaser"}
_NO_NAME = re.compile(r"\d+ \w|\W*$|\w+(?: [a-z]+){3}")
_ANOTHER_AMOUNT = re.compile(
    r"(?i)\b(?:save|saving|off|shipping|delivery|was|rrp|msrp|compared?|unit)\b"
)
_PROFILE = re.compile(r"/(?:authors?|users?|members?|profiles?|u|by)[/?_]|memberlist")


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
    is_no_name = place.part(lambda text: _NO_NAME.match(text) or BYLINE.fullmatch(text)) > 0.5
    if place.kind != TEXT or not place.is_field or place.length > 60 or is_no_name:
        return 0
    is_announced = bool(BYLINE.fullmatch(place.before)) or place.part(BYLINE.match) > 0.7
    if place.words & {"date", "time", "location", "count", "bio", "avatar"} and not is_announced:
        return 0
    is_profile = fmean(bool(_PROFILE.search(link)) for link in place.links) > 0.7
    is_named = bool(place.words & _AUTHOR) or any(word.endswith("user") for word in place.words)
    # The same word in each post is a button.
    is_named = is_named and (place.distinct > 0.3 or "author" in place.words)
    evidence = is_announced + is_profile + is_named
    return evidence and evidence + place.distinct / 4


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
    is_stressed = not place.tags.isdisjoint(("b", "strong", "dt", "cite", "i", "em"))
    evidence = (
        3 * is_heading + 3 * is_declared + 1.5 * is_named + 2 * fmean(map(bool, place.links))
        + 0.5 * is_stressed + 1.5 / (1 + place.start / 4) + min(place.length, 40) / 25
        - 1.5 * bool(is_other) - 2 * (place.length > 150) - 2 * place.part(prices_in)
    )  # fmt: skip
    texts = place.column.texts.items()
    names_its_author = sum(str(authors[n]) in text for n, text in texts if authors[n])
    is_enough = evidence * place.distinct > least and 2 * names_its_author < len(texts)
    return evidence * place.distinct * is_enough


def _price(place: Place) -> float:
    """A box of prices is the better source, as it has the whole figure, and what is struck."""
    is_named = bool(place.words & {"price", "prices", "preis", "prix", "precio", "prijs", "cost"})
    is_priced = place.part(prices_in) >= (0.4 if is_named else 0.6) or (
        is_named and place.kind == NUMBER
    )
    if not is_priced or place.length > (100 if is_named else 30):
        return 0
    cells = [place.column.cells[number] for number in sorted(place.rows)[:SAMPLE]]
    stands = fmean(any(map(str.isdecimal, parted(cell)[0])) for cell in cells)
    label = "" if prices_in(place.before) else place.before
    is_other = _ANOTHER_AMOUNT.search(" ".join([label, *place.words]))
    stands *= place.part(lambda text: offer_in(text).prices)
    is_now = bool(place.words & {"sale", "special", "final", "current", "now", "reduced"})
    evidence = (
        2 + is_named + 0.5 * is_now + (place.part(prices_in) > 0.5) + 0.3 * place.part(written)
    )
    return stands * (evidence + 0.3 / (1 + place.start / 10)) * (not is_other)


def _with_other_prices(
    chosen: tuple[str, ...], places: list[Place], reader: Reader
) -> tuple[str, ...]:
    """An item on sale may have its price elsewhere, and "was $9" in the usual place."""

    def priced(sources: tuple[str, ...]) -> int:
        return sum(value is not None for value in reader.values(Wanted("", "price", sources)))

    count = priced(chosen)
    for place in sorted(filter(_price, places), key=_price, reverse=True)[:10]:
        if (
            chosen
            and count < len(reader.sources.records)
            and (more := priced((*chosen, place.source))) > count
        ):
            chosen, count = (*chosen, place.source), more
    return chosen


def _has_old_price(place: Place) -> bool:
    cells = map(place.column.cells.__getitem__, place.rows)
    is_short = place.length < 60
    return is_short and (
        any(parted(c)[1] for c in cells) or place.part(lambda t: offer_in(t).former) > 0
    )


def _rating(place: Place) -> float:
    """A figure in brackets is the number of reviews, and the same stars in each are a frame."""
    is_named = place.words & {"rating", "ratings", "stars", "star"} and "count" not in place.words
    is_bare = is_named and not place.part(lambda text: text.startswith("("))
    is_stated = place.part(lambda text: states_a_rating(text) or text[0] in "★☆⭐") > 0.4
    if not is_stated and not (is_bare and place.part(lambda t: rating_in(t) is not None) > 0.7):
        return 0
    return (1 + is_stated + 0.5 * place.is_field) * (1 if len(set(place.texts)) > 1 else 0.25)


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
    lead = place.column.values[first][: dates[first].start]
    # Blogs give the class `updated` to their only date.
    label = " ".join([place.before, lead, *place.words - {"updated"}])
    return (2 + (place.kind == DATE) + 0.5 * is_named + 1 / (1 + place.start / 10)) * (
        0.3 if is_second_date(label) else 1
    )


def _summary(place: Place, titles: list[list[object]]) -> float:
    is_named = bool(place.words & _SUMMARY)
    is_long = fmean(map(len, place.texts)) >= (15 if is_named else 45)
    is_own_text = place.kind == TEXT and place.is_field and place.distinct > 0.5
    if not (is_long and is_own_text) or is_copy(place, titles):
        return 0
    return place.distinct * (min(place.length, 200) / 100 + 2 * is_named)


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
    price = take(_with_other_prices(best(_price), places, reader))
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
    struck = tuple(place.source for place in places if price[1:] and _has_old_price(place))
    yield Wanted("old price", "old price", struck)
    yield Wanted("date", "date", (*date, "declared date"))
    yield Wanted("author", "name", (*author, "declared author"))
    yield Wanted("rating", "rating", (*rating, "declared rating"))
    titles = [reader.values(Wanted("", "text", title))]
    yield Wanted("summary", "text", best(lambda place: _summary(place, titles)))


def _addresses(reader: Reader, kind: str, tag: str) -> tuple[str, ...]:
    """The links or pictures that differ from record to record, as icons and buttons do not."""
    found = {
        source: reader.values(Wanted("", kind, (source,)))
        for source, column in [*reader.sources.columns.items()][:MOST_PLACES]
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
