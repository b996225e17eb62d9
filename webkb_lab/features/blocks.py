"""The blocks of features that describe a page: each is a bag of tokens from one aspect of it.

Saved models depend on the order of the blocks and on their tokens, so add new blocks at the end.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import unquote

import regex

from webkb_lab.base.urls import (
    bare_host,
    host_of,
    is_network_url,
    page_key,
    path_and_query,
    site_of,
)
from webkb_lab.page.page import Page
from webkb_lab.page.plain import is_plain
from webkb_lab.page.table import LINK_COUNTS
from webkb_lab.page.terms.stems import stems
from webkb_lab.page.terms.words import fold_digits, split_tokens

# The weight of a block that made no difference on any corpus. Only older model files read it.
RETIRED = 0
LEAD_WORDS = 30
LONG_PARAGRAPH = 250
# Character n-grams of anything longer say no more, and cost much.
_LONGEST_SPELT, _LONGEST_TEXT = 300, 6000
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_LAST_LETTERS = regex.compile(r"[\p{L}\p{M}]{1,5}(?= ?[.!?:。！？।])")
_STYLE_NAMES = re.compile(r"""\s(?:class|id)\s*+=\s*+["']([^"'<>]{1,500})""", re.IGNORECASE)
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_TAG_NAMES = re.compile(r"<([a-zA-Z][a-zA-Z0-9-]{0,30})")
_DECLARATIONS = {
    "type": re.compile(r'"@type"\s{0,9}:\s{0,9}\[?\s{0,40}"(\w{1,40})'),
    "itemtype": re.compile(r"schema\.org/(\w{1,40})"),
    "itemprop": re.compile(r"""itemprop=["']?(\w{1,40})"""),
    "og:type": re.compile(r"""og:type["'] content=["']([\w.:]{1,40})"""),
    "meta": re.compile(r"""<meta (?:property|name)=["']([\w.:-]{1,40})"""),
}


class Subject:
    """A page with its link context, and the work that several blocks share.

    `links` is empty for a page that has no link context, or none of any use. With `main_text`,
    that is the whole body, headings and all.
    """

    def __init__(self, page: Page, links: Mapping[str, Any], main_text: bool = False) -> None:
        self.html, self.parts = page.html, page.parts
        self.body = page.main.main_text if main_text else self.parts.body
        self.headings = "" if main_text else self.parts.headings
        self.content = self.body if main_text else self.parts.content
        self.url = page.url if is_network_url(page.url) and page_key(page.url) else ""
        connected = any(links.get(name) for name in ("in_degree", "levels_to_parent", "children"))
        self.links = links if connected else {}

    @property
    def plain_text(self) -> str:
        """Of a text without markup, whose runs of letters make up for the fields that it lacks."""
        return fold_digits(self.body[:_LONGEST_TEXT]) if is_plain(self.html) else ""

    @property
    def link_text(self) -> str:
        return " ".join(text for _, text, _ in self.parts.links)

    @property
    def tag_counts(self) -> Counter[str]:
        return Counter(" ".join(_TAG_NAMES.findall(self.html)).lower().split())

    @cached_property
    def words(self) -> list[str]:
        return split_tokens(self.body)

    @cached_property
    def content_words(self) -> list[str]:
        return self.words if self.content == self.body else split_tokens(self.content)

    @cached_property
    def path(self) -> str:
        if not self.url:
            return ""
        path, query = path_and_query(self.url)
        return unquote((path or "/") + (f"?{query}" if query else "")).lower()

    @property
    def host(self) -> str:
        return bare_host(host_of(self.url) or "")

    @property
    def site(self) -> str:
        return bare_host(site_of(self.url) or "")


def _with_pairs(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def _phrases(text: str) -> list[str]:
    return _with_pairs(split_tokens(text))


# Hosts, and the shapes of paths, repeat from page to page.
@lru_cache(maxsize=500)
def _grams(text: str, shortest: int = 3, longest: int = 5) -> list[str]:
    return _runs(f"^{fold_digits(text[:_LONGEST_SPELT])}$" if text else "", shortest, longest)


def _runs(text: str, shortest: int, longest: int) -> list[str]:
    sizes = range(shortest, longest + 1)
    return [text[at : at + size] for size in sizes for at in range(len(text) - size + 1)]


def _punctuation(page: Subject) -> list[str]:
    """Runs of signs and words, with each word as `A` or `a` by its first letter."""
    shapes = _WORD.sub(lambda word: "A" if word[0][0].isupper() else "a", page.plain_text)
    return _runs(shapes.replace(" ", ""), 2, 4)


def _sentence_ends(page: Subject) -> list[str]:
    """Many languages put tense, person and mood there."""
    ends = _LAST_LETTERS.findall(page.plain_text.lower())
    return [end[start:] for end in ends for start in range(len(end))]


def _levels(name: str, value: float, step: float = 2) -> list[str]:
    """A number as every threshold it reaches, so that near numbers share most of their tokens."""
    return [f"{name} = 0"] if value < 1 else _reached(name, int(math.log(value, step) + 1e-9), step)


@lru_cache(maxsize=5000)
def _reached(name: str, most: int, step: float) -> list[str]:
    return [f"{name} >= {least}" for least in {math.ceil(step**power) for power in range(most + 1)}]


def _url_shape(page: Subject) -> list[str]:
    return _grams(re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", page.path)), 2, 6)


def _place(page: Subject) -> list[str]:
    links = page.links
    if not links:
        return []
    tokens = [token for name in LINK_COUNTS for token in _levels(name, links[name])]
    ways = [
        name.removeprefix("links_from_") for name in LINK_COUNTS if "from" in name and links[name]
    ]
    tokens += [
        f"linked from: {', '.join(ways)}",
        f"first in folder: {links['folder_rank'] == 1}, of {min(links['folder_size'], 3)}, "
        f"parent {min(links['levels_to_parent'], 2)} up",
    ]
    anchors, title = set(split_tokens(links["anchors"])), set(split_tokens(page.parts.title))
    if anchors and title:
        quarters = 4 * len(anchors & title) // len(anchors | title)
        tokens += [f"anchors match title >= {25 * count}%" for count in range(quarters + 1)]
    return tokens


def _proportions(page: Subject) -> list[str]:
    words, paragraphs = page.content_words, page.parts.paragraph_lengths
    length, count = len(page.parts.content) + 1, len(words) + 1
    return [
        *_levels("words", len(words), 1.6),
        *_levels("links", len(page.parts.links)),
        *_levels("title words", len(split_tokens(page.parts.title)), 1.5),
        *_levels("long paragraphs", sum(size > LONG_PARAGRAPH for size in paragraphs)),
        *_levels("twentieths in links", 20 * page.parts.link_length / length, 1.5),
        *_levels("tenths in paragraphs", 10 * sum(paragraphs) / length, 1.3),
        *_levels("twentieths distinct", 20 * len(set(words)) / count, 1.2),
        *_levels("percent numbers", 100 * sum(word[0] == "0" for word in words) / count, 1.5),
    ]


def _tags(page: Subject) -> list[str]:
    return [token for name, n in page.tag_counts.items() for token in _levels(f"<{name}>", n)]


def _style_words(page: Subject) -> set[str]:
    """The words in class names and ids: `productCard__price` gives product, card and price."""
    names = " ".join(set(_STYLE_NAMES.findall(page.html)))
    return {part.lower() for part in set(_NAME_PARTS.findall(names))}


def _declared(page: Subject) -> list[str]:
    """What the page tells search engines about itself: schema.org, Open Graph and meta names."""
    counts = Counter(
        f"{kind}={value.lower()}"
        for kind, pattern in _DECLARATIONS.items()
        for value in pattern.findall(page.html)
    )
    return [*counts, *(f"{name}, repeated" for name, count in counts.items() if count > 3)]


class Block(NamedTuple):
    """`field` is one of the six, `markup` or `links`. `weight` is the most that it gets."""

    field: str
    weight: float
    tokens: Callable[[Subject], Iterable[str]]


BLOCKS = {
    "site": Block("", 0, lambda page: [page.site] if page.site else []),
    "main text": Block("body", 0.9, lambda page: _with_pairs(page.content_words)),
    "all text": Block("body", 0.6, lambda page: stems(page.words)),
    "opening": Block("body", 0.35, lambda page: _with_pairs(page.words[:LEAD_WORDS])),
    "headings": Block("body", 0.35, lambda page: _phrases(page.headings)),
    "link text": Block("body", RETIRED, lambda page: split_tokens(page.link_text)),
    "title": Block("title", 0.5, lambda page: _phrases(page.parts.title)),
    "title spelling": Block("title", RETIRED, lambda page: _grams(page.parts.title.lower())),
    "description": Block("description", 0.2, lambda page: _phrases(page.parts.description)),
    "keywords": Block("keywords", 0.2, lambda page: _phrases(page.parts.keywords)),
    "url path": Block("url", 0.45, lambda page: _grams(page.path)),
    "url shape": Block("url", 0.3, _url_shape),
    "url host": Block("url", 0.2, lambda page: _grams(page.host)),
    "anchors": Block("anchors", 0.4, lambda page: _phrases(page.links.get("anchors", ""))),
    "linking titles": Block(
        "links", 0.4, lambda page: _phrases(page.links.get("linking_titles", ""))
    ),
    "linking headings": Block(
        "links", 0.4, lambda page: _phrases(page.links.get("linking_headings", ""))
    ),
    "place in site": Block("links", 0.5, _place),
    "style names": Block("markup", RETIRED, _style_words),
    "tags": Block("markup", 0.3, _tags),
    "proportions": Block("markup", 0.4, _proportions),
    "declarations": Block("markup", 0.35, _declared),
    "spelling": Block("body", 1.3, lambda page: _runs(page.plain_text.lower(), 3, 5)),
    "punctuation": Block("body", 0.7, _punctuation),
    "sentence ends": Block("body", 0.5, _sentence_ends),
}
