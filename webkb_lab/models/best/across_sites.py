"""What carries from one site to another, judged from the training pages alone."""

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.features.hashing import BLOCK_WIDTH, SITE_BLOCK
from webkb_lab.features.matrices import pages_having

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
    sites_with = pages_having(members(sites).T.tocsr() @ counts)
    idf = np.log((1 + counts.shape[0]) / (1 + pages_with)) + 1
    return (idf * (sites_with / (sites_with + 1)) ** 2).astype(np.float32)


def row_sites(X: sparse.csr_matrix) -> np.ndarray:
    """Each row's site as a number. A page without a URL is a site of its own."""
    sites = -1 - np.arange(X.shape[0])
    entries = np.flatnonzero(X.indices < (SITE_BLOCK + 1) * BLOCK_WIDTH)
    sites[np.searchsorted(X.indptr, entries, "right") - 1] = X.indices[entries]
    return pd.factorize(sites)[0]


def members(groups: np.ndarray) -> sparse.csr_matrix:
    """Shape (rows, groups), with a 1 in each row."""
    return sparse.csr_matrix((np.ones(len(groups), np.float32), (np.arange(len(groups)), groups)))


def skill(X: sparse.csr_matrix, targets: np.ndarray, sites: np.ndarray) -> float:
    """Balanced accuracy of the nearest centroid of the other sites: 0 by chance, 1 at best."""
    classes = members(targets)
    # Giving each site its own copy of every column leaves only the products within a site.
    own_columns, copies = _columns_by_site(X, sites)
    apart = sparse.csr_matrix((X.data, own_columns, X.indptr), (X.shape[0], copies))
    sums = X @ (X.T @ classes).toarray() - (apart @ (apart.T @ classes)).toarray()
    by_site = (members(sites).T @ classes).toarray()
    others = by_site.sum(axis=0) - by_site[sites]
    scores = sums / np.maximum(others, 1)
    scores -= scores.mean(axis=1, keepdims=True)
    right = (scores - scores.mean(axis=0)).argmax(axis=1) == targets
    chance = 1 / classes.shape[1]
    balanced = np.mean(np.bincount(targets, right) / np.bincount(targets))
    return float((balanced - chance) / max(1 - chance, chance))


def _columns_by_site(X: sparse.csr_matrix, sites: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each entry's site and column, and how many there are."""
    # Sorted by site and then turned, entries with the same site and column are neighbours.
    order = np.argsort(sites, kind="stable")
    places = np.arange(X.nnz, dtype=X.indptr.dtype)
    turned = sparse.csr_matrix((places, X.indices, X.indptr), X.shape)[order].tocsc()
    is_first = np.diff(sites[order].astype(np.int32)[turned.indices], prepend=np.int32(-1)) != 0
    is_first[turned.indptr[turned.indptr < X.nnz]] = True
    places[turned.data] = np.cumsum(is_first, dtype=places.dtype) - 1
    return places, int(is_first.sum())
