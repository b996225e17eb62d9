"""A name for each group of pages: the words that many of its pages have, and few of the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import regex

from webkb_lab.page.page import Page
from webkb_lab.page.terms.settings import FUNCTION_WORDS
from webkb_lab.page.terms.stems import stem
from webkb_lab.page.terms.words import is_unspaced, split_words

_OPENING, _PAGES_FOR_A_NAME, _WORDS_A_NAME = 3_000, 60, 3
# Japanese has its nouns in these two scripts, and its endings and particles in a third.
_RUN = regex.compile(r"[\p{Katakana}ー]+|\p{Han}+|(?:[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}])+")
_LETTER = regex.compile(r"\X")
_LONGEST_WORD = 7


def names_of(sources: pd.Series, numbers: np.ndarray, seed: int) -> np.ndarray:
    """For the groups 1, 2 and so on."""
    drawn = np.random.default_rng(seed).permutation(len(numbers))
    groups = [
        list(map(_text, sources.iloc[drawn[numbers[drawn] == number][:_PAGES_FOR_A_NAME]]))
        for number in range(1, numbers.max() + 1)
    ]
    whole = _unspaced_words([text for texts in groups for text in texts])
    shares = [
        pd.Series(Counter(word for text in texts for word in _words(text, whole))) / len(texts)
        for texts in groups
    ]
    table = pd.DataFrame(shares, dtype=float).fillna(0).sort_index(axis=1)
    others = (table.sum() - table) / max(len(table) - 1, 1)
    worths = table * np.log((table + 0.05) / (others + 0.05))
    return np.array([_name(worth) for _, worth in worths.iterrows()], object)


def _name(worth: pd.Series) -> str:
    chosen: list[str] = []
    for word in worth[worth > 0].nlargest(10 * _WORDS_A_NAME).index:
        overlaps = is_unspaced(word) and any(word in old or old in word for old in chosen)
        if not overlaps and stem(word) not in map(stem, chosen):
            chosen.append(word)
    return ", ".join(chosen[:_WORDS_A_NAME]) or "no telling words"


def _text(html: str) -> str:
    """Menus and buttons tell a page's kind too, and a long text must not outvote them."""
    page = Page(html).parts
    return f"{page.title} {page.body[:_OPENING]} {page.body[-_OPENING // 2 :]}".lower()


def _words(text: str, whole: set[str]) -> set[str]:
    spaced = (word for word in split_words(text) if len(word) > 2 and not is_unspaced(word))
    return {*spaced, *(word for _, word, _ in _stretches(text) if word in whole)} - FUNCTION_WORDS


def _unspaced_words(texts: Sequence[str]) -> set[str]:
    """Without spaces, a word is a stretch with varied neighbours on both sides.

    A part of a word nearly always has the rest of it beside it.
    """
    sides: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(
        lambda: (Counter(), Counter())
    )
    for before, word, after in (one for text in texts for one in _stretches(text)):
        sides[word][0][before] += 1
        sides[word][1][after] += 1

    def is_free(neighbours: Counter[str]) -> bool:
        return all(count <= 0.6 * neighbours.total() for one, count in neighbours.items() if one)

    return {word for word, both in sides.items() if all(map(is_free, both))}


def _stretches(text: str) -> Iterator[tuple[str, str, str]]:
    """Each with the letters before and after it, or nothing at the edge of its script."""
    for run in _RUN.findall(text):
        letters = ["", *_LETTER.findall(run), ""]
        if regex.match(r"\p{Katakana}.", run):
            yield "", run, ""
            continue
        for start in range(1, len(letters) - 2):
            for end in range(start + 2, min(start + _LONGEST_WORD + 1, len(letters))):
                yield letters[start - 1], "".join(letters[start:end]), letters[end]
