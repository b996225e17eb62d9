"""The nodes of a tag tree. A node's text is a slice of its page's, so none can go missing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from webkb_lab.base.notes import Note
from webkb_lab.page.declared import Declared, Property

TEXT_TAG = "#text"
FORMATTING_TAGS = frozenset(
    "b big blink cite em font i mark nobr s small strike strong sub sup tt u".split()
)


@dataclass(eq=False)
class ShownPage:
    """What a tag tree keeps of its `Page`. `text` is all that is visible.

    `struck` has the start and end of each text that is struck through, and `hidden_rows` the texts
    of the rows that each part of a table hides. `headline_end` is where its first `h1` ends.
    """

    name: str
    url: str
    base: str
    encoding: str
    declared: Declared
    text: str = ""
    main_length: float = 0
    headline_end: int = 0
    hidden_rows: dict["Node", list[str]] = field(default_factory=dict)
    struck: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """A subtree as Simple Tree Matching sees it. Equal shapes are one object."""

    tag: str
    marks: frozenset[str]
    kids: tuple["Shape", ...]
    size: int
    leaves: int
    height: int
    has_classes: bool


NO_SHAPE = Shape("", frozenset(), (), 1, 1, 1, False)


class Row(NamedTuple):
    """A table row as a browser lays it out. `cells` has those that span into it from above.

    `names` are its table's column names, if it has any, and `notes` name the rows it leaves out.
    `group` is the text of the nearest row above that is a heading.
    """

    cells: dict[int, "Node"]
    names: tuple[str, ...]
    is_data: bool
    group: str
    notes: tuple[Note, ...]


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """`start` and `end` bound its text, and `first` and `last` its leaves: texts and pictures.

    A `line` is made up, for the text between two breaks. `gap` says that a rule or a blank line
    comes before it, and `is_sealed` that it is one cell, whatever it holds. `main_length` is its
    length, with each text weighed by its chance of being main text, and a text's `block` is its
    number among the page's blocks. `properties` are what it declares for machines, with those
    of the empty tags in it.
    """

    tag: str
    page: ShownPage
    start: int
    first: int
    end: int = 0
    last: int = 0
    kids: list["Node"] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    classes: frozenset[str] = frozenset()
    looks: frozenset[str] = frozenset()
    language: str = ""
    properties: tuple[Property, ...] = ()
    link_length: int = 0
    main_length: float = 0
    block: int = -1
    pictures: int = 0
    is_inline: bool = False
    is_line: bool = False
    is_sealed: bool = False
    gap: bool = False
    shape: Shape = NO_SHAPE
    row: Row | None = None

    @property
    def text(self) -> str:
        return self.page.text[self.start : self.end].strip()

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def leaves(self) -> int:
        return self.last - self.first

    def attribute(self, name: str) -> str:
        return self.attributes.get(name, "")

    def walk(self) -> Iterator["Node"]:
        """It and all below it, in the page's order."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += node.kids[::-1]


# A generalized node: adjacent siblings, or the parts of a record that is not contiguous.
Record = Sequence[Node]


def text_of(record: Record) -> str:
    return " ".join(filter(None, (node.text for node in record)))


def length_of(record: Record) -> int:
    return sum(node.length for node in record)


def path_in(record: Record, node: Node, parents: Mapping[Node, Node]) -> list[Node]:
    """The node and the boxes around it in its record, the nearest first."""
    path = [node]
    while path[-1] not in record and path[-1] in parents:
        path.append(parents[path[-1]])
    return path


def line_of(run: list[Node]) -> Node:
    head, tail = run[0], run[-1]
    line = Node("p", head.page, head.start, head.first, tail.end, tail.last, run, is_line=True)
    line.link_length = sum(node.link_length for node in run)
    line.main_length = sum(node.main_length for node in run)
    line.pictures = sum(node.pictures for node in run)
    line.gap, line.language = head.gap, head.language
    return line
