"""What a page declares of itself: its title, `<meta>` tags and JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborHTMLParser

_TAG = re.compile(r"<[^<>]*>")
_THREAD = re.compile("forumposting|socialmediaposting|qapage")
_SCRIPTS_AND_META = "title, meta[content], link[rel=canonical i], script[type*='ld+json' i]"


class Declared:
    """`meta` has each name's values, and `things` each JSON-LD object with its depth."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.title, self.address = "", ""
        language = (tree.root.attrs.get("lang") or "") if tree.root else ""
        self.language = language.strip().replace("_", "-")[:12]
        self.meta: dict[str, list[str]] = {}
        self.things: list[tuple[dict[str, Any], int]] = []
        for node in tree.css(_SCRIPTS_AND_META):
            attributes = node.attributes
            if node.tag == "meta":
                name = attributes.get("property") or attributes.get("name")
                name = (name or attributes.get("itemprop") or "").strip().lower()
                self.meta.setdefault(name, []).append(attributes["content"] or "")
            elif node.tag == "link":
                self.address = attributes.get("href") or ""
            elif node.tag == "script":
                with suppress(ValueError, RecursionError):
                    self.things += _things(json.loads(node.text(), strict=False), 0)
            elif not self.title and node.parent and node.parent.tag not in ("svg", "g", "symbol"):
                self.title = plain(node.text())
        self._by_id = {str(t["@id"]): t for t, _ in self.things if "@id" in t and "name" in t}

    def first(self, name: str) -> str:
        return plain(self.meta.get(name, [""])[0])

    def texts(self, *keys: str) -> list[str]:
        """The JSON-LD's texts under these keys."""
        found = (thing.get(key) for thing, _ in self.things for key in keys)
        return [text for text in found if isinstance(text, str)]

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
        found = []
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, dict):
                one = one.get("name") or self._by_id.get(str(one.get("@id")), {}).get("name")
            found += [plain(one)] if isinstance(one, str) else []
        return list(dict.fromkeys(filter(None, found)))


def type_of(thing: dict[str, Any]) -> str:
    kind = thing.get("@type", "")
    return (" ".join(map(str, kind)) if isinstance(kind, list) else str(kind)).lower()


def plain(text: str) -> str:
    """Sites escape declared text once too often, and leave tags in it."""
    text = html.unescape(text).encode("utf-8", "ignore").decode()
    return " ".join((_TAG.sub(" ", text) if "</" in text else text).split())


def _things(value: Any, depth: int) -> Iterator[tuple[dict[str, Any], int]]:
    if isinstance(value, list):
        for item in value:
            yield from _things(item, depth)
    elif isinstance(value, dict):
        yield value, depth
        for key, item in value.items():
            if isinstance(item, list | dict):
                yield from _things(item, depth + (key not in ("@graph", "mainEntity")))
