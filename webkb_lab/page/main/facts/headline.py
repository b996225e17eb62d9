"""What may be a page's headline: its headings, and its titles with and without the site's name."""

import re
from collections.abc import Iterator

import numpy as np

from webkb_lab.page.main.facts.clues import Clue, Evidence, Field
from webkb_lab.page.main.outline import BREAK
from webkb_lab.page.parsing import collapsed

_SEPARATOR = re.compile(r"\s+(?:[-–—·•»«:/>~]|::|--)\s+|\s*[|\uff5c]\s*|(?<=[^\0-\u2fff])[-_：:]")
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u3000-\u9fff]+|\w")
_LONGEST, _MOST_PARTS, _MOST_HEADINGS = 300, 4, 4
_TITLES = ("headline", "name", "og:title", "twitter:title", "title")
_PART = "part of h1"
_STARTS = [f"start of {title}" for title in _TITLES]


def _titles(page: Evidence) -> dict[str, str]:
    declared = page.declared
    tops = [thing for thing, depth in declared.things if not depth]
    headlines = [name for thing in tops for name in declared.names(thing.get("headline"))]
    names = [name for thing in tops if "offers" in thing for name in declared.names(thing)]
    metas = map(declared.first, ("og:title", "twitter:title"))
    found = [*(texts[0] if texts else "" for texts in (headlines, names)), *metas, declared.title]
    return {name: text[:_LONGEST] for name, text in zip(_TITLES, found, strict=True)}


def _clues(page: Evidence) -> Iterator[Clue]:
    own, blocks = page.description.own, page.outline.blocks
    short = own["size"] < _LONGEST
    for source, flags in (
        ("h1", own["heading"] == 1),
        ("heading", (own["heading"] > 1) & (page.columns["chance 5 after"] > 0.3)),
        ("like title", own["like title"] > 0.6),
    ):
        for at in np.flatnonzero(flags & short)[:_MOST_HEADINGS]:
            yield Clue(" ".join(blocks[at].text.split()).strip("¶#§ "), source, int(at))
            # A kicker may share the heading with it.
            if source == "h1" and blocks[at].pieces[1:]:
                yield Clue(collapsed(max(blocks[at].pieces, key=len)).strip(BREAK), _PART, int(at))
    titles = _titles(page)
    (tops,) = np.nonzero((own["heading"] == 1) & short & (own["linked"] == 0))
    is_opening = len(tops) == 1 and page.columns["chance 5 after"][tops[0]] > 0.5
    # Beside the one heading that opens the text, a short title unlike it is the site's name.
    if is_opening and not own["like title"][tops[0]] and len(titles["title"].split()) <= 3:
        titles["title"] = ""
    for source, title in titles.items():
        yield Clue(title, source)
        cuts = list(_SEPARATOR.finditer(title))[:_MOST_PARTS]
        yield from (Clue(title[: cut.start()], f"start of {source}") for cut in cuts[::-1])
        yield from (Clue(title[cut.end() :], "end of a title") for cut in cuts[:1])
        yield Clue(title[: cuts[-1].start() if cuts else None].partition(": ")[2], "after a colon")


def _describe(page: Evidence, values: list[str]) -> list[list[float]]:
    others = [*_titles(page).values(), page.declared.first("og:site_name")]
    bags = [set(_WORD.findall(text.lower())) for text in others]
    rows = []
    for value in values:
        words, parts = set(_WORD.findall(value.lower())), _SEPARATOR.split(value)
        ends = ["".join(_WORD.findall(part.lower())) for part in (parts[0], parts[-1])]
        shared = [len(words & bag) for bag in bags]
        rows.append(
            [
                len(words),
                len(parts),
                "|" in value,
                *(bool(end) and end in page.host.replace("-", "") for end in ends),
                *(count / (len(words) or 1) for count in shared),
                *(count / len(bag) if bag else -1 for count, bag in zip(shared, bags, strict=True)),
            ]
        )
    return rows


HEADLINE = Field(
    ["h1", "heading", "like title", *_TITLES, *_STARTS, "end of a title", "after a colon", _PART],
    _clues,
    _describe,
    least_chance=0,
)
