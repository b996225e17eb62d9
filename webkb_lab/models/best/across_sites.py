"""What carries from one site to another, judged from the training pages alone."""

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.features.hashing import BLOCK_WIDTH, SITE_BLOCK
from webkb_lab.features.matrices import Rows, arrays_of, members, pages_having

# With fewer sites than this, what carries across them cannot be measured.
LEAST_SITES = 5
_LEAST_PAGES = 2
# In a smaller corpus, a token of one page may be all that there is to go by.
_TINY_CORPUS = 50


def least_pages(corpus_size: int) -> int:
    """How many pages a token needs to be kept."""
    return 1 if corpus_size < _TINY_CORPUS else _LEAST_PAGES


def site_idf(counts: sparse.csr_matrix, sites: np.ndarray) -> np.ndarray:
    """`idf * (s / (s + 1))²` for a column on `s` sites, so that boilerplate counts for little."""
    pages_with = pages_having(counts)
    sites_with = pages_having(members(sites) @ counts)
    idf = np.log((1 + counts.shape[0]) / (1 + pages_with)) + 1
    return (idf * (sites_with / (sites_with + 1)) ** 2).astype(np.float32)


def row_sites(X: sparse.csr_matrix) -> np.ndarray:
    """Each row's site as a number. A page without a URL is a site of its own."""
    sites = -1 - np.arange(X.shape[0])
    entries = np.flatnonzero(X.indices < (SITE_BLOCK + 1) * BLOCK_WIDTH)
    sites[np.searchsorted(X.indptr, entries, "right") - 1] = X.indices[entries]
    return pd.factorize(sites)[0]


def skills(
    X: sparse.csr_matrix, targets: np.ndarray, sites: np.ndarray, blocks: np.ndarray
) -> np.ndarray:
    """For each block of columns, the balanced accuracy of the other sites' nearest centroid.

    It is 0 by chance and 1 at best. `blocks` has the block of each column.
    """
    by_site = (members(sites) @ members(targets).T).toarray()
    others = np.maximum(by_site.sum(axis=0) - by_site[sites], 1)
    scores = _products(arrays_of(X), targets, arrays_of(members(sites)), blocks) / others
    scores -= scores.mean(axis=2, keepdims=True)
    right = (scores - scores.mean(axis=1, keepdims=True)).argmax(axis=2) == targets
    balanced = np.average(right, axis=1, weights=1 / np.bincount(targets)[targets])
    chance = 1 / others.shape[1]
    return (balanced - chance) / max(1 - chance, chance)


@compiled()
def _products(X: Rows, targets: np.ndarray, sites: Rows, blocks: np.ndarray) -> np.ndarray:
    """Shape (blocks, rows, classes): each row times the sum of a class's rows on other sites."""
    (starts, columns, values), (site_starts, site_rows, _) = X, sites
    sums = np.zeros((len(blocks), targets.max() + 1))
    products = np.zeros((blocks.max() + 1, len(targets), sums.shape[1]), np.float32)

    def add(rows: np.ndarray, sign: int) -> None:
        for row in rows:
            for at in range(starts[row], starts[row + 1]):
                sums[columns[at], targets[row]] += sign * values[at]

    add(site_rows, 1)
    for site in range(len(site_starts) - 1):
        own = site_rows[site_starts[site] : site_starts[site + 1]]
        add(own, -1)
        for row in own:
            for at in range(starts[row], starts[row + 1]):
                column, block = columns[at], blocks[columns[at]]
                for c in range(sums.shape[1]):
                    products[block, row, c] += values[at] * sums[column, c]
        add(own, 1)
    return products
