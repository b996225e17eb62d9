"""Step 1: the tag tree of what a reader sees, without tags that hold nothing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from turbohtml import Element, Text

from webkb_lab.mining.records.node import FORMATTING_TAGS, TEXT_TAG, Node, ShownPage, line_of
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.records.shown import Seam, is_struck, kept_apart, looks_of, value_shown
from webkb_lab.page.declared import properties_of
from webkb_lab.page.main.reading import Reading
from webkb_lab.page.page import Page
from webkb_lab.page.parsing import collapsed
from webkb_lab.page.tags import INLINE_TAGS, NOT_PROSE, attributes_of, is_hidden
from webkb_lab.page.values.amounts import prices_in
from webkb_lab.page.values.language import OF_TEMPLATES, language_of

_INLINE = INLINE_TAGS | {"img", "picture", "label", "input"}
_MENUS, _LINKS_OF_A_MENU = "nav, footer, [role=navigation], ul[class*=menu]", 5
_CELLS = ("td", "th")
_MOST_PROPERTIES = 20
_SEALED = frozenset({"select", "textarea", "code"})
# Even when empty, these hold a place in a table.
_PLACES = frozenset({"td", "th", "tr"})
_BREAKS = {"br": 1, "hr": 2, "p": 2}
# Classes that tell one record of a list from the next.
_STATE = re.compile(
    r"(?:.*[-_])?(?:odd|even|alt|alternate|first|last|active|selected|current|clearfix)|[-_]*"
)


def tag_tree(page: Page, settings: RecordSettings, first_leaf: int = 0, menus: bool = True) -> Node:
    """Leaves are numbered from `first_leaf`, so that those of several pages stay apart."""
    dom = page.dom
    shown = ShownPage(page.name, page.url, page.base, page.encoding, dom.declared)
    builder = _Builder(shown, dom.blocks, first_leaf, settings)
    left_out = set() if menus else set(_menus_in(dom.root, dom.blocks))
    # A stack in place of recursion, which deep nesting would exhaust.
    stack = [(body, iter(body)) for body in dom.root.find_all("body", limit=1)]
    while stack:
        for source in stack[-1][1]:
            if isinstance(source, Text):
                builder.add_lines(source)
            elif isinstance(source, Element) and source not in left_out and builder.open(source):
                stack.append((source, iter(() if source.tag in NOT_PROSE else source)))
                break
        else:
            element, _ = stack.pop()
            if stack:
                builder.close(element)
    return builder.finish()


def _menus_in(root: Element, blocks: Reading) -> Iterator[Element]:
    """Boxes of many links that call themselves so, and are not a large part of the page."""
    most = 0.3 * sum(len(block.text) for block in blocks.shown)
    for box in root.select(_MENUS):
        has_many = any(islice(box.iter_elements("a"), _LINKS_OF_A_MENU, None))
        if has_many and not box.find("h1") and len(collapsed(box.text)) < most:
            yield box


class _Builder:
    def __init__(
        self, page: ShownPage, blocks: Reading, first_leaf: int, settings: RecordSettings
    ) -> None:
        self.page, self.leaf, self.language = page, first_leaf, settings.language
        self.blocks = {text: at for at, block in enumerate(blocks.shown) for text in block.nodes}
        self.chances, self.block = [*blocks.chances.tolist(), 0.0], -1
        self.ignored = FORMATTING_TAGS if settings.ignore_formatting else frozenset()
        self.pieces: list[str] = []
        self.length, self.owes_space = 0, False
        declared = page.declared.language or page.declared.first("og:locale")
        language = language_of(declared, [block.text for block in blocks.shown], page.url)
        self.stack = [Node("body", page, 0, first_leaf, language=self._language(language))]
        self.closed: list[Node] = []
        self.named_struck: list[list[Node]] = []
        self.cells, self.is_broken, self.is_headed = 0, False, False

    def _language(self, declared: str) -> str:
        return (self.language or declared).strip().replace("_", "-").lower()

    def open(self, source: Element) -> bool:
        tag, parent = source.tag, self.stack[-1]
        attributes = attributes_of(source)
        if attributes and is_hidden(attributes):
            if tag == "tr" and (text := collapsed(source.text)):
                self.page.hidden_rows.setdefault(parent, []).append(text)
            return False
        node = Node(tag, self.page, self.length, self.leaf, attributes=attributes)
        node.language, node.is_sealed = parent.language, tag in _SEALED
        if attributes:
            classes = attributes.get("class", "")
            node.classes, node.properties = _classes(classes), properties_of(source, attributes)
            node.looks = looks_of(classes, attributes.get("style", ""))
            if (language := attributes.get("lang", "")).lower() not in OF_TEMPLATES:
                node.language = self._language(language)
        self.stack.append(node)
        self.is_broken |= tag not in _INLINE or tag == "small"
        self.cells += tag in _CELLS
        self.is_headed = tag == "th" or (self.is_headed and tag != "table")
        if tag == "img":
            self.leaf += 1
            node.pictures = 1
        return True

    def add_lines(self, source: Text) -> None:
        """In `<pre>`, but not in code, each new line is a break."""
        is_laid_out = self.stack[-1].tag == "pre" and not self.stack[-1].classes
        first, *others = source.data.split("\n") if is_laid_out else [source.data]
        self.add_text(first, source)
        for line in others:
            self.stack[-1].kids.append(
                Node("br", self.page, self.length, self.leaf, self.length, self.leaf)
            )
            self.is_broken = True
            self.add_text(f" {line}", source)

    def add_text(self, raw: str, source: Text | None = None) -> None:
        if raw.isspace() or not raw:
            self.owes_space = self.owes_space or bool(raw)
            return
        text = collapsed(raw)
        piece = f" {text}" if self.owes_space or raw[0].isspace() else text
        if self.pieces and (self.closed or self.stack[-1].start == self.length):
            opened = [*takewhile(lambda node: node.start == self.length, self.stack[:-5:-1])]
            before = "".join([earlier[-20:] for earlier in self.pieces[-4:]])
            piece = Seam(before, piece, self.closed, opened).as_shown()
        if self.is_broken and self.pieces and self.pieces[-1][-1].isdecimal():
            piece = kept_apart(piece)
        # A control's value is in no block, and counts with the text before it.
        self.block = self.blocks.get(source, self.block) if source else self.block
        node = Node(TEXT_TAG, self.page, self.length, self.leaf, is_inline=True, block=self.block)
        node.language, self.is_broken = self.stack[-1].language, False
        node.main_length = self.chances[self.block] * len(piece)
        self.pieces.append(piece)
        self.owes_space, self.closed = raw[-1].isspace(), []
        node.end = self.length = self.length + len(piece)
        node.last = self.leaf = self.leaf + 1
        self.stack[-1].kids.append(node)

    def close(self, source: Element) -> None:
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
            if node.tag == "h1" and not self.page.headline_end:
                self.page.headline_end = self.length
            if is_struck(node):
                while self.page.struck and self.page.struck[-1][0] >= node.start:
                    self.page.struck.pop()
                self.page.struck.append((node.start, self.length))
                if not is_struck(node, by_name=False):
                    self.named_struck.append([*self.stack[-3:], node])
        if node.properties and (node.first == self.leaf or node.tag in self.ignored):
            self.stack[-1].properties = (*self.stack[-1].properties, *node.properties)[
                :_MOST_PROPERTIES
            ]
        if node.tag in self.ignored:
            self.stack[-1].kids += node.kids
            return
        if node.tag == "a" and node.first == self.leaf and node.attribute("href"):
            self.leaf += 1  # an icon, which only its address shows
        self._complete(node)
        self.owes_space = self.owes_space or node.tag not in _INLINE
        is_kept = node.first < self.leaf or node.tag in _PLACES or node.tag in _BREAKS
        if is_kept or any(kid.tag in _PLACES for kid in node.kids):
            self.stack[-1].kids.append(node)

    def finish(self) -> Node:
        self.page.text = "".join(self.pieces)
        # A class such as `price-original` strikes nothing through if no other price is near.
        alone = {path[-1].start for path in self.named_struck if _has_the_only_price(path)}
        self.page.struck = [span for span in self.page.struck if span[0] not in alone]
        self._complete(self.stack[0])
        self.page.main_length = self.stack[0].main_length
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


def _has_the_only_price(path: list[Node]) -> bool:
    """Whether the last node does, of all in the largest box around it that is no list of cards."""
    box = next((box for box in path if 0 < box.length < 120 and box.pictures < 2), path[-1])
    return len(prices_in(box.text)) == len(prices_in(path[-1].text)) == 1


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
