"""Pages to bags of terms, each made once for all folds and runs."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from webkb_lab.base.batches import batches, shared_out
from webkb_lab.base.disk_cache import Store
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.memory_cache import digest
from webkb_lab.page.page import Page
from webkb_lab.page.table import pages_of
from webkb_lab.page.terms.settings import Extraction
from webkb_lab.page.terms.steps import lexicon, terms_of, text_of
from webkb_lab.page.terms.words import words_apart

# A page's distinct terms in order of first appearance, and how often each occurs.
Bag = tuple[tuple[str, ...], np.ndarray]
_PAGES_AT_ONCE = 600


def _packed(bag: Bag) -> bytes:
    return "\n".join(bag[0]).encode() + b"\0" + bag[1].tobytes()


def _unpacked(packed: bytes) -> Bag:
    terms, _, counts = packed.partition(b"\0")
    return tuple(map(sys.intern, terms.decode().splitlines())), np.frombuffer(counts, np.int32)


BAGS: Store[Bag] = Store(lambda bag: 30 + len(bag[0]), 15_000_000, _packed, _unpacked)


@collector_paused()
def bags_of(
    pages: pd.DataFrame, settings: Extraction, ngrams: int, n_jobs: int | None = None
) -> list[Bag]:
    def bags(new: Iterable[Page]) -> list[Bag]:
        texts = shared_out(partial(_words, settings), new, len(pages), n_jobs)
        if ngrams > 1 or settings.first_stop_word_only:
            return [_bag(terms_of(text.split(), settings), ngrams) for text in texts]
        return [bag for some in batches(texts, _PAGES_AT_ONCE) for bag in _counted(some, settings)]

    recipe = digest(repr(settings), *sorted(settings.stop_words), str(ngrams))
    keys = [digest(recipe, page.key, page.headers) for page in pages_of(pages)]
    return BAGS.get_all(keys, pages_of(pages), bags)


def _words(settings: Extraction, page: Page) -> str:
    return words_apart(text_of(page, settings))


def _bag(terms: list[str], ngrams: int) -> Bag:
    counts = Counter(terms)
    for size in range(2, ngrams + 1):
        counts.update(map(" ".join, zip(*(terms[at:] for at in range(size)), strict=False)))
    return tuple(map(sys.intern, counts)), np.fromiter(counts.values(), np.int32, len(counts))


def _counted(texts: list[str], settings: Extraction) -> list[Bag]:
    """`_bag` for the words of many pages. In Arrow, only distinct words become Python objects."""
    by_page = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    words = by_page.flatten().dictionary_encode()
    distinct = words.dictionary.to_numpy(zero_copy_only=False)
    of_word, terms = pd.factorize(np.fromiter(map(lexicon(settings).__getitem__, distinct), object))
    numbers = of_word[words.indices.to_numpy()]
    cells = pc.list_parent_indices(by_page).to_numpy() * len(terms) + numbers
    positions, cells = pd.factorize(cells[(terms != "")[numbers]])
    counts = np.bincount(positions).clip(0, 1 if settings.remove_duplicates else None)
    pages, numbers = np.divmod(cells, len(terms))
    found, bounds = terms[numbers].tolist(), np.searchsorted(pages, range(len(texts) + 1))
    return [(tuple(found[a:b]), counts[a:b].astype(np.int32)) for a, b in pairwise(bounds)]
