"""The options of text extraction, and their two presets."""

import re
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.base.files import PathLike
from webkb_lab.base.inputs import read_text
from webkb_lab.page.terms.words import split_words
from webkb_lab.page.values.vocabulary import check_language

MARKUP_REMOVERS = ("lexbor", "regex", "beautifulsoup")


def parse_stop_words(text: str) -> frozenset[str]:
    """The words of a list, however they are separated. A `#` starts a comment."""
    lines = (line.partition("#")[0] for line in text.lower().splitlines())
    return frozenset(split_words(" ".join(lines)))


def read_stop_words(path: PathLike) -> frozenset[str]:
    """The words of a text file, for `Extraction(stop_words=...)`."""
    return parse_stop_words(read_text(path))


FUNCTION_WORDS = read_stop_words(Path(__file__).with_name("stopwords.txt"))


@dataclass(frozen=True, repr=False)
class Extraction:
    """How a page becomes terms. The defaults are the default recipe; `THESIS` is the thesis's.

    Attributes
    ----------
    page_percent : the share of each page's source to use, counted from its start.
    min_length : words with fewer letters are dropped.
    remove_duplicates : keep a word once a page. None does so for binary data sets only.
    stop_words : the words to drop; empty to keep them all.
    stem : reduce words to their stems.
    markup : what removes the tags. `lexbor` is the package's HTML parser, `beautifulsoup` is
        slower, and `regex` leaves scripts and entity names in the text.
    keep_headers : count saved HTTP headers as text.
    first_stop_word_only : drop only the first occurrence of each stop word in a page.
    vocabulary_from_all_pages : let test pages, too, decide the vocabulary and idf.
    main_text : read the main text alone, without menus, footers and the like. `markup` and
        `keep_headers` then have no effect.
    language : whose stems to use, such as `de`. The default stop words are English, so another
        language has none unless you give them.
    """

    page_percent: float = 100
    min_length: int = 2
    remove_duplicates: bool | None = None
    stop_words: frozenset[str] = FUNCTION_WORDS
    stem: bool = True
    markup: str = "lexbor"
    keep_headers: bool = False
    first_stop_word_only: bool = False
    vocabulary_from_all_pages: bool = False
    main_text: bool = False
    language: str = "en"

    def __post_init__(self) -> None:
        if not isinstance(self.page_percent, Real) or not 0 < float(self.page_percent) <= 100:
            raise InputError(
                f"the page percent must be above 0 and at most 100, not {self.page_percent!r}"
            )
        if not isinstance(self.min_length, Integral) or int(self.min_length) < 1:
            raise InputError(
                f"the minimum word length must be a whole number from 1, not {self.min_length!r}"
            )
        check_choice("markup remover", self.markup, MARKUP_REMOVERS)
        if isinstance(self.stop_words, str):
            raise InputError("stop_words takes a list of words; read a file with read_stop_words")
        check_language(self.language or "?")
        words = frozenset(word.lower() for word in self.stop_words or ())
        if words == FUNCTION_WORDS and not re.match(r"(?i)en(?![a-z])", self.language):
            words = frozenset()
        object.__setattr__(self, "stop_words", words)

    def but(self, **changes: Any) -> "Extraction":
        """A copy with some options changed."""
        return replace(self, **changes)

    def for_weighting(self, weighting: str) -> "Extraction":
        """The settings, with duplicate removal decided by the weighting where it was left open."""
        if self.remove_duplicates is None:
            return self.but(remove_duplicates=weighting == "binary")
        return self

    def __repr__(self) -> str:
        """Python that rebuilds these settings."""
        changed = {
            name: sorted(value) if name == "stop_words" else value
            for name, value in vars(self).items()
            if value != getattr(DEFAULT, name)
        }
        return f"Extraction({', '.join(f'{name}={value!r}' for name, value in changed.items())})"


DEFAULT = Extraction()
THESIS = Extraction(
    min_length=4,
    markup="regex",
    keep_headers=True,
    first_stop_word_only=True,
    vocabulary_from_all_pages=True,
)
PRESETS = {"default": DEFAULT, "thesis": THESIS}


def as_settings(settings: Extraction | str) -> Extraction:
    """The settings themselves, or the preset of that name."""
    if isinstance(settings, Extraction):
        return settings
    check_choice("preset", settings, PRESETS)
    return PRESETS[settings]
