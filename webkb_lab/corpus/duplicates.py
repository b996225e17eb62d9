"""Which pages are near-duplicates of each other, found in time close to linear.

Two pages are near-duplicates if they share half of all their words and word pairs. Each counts
by how rare it is in the corpus, so that a template alone does not make two pages alike.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from webkb_lab.base.memory_cache import Memo
from webkb_lab.page.page import Page
from webkb_lab.page.table import pages_of
from webkb_lab.page.terms.words import split_searchable, split_tokens

LEAST_SHARED = 0.5
# To keep pages in one fold, half is enough. To count one as a copy takes more.
_SAME_TEXT, _SKETCH, _LONGEST_SKETCHED = 0.65, 200, 20_000
# A pair that shares just enough meets in some band 97 times in 100.
_BANDS, _DRAWS_A_BAND = 12, 2
_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_MIXER = np.uint32(0x9E3779B1)
_PHRASES: Memo[np.ndarray] = Memo(lambda phrases: 50 + len(phrases), capacity=20_000_000)


def first_copies(pages: pd.DataFrame) -> np.ndarray:
    """For each page, the position of the first one in its chain of near-duplicates."""
    return first_alike(phrases_of(pages))


def phrases_of(pages: pd.DataFrame) -> list[np.ndarray]:
    """Each page's distinct words and word pairs, as hashes. All numbers are one word."""
    return [_PHRASES.get(page.key, partial(_phrases, page)) for page in pages_of(pages)]


def _phrases(page: Page) -> np.ndarray:
    # Pages without text, such as framesets, can differ in nothing but their source.
    return _hashed(split_tokens(_NUMBER.sub("0", page.parts.content or page.html)) or [""])


def sketch_of(text: str) -> bytes:
    """An even sample of a text's phrases, small enough to gather from a million pages."""
    return np.sort(_hashed(split_searchable(text[:_LONGEST_SKETCHED])))[:_SKETCH].tobytes()


def originals(sketches: Sequence[bytes], names: Sequence[str]) -> list[str]:
    """For each text, the name of the first with nearly the same words, if that is another."""
    found, used = [""] * len(names), [at for at, sketch in enumerate(sketches) if sketch]
    phrases = [np.frombuffer(sketches[at], np.uint32) for at in used]
    for at, first in zip(used, first_alike(phrases, _SAME_TEXT) if used else (), strict=True):
        found[at] = names[used[first]] if used[first] != at else ""
    return found


def _hashed(tokens: list[str]) -> np.ndarray:
    words = np.fromiter(map(crc32, map(str.encode, tokens)), np.uint32)
    return pd.unique(np.append(words, words[:-1] * _MIXER + words[1:]))


def first_alike(phrases: Sequence[np.ndarray], least: float = LEAST_SHARED) -> np.ndarray:
    columns = pd.factorize(np.concatenate(phrases))[0]
    starts = np.cumsum([0, *map(len, phrases)])
    rarity = np.log((1 + len(phrases)) / np.bincount(columns)).astype(np.float32)
    rows = sparse.csr_matrix((rarity[columns], columns, starts))
    sizes, firsts = np.ravel(rows.sum(axis=1)), np.arange(len(phrases))
    for earlier in _candidates(rows, rarity):
        later = np.flatnonzero(firsts != firsts[earlier])
        shared = np.ravel(rows[later].minimum(rows[earlier[later]]).sum(axis=1))
        alike = later[shared >= least * (sizes[later] + sizes[earlier[later]] - shared)]
        partners = np.arange(len(phrases))
        partners[alike] = earlier[alike]
        firsts = first_joined(firsts, partners)
    return firsts


def first_joined(*partners: np.ndarray) -> np.ndarray:
    """Each array ties every row to another. This gives the first row that each is chained to."""
    count = len(partners[0])
    ends = np.tile(np.arange(count), len(partners)), np.concatenate(partners)
    ties = sparse.coo_matrix((np.ones(len(ends[0])), ends), (count, count))
    return first_equal(connected_components(ties, directed=False)[1])


def first_equal(values: np.ndarray) -> np.ndarray:
    """The position at which each value first occurs."""
    codes = pd.factorize(values)[0]
    return np.unique(codes, return_index=True)[1][codes]


def _candidates(rows: sparse.csr_matrix, rarity: np.ndarray) -> Iterator[np.ndarray]:
    """MinHash (Broder, 1997): in each band, the first page that drew the same phrases.

    A page draws the phrase that wins a race in which the rare ones are quicker.
    """
    random = np.random.RandomState(0)
    for _ in range(_BANDS):
        keys = np.zeros(rows.shape[0], np.uint64)
        for _ in range(_DRAWS_A_BAND):
            times = (random.exponential(size=len(rarity)) / rarity).astype(np.float32)
            winners = np.minimum.reduceat(times[rows.indices], rows.indptr[:-1])
            keys = keys << 32 | winners.view(np.uint32)
        yield first_equal(keys)
