"""Who may be a page's author: declared names, bylines, and links to people's pages."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from turbohtml import Text

from webkb_lab.page.declared import plain
from webkb_lab.page.main.facts.clues import MOST_CLUES, Clue, Evidence, Field
from webkb_lab.page.main.outline import prose_in
from webkb_lab.page.parsing import collapsed
from webkb_lab.page.values.bylines import LONGEST_BYLINE, has_byline, names_in, without_by

_SURNAME_FIRST = re.compile(r"^([^\s,]+), ([^,]+)$")
_META = re.compile(r"author|creator|byl")
_NAMED = {
    "author": frozenset("author authors autor auteur writer creator".split()),
    "byline": frozenset(["byline", ".by-line", ".posted-by"]),
    "user": frozenset(["user", "username", "poster", "postauthor"]),
}
_MOST_LINES, _NEAR_BLOCKS = 80, 3
_PERSONAL = re.compile(
    r"/(?:authors?|autor\w*|profiles?|u|users?|members?|people|team|staff|by)[/.]"
)


def _name_in(page: Evidence, element: int) -> str:
    nodes = prose_in(page.outline.elements.nodes[element])
    return names_in(collapsed(" ".join(node.data for node in nodes if isinstance(node, Text))))


def _named_by(page: Evidence, elements: Iterable[int], source: str) -> Iterator[Clue]:
    """Links to people that stand in one line are one byline."""

    def line_of(element: int) -> tuple[int, int]:
        return page.block_of(element), element * (page.outline.elements.tags[element] != "a")

    for (block, _), run in groupby(elements, line_of):
        names = dict.fromkeys(filter(None, (_name_in(page, one) for one in run)))
        yield Clue(", ".join(names), source, block)


def _with_teams(clues: Iterable[Clue]) -> Iterator[Clue]:
    """Names that follow each other closely may be one byline, so they are a clue together too."""
    teams: list[dict[str, Clue]] = []
    last = -_NEAR_BLOCKS - 1
    for clue in (clue for clue in clues if clue.value):
        if clue.block - last > _NEAR_BLOCKS:
            teams.append({})
        if not any(clue.value in name or name in clue.value for name in teams[-1]):
            teams[-1][clue.value] = clue
        last = clue.block
        yield clue
    for team in (team for team in teams if len(team) > 1):
        yield Clue(", ".join(team), "team", min(clue.block for clue in team.values()))


def _clues(page: Evidence) -> Iterator[Clue]:
    declared, elements = page.declared, page.outline.elements
    for thing, depth in declared.things:
        if names := declared.names(thing.get("author") or thing.get("creator")):
            text = ", ".join(without_by(name) for name in names if "://" not in name)
            yield Clue(text, "inner json-ld" if depth else "json-ld")
    for key, values in declared.meta.items():
        names = [plain(value) for value in dict.fromkeys(values) if "/" not in value]
        if key.startswith(("citation", "dc")):
            names = [_SURNAME_FIRST.sub(r"\2 \1", name) for name in names]
        if _META.search(key) and not key.startswith(("twitter", "fediverse")):
            yield Clue(without_by(", ".join(names)), "meta" if key == "author" else "metas")
    for source, words in _NAMED.items():
        yield from _with_teams(_named_by(page, (one for one, _ in page.named(words)), source))
    personal = (
        at
        for at, tag in enumerate(elements.tags)
        if tag == "a" and _PERSONAL.search(elements.attribute(at, "href"))
    )
    yield from _with_teams(_named_by(page, islice(personal, MOST_CLUES), "link"))
    yield from _bylines(page)


def _bylines(page: Evidence) -> Iterator[Clue]:
    blocks = page.outline.blocks
    for at in page.near_title(page.description.size < LONGEST_BYLINE, _MOST_LINES):
        if has_byline(text := f"{blocks[at].text} "):
            following = "".join(block.text for block in blocks[at + 1 : at + 2])
            yield Clue(names_in(text) or names_in(f"{text}{following}"), "by", at)


def _stated(page: Evidence) -> str:
    """A byline right below the title."""
    below = page.columns["blocks from title"]
    names = (clue.value for clue in _bylines(page) if below[clue.block] == 1)
    return next((name for name in names if not name[:1].islower()), "")


def _describe(page: Evidence, values: list[str]) -> list[list[float]]:
    declared = page.declared
    tops = [thing for thing, depth in declared.things if not depth]
    sites = [declared.first("og:site_name"), *declared.names(declared.values(tops, "publisher"))]
    site = " ".join([*sites, declared.title]).lower()
    shown = "\n".join(block.text[:LONGEST_BYLINE] for block in page.outline.blocks).lower()
    rows = []
    for value in values:
        words, lower = value.split(), value.lower()
        others = [other.lower() for other in values if other != value]
        rows.append(
            [
                len(words),
                len(value),
                sum(not word[0].islower() for word in words) / len(words),
                sum(map(str.isdigit, value)),
                value.count(",") + value.count(" and ") + value.count("&"),
                lower in site or "".join(words).lower() in page.host,
                shown.count(lower),
                sum(lower in other for other in others),
                sum(other in lower for other in others),
            ]
        )
    return rows


AUTHOR = Field(
    ["json-ld", "inner json-ld", "meta", "metas", *_NAMED, "link", "team", "by"],
    _clues,
    _describe,
    least_chance=0.2,
    stated=_stated,
)
