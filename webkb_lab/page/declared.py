"""What a page declares: its title, `<meta>` tags, `<base>` and JSON-LD, and an element's facts."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from turbohtml import Element

from webkb_lab.page.parsing import WORD_END, collapsed

_TAG = re.compile(r"<[^<>]*>")
_THREAD = re.compile("forumposting|socialmediaposting|qapage")
_DRAWINGS = ("svg", "g", "path", "symbol")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT")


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
        return {str(t["@id"]): t for t, _ in self.things if "@id" in t and "name" in t}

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
        found = []
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, dict):
                one = one.get("name") or self._by_id.get(str(one.get("@id")), {}).get("name")
            found += [plain(one)] if isinstance(one, str) else []
        return list(dict.fromkeys(filter(None, found)))


def facts_of(attributes: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """An element's `itemprop` with the value meant for machines, or the time that its tip shows."""
    if value := attributes.get("content") or attributes.get("datetime"):
        name = attributes.get("itemprop") or ("datetime" if "datetime" in attributes else "")
        return ((name, value),) if name else ()
    tip = attributes.get("title")
    return (("datetime", tip),) if tip and _TIME.match(tip) else ()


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
