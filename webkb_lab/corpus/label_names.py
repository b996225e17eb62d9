"""The names of classes: which spellings are one, which name none, and paths in a topic tree."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable

import numpy as np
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


def is_under(labels: pd.Series, node: str) -> pd.Series:
    return labels.isin([own for own in labels.dropna().unique() if node in nodes_of(codes_of(own))])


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


def without_folders(pages: pd.DataFrame) -> pd.DataFrame:
    """Without the `topic` that nested folders gave, which repeats their labels."""
    tops = [topic.partition("/")[0].casefold() for topic in text_column(pages, "topic")]
    names = text_column(pages, "page")
    is_ours = all(
        n.casefold().startswith((f"{top}/", "http"))
        for top, n in zip(tops, names, strict=True)
        if top
    )
    return pages.drop(columns="topic", errors="ignore") if is_ours else pages


def tidy_label(text: str) -> str:
    """Without the differences that a person cannot see, or that the order of its codes makes."""
    text = " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split())
    return joined(codes_of(re.sub("[；؛]", ";", text))) or text


def codes_of(label: str) -> list[str]:
    """The classes that a label names: `a;b` names two."""
    return [code for part in label.split(";") if (code := part.strip())]


def joined(codes: Iterable[str]) -> str:
    return ";".join(sorted(set(codes)))


def are_several(labels: Iterable[object]) -> bool:
    """Whether some page has more than one class."""
    return any(isinstance(label, str) and ";" in label for label in labels)


def code_counts(labels: pd.Series) -> pd.Series:
    """The number of pages of each class, by name."""
    codes = Counter(code for label in labels.dropna() for code in codes_of(label))
    return pd.Series(codes, dtype=int, name="count").sort_index().rename_axis("label")


def membership(labels: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and for each label whether it has each."""
    places, distinct = pd.factorize(np.array(list(labels), object))
    codes = [set(codes_of(label)) for label in distinct]
    classes = np.array(sorted(set().union(*codes)), object)
    return classes, np.array([[name in own for name in classes] for own in codes])[places]


def rarest_codes(labels: np.ndarray) -> np.ndarray:
    """One class for each label, so that folds can share out the rare ones."""
    if not are_several(labels):
        return labels
    classes, has = membership(labels)
    return classes[np.where(has, has.sum(axis=0), np.inf).argmin(axis=1)]


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """For each label with a code that is a commoner one in another spelling, the usual one."""
    counts, codes = Counter(labels), Counter[str]()
    for label, count in counts.items():
        codes.update(dict.fromkeys(codes_of(label), count))
    first: dict[str, str] = {}
    usual = {}
    for code, _ in codes.most_common():
        # pandas writes 1 as 1.0 in a column that has a blank.
        plain = re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", code).casefold())
        usual[code] = first.setdefault(plain, code)
        if usual[code] != code:
            warn(f"the label {code!r} is read as {usual[code]!r}, which is its usual spelling")
    respelt = {label: joined(usual[code] for code in codes_of(label)) for label in counts}
    return {label: own for label, own in respelt.items() if own and own != label}


def with_usual_spellings(pages: pd.DataFrame) -> pd.DataFrame:
    changes = usual_spellings(pages["label"].dropna().tolist())
    return (
        pages.assign(label=pages["label"].replace(changes).astype(TEXT_DTYPE)) if changes else pages
    )


def doubtful_among(codes: set[str]) -> set[str]:
    """Beside their words, `a b` and `c a` are lists, but `sport news` and `art news` are not."""
    casefolded = set(map(str.casefold, codes))
    words = {code: code.casefold().split() for code in codes if " " in code}
    lists = {code: own for code, own in words.items() if casefolded.issuperset(own)}
    are_lists = all(len({own[end] for own in lists.values()}) > 1 for end in (0, -1))
    return {c for c in codes if (are_lists and c in lists) or _is_doubtful(c, casefolded)}


def _is_doubtful(label: str, casefolded: Container[str]) -> bool:
    """Whether it is a mark of doubt, another label with a stray mark, or a list of others."""
    bare = label.strip(_STRAY_MARKS)
    parts = re.split(r" ?[,+|，、] ?| " if label.isupper() else r" ?[,+|，、] ?", label)
    return (
        bool(_DOUBT.search(label))
        or all(unicodedata.category(letter)[0] in "PZ" for letter in label)
        or (len(parts) > 1 and all(part.casefold() in casefolded for part in parts))
        or (bare != label and bare.casefold() in casefolded)
    )
