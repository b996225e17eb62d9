"""PageRank (Brin and Page, 1998)."""

import numpy as np
from scipy import sparse

DAMPING = 0.85
_ROUNDS = 200
_SETTLED = 1e-10


def pagerank(sources: np.ndarray, targets: np.ndarray, pages: int) -> np.ndarray:
    """Each page's rank, from links given by positions. The ranks average 1.

    Several links between two pages count once, and a page without links leads anywhere.
    """
    links = sparse.csr_matrix((np.ones(len(sources)), (targets, sources)), (pages, pages)).sign()
    leaving = np.maximum(np.bincount(links.indices, minlength=pages), 1)
    ranks = np.ones(pages)
    for _ in range(_ROUNDS):
        followed = DAMPING * (links @ (ranks / leaving))
        ranks, before = followed + 1 - followed.mean(), ranks
        if np.abs(ranks - before).max() < _SETTLED:
            break
    return ranks
