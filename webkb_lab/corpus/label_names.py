"""The names of classes: which spellings are one, which name none, and paths in a topic tree."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError, check_choice, listing, warn
from webkb_lab.page.table import text_column

_STRAY_MARKS = " .,;:!*()[]'\"…"
# A question mark, `n/a`, or the error of a spreadsheet's formula.
_DOUBT = re.compile(r"[?\uff1f]|^(?:#?(?i:n/a)|#[A-Z/0]+!)$")


def tidy_path(label: str) -> str:
    """`a/b`, however its slashes and the spaces around them were typed."""
    return "/".join(filter(None, map(str.strip, re.split(r"[/\\]", label))))


def lineage(path: str) -> list[str]:
    """The nodes from the top down: `a/b` gives `a` and `a/b`."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names) + 1)]


def nodes_of(paths: Iterable[str]) -> list[str]:
    """Every node on the way to any of the paths, each before its children."""
    nodes = {node for path in set(paths) for node in lineage(path)}
    return sorted(nodes, key=lambda node: node.split("/"))


def is_under(paths: pd.Series, node: str) -> pd.Series:
    return (paths.astype(TEXT_DTYPE) + "/").str.startswith(f"{node}/", na=False)


def with_topics(pages: pd.DataFrame) -> pd.DataFrame:
    """The corpus with whole paths as its labels. A label that was changed since loading wins."""
    pairs = zip(text_column(pages, "label"), text_column(pages, "topic"), strict=True)
    parts = ((label, *topic.partition("/")) for label, topic in pairs)
    paths = [
        tidy_path(f"{label}/{below}" if top.casefold() == label.casefold() else label)
        for label, top, _, below in parts
    ]
    return pages.assign(label=pd.array([path or None for path in paths], dtype=TEXT_DTYPE))


def find_node(name: str, paths: Iterable[str]) -> str:
    """The node with this path, or else the only one whose path ends so."""
    nodes, name = nodes_of(paths), tidy_path(name)
    if not nodes:
        raise InputError("the pages have no labels, so there are no categories to choose from")
    endings = [node for node in nodes if node.endswith(f"/{name}")]
    if name not in nodes and len(endings) == 1:
        return endings[0]
    if name not in nodes and endings:
        raise InputError(f"the category {name!r} could be {listing(endings)}; give its whole path")
    check_choice("category", name, nodes)
    return name


def tidy_label(text: str) -> str:
    """Without the differences that a person cannot see."""
    return " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split())


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """For each label that differs from a commoner one only in case or width, that one."""
    first: dict[str, str] = {}
    changes = {}
    for label, _ in Counter(labels).most_common():
        usual = first.setdefault(unicodedata.normalize("NFKC", label).casefold(), label)
        if usual != label:
            warn(f"the label {label!r} is read as {usual!r}, from which it differs only in case")
            changes[label] = usual
    return changes


def with_usual_spellings(pages: pd.DataFrame) -> pd.DataFrame:
    changes = usual_spellings(pages["label"].dropna().tolist())
    return (
        pages.assign(label=pages["label"].replace(changes).astype(TEXT_DTYPE)) if changes else pages
    )


def is_doubtful(label: str, casefolded: Container[str]) -> bool:
    """Whether it is a mark of doubt, or another of the labels with a stray mark."""
    bare = label.strip(_STRAY_MARKS)
    return (
        bool(_DOUBT.search(label))
        or all(unicodedata.category(letter)[0] in "PZ" for letter in label)
        or (bare != label and bare.casefold() in casefolded)
    )
