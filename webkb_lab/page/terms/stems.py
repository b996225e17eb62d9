"""Porter's stems as his own reference version gives them, and as NLTK does in its Martin mode.

Snowball's compiled stemmer follows his paper, from which that version departs in three ways: it
leaves words of two letters, halves any double consonant, and shortens -bli and -logi. Tests hold
the result to NLTK's, which takes ten times as long, and a second or more to import.
"""

import re
import threading
from collections.abc import Callable, Iterable, Iterator

from Stemmer import Stemmer

from webkb_lab.base.memory_cache import WordTable

# No English word is longer.
_LONGEST = 100
# These read a word in which a y that is a consonant is written Y.
_CONSONANT_Y = re.compile(r"(^|[aeiouy])y")
_ODD_DOUBLE = re.compile(r"(.*[aeiouy].*?|.*(?=yY))(?:([^aeiouybdfgmnprtlsz])\2|yY)(?:ed|ing)s?")
_BLI_OR_LOGI = re.compile(r"(.*[aeiouy][^aeiouy].*)(bl|log)(?:ies|[iy](?:ed|ing)?s?)")
_MAY_DIFFER = re.compile(r"(?:(?:bl|log)[iy]|(.)\1(?:ed|ing)s?$)")


class _OfThisThread(threading.local):
    def __init__(self) -> None:
        self.stem = Stemmer("porter", 0).stemWord


_SNOWBALL = _OfThisThread()


def stem(word: str) -> str:
    if len(word) > _LONGEST:
        return word
    word = word.lower()
    if len(word) <= 2:
        return word
    if _MAY_DIFFER.search(word):
        marked = _CONSONANT_Y.sub(r"\1Y", word)
        if parts := _ODD_DOUBLE.fullmatch(marked):
            return stem(word[: parts.end(1) + 1])
        if parts := _BLI_OR_LOGI.fullmatch(marked):
            word = word[: parts.end(2)] + "e" * (parts[2] == "bl")
    return _SNOWBALL.stem(word)


def stemmer_of(language: str) -> Callable[[str], str]:
    """Porter's for English, Snowball's for another language, and none where Snowball has none."""
    code = re.split("[-_]", language.lower())[0]
    if code == "en":
        return stem
    try:
        snowball, lock = Stemmer({"nb": "no", "nn": "no"}.get(code, code), 0), threading.Lock()
    except KeyError:
        return str

    def stem_of(word: str) -> str:
        with lock:
            return snowball.stemWord(word) if len(word) <= _LONGEST else word

    return stem_of


_STEMS = WordTable(stem)


def stems(words: Iterable[str]) -> Iterator[str]:
    """`stem` for running text."""
    return map(_STEMS.__getitem__, words)
