"""The columns that a list gets when no recipe says: its roles or its headers, and the rest."""

import re
from collections import Counter
from collections.abc import Iterator

from webkb_lab.mining.notes import Note
from webkb_lab.mining.records.alignment import parted
from webkb_lab.mining.records.columns import GROUP_COLUMN, SOURCE_COLUMN, text_fields
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.records.tidy.reading import Reader, Wanted, share_of
from webkb_lab.mining.records.tidy.roles import Place, overlaps, places_of, roles_of
from webkb_lab.mining.records.tidy.sources import HEADER, HEADING, Sources
from webkb_lab.mining.values.amounts import prices_in, read_amounts, written
from webkb_lab.mining.values.dates import mentions
from webkb_lab.mining.values.kinds import DATE, LINK, MONEY, NUMBER, TEXT, column_type
from webkb_lab.mining.values.ratings import rating_in, states_a_rating
from webkb_lab.mining.values.vocabulary import scales

_NEARLY_EMPTY, _NEARLY_FULL = 0.1, 0.9
# Words of class names that say what a field is. Most others are a style's, or a program's.
_FIELD_WORDS = (
    "brand vendor company category location address venue language genre sku model weight "
    "duration stock availability status discount badge tags tag rank score votes views replies "
    "comments reviews count site source domain subtitle section posts time age"
).split()
_ROLES = ("title", "url", "image", "price", "date", "author", "rating", "summary", "name")
_BY_KIND = {DATE: "date text", MONEY: "amount", LINK: "site", NUMBER: "number"}


def plan_of(sources: Sources) -> tuple[list[Wanted], list[Note]]:
    """With notes on the columns that were left out."""
    reader, notes = Reader(sources), list[Note]()
    if sources.is_table:
        wanted = [*_under_headers(reader)]
    else:
        places = places_of(reader)
        roles = (
            w
            for w in roles_of(reader, places)
            if w.sources and any(v is not None for v in reader.values(w))
        )
        wanted = [_without_idle_sources(one, reader) for one in roles]
        wanted += _details(reader, places, wanted, notes)
    groups = sources.texts[HEADING]
    are_sections = 0 in groups and len(set(groups.values())) <= len(sources.records) / 1.5
    if len(set(groups.values())) > 1 and (are_sections or sources.is_table):
        wanted.append(Wanted(GROUP_COLUMN, "text", (HEADING,)))
    is_merged = len({record[0].page for record in sources.records}) > 1
    names = distinct([SOURCE_COLUMN] * is_merged + [one.name for one in wanted])[is_merged:]
    return [
        one._replace(
            name=name,
            is_required=share_of(reader.values(one)) >= _NEARLY_FULL and one.sources != (HEADING,),
        )
        for one, name in zip(wanted, names, strict=True)
    ], notes


def _without_idle_sources(wanted: Wanted, reader: Reader) -> Wanted:
    def gives(source: str) -> bool:
        return any(v is not None for v in reader.values(wanted._replace(sources=(source,))))

    return (
        wanted
        if wanted.type in ("currency", "highest price")
        else wanted._replace(sources=tuple(filter(gives, wanted.sources)))
    )


def _under_headers(reader: Reader) -> Iterator[Wanted]:
    sources = reader.sources
    columns = {s: c for s, c in sources.fields.items() if c.header or c.texts}
    fields = text_fields([*columns.values()], len(sources.records), sources.language)
    priced = [f for f in fields if f.kind in (MONEY, NUMBER) and any(map(prices_in, f.values))]
    for source, field in zip(columns, fields, strict=True):
        name, texts = source.removeprefix(HEADER), [text for text in field.values if text]
        kind = _type_of(field.kind, texts, sources.language)
        is_rated = re.search("(?i)rating|stars", name) or any(map(states_a_rating, texts[:3]))
        if (
            field.kind == TEXT
            and texts
            and (is_rated or "★" in texts[0])
            and all(rating_in(t) is not None for t in texts[:20])
        ):
            kind = "rating"
        is_priced = any(field is other for other in priced)
        has_time = kind == "date" and any(re.search(r"\d:\d\d", text) for text in texts)
        yield Wanted(
            name,
            "price" if is_priced else kind,
            (
                source,
                *["declared date"] * (kind == "date" and sum(f.kind == DATE for f in fields) == 1),
            ),
        )
        extras = [Wanted(f"{name} text", "text", (source,))] * has_time
        if is_priced or kind == "number":
            extras += [
                Wanted(f"old {name}", "old price", (source,)),
                Wanted(f"highest {name}", "highest price", (source,)),
            ]
            extras += [
                Wanted(f"{name} currency" if priced[1:] else "currency", "currency", (source,))
            ] * is_priced
        yield from (one for one in extras if share_of(reader.values(one)))
    for kind, name in (("link", "url"), ("image", "image")):
        found = [(s, reader.values(Wanted("", kind, (s,)))) for s in sources.fields]
        own = [
            s
            for s, values in found
            if share_of(values) > _NEARLY_EMPTY
            and (len(set(values) - {None}) > 2 or len(set(values)) == len(values))
        ]
        yield from (
            Wanted(f"{s.removeprefix(HEADER)} {name}" if at else name, kind, (s,))
            for at, s in enumerate(own)
        )


def _type_of(kind: str, texts: list[str], language: str) -> str:
    """Text, where a value would lose something: a code's zeros, a version, or the end of a span."""
    if kind == DATE:
        found = [(mentions(text, language), text) for text in texts]
        are_spans = any(
            len(m) > 1
            or (
                m
                and re.search(
                    r"\d{4} ?[-–—/] ?(?:\d{4}|\D|$)|\d{4}s|\w ?[–—] ?\d",
                    text[m[0].start : m[0].end],
                )
            )
            for m, text in found
        )
        are_seasons = all(
            re.fullmatch(r"\d{3}(\d)[-/]\d(\d)", t) and (int(t[3]) + 1) % 10 == int(t[-1])
            for t in texts
        )
        is_yearless = not any(m for m, _ in found) and not all(
            t.lstrip("-").isdecimal() for t in texts
        )
        return "text" if are_spans or are_seasons or is_yearless else "date"
    if kind not in (NUMBER, MONEY):
        return "text"
    are_codes = any(re.match(r"0\d|\d{16}|\+\d+ \d", text) for text in texts)
    are_codes = are_codes or all(re.fullmatch(r"\d{11,}", text) for text in texts[:20])
    are_versions = any(
        re.fullmatch(r"\d+\.\d0", text) and text[:-1] in texts for text in set(texts[:500])
    )
    amounts = read_amounts(texts, language)
    is_unread = 2 * sum(
        amount.value is None and "mark" not in amount.doubt for amount in amounts
    ) > len(texts)
    return "text" if are_codes or are_versions or is_unread else "number"


def _details(
    reader: Reader, places: list[Place], roles: list[Wanted], notes: list[Note]
) -> list[Wanted]:
    """The fields that no role has taken, without those that say nothing."""
    sources = reader.sources
    by_source = {place.source: place for place in places}
    used = [
        by_source[source].column
        for role in roles
        for source in role.sources
        if source in by_source and role.type not in ("link", "image") and _is_all_read(by_source[source], role)
    ]  # fmt: skip
    kept: list[tuple[Wanted, set[int]]] = []
    shown = [reader.values(role) for role in roles if role.type in ("text", "name")]
    for place in (place for place in places if place.is_field and not overlaps(place, used)):
        wanted = _detail(place)
        twin = next(
            (
                at
                for at, (other, rows) in enumerate(kept)
                if other[:2] == wanted[:2]
                and wanted.name != "detail"
                and rows.isdisjoint(place.rows)
            ),
            None,
        )
        texts = place.column.texts
        is_constant = len(set(texts.values())) == 1 < len(texts) and (
            place.share >= _NEARLY_FULL or place.texts[0].endswith(":")
        )
        is_copy = any(
            sum(
                text == other[n] or (len(text) > 10 and text in str(other[n]))
                for n, text in texts.items()
            )
            >= _NEARLY_FULL * len(texts)
            for other in shown
        )
        is_rare = place.share < _NEARLY_EMPTY or (len(texts) == 1 and len(sources.records) > 5)
        if is_constant or is_copy or (is_rare and twin is None):
            reason = (
                "the same in each record"
                if is_constant
                else "copies of others"
                if is_copy
                else "nearly empty"
            )
            notes.append(
                Note(
                    f"columns left out as {reason}",
                    (" | ".join([*dict.fromkeys(texts.values())][:3]),),
                )
            )
        elif twin is None:
            kept.append((wanted, set(place.rows)))
            shown.append(reader.values(wanted._replace(type="text")))
        else:
            other, rows = kept[twin]
            kept[twin] = other._replace(sources=(*other.sources, place.source)), rows | place.rows
    return [wanted for wanted, _ in kept]


def _is_all_read(place: Place, role: Wanted) -> bool:
    """Whether the role's value is all that the cells say, but for a label."""
    if role.type != "date":
        return role.type != "old price" or not place.part(
            lambda _: parted(place.column.cells[min(place.rows)])[0]
        )
    dates = place.reader.dates_of(place.source).items()
    rests = (
        place.column.values[n][: date.start] + place.column.values[n][date.end :]
        for n, date in dates
    )
    return all(len(rest) < 16 and not any(map(str.isdecimal, rest)) for rest in rests)


def _detail(place: Place) -> Wanted:
    """Named by its label, by what it counts, or by its markup."""
    language, texts = place.reader.sources.language, [*place.column.values.values()]
    parts = [part for part in map(written, texts) if part and not part.currency]
    units = Counter(part.word for part in parts if part.word.isalpha() and len(part.word) > 3)
    unit = max(units, key=units.__getitem__, default="")
    counted = sum(part.word.removesuffix("s") == unit.removesuffix("s") for part in parts)
    unit = unit if 2 * counted > len(texts) and unit not in scales(language) else ""
    is_plain = place.kind == NUMBER and not any("%" in text for text in texts)
    is_number = is_plain or (unit and counted == len(texts))
    label = place.before.rstrip(": ") if place.before.endswith(":") and len(place.before) < 40 else ""
    boxes = [node for node in place.column.path[1:] if node.attributes][:-3:-1]
    names = " ".join(node.attribute("class") for node in boxes)
    ends = {word.lower() for word in re.findall(r"([A-Z]?[a-z]+)(?:[-_]+(?:name|text|link))?(?= |$|__)", names)}
    marked = [node.attribute("itemprop") for node in boxes] + [w for w in _FIELD_WORDS if w in ends]
    name = next((n for n in (label, unit, *marked) if n and n not in _ROLES), "")
    name = name or _BY_KIND.get(place.kind, "detail")
    return Wanted(name, _type_of(NUMBER, texts, language) if is_number else "text", (place.source,))
