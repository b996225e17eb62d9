"""The fields that no role has taken, without those that say nothing."""

import re
from collections import Counter

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.alignment import parted
from webkb_lab.mining.records.tidy.headed import type_for
from webkb_lab.mining.records.tidy.places import Place, is_copy, overlaps
from webkb_lab.mining.records.tidy.reading import Reader, Wanted
from webkb_lab.page.values.amounts import written
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER
from webkb_lab.page.values.prices import offer_in
from webkb_lab.page.values.vocabulary import scales, weekdays

NEARLY_EMPTY, NEARLY_FULL = 0.1, 0.9
# Words of class names that say what a field is. Most others are a style's, or a program's.
_FIELD_WORDS = (
    "brand vendor company category location address venue language genre sku model weight "
    "duration stock availability status discount badge tags tag rank score votes views replies "
    "comments reviews count site source domain subtitle posts time age"
).split()
_LABELS = frozenset("price now sale regular only on posted published date".split())
_ROLES = ("title", "url", "image", "price", "date", "author", "rating", "summary", "name")
_BY_KIND = {DATE: "date text", MONEY: "amount", NUMBER: "number"}


def details_of(
    reader: Reader, places: list[Place], roles: list[Wanted]
) -> tuple[list[Wanted], list[Note]]:
    """With notes on those that are left out."""
    by_source = {place.source: place for place in places}
    used = [
        by_source[source].column
        for role in roles
        for source in role.sources
        if source in by_source and _is_all_read(by_source[source], role)
    ]
    shown = [reader.values(role) for role in roles if role.type in ("text", "name")]
    kept: list[tuple[Wanted, set[int]]] = []
    notes = []
    fields = [place for place in places if place.is_field]
    for place, after in zip(fields, [*fields[1:], None], strict=False):
        if overlaps(place, used):
            continue
        wanted = _detail(place)
        # A value's own words stay beside it, where they say more: "from", "a year", "before".
        told = (r.name for r in roles if r.type in ("price", "date") and place.source in r.sources)
        wanted = wanted._replace(name=next((f"{name} text" for name in told), wanted.name))
        # One field lies in other boxes in some records.
        twins = [
            at
            for at, (one, rows) in enumerate(kept)
            if one[:2] == wanted[:2] and rows.isdisjoint(place.rows)
        ]
        if reason := _emptiness(place, after, shown):
            examples = " | ".join([*dict.fromkeys(place.texts)][:3])
            notes.append(Note(f"columns left out as {reason}", (examples,)))
        elif twins and wanted.name != "detail":
            one, rows = kept[twins[0]]
            kept[twins[0]] = one._replace(sources=(*one.sources, place.source)), rows | place.rows
        else:
            kept.append((wanted, set(place.rows)))
            shown.append(reader.values(wanted._replace(type="text")))
    return [wanted for wanted, _ in kept], notes


def _emptiness(place: Place, after: Place | None, shown: list[list[object]]) -> str:
    """Why it says nothing, if so. A badge that only some records have says something."""
    texts = place.column.texts
    is_label = place.texts[0].endswith(":") or (after and after.rows == place.rows)
    is_furniture = is_label or place.share >= NEARLY_FULL or "button" in place.tags
    if len(set(texts.values())) == 1 < len(texts) and is_furniture:
        return "the same in each record"
    if is_copy(place, shown):
        return "copies of others"
    is_single = len(texts) == 1 and place.share < 0.2
    return "nearly empty" if place.share < NEARLY_EMPTY or is_single else ""


def _is_all_read(place: Place, role: Wanted) -> bool:
    """Whether the role's value is all that the cells say, but for a label."""
    values = place.column.values
    if role.type == "date":
        dates = place.reader.dates_of(place.source).items()
        rests = [values[n][: date.start] + values[n][date.end :] for n, date in dates]
    elif role.type == "price":
        rests = [offer_in(text).rest for text in values.values()]
    elif role.type == "old price":
        standing = (parted(place.column.cells[number])[0] for number in values)
        return not any(offer_in(text).prices or offer_in(text).rest for text in standing)
    else:
        return role.type in ("text", "name", "rating")
    words = {word for rest in rests for word in re.findall(r"\w+", rest.lower())}
    return words <= _LABELS | weekdays()


def _detail(place: Place) -> Wanted:
    """Named by its label, by what it counts, or by its markup."""
    language, texts = place.reader.sources.language, [*place.column.values.values()]
    parts = [part for part in map(written, texts) if part and not part.currency]
    units = Counter(part.word for part in parts if part.word.isalpha() and len(part.word) > 1)
    unit = max(units, key=units.__getitem__, default="")
    counted = sum(part.word.removesuffix("s") == unit.removesuffix("s") for part in parts)
    unit = unit if 2 * counted > len(texts) and unit not in scales(language) else ""
    is_plain = place.kind == NUMBER and not any("%" in text for text in texts)
    is_number = is_plain or (unit and counted == len(texts))
    label = (
        place.before.rstrip(": ") if place.before.endswith(":") and len(place.before) < 40 else ""
    )
    boxes = [node for node in place.column.path[1:] if node.attributes][:-3:-1]
    names = " ".join(node.attribute("class") for node in boxes)
    ends = {
        word.lower()
        for word in re.findall(r"([A-Z]?[a-z]+)(?:[-_]+(?:name|text|link))?(?= |$|__)", names)
    }
    marked = [node.attribute("itemprop") for node in boxes] + [w for w in _FIELD_WORDS if w in ends]
    name = next((n for n in (label, unit, *marked) if n and n not in _ROLES), "")
    name = name or _BY_KIND.get(place.kind, "detail")
    kind = type_for(NUMBER, texts, language) if is_number else "text"
    return Wanted(name, kind, (place.source,), unit=unit if kind == "number" else "")
