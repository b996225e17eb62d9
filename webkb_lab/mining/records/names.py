"""What to call each column: its header, its `itemprop`, the label before it, or a class name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import HEADINGS, TEXT_TAG

LABEL = "label"
_NEAR = 3
# Words of class names that say how a thing looks, and not what it is.
_LOOKS = frozenset(
    "align auto base between bg black block bold border bottom box btn cell center clear clearfix "
    "col color column common condensed container content css cursor dark display even first fl "
    "flex float font fr full gap gray grey grid grow group has heading hidden hover icon inline "
    "inner is item items js justify large last leading left lg light line link main margin max md "
    "medium middle min mini muted no none normal nowrap odd only outer overflow padding pointer "
    "primary pull regular relative right rounded row secondary semibold shrink size sm small "
    "space spacing span sr start style text tight top tracking transition truncate underline "
    "uppercase white wrap wrapper xl xs".split()
)


def column_names(columns: Sequence[Column]) -> list[str]:
    """Empty where the markup offers none. Of several class names, the most particular wins."""
    offered = [list(dict.fromkeys(_class_names(column))) for column in columns]
    holders = Counter(name for names in offered for name in names)
    names, label = [], ""
    for column, classes in zip(columns, offered, strict=True):
        own_label = "" if column.header else _label(column)
        name = column.header or _marked_name(column) or label
        names.append(
            LABEL if own_label else name or min(classes, key=holders.__getitem__, default="")
        )
        label = own_label if any(column.texts.values()) else label
    return names


def distinct(names: Sequence[str]) -> list[str]:
    """The second `price` becomes `price 2`."""
    taken, repeats, result = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        while repeats[name] > 1 and f"{name} {repeats[name]}" in taken:
            repeats[name] += 1
        result.append(name if repeats[name] == 1 else f"{name} {repeats[name]}")
    return result


def _label(column: Column) -> str:
    """The `Price` of a column in which every cell says `Price:`."""
    texts = set(column.texts.values())
    only = texts.pop() if len(texts) == 1 < len(column.texts) else ""
    return only.rstrip(": ") if only.endswith(":") and len(only) < 40 else ""


def _marked_name(column: Column) -> str:
    marked = (node.attribute("itemprop").split() for node in reversed(column.path[-_NEAR:]))
    return next((names[0] for names in marked if names and names[0] != "url"), "")


def _class_names(column: Column) -> Iterator[str]:
    """Those that name a thing, the nearest first. A record's own class names no one column."""
    tags = [node for node in column.path if node.tag != TEXT_TAG]
    inner = tags if tags[:1] and tags[0].tag == "td" else tags[1:] or tags
    for node in reversed(inner[-_NEAR:]):
        for name in node.attribute("class").split():
            own = name.rpartition("__")[2].partition("--")[0]
            words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", own)
            is_plain = re.fullmatch(r"[A-Za-z][A-Za-z_-]+", own) and len(words) < 5
            if is_plain and any(len(word) > 2 and word.lower() not in _LOOKS for word in words):
                yield own
        if node.tag in HEADINGS or node.tag == "time":
            yield "time" if node.tag == "time" else "title"
