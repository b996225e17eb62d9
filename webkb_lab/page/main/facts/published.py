"""What may be a page's date of publication: declared dates, shown ones, and one in its address."""

import re
from collections.abc import Iterator
from datetime import date

from webkb_lab.page.declared import type_of
from webkb_lab.page.main.facts.clues import Clue, Evidence, Field
from webkb_lab.page.values.dates import mentions, order_of
from webkb_lab.page.values.language import OF_TEMPLATES
from webkb_lab.page.values.vocabulary import date_order

_KEYS = {"datePublished": "published", "dateCreated": "created", "dateModified": "modified"}
_META = re.compile(r"date(?!d)|_time|publish|created|issued|modified|updated")
_CHANGED = re.compile(
    r"(?i)modif|updat|edit|revi[se]|aktualis|geändert|mis à jour|a[ck]?tualiz|обнов|güncel|تحديث"
    r"|अपडेट|อัปเดต|แก้ไข|更新|수정"
)
_FIRST = re.compile(
    r"(?i)publi|pubdate|creat|issued|posted|veröffentl|публик|yayın|نشر|प्रकाशित|เผยแพร่|发布|發[布佈]|公開"
    r"|配信|입력|등록"
)
_OTHER_DAY = re.compile(r"(?i)join|member since|regist|dabei seit|inscri|received|accepted")
_POST = re.compile("article|posting")
# A sentence of more words than this tells of an event, and does not date the page.
_DATELINE = 8
_NAMED = frozenset("<time> <relative-time> <abbr> date time timestamp published".split())
_COMPACT = re.compile(r"(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)(?=T|\d{6}\b|\b)")
_YEAR_IN_A_PATH = re.compile(r"\W(?=(?:19|20)\d\d[-/.]\d)")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_LONGEST_LINE, _LABEL = 200, 25
# What software writes where it has no date.
_NO_DATE = ("1970-01-01", "1969-12-31", "1900-01-01")


def _language(page: Evidence) -> str:
    """Sites all over the world declare `en` and `en-US`, so with those the text decides."""
    is_vague = page.declared.language.lower() in OF_TEMPLATES
    return page.language.removeprefix("en") if is_vague else page.declared.language


def _days(value: object, source: str, language: str, block: int = -1) -> list[Clue]:
    """A clue for the first day in a declared value, if it has one."""
    text = _COMPACT.sub(r" \1-\2-\3", value[:_LONGEST_LINE]) if isinstance(value, str) else ""
    days = [day.iso for day in mentions(text, language, date_order(language)) if day.day]
    return [Clue(day, source, block) for day in days[:1] if day not in _NO_DATE]


def _meaning(label: str) -> str:
    return "modified" if _CHANGED.search(label) else "published" if _FIRST.search(label) else "date"


def _clues(page: Evidence) -> Iterator[Clue]:
    """A declared time may lie in another zone, so the shown day beside it takes its place."""
    shown = list(_shown(page))
    firsts = [clue.value for clue in shown if clue.source != "shown modified"]
    near = [clue.value for clue in shown if abs(page.columns["blocks from title"][clue.block]) < 9]
    for clue in _declared(page):
        beside = [d for d in near if d in firsts and abs(_ordinal(d) - _ordinal(clue.value)) == 1]
        is_moved = beside and clue.value not in firsts and "modified" not in clue.source
        yield clue._replace(value=beside[0]) if is_moved else clue
    yield from shown


def _ordinal(day: str) -> int:
    return date.fromisoformat(day).toordinal()


def _shown(page: Evidence) -> Iterator[Clue]:
    own, blocks, language = page.description.own, page.outline.blocks, _language(page)
    lines = page.near_title((own["digits"] * own["size"] >= 3) & (own["size"] < _LONGEST_LINE))
    lines = [at for at in lines if _DAY.search(blocks[at].text)]
    order = order_of((blocks[at].text for at in lines), language)
    # Once the day of publication proves ambiguous, that of an update must not take its place.
    is_unsettled = False
    for at in lines:
        text = blocks[at].text
        for day in mentions(text, language, order):
            label = text[max(day.start - _LABEL, 0) : day.start] or blocks[at - 1].text[-_LABEL:]
            meaning = _meaning(label)
            is_told = meaning == "date" and text.endswith(".") and len(text.split()) > _DATELINE
            is_unsettled |= meaning == "published" and day.is_ambiguous
            is_later = meaning == "modified" and is_unsettled
            # Above the page's own text, a banner shows the day on which it was saved.
            is_today = page.is_in_banner(at) and meaning == "date"
            if day.day and not (is_today or is_told or is_later or _OTHER_DAY.search(label)):
                yield Clue(day.iso, f"shown {meaning}", at)


def _stated(page: Evidence) -> str:
    """Of an article. Some software declares a date for every page that it makes."""
    declared = page.declared
    posts = [t for t, depth in declared.things if not depth and _POST.search(type_of(t))]
    values = [post.get("datePublished") for post in posts]
    values += [declared.first("article:published_time")]
    days = (day for value in values for day in _days(value, "", _language(page)))
    return next(days, Clue("", "")).value


def _declared(page: Evidence) -> Iterator[Clue]:
    declared, language = page.declared, _language(page)
    for thing, depth in declared.things:
        for key in filter(thing.__contains__, _KEYS):
            yield from _days(thing[key], "inner json-ld" if depth else _KEYS[key], language)
    for key, values in declared.meta.items():
        if _META.search(key) and "expir" not in key:
            yield from _days(values[0], f"meta {_meaning(key)}", language)
    elements = page.outline.elements
    for element, block in page.named(_NAMED):
        texts = (elements.attribute(element, name) for name in ("datetime", "content", "title"))
        source = f"time {_meaning(elements.names[element])}"
        yield from _days(next(filter(None, texts), ""), source, language, block)
    path = _YEAR_IN_A_PATH.sub(" ", page.address.partition("?")[0])
    yield from _days(path, "address", language)


def _describe(page: Evidence, values: list[str]) -> list[list[float]]:
    days = list(map(_ordinal, values))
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
    [*_KEYS.values(), "inner json-ld", "address", *_PLACES],
    _clues,
    _describe,
    least_chance=0.2,
    stated=_stated,
)
