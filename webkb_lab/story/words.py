"""The package's names, in words that a report's reader can follow."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from webkb_lab.base.errors import counted
from webkb_lab.plots.style import title_of

_CORPORA = {
    "webkb": "all of WebKB (university pages of 1997)",
    "WebKB-4": "WebKB-4 (university pages of 1997, in four classes)",
    "webkb-600": "webkb-600 (600 university pages of 1997, chosen as the thesis describes)",
    "sample": "the sample (invented pages)",
}
_BEST = "this package's own model, which also reads a page's address, markup and incoming links"
_PROTOCOLS = {
    "auto": "up to 5 folds that keep related pages together",
    r"auto:\s*(\d+)": r"up to \1 folds that keep related pages together",
    r"auto:\s*(\d+)\s*\D\s*(\d+)": r"up to \1 folds that keep related pages together, \2 times",
    "cv": "5 random folds",
    r"cv:\s*(\d+)": r"\1 random folds",
    r"cv:\s*(\d+)\s*\D\s*(\d+)": r"\1 random folds, \2 times",
    r"split:(.+)": r"one split with \1% for training",
    "by-site": "unseen sites",
    "by-university": "unseen universities",
}
_GLOSSARY = {
    r"\bthesis\b": "The thesis is Theab's “Text Extraction Algorithm for Web Text Classification” "
    "(2010).",
    r"random draw": "A draw picks pages at random and splits them into training and test pages; a "
    "seed is the number that fixes such a split.",
    "Naive Bayes": "Naive Bayes is a classifier that takes a page's words to be independent.",
    "overfit": "To overfit is, here, to get worse with more training pages.",
    "Centroid|Winnow": "Centroid and Winnow are simple classifiers that weigh each word.",
    "chi-squared|information gain|symmetrical": "Chi-squared, information gain and symmetrical "
    "uncertainty are ways to rank terms by how well they tell classes apart.",
    "sentence encoder": "A sentence encoder is a pretrained network that turns text into numbers.",
    "flat SVM": "A flat SVM chooses among all classes at once; the tree has an SVM at each fork.",
    "by-site": "The protocol by-site tests on sites that training never saw.",
    "tf-idf": "Tf-idf weighs a word by how often a page has it and how few other pages do; binary "
    "only notes that it is there.",
    r"C4\.5": "C4.5 is a decision tree.",
    "[Dd]iscretiz": "To discretize is to cut each weight into a few ranges.",
    r"\bSVM": "An SVM is a support vector machine.",
    r"\bLSI\b": "LSI, latent semantic indexing, blends all the terms into a few new features.",
    "random folds": "With random folds, each page is tested by a model that was trained on the "
    "other folds, which may hold pages of the same site.",
    "unseen sites": "On unseen sites, no training page is from a test page's site.",
    r"\d points": "Points are percentage points of accuracy.",
    r"points \(": "The 95% interval of a difference follows it in brackets.",
    r"\bsure(ly)?\b": "“Sure” means only that a difference's 95% interval leaves out zero.",
}


def corpus(pages: pd.DataFrame | str) -> str:
    """A corpus's name, and what it is if it is one of the package's."""
    name = pages if isinstance(pages, str) else pages.attrs.get("corpus", "your pages")
    is_namesake = name == "sample" and not isinstance(pages, str) and "invented" not in pages.attrs
    return name if is_namesake else _CORPORA.get(name, name)


def model(name: str, explained: bool = False) -> str:
    """In a sentence, where a bare `best` would be read as praise."""
    return f"“best”{f' ({_BEST})' * explained}" if name == "best" else title_of(name)


def protocol(name: object) -> str:
    for pattern, wording in _PROTOCOLS.items():
        if found := re.fullmatch(pattern, str(name)):
            return found.expand(wording)
    return str(name)


def tested(pages: int, protocol_name: object) -> str:
    """`4,199 test pages, 5 random folds`."""
    return f"{counted(pages, 'test page')}, {protocol(protocol_name)}"


def scored(question: str) -> str:
    return f"each model is scored {question}"


def joined(items: Iterable[object], last: str = "and") -> str:
    *others, final = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def leaders(scores: pd.Series) -> list[str]:
    """The names with the highest score: several, if they tie."""
    return list(scores.index[np.isclose(scores, scores.max(), rtol=0, atol=1e-9)])


def points(gain: float) -> str:
    return f"{100 * gain:+z.1f}".replace("-", "−")


def glossary(text: str) -> str:
    """What a stranger needs in order to read the text."""
    return " ".join(meaning for term, meaning in _GLOSSARY.items() if re.search(term, text))
