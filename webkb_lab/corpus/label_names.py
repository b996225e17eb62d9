"""Which spellings are one class, and which labels name no class at all."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import warn

_STRAY_MARKS = " .,;:!*()[]'\"…"
# A question mark, `n/a`, or the error of a spreadsheet's formula.
_DOUBT = re.compile(r"[?\uff1f]|^(?:#?(?i:n/a)|#[A-Z/0]+!)$")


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
