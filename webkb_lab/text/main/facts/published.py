"""What may be a page's date of publication: declared dates, shown ones, and one in its address."""

import re
from collections.abc import Iterator
from datetime import date

from webkb_lab.text.days import days_in
from webkb_lab.text.main.facts.clues import Clue, Evidence, Field

_KEYS = {"datePublished": "published", "dateCreated": "created", "dateModified": "modified"}
_META = re.compile(r"date(?!d)|_time|publish|created|issued|modified|updated")
_CHANGED = re.compile(r"modif|updat|edit|revi[se]|aktualis|geändert|mis à jour|actualiz", re.I)
_FIRST = re.compile(r"publi|pubdate|creat|issued|posted|veröffentl", re.IGNORECASE)
_NAMED = frozenset("<time> <relative-time> <abbr> date time timestamp published".split())
_COMPACT = re.compile(r"(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)(?=T|\d{6}\b|\b)")
_LONGEST_LINE, _LABEL = 200, 25
# What software writes where it has no date.
_NO_DATE = ("1970-01-01", "1969-12-31", "1900-01-01")


def _days(value: object, source: str, language: str, block: int = -1) -> Iterator[Clue]:
    text = _COMPACT.sub(r"\1-\2-\3", value[:_LONGEST_LINE]) if isinstance(value, str) else ""
    found = [day for day in days_in(text, language)[:1] if day.is_certain]
    return (Clue(day.iso, source, block) for day in found if day.iso not in _NO_DATE)


def _meaning(label: str) -> str:
    return "modified" if _CHANGED.search(label) else "published" if _FIRST.search(label) else "date"


def _clues(page: Evidence) -> Iterator[Clue]:
    found = [*_declared(page)]
    yield from found
    language, known = page.declared.language, {clue.value for clue in found}
    own = page.description.own
    dated = (own["digits"] * own["size"] >= 3) & (own["size"] < _LONGEST_LINE)
    for at in page.near_title(dated):
        text = page.outline.blocks[at].text
        for day in days_in(text, language):
            if day.is_certain or day.iso in known:
                label = text[max(day.start - _LABEL, 0) : day.start]
                label = label or page.outline.blocks[at - 1].text[-_LABEL:]
                yield Clue(day.iso, f"shown {_meaning(label)}", at)


def _declared(page: Evidence) -> Iterator[Clue]:
    declared, language = page.declared, page.declared.language
    for thing, depth in declared.things:
        for key in filter(thing.__contains__, _KEYS):
            yield from _days(thing[key], "inner json-ld" if depth else _KEYS[key], language)
    for key, values in declared.meta.items():
        if _META.search(key):
            yield from _days(values[0], f"meta {_meaning(key)}", language)
    elements = page.outline.elements
    for element, block in page.named(_NAMED):
        values = (elements.attribute(element, name) for name in ("datetime", "content", "title"))
        source = f"time {_meaning(elements.names[element])}"
        yield from _days(next(filter(None, values), ""), source, language, block)
    yield from _days(page.address.partition("?")[0], "address", language)


def _describe(page: Evidence, values: list[str]) -> list[list[float]]:
    days = [date.fromisoformat(value).toordinal() for value in values]
    return [
        [day - min(days), max(days) - day, f"/{value[:4]}/{value[5:7]}" in page.address]
        for day, value in zip(days, values, strict=True)
    ]


_PLACES = [
    f"{place} {meaning}"
    for place in ("meta", "time", "shown")
    for meaning in ("published", "modified", "date")
]
PUBLISHED = Field(
    [*_KEYS.values(), "inner json-ld", "address", *_PLACES], _clues, _describe, least_chance=0.2
)
