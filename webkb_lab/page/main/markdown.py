"""The kept blocks as CommonMark, with GitHub's tables. Whatever a page says stays text."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

import numpy as np
import regex
from turbohtml import Element

from webkb_lab.base.urls import absolute
from webkb_lab.page.main.layout import item_marks
from webkb_lab.page.main.nesting import Nesting
from webkb_lab.page.main.outline import BREAK, Block, Outline
from webkb_lab.page.parsing import collapsed
from webkb_lab.page.tags import HEADINGS, picture_sources

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?![ ])|!$|#$")
_OPENS_A_BLOCK = re.compile(r"(?m)^(\d*)((?<=\d)[.)]|(?<!\d)[#>+=-])")
_SAFE_ADDRESS = re.compile(r"(?i)(?:https?|ftp|mailto):|[^:]*(?:[/?#]|$)")
_MAY_FLANK = regex.compile(r"|[[\s\0\p{P}\p{S}]--[*`]]", regex.V1)
_STYLES = {"b": "**", "strong": "**", "i": "*", "em": "*", "code": "`", "kbd": "`", "tt": "`"}
_LANGUAGE = re.compile(r"\b(?:lang|language|highlight(?:-source)?)-(?!default)([\w+#]{1,20})")
_MOST_LEVELS, _ICON = 8, 32


class Markdown:
    """`base` is what the page's addresses are relative to."""

    def __init__(self, outline: Outline, kept: np.ndarray, base: str) -> None:
        (self._elements, self._blocks), self._kept, self._base = outline, kept, base
        self._marks = item_marks(outline)
        self._indents: dict[int, int] = {}
        if self._blocks:
            sizes = np.array([len(block.text) for block in self._blocks])
            whole, own = Nesting(outline).totals(np.column_stack([sizes, sizes * kept])).T
            self._is_main = (own > whole / 2) | (whole == 0)

    def __str__(self) -> str:
        parts, last, begun = [""], 0, set()
        for text, own in self._paragraphs() if self._blocks else ():
            # A list that starts at 2 cannot follow a line directly.
            is_tight = own and last and (own in begun or re.match(r" *(?:-|1\.) ", text))
            is_quoted = text.startswith(">") and parts[-1].startswith(">")
            parts += ["\n" if is_tight else "\n>\n" if is_quoted else "\n\n", text]
            begun.add(last := own)
        return "".join(parts[2:])

    def _paragraphs(self) -> Iterator[tuple[str, int]]:
        """Each with its list, if it opens an item."""

        def table_of(at: int) -> int:
            is_row = self._blocks[at].cells
            path = self._elements.path(self._blocks[at].holder) if is_row else []
            return max((n for n in path if self._elements.tags[n] == "table"), default=-1 - at)

        for table, run in groupby(range(len(self._blocks)), table_of):
            at, *others = run
            kept = [self._blocks[n] for n in (at, *others) if self._kept[n]]
            nodes = self._blocks[at].nodes[: 0 if table > 0 else 1 if kept else None]
            yield from ((one, 0) for node in nodes if (one := self._pictures(node)))
            if kept:
                item = self._elements.within[kept[0].holder].item
                text = self._table(kept) if table > 0 else self._block(kept[0])
                yield (
                    self._nested(text, at),
                    self._elements.parents[item] if at in self._marks else 0,
                )
        if last := self._pictures(None):
            yield last, 0

    def _block(self, block: Block) -> str:
        tag = self._elements.tags[block.holder]
        if self._elements.within[block.holder].code:
            fence = "`" * max(3, 1 + _longest_ticks(block.text))
            names = map(self._elements.names.__getitem__, self._elements.path(block.owners[-1]))
            return f"{fence}{[*_LANGUAGE.findall(' '.join(names)), ''][0]}\n{block.text}\n{fence}"
        if tag in HEADINGS:
            return f"{'#' * int(tag[1])} {self._inline(block).replace(BREAK, ' ')}"
        text = re.sub(r" ?\0[ \0]*", "\\\\\n", self._inline(block))
        return _OPENS_A_BLOCK.sub(r"\1\\\2", text)

    def _table(self, rows: list[Block]) -> str:
        """Markdown has no table without a header, so the first row is one."""
        width = max(len(row.cells) for row in rows)
        lines = [
            [" ".join(map(self._inline, cell)).replace(BREAK, " ") for cell in row.cells]
            for row in rows
        ]
        lines = [lines[0] + [""] * (width - len(lines[0])), ["---"] * width, *lines[1:]]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def _nested(self, text: str, at: int) -> str:
        """With the marks and indents of the quotes and list items that it stands in."""
        first = rest = ""
        holder = self._blocks[at].holder
        tags, item = self._elements.tags, self._elements.within[holder].item
        boxes = [n for n in self._elements.path(holder) if tags[n] in ("blockquote", "li")]
        for box in boxes[-_MOST_LEVELS:]:
            if box == item and at in self._marks:
                mark = self._marks[at].lstrip()
                first, self._indents[box] = rest + mark, len(mark)
                rest += " " * len(mark)
            else:
                more = "> " if tags[box] == "blockquote" else " " * self._indents.get(box, 0)
                first, rest = first + more, rest + more
        return first + text.replace("\n", f"\n{rest}")

    def _inline(self, block: Block) -> str:
        def address_of(at: int) -> str:
            link = self._elements.within[block.owners[at]].link
            return self._address(self._elements.attribute(link, "href")) if link else ""

        parts = []
        for address, run in groupby(range(len(block.pieces)), address_of):
            text = self._styled(block, list(run))
            before, core, after = _edges(text)
            parts.append(f"{before}[{core}]({address}){after}" if address and core else text)
        return re.sub(" +", " ", "".join(parts)).strip(f" {BREAK}")

    def _styled(self, block: Block, numbers: list[int]) -> str:
        def style_of(at: int) -> str:
            path = self._elements.path(block.owners[at])[-_MOST_LEVELS:]
            styles = {_STYLES.get(self._elements.tags[n], "") for n in path if n > block.holder}
            return "`" if "`" in styles else "".join(styles)

        runs = [(style, list(run)) for style, run in groupby(numbers, style_of)]
        texts = [re.sub(r"\s+", " ", "".join(block.pieces[at] for at in run)) for _, run in runs]
        done = ""
        for (style, run), text, following in zip(runs, texts, [*texts[1:], ""], strict=True):
            if run[0] and (pictures := self._pictures(block.nodes[run[0]])):
                done += f" {pictures}"
            before, core, after = _edges(text)
            neighbours = (done + before)[-1:], (after + following)[:1]
            if style == "`" and core and neighbours[0] != "`" and "|" not in core:
                ticks, pad = "`" * (1 + _longest_ticks(core)), " " * ("`" in core)
                done += f"{before}{ticks}{pad}{core.replace(BREAK, ' ')}{pad}{ticks}{after}"
            elif style != "`" and core and all(map(_MAY_FLANK.fullmatch, neighbours)):
                done += f"{before}{style}{_escaped(core)}{style}{after}"
            else:
                done += _escaped(text)
        return done

    def _pictures(self, following: object) -> str:
        found = self._elements.pictures.get(following, [])  # type: ignore[call-overload]
        return " ".join(dict.fromkeys(filter(None, map(self._picture, found))))

    def _picture(self, picture: Element) -> str:
        """If it is no icon, and most of the text around it, or around its figure, is kept."""
        sizes = (picture.attr(side) or "" for side in ("width", "height"))
        if any(size.isdecimal() and int(size[:9]) <= _ICON for size in sizes):
            return ""
        boxes = (self._elements.numbers.get(box, 0) for box in picture.ancestors)
        box = next((n for n in boxes if n and self._elements.tags[n] != "figure"), 1)
        address = next(filter(None, map(self._address, picture_sources(picture.attr))), "")
        is_main = self._is_main[self._elements.holders[box] or box]
        alt = _escaped(collapsed(picture.attr("alt") or ""))
        return f"![{alt}]({address})" if address and is_main else ""

    def _address(self, written: str) -> str:
        address = absolute(self._base, written.strip()) if written.strip(" #") else ""
        address = quote(address, safe="/:?#@!$&'*+,;=%", errors="replace")
        return re.sub(r"&(?=#?\w+;)", r"\\&", address) if _SAFE_ADDRESS.match(address) else ""


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _edges(text: str) -> tuple[str, str, str]:
    """Marks must touch their words, so spaces and breaks stay outside."""
    start, core = len(text) - len(text.lstrip(f" {BREAK}")), text.strip(f" {BREAK}")
    return text[:start], core, text[start + len(core) :]


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
