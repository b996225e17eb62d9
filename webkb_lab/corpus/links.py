"""Link context as columns, computed once on a whole corpus and without its labels.

Each page emits its links, which are then grouped by target: a map and a reduce.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.urls import is_network_url, link_key, page_key
from webkb_lab.page.page import Page
from webkb_lab.page.table import LINK_COLUMNS, LINK_TEXTS, PLACE_COUNTS, pages_of, text_column

OPENING_LENGTH = 400
# A hub's thousandth neighbour adds nothing but bulk.
MOST_OPENINGS = 10
DIRECTIONS = ("above", "below", "beside", "afar")
_NOWHERE = dict.fromkeys(PLACE_COUNTS, 0)


class Reference(NamedTuple):
    """One link, with what its target can learn from it. Pages are named by their keys."""

    target: str
    source: str
    text: str
    heading: str
    title: str
    opening: str
    direction: str
    source_links: int


@collector_paused()
def with_links(pages: pd.DataFrame) -> pd.DataFrame:
    """The corpus with its link columns. If it has them all already, they stay as they are."""
    if has_links(pages):
        return pages
    addresses = addresses_of(pages)
    keys = [page_key(address) for address in addresses]
    context = contexts(keys, (reference for _, reference in references_of(pages, {*keys})))
    place = places({key: context[key]["in_degree"] for key in keys_on_web(addresses)})
    table = pd.DataFrame([context[key] | place[key] for key in keys], pages.index, LINK_COLUMNS)
    return pages.assign(**dict(table.astype(dict.fromkeys(LINK_TEXTS, TEXT_DTYPE)).items()))


def has_links(pages: pd.DataFrame) -> bool:
    return all(name in pages for name in LINK_COLUMNS)


def keys_on_web(addresses: Iterable[str]) -> list[str]:
    """A page's place in its site comes from URLs alone: folders on disk spell out the labels."""
    return [key for url in addresses if is_network_url(url) and (key := page_key(url))]


def references_of(
    pages: pd.DataFrame, wanted: Container[str] | None = None
) -> Iterator[tuple[int, Reference]]:
    """The map: every link of every page to the `wanted` keys, after its page's position."""
    for row, page in enumerate(pages_of(pages.assign(url=addresses_of(pages)))):
        for reference in _references(page, wanted):
            yield row, reference


def contexts(keys: Iterable[str], found: Iterable[Reference]) -> dict[str, dict[str, Any]]:
    """The reduce: for each key, the columns that it gets from the links to it."""
    inbound: dict[str, list[Reference]] = {key: [] for key in keys}
    for reference in found:
        if reference.target in inbound:
            inbound[reference.target].append(reference)
    return {key: inbound_context(links) for key, links in inbound.items()}


def without_links(pages: pd.DataFrame) -> pd.DataFrame:
    return pages.drop(columns=LINK_COLUMNS, errors="ignore")


def linked_share(pages: pd.DataFrame) -> float:
    """The share of pages that another page links to; 0 without link columns."""
    return float((pages["in_degree"] > 0).mean()) if "in_degree" in pages else 0.0


def addresses_of(pages: pd.DataFrame) -> list[str]:
    """Each page's URL. Saved pages without one can still link to each other by relative path."""
    named = zip(text_column(pages, "url"), text_column(pages, "page"), strict=True)
    return [url or f"file:///{quote(name or str(row))}" for row, (url, name) in enumerate(named)]


def _references(page: Page, wanted: Container[str] | None) -> Iterator[Reference]:
    parts, base, source = page.parts, page.base, page_key(page.url)
    hrefs = {href for href, _, _ in parts.links}
    encoding = "utf-8" if all(map(str.isascii, hrefs)) else page.encoding
    targets = {href: link_key(base, href, encoding) for href in hrefs}
    others = set(targets.values()) - {"", source}
    is_on_web = is_network_url(page.url)
    ways = {
        target: direction(source, target) if is_on_web else ""
        for target in others
        if wanted is None or target in wanted
    }
    if not ways:
        return
    summary = f"{parts.description} {parts.keywords} {parts.body[:OPENING_LENGTH]}"
    opening = summary.strip()[:OPENING_LENGTH]
    for href, text, heading in parts.links:
        if (to := targets[href]) in ways:
            yield Reference(to, source, text, heading, parts.title, opening, ways[to], len(others))


def inbound_context(found: Sequence[Reference]) -> dict[str, Any]:
    """The columns that one page gets from the links to it."""
    by_source = {reference.source: reference for reference in found}.values()
    ways = Counter(reference.direction for reference in by_source)
    return {
        "anchors": " ".join(reference.text for reference in found if reference.text),
        "linking_titles": " ".join(reference.title for reference in by_source if reference.title),
        "linking_headings": " ".join(reference.heading for reference in found if reference.heading),
        "linking_openings": " ".join([r.opening for r in by_source if r.opening][:MOST_OPENINGS]),
        "in_degree": len(by_source),
        **{f"links_from_{way}": ways[way] for way in DIRECTIONS},
        "largest_hub": max((reference.source_links for reference in by_source), default=0),
    }


def direction(source: str, target: str) -> str:
    """Where a link comes from, as its target sees it."""
    if target.startswith((f"{source}/", f"{source}?")):
        return "above"
    if source.startswith((f"{target}/", f"{target}?")):
        return "below"
    here, there = _folder(target), _folder(source)
    if here == there:
        return "beside"
    if "/" in here and there.startswith(f"{here}/"):
        return "below"
    return "above" if "/" in there and here.startswith(f"{there}/") else "afar"


def places(in_degrees: Mapping[str, int]) -> defaultdict[str, dict[str, int]]:
    """Each page's place among the others. Any other key gets zeros.

    `levels_to_parent` is the distance to the nearest page above, or 0 without one. `folder_rank`
    is 1 for the most linked-to pages of a folder, which is how a home page not named index shows.
    """
    parents = {key: _parent(key, in_degrees) for key in in_degrees}
    children = Counter(parent for parent, _ in parents.values())
    folders = defaultdict(list)
    for key in sorted(in_degrees, key=lambda key: -in_degrees[key]):
        folders[_folder(key)].append(key)
    found: defaultdict[str, dict[str, int]] = defaultdict(_NOWHERE.copy)
    for keys in folders.values():
        ranks: dict[int, int] = {}
        for rank, key in enumerate(keys, start=1):
            found[key] = {
                "levels_to_parent": parents[key][1],
                "children": children[key],
                "folder_size": len(keys),
                "folder_rank": ranks.setdefault(in_degrees[key], rank),
            }
    return found


def _folder(key: str) -> str:
    path, query, _ = key.partition("?")
    return path if query else path.rpartition("/")[0] or f"{path}."


def _parent(key: str, known: Container[str]) -> tuple[str, int]:
    path, query, _ = key.partition("?")
    levels = 1 if query else 0
    while not (levels and path in known):
        if "/" not in path:
            return "", 0
        path, levels = path.rpartition("/")[0], levels + 1
    return path, levels
