"""From a model's tokens back to the words of the page that gave them."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import pandas as pd

from webkb_lab.page.page import Page
from webkb_lab.page.terms.settings import Extraction
from webkb_lab.page.terms.stems import stem, stemmer_of
from webkb_lab.page.terms.steps import page_terms, page_text
from webkb_lab.page.terms.words import fold_digits, is_unspaced, split_tokens, split_words

# The blocks of a term that the page lacks, and of one that it has only where the recipe drops it.
ABSENT, UNREAD = "absent", "unread"
_LONGEST_GAP, _PAGES_ASKED = 3, 20


def speller(text: str, form: Callable[[str], str] = str) -> Callable[[str], str]:
    """Gives a token's `form`, or a pair of tokens, as the text first has it, digits and all."""
    text = unicodedata.normalize("NFC", text.lower().replace("\N{SOFT HYPHEN}", ""))
    folded, spans, at = fold_digits(text), [], 0
    for token in split_tokens(text):
        if (start := folded.find(token, at)) >= 0:
            # The `s` of `Ann's` would say nothing alone.
            is_clitic = start > 1 and text[start - 1] in "'’" and text[start - 2].isalpha()
            spans.append((token, start - is_clitic, start + len(token)))
            at = start + (1 if is_unspaced(token) else len(token))
    found = {form(token): text[start:end] for token, start, end in reversed(spans)}
    for (first, start, gap), (second, after, end) in pairwise(spans):
        is_near = after - gap <= _LONGEST_GAP
        pair = text[start:end] if is_near else f"{text[start:gap]} … {text[after:end]}"
        found.setdefault(f"{first} {second}", pair)
    return lambda token: found.get(token, token)


def usual_word(term: str, pages: pd.DataFrame) -> str:
    """The word that other pages most often have for a stem, or else the stem."""
    root = term.removesuffix("…")
    # Porter may change a stem's last letter, as in `faculti`.
    may_have = pages["html"].str.contains(root[:-1], case=False, regex=False)
    text = " ".join(Page(html).text for html in pages["html"][may_have][:_PAGES_ASKED]).lower()
    words = Counter(w for w in split_words(text) if w.startswith(root[:-1]) and stem(w) == root)
    return max(words, key=words.__getitem__, default=term)


class PageWords:
    """Says where a page has a term of `PageVectorizer`, if anywhere, and as which word."""

    def __init__(self, html: str, headers: str, settings: Extraction) -> None:
        form = stemmer_of(settings.language) if settings.stem else str
        terms = page_terms(html, settings, headers)
        self._terms, self._in_order = set(terms), f" {' '.join(terms)} "
        read = split_words(page_text(html, settings, headers))
        shown = split_words(Page(html).text.lower())
        self._phrases, self._shown = f" {' '.join(read)} ", set(shown)
        self._headers = set(split_words(headers.lower())) if settings.keep_headers else set()

        def rank(word: str) -> tuple[bool, bool]:
            is_dropped = word in settings.stop_words or len(word) < settings.min_length
            return is_dropped, word not in self._shown

        self._read = {form(word): word for word in sorted(dict.fromkeys(read), key=rank)[::-1]}
        self._whole = {form(word): word for word in reversed(shown)}

    def place(self, term: str) -> tuple[str, str, str]:
        """The `field`, the `block` and the words."""
        if term in self._terms or (" " in term and f" {term} " in self._in_order):
            words = [self._read[part] for part in term.split()]
            spelt = (" " if f" {' '.join(words)} " in self._phrases else " … ").join(words)
            if self._shown.issuperset(words):
                return "text", "term", spelt
            if self._headers.intersection(words):
                return "headers", "headers", spelt
            return "markup", "source", spelt
        if term in self._whole:
            return "text", UNREAD, self._whole[term]
        # The stem of `departmental` is absent from a page that has `department`.
        return ABSENT, ABSENT, term + "…" * (term in self._shown)
