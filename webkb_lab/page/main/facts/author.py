"""Who may be a page's author: declared names, bylines, and links to people's pages."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from turbohtml import Text

from webkb_lab.page.declared import plain
from webkb_lab.page.main.facts.clues import MOST_CLUES, Clue, Evidence, Field
from webkb_lab.page.main.outline import prose_in
from webkb_lab.page.parsing import collapsed
from webkb_lab.page.values.dates import mentions

_LONGEST, _LONGEST_BYLINE = 100, 200
_BY = r"(?:by|von|par|por|door|authors?:?|autor(?:in)?:?|auteur ?:?)"
_BYLINE = re.compile(rf"(?:^|[\d|·•,] ?|(?:written|posted|published|story|words) ){_BY}:?\s+", re.I)
_MAY_BE_BY = re.compile(rf"{_BY}:?\s")
_LEAD_IN = re.compile(rf"^\W*(?:(?:\w+ ){{0,2}}?{_BY}\b:?\s*)?", re.IGNORECASE)
_AFTER_A_NAME = re.compile(
    r"\s*[|·•/(<»\n]|\s[-–—.]\s|(?:^|\s)(?:mon|tue|wed|thu|fri|sat|sun)(?:\w*day)?,\s*$"
    r"|(?-i:,\s+(?!and |und )[a-z\d])|\s\d+ ?min|,[^,]*\b(?:writer|reporter|editor|correspondent)"
    r"|,?\s(?:on|in|am|at|le|is|updated|published|posted|reviewed|last|says)\b",
    re.IGNORECASE,
)
_OTHER_CREDIT = re.compile(r"\W*(?:photo|foto|image|illustrat|reviewed|edited)\w* ", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r"(\w\.? [^\s,]+),? (?:and|und|et|&) (?=\S+ \S)")
_SURNAME_FIRST = re.compile(r"^([^\s,]+), ([^,]+)$")
_META = re.compile(r"author|creator|byl")
_NAMED = {
    "author": frozenset("author authors autor auteur writer creator".split()),
    "byline": frozenset(["byline", ".by-line", ".posted-by"]),
    "user": frozenset(["user", "username", "poster", "postauthor"]),
}
_MOST_LINES = 80
_PERSONAL = re.compile(
    r"/(?:authors?|autor\w*|profiles?|u|users?|members?|people|team|staff|by)[/.]"
)


def _name(text: str) -> str:
    """A byline without what stands before and after the name."""
    text = "" if _OTHER_CREDIT.match(text) else _LEAD_IN.sub("", text[:_LONGEST_BYLINE].strip())
    days = [date for date in mentions(text) if date.day or date.is_ambiguous]
    text = _AFTER_A_NAME.split(text[: days[0].start] if days else text)[0].strip(" ,;:-–—")
    return _BETWEEN_NAMES.sub(r"\1, ", " ".join(text.split())) if len(text) <= _LONGEST else ""


def _name_in(page: Evidence, element: int) -> str:
    nodes = prose_in(page.outline.elements.nodes[element])
    return _name(collapsed(" ".join(node.data for node in nodes if isinstance(node, Text))))


def _clues(page: Evidence) -> Iterator[Clue]:
    declared, (elements, blocks) = page.declared, page.outline
    for thing, depth in declared.things:
        if names := declared.names(thing.get("author") or thing.get("creator")):
            text = ", ".join(_LEAD_IN.sub("", name) for name in names if "://" not in name)
            yield Clue(text, "inner json-ld" if depth else "json-ld")
    for key, values in declared.meta.items():
        names = [plain(value) for value in dict.fromkeys(values) if "/" not in value]
        if key.startswith(("citation", "dc")):
            names = [_SURNAME_FIRST.sub(r"\2 \1", name) for name in names]
        if _META.search(key) and not key.startswith(("twitter", "fediverse")):
            yield Clue(_LEAD_IN.sub("", ", ".join(names)), "meta" if key == "author" else "metas")
    for source, words in _NAMED.items():
        yield from (Clue(_name_in(page, one), source, block) for one, block in page.named(words))
    personal = (
        (page.block_of(at), _name_in(page, at))
        for at, tag in enumerate(elements.tags)
        if tag == "a" and _PERSONAL.search(elements.attribute(at, "href"))
    )
    for block, links in groupby(islice(personal, MOST_CLUES), lambda link: link[0]):
        names = list(dict.fromkeys(filter(None, (name for _, name in links))))
        yield from (Clue(name, "link", block) for name in names)
        yield Clue(", ".join(names) if len(names) > 1 else "", "links", block)
    for at in page.near_title(page.description.size < _LONGEST_BYLINE, _MOST_LINES):
        text = blocks[at].text + " "
        if _MAY_BE_BY.search(text.lower()) and (by := _BYLINE.search(text)):
            rest = blocks[at].text[by.end() :] or "".join(b.text for b in blocks[at + 1 : at + 2])
            yield Clue(_name(rest), "by", at)


def _describe(page: Evidence, values: list[str]) -> list[list[float]]:
    site = page.declared.first("og:site_name").lower()
    shown = "\n".join(block.text[:_LONGEST_BYLINE] for block in page.outline.blocks).lower()
    rows = []
    for value in values:
        words, lower = value.split(), value.lower()
        others = [other.lower() for other in values if other != value]
        rows.append(
            [
                len(words),
                len(value),
                sum(word[0].isupper() for word in words) / len(words),
                sum(map(str.isdigit, value)),
                value.count(",") + value.count(" and ") + value.count("&"),
                lower == site or "".join(words).lower() in page.host,
                shown.count(lower),
                sum(lower in other for other in others),
                sum(other in lower for other in others),
            ]
        )
    return rows


AUTHOR = Field(
    ["json-ld", "inner json-ld", "meta", "metas", *_NAMED, "link", "links", "by"],
    _clues,
    _describe,
    least_chance=0.2,
)
