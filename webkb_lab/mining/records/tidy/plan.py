"""The columns that a list gets when no recipe says: its headers, or its roles and other fields."""

import re
from collections import Counter
from collections.abc import Iterator

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.columns import (
    FIELD_WORDS,
    GROUP_COLUMN,
    SOURCE_COLUMN,
    distinct,
    text_fields,
)
from webkb_lab.mining.records.tidy.places import Place, places_of
from webkb_lab.mining.records.tidy.reading import Reader, Wanted
from webkb_lab.mining.records.tidy.roles import roles_of
from webkb_lab.mining.records.tidy.sources import HEADER, HEADING, Sources
from webkb_lab.page.values.amounts import prices_in, read_amounts, written
from webkb_lab.page.values.dates import is_date, mentions
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER
from webkb_lab.page.values.prices import offer_in
from webkb_lab.page.values.vocabulary import scales, weekdays

_NEARLY_EMPTY, _NEARLY_FULL = 0.1, 0.9
_LAST_WORD = re.compile(r"([A-Z]?[a-z]+)(?:[-_]+(?:name|text|link))?(?= |$|__)")
_LABELS = frozenset("price now sale regular only on posted published date".split())
_ROLES = ("title", "url", "image", "price", "date", "author", "rating", "summary", "name")
_BY_KIND = {DATE: "date text", MONEY: "amount", NUMBER: "number"}
# What a field is, as patterns for `Place.matching`.
_NAMES = {
    "availability": r"(?i)⟨[^⟩]{0,20}\b(?:sold out|stock|(?:un)?available|pre-?order|lieferbar)",
    "badge": r"(?i)⟨(?:new|sale|best ?seller|featured|sponsored|exclusive|hot)\W*⟩",
    "discount": r"(?i)⟨(?:-\d+ ?%|save\b|[^⟩]{0,20}\d%? off\b)",
    "shipping": r"(?i)⟨[^⟩]{0,20}\b(?:shipping|ships|delivery|versand|livraison)",
    "rank": r"⟨(?:#\d+|\d+\.)⟩",
    "reviews": r"⟨\([\d,.]+\)⟩",
    "age": r"\d ?\w+ ago⟩",
    "time": r"⟨\d\d?:\d\d",
    "category": r"(?i)→.*/(?:categor(?:y|ies)|topics?)[/=]",
    "tags": r"(?i)→.*/tags?[/=]",
}
_SPAN = re.compile(r"\d{4} ?[-–—/] ?(?:\d{4}|\D|$)|\d{4}s|\w ?[–—] ?\d")


def plan_of(sources: Sources) -> tuple[list[Wanted], list[Note]]:
    """With notes on the columns that were left out."""
    reader, notes = Reader(sources), list[Note]()
    if sources.is_table:
        plan = [*_under_headers(reader), *_addresses_in_cells(reader)]
    else:
        places = places_of(reader)
        roles = [*_filled_roles(reader, places)]
        details, notes = _details(reader, places, roles)
        plan = roles + details
    full = _NEARLY_FULL * reader.count
    plan = [one._replace(is_required=len(reader.values(one)) >= full) for one in plan]
    groups = set(sources.texts[HEADING].values())
    are_sections = 0 in sources.texts[HEADING] and len(groups) <= reader.count / 1.5
    if len(groups) > 1 and (are_sections or sources.is_table):
        plan.append(Wanted(GROUP_COLUMN, "text", (HEADING,)))
    reserved = [SOURCE_COLUMN] if len({record[0].page for record in sources.records}) > 1 else []
    names = distinct(reserved + [one.name for one in plan])[len(reserved) :]
    return [one._replace(name=name) for one, name in zip(plan, names, strict=True)], notes


def _under_headers(reader: Reader) -> Iterator[Wanted]:
    """A real table keeps its columns. What a cell says beyond its value gets one beside them."""
    language = reader.sources.language
    columns = {s: c for s, c in reader.sources.fields.items() if c.header or c.texts}
    typed = text_fields([*columns.values()], reader.count, language)
    fields = dict(zip(columns, typed, strict=True))
    dated = [source for source, field in fields.items() if field.kind == DATE]
    figures = [source for source, field in fields.items() if field.kind in (MONEY, NUMBER)]
    priced = [source for source in figures if any(map(_has_currency, fields[source].values))]
    for source, column in columns.items():
        name, texts, extras = source.removeprefix(HEADER), [*column.values.values()], {}
        if source in dated and _are_plain_dates(texts, language):
            yield Wanted(name, "date", (source,) if dated[1:] else (source, "declared date"))
            if any(_says_more_than_a_date(text, language) for text in texts):
                extras[f"{name} text"] = "text"
        elif source in priced or (source in figures and _are_plain_numbers(texts, language)):
            yield Wanted(name, "price" if source in priced else "number", (source,))
            extras = {f"old {name}": "old price", f"highest {name}": "highest price"}
            if source in priced:
                extras[f"{name} currency" if priced[1:] else "currency"] = "currency"
        else:
            yield Wanted(name, "text", (source,))
        beside = (Wanted(own, kind, (source,)) for own, kind in extras.items())
        yield from filter(reader.values, beside)


def _addresses_in_cells(reader: Reader) -> Iterator[Wanted]:
    """The first column's links are `url`, and the others' are named for their headers."""
    for kind, name in (("link", "url"), ("image", "image")):
        is_first = True
        for source in reader.sources.fields:
            found = reader.read(kind, source)
            different = {found.get(number) for number in range(reader.count)}
            varies = len(different - {None}) > 2 or len(different) == reader.count
            if varies and len(found) > _NEARLY_EMPTY * reader.count:
                own = name if is_first else f"{source.removeprefix(HEADER)} {name}"
                yield Wanted(own, kind, (source,))
                is_first = False


def _has_currency(text: str) -> bool:
    return bool(one.currency if (one := written(text)) else prices_in(text))


def _says_more_than_a_date(text: str, language: str) -> bool:
    has_words = mentions(text) and not is_date(text, language) and not written(text)
    return bool(has_words or re.search(r"\d:\d\d|\bca?\.|circa", text))


def _are_plain_dates(texts: list[str], language: str) -> bool:
    """Not if a value would lose the end of a span or of a season, or if they have no years."""
    dated = [(text, found) for text in texts if (found := mentions(text, language))]
    if any(found[1:] or _SPAN.search(text[found[0].start : found[0].end]) for text, found in dated):
        return False
    seasons = (re.fullmatch(r"\d{3}(\d)[-/]\d(\d)", text) for text in texts)
    if all(season and (int(season[1]) + 1) % 10 == int(season[2]) for season in seasons):
        return False
    return bool(dated) or all(text.lstrip("-").isdecimal() for text in texts)


def _are_plain_numbers(texts: list[str], language: str) -> bool:
    """Not if a value would lose a code's zeros or a version's, or if most have no value."""
    has_codes = any(re.match(r"0\d|\d{16}|\+\d+ \d", text) for text in texts)
    are_long = all(re.fullmatch(r"\d{11,}", text) for text in texts[:20])
    has_versions = any(re.fullmatch(r"\d+\.\d0", t) and t[:-1] in texts for t in set(texts[:500]))
    unread = [a for a in read_amounts(texts, language) if a.value is None and "mark" not in a.doubt]
    return not (has_codes or are_long or has_versions or 2 * len(unread) > len(texts))


def _filled_roles(reader: Reader, places: list[Place]) -> Iterator[Wanted]:
    """Each without the sources that give it nothing. What goes with a price may be rare."""
    has_price, enough = False, _NEARLY_EMPTY * reader.count
    for role in roles_of(reader, places):
        found = {source: reader.read(role.type, source) for source in role.sources}
        role = role._replace(sources=tuple(source for source in found if found[source]))
        filled = len(set().union(*found.values()))
        if filled >= enough or (filled and has_price and role.type == "old price"):
            yield role
            if role.type == "price":
                has_price = True
                if len(reader.read("currency", *role.sources)) >= enough:
                    yield Wanted("currency", "currency", role.sources)
                if reader.read("highest price", *role.sources):
                    yield Wanted("highest price", "highest price", role.sources)


def _details(
    reader: Reader, places: list[Place], roles: list[Wanted]
) -> tuple[list[Wanted], list[Note]]:
    """The fields that no role has taken, and notes on those that say nothing."""
    used = [p.column for r in roles for p in places if p.source in r.sources and _is_all_read(p, r)]
    shown = [reader.values(role) for role in roles if role.type in ("text", "name")]
    kept: list[tuple[Wanted, set[int]]] = []
    fields, notes = [place for place in places if place.is_field], []
    for place, after in zip(fields, [*fields[1:], None], strict=False):
        if place.lies_in(used):
            continue
        if reason := _emptiness(place, after, shown):
            examples = " | ".join([*dict.fromkeys(place.texts)][:3])
            notes.append(Note(f"columns left out as {reason}", (examples,)))
            continue
        wanted = _detail(place, [role for role in roles if place.source in role.sources])
        for at, (twin, rows) in enumerate(kept):
            # One field lies in other boxes in some records.
            is_same = (twin.name, twin.type) == (wanted.name, wanted.type) and twin.name != "detail"
            if is_same and rows.isdisjoint(place.rows):
                kept[at] = twin._replace(sources=(*twin.sources, place.source)), rows | place.rows
                break
        else:
            kept.append((wanted, place.rows))
            shown.append(reader.read("text", place.source))
    return [wanted for wanted, _ in kept], notes


def _emptiness(place: Place, after: Place | None, shown: list[dict[int, str]]) -> str:
    """Why it says nothing, if so. A badge that only some records have says something."""
    texts = place.column.texts
    is_label = place.texts[0].endswith(":") or (after and after.rows == place.rows)
    is_furniture = is_label or place.share >= _NEARLY_FULL or "button" in place.tags
    if len(set(texts.values())) == 1 < len(texts) and is_furniture:
        return "the same in each record"
    if any(map(place.copies, shown)):
        return "copies of others"
    is_badge = any(place.matching(_NAMES[name]) == 1 for name in ("availability", "badge"))
    is_rare = place.share < (0.2 if len(texts) == 1 else _NEARLY_EMPTY)
    return "nearly empty" if is_rare and not is_badge else ""


def _is_all_read(place: Place, role: Wanted) -> bool:
    """Whether the role's value is all that the cells say, but for a label."""
    values = place.column.values
    if role.type == "date":
        dates = place.reader.dates_of(place.source).items()
        rests = [values[n][: date.start] + values[n][date.end :] for n, date in dates]
    elif role.type == "price":
        rests = [offer_in(text).rest for text in values.values()]
    elif role.type == "old price":
        offers = (offer_in(standing) for standing, _ in place.column.parts.values())
        return not any(offer.prices or offer.rest for offer in offers)
    else:
        return role.type in ("text", "name", "rating")
    return set(re.findall(r"\w+", " ".join(rests).lower())) <= _LABELS | weekdays()


def _detail(place: Place, roles: list[Wanted]) -> Wanted:
    """Named by the role whose value it has, by its label, by what it counts, or by its markup."""
    language, texts = place.reader.sources.language, [*place.column.values.values()]
    words = [part.word for part in map(written, texts) if part and not part.currency]
    units = Counter(word for word in words if word.isalpha() and len(word) > 1)
    unit = max(units, key=units.__getitem__, default="")
    counted = sum(word.removesuffix("s") == unit.removesuffix("s") for word in words)
    unit = unit if 2 * counted > len(texts) and unit not in scales(language) else ""
    # A value's own words stay beside it, where they say more: "from", "a year", "before".
    names = [f"{role.name} text" for role in roles if role.type in ("price", "date")]
    label = place.label if len(place.label) < 40 and place.kind != DATE else ""
    names += [label if ":" in place.before + texts[0] else "", unit, *_marked(place)]
    names += [*(name for name, says in _NAMES.items() if place.matching(says) > 0.6), label]
    name = next((n for n in names if n and n not in _ROLES), _BY_KIND.get(place.kind, "detail"))
    is_bare = place.kind == NUMBER and not any("%" in text for text in texts)
    if (is_bare or (unit and counted == len(texts))) and _are_plain_numbers(texts, language):
        return Wanted(name, "number", (place.source,), unit=unit)
    return Wanted(name, "text", (place.source,))


def _marked(place: Place) -> list[str]:
    """The names that the two nearest boxes offer, in `itemprop` and as the last word of a class."""
    boxes = [node for node in reversed(place.column.path[1:]) if node.attributes][:2]
    ends = {word.lower() for node in boxes for word in _LAST_WORD.findall(node.attribute("class"))}
    return [node.attribute("itemprop") for node in boxes] + [w for w in FIELD_WORDS if w in ends]
