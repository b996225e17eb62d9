"""What the cells at one place in a list's records are like."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from statistics import fmean, median

from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import TEXT_TAG, Node, path_in
from webkb_lab.mining.records.regions import SAMPLE
from webkb_lab.mining.records.tidy.reading import Reader
from webkb_lab.mining.records.tidy.sources import RECORD
from webkb_lab.page.values.kinds import column_type

_NEAR, MOST_PLACES = 3, 400
_NAMING = ("class", "itemprop", "rel", "data-testid", "data-test", "data-ui")


class Place:
    """The evidence about one source, from a sample of its cells."""

    def __init__(self, source: str, column: Column, reader: Reader, before: str) -> None:
        sources = reader.sources
        self.source, self.column, self.before, self.reader = source, column, before, reader
        self.is_field, self.rows = source in sources.fields, set(column.texts)
        self.share = len(self.rows) / len(sources.records)
        numbers = sorted(self.rows)[:: len(self.rows) // SAMPLE + 1]
        self.texts = [column.values[number] for number in numbers]
        self.length = median(map(len, self.texts))
        self.distinct = len(set(self.texts)) / len(self.texts)
        self._paths = [
            path_in(sources.records[n], column.cells[n][0], sources.parents) for n in numbers
        ]
        self.links = [
            self._link(path[0], len(text))
            for path, text in zip(self._paths, self.texts, strict=True)
        ]
        self.start = median(
            p[0].first - sources.records[n][0].first
            for p, n in zip(self._paths, numbers, strict=True)
        )

    def _link(self, node: Node, length: int) -> str:
        """Where most of the cell leads."""
        large = (below for below in node.walk() if 2 * below.length > length)
        return next(filter(None, map(self.reader.sources.targets.get, large)), "")

    @cached_property
    def words(self) -> set[str]:
        """Those of its label and of its nearest boxes' names. The record's own name no field."""
        path = [node for node in self._paths[0] if node.tag != TEXT_TAG]
        is_part = len(self.reader.sources.records[0]) > 1
        near = (path if is_part else path[:-1])[:_NEAR]
        names = " ".join(node.attribute(name) for node in near for name in _NAMING)
        label = self.before if self.before.endswith(":") else ""
        return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", f"{names} {label}")}

    @cached_property
    def tags(self) -> set[str]:
        return {node.tag for node in self._paths[0]}

    @cached_property
    def kind(self) -> str:
        return column_type(self.texts, self.reader.sources.language)

    def part(self, test: Callable[[str], object]) -> float:
        return fmean(bool(test(text)) for text in self.texts)


def places_of(reader: Reader) -> list[Place]:
    """The fields in their order, and then the boxes around them."""
    places, before = [], ""
    for source, column in [*reader.sources.columns.items()][:MOST_PLACES]:
        if column.texts and source != RECORD:
            places.append(place := Place(source, column, reader, before))
            is_label = place.is_field and len(set(place.texts)) == 1
            before = place.texts[0] if is_label else ""
    return places


def overlaps(place: Place, others: Iterable[Column]) -> bool:
    """Whether most of its cells lie in those of the other columns."""
    others = list(others)

    def is_inside(number: int) -> bool:
        cell, boxes = place.column.cells[number], (other.cells.get(number) for other in others)
        return any(b and b[0].start <= cell[0].start and cell[-1].end <= b[-1].end for b in boxes)

    return sum(map(is_inside, place.rows)) >= 0.9 * len(place.rows)


def is_copy(place: Place, columns: Iterable[list[object]]) -> bool:
    """Whether it repeats a column, or a part of one, or adds only "Add ... to compare"."""

    def repeats(text: str, other: object) -> bool:
        shorter, longer = sorted((text, str(other or "")), key=len)
        is_close = longer is not text or len(longer) < len(shorter) + 40
        return shorter == longer or (len(shorter) > 10 and is_close and shorter in longer)

    texts = place.column.texts.items()
    return any(sum(repeats(t, other[n]) for n, t in texts) >= 0.9 * len(texts) for other in columns)
