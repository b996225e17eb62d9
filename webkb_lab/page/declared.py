"""What a page declares: its title, `<meta>` tags, `<base>`, JSON-LD and microdata."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from turbohtml import Element

from webkb_lab.page.parsing import WORD_END, collapsed

_TAG = re.compile(r"<[^<>]*>")
_THREAD = re.compile("forumposting|socialmediaposting|qapage")
_DRAWINGS = ("svg", "g", "path", "symbol")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT")
_DECLARING = frozenset({"itemprop", "itemscope", "datetime", "title"})
FACTS = ("name", "price", "currency", "rating", "date", "author")
_DATES = ("datePublished", "startDate", "datePosted", "dateCreated", "uploadDate", "datetime")
# These properties hold a part of an item. Any other that holds an item, holds another one.
_PARTS = ("offers", "priceSpecification", "aggregateRating", "reviewRating", "author", "creator")
_FORMER_PRICE = re.compile("ListPrice|Strikethrough|MSRP|SRP")

# A JSON-LD object, or a microdata item in the same shape.
Thing = dict[str, Any]


class Property(NamedTuple):
    """One `itemprop`, or an `itemscope` with the name "". `scopes` counts the items around it."""

    name: str
    value: str | Thing
    scopes: int


class Declared:
    """`address` is the canonical one, and `base` is `<base>`'s.

    `meta` has the values of each property, name or `itemprop`. `first_written` has the first value
    under a property or a name, which is what saved models read.
    """

    def __init__(self, root: Element, scripts: list[Element]) -> None:
        self.language = (root.attr("lang") or "").strip().replace("_", "-")[:12]
        self.titles: list[str] = []
        self.meta: dict[str, list[str]] = {}
        self.first_written = defaultdict[str, str](str)
        self.address, bases = "", []
        kinds = ((script, script.attr("type") or "") for script in scripts)
        self._json = [script.text for script, kind in kinds if "ld+json" in kind.lower()]
        for element in root.iter_elements(("title", "meta", "link", "base")):
            if element.tag == "meta":
                self._add_meta(element)
            elif element.tag == "title":
                if getattr(element.parent, "tag", "") not in _DRAWINGS:
                    self.titles.append(collapsed(element.text))
            elif element.tag == "base":
                bases.append(element.attr("href"))
            elif (element.attr("rel") or "").lower() == "canonical":
                self.address = element.attr("href") or ""
        self.base = next((href for href in bases if href is not None), "")

    def _add_meta(self, tag: Element) -> None:
        content, names = tag.attr("content"), [tag.attr("property"), tag.attr("name")]
        for name in filter(None, names):
            self.first_written.setdefault(name.lower(), content or "")
        if content is not None:
            name = next(filter(None, [*names, tag.attr("itemprop")]), "")
            self.meta.setdefault(name.strip().lower(), []).append(content.replace(WORD_END, ""))

    @property
    def title(self) -> str:
        return plain(next(filter(None, self.titles), ""))

    def first(self, name: str) -> str:
        return plain(self.meta.get(name, [""])[0])

    @cached_property
    def things(self) -> list[tuple[dict[str, Any], int]]:
        """Each JSON-LD object, with its depth."""
        found: list[tuple[dict[str, Any], int]] = []
        for text in self._json:
            with suppress(ValueError, RecursionError):
                found += _things(json.loads(text.replace(WORD_END, ""), strict=False), 0)
        return found

    @cached_property
    def _by_id(self) -> dict[str, dict[str, Any]]:
        """Several objects may each say something of one thing."""
        merged: dict[str, Thing] = defaultdict(dict)
        for thing in (thing for thing, _ in reversed(self.things) if "@id" in thing):
            merged[str(thing["@id"])] |= thing
        return merged

    def values(self, things: Iterable[Any], *keys: str) -> list[Any]:
        """All that they have under these keys, with references followed and `@value` unwrapped."""
        held = (thing.get(key) for key in keys for thing in things if isinstance(thing, dict))
        found = (one for value in held for one in (value if isinstance(value, list) else [value]))
        return [value for one in found if (value := self._resolved(one)) not in (None, "")]

    def _resolved(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return value.get("@value", self._by_id.get(str(value.get("@id")), {}) | value)

    def facts(self, thing: Thing) -> dict[str, str]:
        """Those of the `FACTS` that it declares of itself. Of several offers the lowest counts."""
        own = [thing, *self.values([thing], "item")]
        offers = [*own, *self.values(own, "offers")]
        offers += self.values(offers[len(own) :], "offers")
        offers += self.values(offers, "priceSpecification")
        prices = [
            (price, offer)
            for offer in offers
            for price in map(str, self.values([offer], "lowPrice", "price"))
            if re.search(r"\d", price) and not _FORMER_PRICE.search(str(offer.get("priceType")))
        ]
        price, offer = min(prices, key=lambda pair: _figure(pair[0]), default=("", {}))
        rated = [*self.values(own, "aggregateRating", "reviewRating"), *own]
        found = {
            "name": self.values(own, "name", "headline"),
            "price": [price],
            "currency": self.values([offer, *offers], "priceCurrency"),
            "rating": self.values(rated, "ratingValue"),
            "date": self.values(own, *_DATES),
            "author": [", ".join(self.names(self.values(own, "author")))],
        }
        texts = {
            fact: plain(str(one[0])) for fact, one in found.items() if one and _is_plain(one[0])
        }
        return {fact: text for fact, text in texts.items() if text}

    def texts(self, *keys: str) -> list[str]:
        """The JSON-LD's texts under these keys."""
        found = (thing.get(key) for thing, _ in self.things for key in keys)
        return [text for text in found if isinstance(text, str)]

    @cached_property
    def body(self) -> str:
        """As HTML: the posts, the article or the product's description that the JSON-LD holds."""
        tops = [thing for thing, depth in self.things if not depth]
        if any(_THREAD.search(type_of(thing)) for thing in tops):
            found: list[Any] = self.texts("articleBody", "text")
        else:
            found = [thing.get("articleBody") for thing in tops]
            found += [thing.get("description") for thing in tops if "product" in type_of(thing)]
        texts = dict.fromkeys(html.unescape(text) for text in found if isinstance(text, str))
        return "".join(
            f"<div>{text if '</' in text else html.escape(text).replace(chr(10), '<p>')}</div>"
            for text in texts
        )

    def names(self, value: Any) -> list[str]:
        """The names in a JSON-LD value: a text, an object, a reference to one, or a list."""
        found = (
            next(iter(self.values([one], "name")), "") if isinstance(one, dict) else one
            for one in self.values([{"name": value}], "name")
        )
        return list(dict.fromkeys(plain(one) for one in found if isinstance(one, str) and one))


def properties_of(element: Element, attributes: Mapping[str, str]) -> tuple[Property, ...]:
    """Those that it gives a value meant for machines. A time that it stamps is a `datetime`."""
    if _DECLARING.isdisjoint(attributes):
        return ()
    names, tip = attributes.get("itemprop", "").split(), attributes.get("title", "")
    value: str | Thing = _machine_value(element)
    if "itemscope" in attributes:
        names, value = names or [""], _item(element)
    elif not names:
        # On an insertion or a deletion, it is the time of the edit.
        names = [] if element.tag in ("del", "ins") else ["datetime"]
        value = attributes.get("datetime") or (tip if _TIME.match(tip) else "")
    if not value and "itemscope" not in attributes:
        return ()
    boxes = (box for box in element.ancestors if isinstance(box, Element))
    scopes = sum("itemscope" in box.attrs for box in boxes)
    return tuple(Property(name, value, scopes) for name in names)


def item_among(properties: Sequence[Property]) -> Thing:
    """What the properties in one part of a page say of its outermost item."""
    outermost = min((one.scopes for one in properties if one.name != "datetime"), default=0)
    own = [one for one in properties if one.scopes == outermost or one.name == "datetime"]
    items = [one.value for one in own if isinstance(one.value, dict) and one.name not in _PARTS]
    return {one.name: one.value for one in reversed(own)} | (items[0] if items else {})


def _item(scope: Element) -> Thing:
    """Its properties lie below it, but not within another item."""
    thing: Thing = defaultdict(list)
    stack = list(scope)[::-1]
    while stack:
        if isinstance(element := stack.pop(), Element):
            is_item = "itemscope" in element.attrs
            for name in (element.attr("itemprop") or "").split():
                # Other items, such as reviews and accessories, say nothing of this one.
                if not is_item or name in (*_PARTS, "item"):
                    thing[name].append(_item(element) if is_item else _machine_value(element))
            stack += [] if is_item else list(element)[::-1]
    return dict(thing)


def _machine_value(element: Element) -> str:
    value = element.attr("value") if element.tag in ("data", "meter") else None
    return element.attr("content") or element.attr("datetime") or value or ""


def _figure(price: str) -> float:
    return float(found[0]) if (found := re.search(r"\d+(?:\.\d+)?", price.replace(",", ""))) else 0


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


def type_of(thing: dict[str, Any]) -> str:
    kind = thing.get("@type", "")
    return (" ".join(map(str, kind)) if isinstance(kind, list) else str(kind)).lower()


def plain(text: str) -> str:
    """Sites escape declared text once too often, and leave tags in it."""
    text = html.unescape(text).encode("utf-8", "ignore").decode()
    return collapsed(_TAG.sub(" ", text) if "</" in text else text)


def _things(value: Any, depth: int) -> Iterator[tuple[dict[str, Any], int]]:
    if isinstance(value, list):
        for item in value:
            yield from _things(item, depth)
    elif isinstance(value, dict):
        yield value, depth
        for key, item in value.items():
            if isinstance(item, list | dict):
                yield from _things(item, depth + (key not in ("@graph", "mainEntity")))
