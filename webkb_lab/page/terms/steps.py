"""A page's source to its terms, in the steps of the thesis's tool."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import pandas as pd

from webkb_lab.base.memory_cache import WordTable
from webkb_lab.page.page import Page
from webkb_lab.page.parsing import WORD_END, readable
from webkb_lab.page.tags import NOT_TEXT
from webkb_lab.page.terms.settings import Extraction, as_settings
from webkb_lab.page.terms.stems import stemmer_of
from webkb_lab.page.terms.words import is_unspaced, split_words

Step = Callable[[list[str]], list[str]]
_ANY_TAG = re.compile(r"<[^>]*>")


def page_text(html: str, settings: Extraction | str = "default", headers: str = "") -> str:
    """The chosen share of the source, without markup and in lower case."""
    return text_of(Page(html, headers=headers), as_settings(settings)).replace(WORD_END, " ")


def page_terms(html: str, settings: Extraction | str = "default", headers: str = "") -> list[str]:
    """The terms of one page, in order."""
    return terms_of(split_words(page_text(html, settings, headers)), as_settings(settings))


def text_of(page: Page, settings: Extraction) -> str:
    with_headers = settings.keep_headers and not settings.main_text
    if with_headers or settings.page_percent < 100:
        source = page.headers + page.html if with_headers else page.html
        page = Page(source[: int(len(source) * settings.page_percent / 100)], page.url)
    # Lower-casing comes last because entity names are case-sensitive.
    return (page.main.main_text if settings.main_text else _REMOVERS[settings.markup](page)).lower()


def _regex_text(page: Page) -> str:
    """The thesis's way: everything from a `<` to the next `>` becomes a space."""
    html = page.html
    # Past the last ">" nothing can match, and trying each "<" there takes quadratic time.
    end = html.rfind(">") + 1
    return _ANY_TAG.sub(" ", html[:end]) + html[end:]


def _beautifulsoup_text(page: Page) -> str:
    from bs4 import BeautifulSoup

    # The leading tag keeps BeautifulSoup from mistaking a short text for a file name.
    soup = BeautifulSoup("<html>" + readable(page.source).decode(), "html.parser")
    for element in soup(list(NOT_TEXT)):
        element.extract()
    return soup.get_text()


_REMOVERS: dict[str, Callable[[Page], str]] = {
    "lexbor": lambda page: page.text,
    "regex": _regex_text,
    "beautifulsoup": _beautifulsoup_text,
}


def terms_of(words: list[str], settings: Extraction) -> list[str]:
    if settings.first_stop_word_only:
        return _after((step for _, step in _steps(settings)), words)
    terms = filter(None, map(lexicon(settings).__getitem__, words))
    return list(dict.fromkeys(terms) if settings.remove_duplicates else terms)


def trace_terms(
    html: str, settings: Extraction | str = "default", headers: str = ""
) -> pd.DataFrame:
    """One row a step: the words that it passes on (`kept`), and those it `dropped` or changed."""
    settings = as_settings(settings)
    words = split_words(page_text(html, settings, headers))
    rows: list[tuple[str, list[str], list[str]]] = [("split into words", words, [])]
    for name, step in _steps(settings):
        kept = step(words)
        rows.append((name, kept, list((Counter(words) - Counter(kept)).elements())))
        words = kept
    return pd.DataFrame(rows, columns=["step", "kept", "dropped"])


@lru_cache(maxsize=2)
def lexicon(settings: Extraction) -> WordTable:
    """Each word's term, empty if it is dropped. This is `_steps`, once a word and corpus."""
    shortest, stop_words = settings.min_length, settings.stop_words
    term_of: Callable[[str], str] = stemmer_of(settings.language) if settings.stem else str

    def term(word: str) -> str:
        is_kept = (len(word) >= shortest or is_unspaced(word)) and word not in stop_words
        return sys.intern(term_of(word)) if is_kept else ""

    return WordTable(term)


def _after(steps: Iterable[Step], words: list[str]) -> list[str]:
    for step in steps:
        words = step(words)
    return words


def _steps(settings: Extraction) -> Iterator[tuple[str, Step]]:
    if settings.remove_duplicates:
        yield "remove duplicates", _distinct
    yield "drop short words", lambda words: _long_enough(words, settings.min_length)
    if settings.stop_words:
        without = _without_first if settings.first_stop_word_only else _without_any
        yield "drop stop words", lambda words: without(words, settings.stop_words)
    if settings.stem:
        yield "stem", lambda words: list(map(stemmer_of(settings.language), words))
        if settings.remove_duplicates:
            yield "remove duplicate stems", _distinct


def _distinct(words: list[str]) -> list[str]:
    return list(dict.fromkeys(words))


def _long_enough(words: list[str], length: int) -> list[str]:
    # Pairs of Chinese characters are all short, so a length in letters says nothing about them.
    return [word for word in words if len(word) >= length or is_unspaced(word)]


def _without_any(words: list[str], stop_words: frozenset[str]) -> list[str]:
    return [word for word in words if word not in stop_words]


def _without_first(words: list[str], stop_words: frozenset[str]) -> list[str]:
    """The thesis's quirk: a stop word's second and later occurrences stay."""
    unseen = set(stop_words)
    kept = []
    for word in words:
        if word in unseen:
            unseen.remove(word)
        else:
            kept.append(word)
    return kept
