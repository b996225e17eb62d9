"""What a page declares of each record, in `itemprop`, `<time datetime>` and JSON-LD."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from webkb_lab.base.urls import absolute
from webkb_lab.mining.records.node import Node, Record, ShownPage
from webkb_lab.page.declared import Declared, plain

# The name that a recipe takes it from, for each property of schema.org.
_SOURCES = {
    "name": "declared name", "headline": "declared name", "price": "declared price",
    "lowPrice": "declared price", "priceCurrency": "declared currency",
    "ratingValue": "declared rating", "datePublished": "declared date",
    "startDate": "declared date", "datePosted": "declared date", "datetime": "declared date",
    "author": "declared author",
}  # fmt: skip
DECLARED = tuple(dict.fromkeys(_SOURCES.values()))
_PARTS = ("offers", "aggregateRating", "reviewRating")
_OF_PARTS = ("price", "lowPrice", "priceCurrency", "ratingValue")


def declared_of(records: Sequence[Record], targets: dict[Node, str]) -> dict[str, dict[int, str]]:
    """For each source, its text in each record. A JSON-LD object is known by its link or name."""
    indexes = {page: _index(page) for page in {record[0].page for record in records}}
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for number, record in enumerate(records):
        nodes, index = [node for part in record for node in part.walk()], indexes[record[0].page]
        facts = [fact for node in nodes for fact in node.facts]
        keys = (targets.get(node) or (node.length < 200 and node.text) for node in nodes if index)
        facts += next(filter(None, (index.get(key or "") for key in keys)), [])
        for name, text in facts:
            if name in _SOURCES and text:
                found[_SOURCES[name]].setdefault(number, text)
    return found


def _index(page: ShownPage) -> dict[str, list[tuple[str, str]]]:
    """A name that two objects share tells nothing, and nor does the page's own address."""
    index: dict[str, list[tuple[str, str]]] = {}
    for thing, _ in page.declared.things:
        facts = [*_facts(thing, page.declared)]
        address = thing.get("url")
        keys = {text for name, text in facts if _SOURCES[name] == "declared name"}
        keys |= {absolute(page.base, address)} - {page.base} if isinstance(address, str) else set()
        for key in keys if any(name not in ("name", "headline") for name, _ in facts) else ():
            index[key] = facts if index.get(key, facts) == facts else []
    return index


def _facts(thing: dict[str, Any], declared: Declared) -> Iterator[tuple[str, str]]:
    parts = (
        part[0] if isinstance(part := thing.get(key), list) and part else part for key in _PARTS
    )
    for holder in (thing, *(part for part in parts if isinstance(part, dict))):
        for name in filter(holder.__contains__, _SOURCES if holder is thing else _OF_PARTS):
            value = holder[name]
            if name == "author":
                yield name, ", ".join(declared.names(value))
            elif isinstance(value, str | int | float):
                yield name, plain(str(value))
