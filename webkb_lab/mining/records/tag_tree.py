"""Step 1: the tag tree of what a reader sees, without tags that hold nothing."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborNode

from webkb_lab.base.urls import absolute
from webkb_lab.mining.records.node import FORMATTING_TAGS, TEXT_TAG, ListPage, Node, Page, line_of
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.records.shown import facts_of, is_struck, kept_apart, set_off, value_shown
from webkb_lab.page.decoding import declared_encoding
from webkb_lab.page.main.description import Description
from webkb_lab.page.main.reading import chances_of
from webkb_lab.page.main.weights import Weights, shipped_weights
from webkb_lab.page.markup import is_hidden, parse
from webkb_lab.page.prescan import INLINE_TAGS

_INLINE = frozenset([*INLINE_TAGS, "img", "picture", "label", "input"])
_UNSEEN = frozenset({"head", "title", "datalist", "noframes"})
_PICTURES_AND_CHOICES = ("svg", "select")
_CELLS = ("td", "th")
_MOST_FACTS = 20
_SEALED = frozenset({"select", "textarea", "code"})
# Even when empty, these hold a place in a table.
_PLACES = frozenset({"td", "th", "tr"})
_BREAKS = {"br": 1, "hr": 2, "p": 2}
# Classes that tell one record of a list from the next.
_STATE = re.compile(
    r"(?:.*[-_])?(?:odd|even|alt|alternate|first|last|active|selected|current|clearfix)|[-_]*"
)


def tag_tree(
    given: ListPage, settings: RecordSettings, first_leaf: int = 0, weights: Weights | None = None
) -> Node:
    """Leaves are numbered from `first_leaf`, so that those of several pages stay apart."""
    parsed, described = parse(given.html), Description.of(given.html)
    base = parsed.css_first("base[href]")
    page = Page(
        given.name,
        given.url,
        absolute(given.url, base.attrs.get("href") or "") if base else given.url,
        declared_encoding(given.html, given.headers),
    )
    page.declared = declared = described.declared if described else None
    builder = _Builder(page, first_leaf, settings, _chances(described, weights))
    builder.set_language(declared.language or declared.first("og:locale") if declared else "")
    # A stack in place of recursion, which deep nesting would exhaust.
    open_tags: list[LexborNode] = []
    source = parsed.body.first_child if parsed.body else None
    while source is not None or open_tags:
        if source is None:
            builder.close(open_tags[-1])
            source = open_tags.pop().next
        elif source.is_element_node and builder.open(source):
            open_tags.append(source)
            source = None if source.tag in _PICTURES_AND_CHOICES else source.first_child
        else:
            if source.is_text_node:
                builder.add_text(source.text_content or "")
            source = source.next
    return builder.finish()


def _chances(page: Description | None, weights: Weights | None) -> dict[str, list[float]]:
    """For each visible text, its chance of being main text at each place, the last first."""
    found = defaultdict(list)
    if page and not page.is_declared:
        elements, blocks = page.outline
        _, chances = chances_of(page, weights or shipped_weights())
        for block, chance in zip(blocks, chances.tolist(), strict=True):
            for piece, owner in zip(block.pieces, block.owners, strict=True):
                if not elements.within[owner].hidden:
                    found[" ".join(piece.lstrip("\0^").split())].append(chance)
    return {text: places[::-1] for text, places in found.items()}


class _Builder:
    def __init__(
        self, page: Page, first_leaf: int, settings: RecordSettings, chances: dict[str, list[float]]
    ) -> None:
        self.page, self.leaf, self.chances, self.chance = page, first_leaf, chances, 0.0
        self.ignored = FORMATTING_TAGS if settings.ignore_formatting else frozenset()
        self.pieces: list[str] = []
        self.length, self.owes_space = 0, False
        self.stack = [Node("body", page, 0, first_leaf)]
        self.closed: list[Node] = []
        self.is_headed = False
        self.cells, self.is_broken, self.language = 0, False, settings.language

    def set_language(self, declared: str) -> None:
        self.stack[-1].language = (self.language or declared).strip().replace("_", "-").lower()

    def open(self, source: LexborNode) -> bool:
        tag, attributes = source.tag or "", source.attributes
        if tag in _UNSEEN or (attributes and is_hidden(attributes)):
            if tag == "tr" and (text := " ".join(source.text().split())):
                self.page.hidden_rows.setdefault(self.stack[-1], []).append(text)
            return False
        node = Node(tag, self.page, self.length, self.leaf, attributes=attributes)
        node.classes = _classes(attributes.get("class") or "")
        node.is_sealed = tag in _SEALED
        node.facts = facts_of(attributes) if attributes else ()
        self.stack.append(node)
        self.set_language(attributes.get("lang") or self.stack[-2].language)
        self.is_broken |= tag not in _INLINE or tag == "small"
        self.cells += tag in _CELLS
        self.is_headed = tag == "th" or (self.is_headed and tag != "table")
        if tag == "img":
            self.leaf += 1
            node.pictures = 1
        return True

    def add_text(self, raw: str) -> None:
        text = " ".join(raw.split())
        if not text:
            self.owes_space = self.owes_space or bool(raw)
            return
        if chances := self.chances.get(text):
            self.chance = chances.pop()
        piece = f" {text}" if self.owes_space or raw[0].isspace() else text
        if self.pieces and (self.closed or self.stack[-1].start == self.length):
            opened = [*takewhile(lambda node: node.start == self.length, self.stack[:-5:-1])]
            piece = set_off(piece, "".join(p[-20:] for p in self.pieces[-4:]), opened, self.closed)
        if self.is_broken and self.pieces and self.pieces[-1][-1].isdecimal():
            piece = kept_apart(piece)
        node = Node(TEXT_TAG, self.page, self.length, self.leaf, is_inline=True)
        node.language, self.is_broken = self.stack[-1].language, False
        node.main_length = self.chance * len(piece)
        self.pieces.append(piece)
        self.owes_space, self.closed = raw[-1].isspace(), []
        node.end = self.length = self.length + len(piece)
        node.last = self.leaf = self.leaf + 1
        self.stack[-1].kids.append(node)

    def close(self, source: LexborNode) -> None:
        node = self.stack[-1]
        if node.start == self.length and (
            value := value_shown(source, self.cells > 0, self.is_headed)
        ):
            self.add_text(f" {value} ")
        self.stack.pop()
        self.cells -= node.tag in _CELLS
        self.is_broken |= node.tag not in _INLINE
        if node.start < self.length:
            self.closed.append(node)
            if is_struck(node):
                while self.page.struck and self.page.struck[-1][0] >= node.start:
                    self.page.struck.pop()
                self.page.struck.append((node.start, self.length))
        if node.facts and (node.first == self.leaf or node.tag in self.ignored):
            self.stack[-1].facts = (*self.stack[-1].facts, *node.facts)[:_MOST_FACTS]
        if node.tag in self.ignored:
            self.stack[-1].kids += node.kids
            return
        if node.tag == "a" and node.first == self.leaf and node.attribute("href"):
            self.leaf += 1  # an icon, which only its address shows
        self._complete(node)
        self.owes_space = self.owes_space or node.tag not in _INLINE
        holds_places = any(kid.tag in _PLACES for kid in node.kids)
        if node.leaves or node.tag in _PLACES or node.tag in _BREAKS or holds_places:
            self.stack[-1].kids.append(node)

    def finish(self) -> Node:
        self.page.text = "".join(self.pieces)
        self._complete(self.stack[0])
        return self.stack[0]

    def _complete(self, node: Node) -> None:
        node.end, node.last = self.length, self.leaf
        node.is_inline = node.tag in _INLINE
        blocks = 0
        for kid in node.kids:
            node.link_length += kid.link_length
            node.main_length += kid.main_length
            node.pictures += kid.pictures
            blocks += not kid.is_inline
        if node.tag == "a" and "href" in node.attributes:
            node.link_length = node.length
        if blocks or len(node.kids) > 1:
            node.kids = _in_lines(node.kids, blocks)
            node.is_inline = node.is_inline and all(kid.is_inline for kid in node.kids)


def _in_lines(kids: list[Node], blocks: int) -> list[Node]:
    """Join adjacent texts, drop the breaks, and make a line of what they or blocks set apart."""
    runs: list[list[Node]] = []
    breaks, has_breaks = 0, False
    for kid in kids:
        if kid.tag in _BREAKS and not kid.leaves:
            breaks += _BREAKS[kid.tag]
            continue
        kid.gap = breaks > 1
        before = runs[-1][-1] if runs else None
        if not (before and before.is_inline and kid.is_inline):
            runs.append([kid])
        elif breaks:
            runs.append([kid])
            has_breaks = True
        elif before.tag == kid.tag == TEXT_TAG:
            before.end, before.last = kid.end, kid.last
            before.main_length += kid.main_length
        else:
            runs[-1].append(kid)
        breaks = 0
    if not blocks or len(runs) < 2:
        return runs[0] if runs else []
    grouped = []
    for run in runs:
        is_line = run[0].is_inline and (has_breaks or any(n.tag == TEXT_TAG for n in run))
        grouped += [line_of(run)] if is_line else run
    return grouped


@lru_cache(maxsize=20_000)
def _classes(names: str) -> frozenset[str]:
    """Without digits and states, so that `post-17 odd` and `post-18 even` are the same."""
    plain = re.sub(r"\d+", "", names.lower()).split()
    return frozenset(name for name in plain if not _STATE.fullmatch(name))
