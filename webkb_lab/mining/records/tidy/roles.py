"""Which place in a list's records has the title, the price, the date and the other roles."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import TEXT_TAG
from webkb_lab.mining.records.regions import share_of
from webkb_lab.mining.records.tidy.places import MOST_PLACES, Place
from webkb_lab.mining.records.tidy.reading import QUOTED, Reader, Wanted
from webkb_lab.mining.records.tidy.sources import RECORD
from webkb_lab.page.values.prices import offer_in


class Role(NamedTuple):
    """A place's score is the weighted sum of its evidence, times the clue that the role `needs`.

    Attributes
    ----------
    clues : properties of `Place`.
    patterns : for `Place.matching`.
    words : each counts once if the place's label or class names have one of them.
    least : the share of the records that the likely places must fill. Likely is a score of 1.
    """

    needs: str
    clues: dict[str, float]
    patterns: dict[str, float]
    words: dict[str, float]
    least: float = 0.3

    def score(self, place: Place) -> float:
        if not (fit := getattr(place, self.needs)):
            return 0
        total = sum(weight * getattr(place, clue) for clue, weight in self.clues.items())
        total += sum(weight * place.matching(one) for one, weight in self.patterns.items())
        for said, weight in self.words.items():
            found = [place.words[word] for word in said.split() if word in place.words]
            # An outer box such as `price-and-shipping` holds other things too.
            total += bool(found) * (weight if any(found) else max(weight, -2))
        return float(fit * total)


_RATING = Role(
    "rated",
    {"starred": 2, "is_field": 0.5},
    {},
    {"rating ratings minirating stars star": 1, "count": -1},
    least=0.1,
)
_AUTHOR = Role(
    "is_name",
    {"is_byline": 1, "distinct": 0.5, "in_heading": -0.6},
    {
        r"→.*(?:/(?:authors?|users?|members?|profiles?|u|by)[/?_]|memberlist|=profile)": 1,
        r"⟩ ?(?:,|&|and|und|et) [A-Z][a-z]+ [A-Z]": -2,  # the first of several
    },
    {"author authors": 1, "username": 1.3, "byline poster vcard user hnuser reviewer": 0.85},
)
_PRICE = Role(
    "offered",
    {"priced": 2, "early": 0.3, "several_prices": -0.5, "wordy": -1.5, "ends_a_figure": -2},
    {
        r"⟩ ?[.,] ?\d\d": -2,  # its cents are in the next box
        r"⟨[^⟩]*(?:/|per |pro ) ?(?:m²|m2|sq|kg|l\b|100 ?[gm]|oz)": -0.6,  # that of a unit
        r"(?i)\b(?:options|offers|sellers|choices|used|angebote) (?:from|ab)\b.*⟩": -2.2,
    },
    {
        "price prices preis prix precio prijs cost": 2,
        "sale special final current now reduced": 0.5,
        "regular": -0.2,
        "save saving off shipping delivery was rrp msrp compare compared unit": -5,
    },
)
_TITLE = Role(
    "is_text",
    {"in_heading": 3, "linked": 2, "echoed": 4, "early": 1.5, "wordy": 1.6, "is_stressed": 0.5}
    | {"is_field": -0.1, "is_long": -2, "priced": -2, "is_dated": -2, "starred": -5},
    {
        r"(?a)⟨\W?[\w.:/-]*\d[\w.:/-]*\W?⟩": -5,  # a code
        r"⟨[\d.,k]+ [a-z]+⟩": -5,  # 76 comments
        r"→.*/(?:compan(?:y|ies)|brands?|authors?|tags?)/": -2,
    },
    {"title name headline titlelink subject": 2.5, "author user username byline": -4},
    least=0.5,
)
_DATE = Role(
    "is_dated",
    {"is_field": 2.5, "has_days": 0.7, "wordy": -1, "early": 1, "is_second_date": -1.2},
    {},
    {"published posted": 0.7},
)
_SUMMARY = Role(
    "is_prose",
    {"wordy": 0.8, "is_long": 0.5, "distinct": 0.25, "priced": -1},
    {},
    {"description desc summary excerpt snippet dek teaser": 1},
)


def roles_of(reader: Reader, places: list[Place]) -> Iterator[Wanted]:
    """Each role that a column may have. Those that turn out to be empty are left out later."""
    taken: list[Column] = []

    def best(role: Role, weight: Callable[[Place], float] = lambda _: 1) -> tuple[str, ...]:
        scores = {place: score * weight(place) for place in places if (score := role.score(place))}
        return _chosen({p: s for p, s in scores.items() if s >= 1 and not p.lies_in(taken)}, role)

    def take(found: tuple[str, ...]) -> tuple[str, ...]:
        taken.extend(map(reader.sources.column, found))
        return found

    rating, date = take(best(_RATING)), best(_DATE)
    author = take(best(_AUTHOR))
    price = take(_with_other_prices(best(_PRICE), places, reader))
    authors = reader.read("name", *author)
    # Posts and reviews often have no title, so with an author it takes more to be one.
    title = best(
        _TITLE,
        lambda p: (
            (not p.is_constant) * p.distinct**0.6 * (_without(p, authors) / 3.5 if authors else 1)
        ),
    )
    titles = reader.read("text", *take(title))
    summary = best(_SUMMARY, lambda place: place.distinct > 0.5 and not place.copies(titles))
    # A citation is one running text, with its title and its year somewhere in it.
    is_a_card = price or any(p.source in title and p.in_heading for p in places)
    if not (date or is_a_card) and len(reader.dates_of(RECORD)) >= 0.8 * reader.count:
        date = (RECORD,)
    texts = reader.texts_of(RECORD).values()
    is_cited = not is_a_card and share_of(texts, lambda t: len(t) < 500 and QUOTED.search(t)) > 0.7
    yield Wanted("title", "quoted", (RECORD,)) if is_cited else Wanted("title", "text", title)
    yield Wanted("url", "link", (*title, *_addresses(reader, "link", "a")))
    yield Wanted("image", "image", _addresses(reader, "image", "img"))
    yield Wanted("price", "price", (*price, "declared price"))
    yield Wanted("old price", "old price", tuple(p.source for p in places if price and _is_old(p)))
    yield Wanted("date", "date", (*date, "declared date"))
    yield Wanted("author", "name", (*author, "declared author"))
    yield Wanted("rating", "rating", (*rating, "declared rating"))
    yield Wanted("summary", "text", summary)


def _chosen(scores: dict[Place, float], role: Role) -> tuple[str, ...]:
    """The best place, and those that hold the same field in the records that lack it."""
    ranked = sorted(scores, key=lambda place: -scores[place] * place.share**0.5)
    chosen, texts = [], dict[int, str]()
    for place in ranked:
        new, own = place.rows - texts.keys(), place.column.texts
        is_elsewhere = len(new) >= 0.7 * len(place.rows)
        agrees = all(own[number] == texts[number] for number in place.rows - new)
        if new and scores[place] >= (0.4 if is_elsewhere or agrees else 0.9) * scores[ranked[0]]:
            chosen.append(place.source)
            texts = own | texts
    if not ranked or len(texts) >= role.least * ranked[0].reader.count:
        return tuple(chosen)
    return _chosen({place: scores[place] for place in ranked[1:]}, role)


def _without(place: Place, authors: dict[int, str]) -> bool:
    """Whether its texts lack the author's name, which a button such as "Follow Ann" has."""
    texts = place.column.texts
    return share_of(place.rows, lambda n: n in authors and authors[n] in texts[n]) < 0.5


def _with_other_prices(
    chosen: tuple[str, ...], places: list[Place], reader: Reader
) -> tuple[str, ...]:
    """An item on sale may have its price elsewhere, and "was $9" in the usual place."""
    count = len(reader.read("price", *chosen))
    if chosen and count < reader.count:
        likely = (place for place in places if _PRICE.score(place) >= 1)
        for place in sorted(likely, key=_PRICE.score, reverse=True)[:10]:
            if (more := len(reader.read("price", *chosen, place.source))) > count:
                chosen, count = (*chosen, place.source), more
    return chosen


def _is_old(place: Place) -> bool:
    if place.length >= 60:
        return False
    is_struck = any(struck for _, struck in place.column.parts.values())
    return is_struck or (place.priced > 0 and any(offer_in(text).former for text in place.texts))


def _addresses(reader: Reader, kind: str, tag: str) -> tuple[str, ...]:
    """The links or pictures that differ from record to record, as icons and buttons do not."""
    cells = {source: c.cells for source, c in [*reader.sources.columns.items()][:MOST_PLACES]}
    firsts = {source: next(iter(own.values()))[0] for source, own in cells.items() if own}
    found = {
        source: reader.read(kind, source)
        for source, node in firsts.items()
        if (reader.sources.parents[node] if node.tag == TEXT_TAG else node).tag == tag
    }
    distinct = {source: len(set(values.values())) for source, values in found.items()}
    chosen, rows = [], set[int]()
    for source in sorted(found, key=lambda source: -distinct[source]):
        own = found[source].keys()
        if min(distinct[source], len(own - rows)) > len(own) / 2:
            chosen.append(source)
            rows |= own
    return tuple(chosen) if len(rows) > 0.1 * reader.count else ()
