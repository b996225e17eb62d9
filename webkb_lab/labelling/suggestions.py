"""Which pages to label next."""

import warnings
from collections import Counter
from collections.abc import Iterable
from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from webkb_lab.base.errors import InputError, check_seed, counted, warn
from webkb_lab.base.memory_cache import digest
from webkb_lab.corpus.duplicates import first_copies
from webkb_lab.corpus.label_names import without_folders
from webkb_lab.corpus.load import Source, load_in_place
from webkb_lab.corpus.select import as_heap, without_labels
from webkb_lab.features.page_features import PageFeatures
from webkb_lab.models.best.heap import Heap, guessed
from webkb_lab.page.main.status import OK
from webkb_lab.page.table import statuses_of

# Until there are so many labels, a model's doubts say less than the pages' own groups.
TYPICAL_FIRST = 20
_DOUBTFUL_FOR_EACH = 5


def suggest(
    pages: Source, n: int = 20, seed: int = 1, *, skip: Iterable[str] = (), random: bool = False
) -> pd.DataFrame:
    """The `n` unlabelled rows to label next. A row is unlabelled if its `label` is missing.

    First come typical pages, and then varied ones that the labels so far leave in doubt. None is a
    near-duplicate of another, or of a labelled page. `skip` names pages to pass over. Walls,
    error pages and empty ones are set aside.

    With `random`, every unlabelled row has the same chance, as `shares` needs, and the column
    `drawn` says so.
    """
    if not isinstance(n, Integral) or n < 1:
        raise InputError(f"the number of pages to suggest must be 1 or more, not {n!r}")
    corpus = load_in_place(pages)
    corpus = corpus if isinstance(pages, pd.DataFrame) else as_heap(corpus)
    if corpus["label"].notna().all():
        raise InputError("every page has a label already, so there is none to suggest")
    skipped = corpus["page"].isin([skip] if isinstance(skip, str) else list(skip)).to_numpy()
    if random:
        check_seed(seed)
        # By the pages' names, so that the order of a table makes no difference.
        rows = np.argsort([digest(str(seed), name) for name in corpus["page"]])
        rows = rows[(corpus["label"].isna().to_numpy() & ~skipped)[rows]][:n]
        if len(rows) < n:
            warn(f"drawing {len(rows)} and not {n}: the rest are done")
        return without_folders(corpus.iloc[rows]).assign(drawn="random")
    is_used = set_aside(corpus) == ""
    corpus = corpus[is_used]
    chosen = Chooser(corpus, seed).next_pages(corpus["label"], n, skipped[is_used])
    if len(rows := np.array(chosen, int)) < n:
        warn(f"suggesting {len(rows)} and not {n}: the rest are done or near-duplicates")
    return without_folders(corpus.iloc[rows])


def set_aside(corpus: pd.DataFrame) -> np.ndarray:
    """The `status` of each unlabelled page that is no content, or "". A warning counts them."""
    aside, is_open = np.full(len(corpus), "", object), corpus["label"].isna().to_numpy()
    aside[is_open] = statuses_of(corpus[is_open])
    aside[aside == OK] = ""
    if kinds := Counter(filter(None, aside)):
        counts = ", ".join(f"{count:,} {status}" for status, count in kinds.most_common())
        if kinds.total() == len(corpus):
            raise InputError(f"no page has content ({counts}); extract --main shows each status")
        warn(f"set aside {counted(kinds.total(), 'page')} without content ({counts})")
    return aside


class Chooser:
    """What is worked out once for a corpus, so that each choice is quick. It holds no label."""

    def __init__(self, corpus: pd.DataFrame, seed: int) -> None:
        check_seed(seed)
        features = PageFeatures().transform(without_labels(corpus))
        self.heap, self.seed = Heap(features, seed), seed
        self._copies = first_copies(corpus)

    def next_pages(self, labels: pd.Series, n: int, skipped: np.ndarray) -> list[int]:
        taken = labels.notna().to_numpy() | skipped
        is_open = ~np.isin(self._copies, self._copies[taken])
        if not is_open.any():
            return []
        if labels.count() < TYPICAL_FIRST or labels.nunique() < 2:
            ranked = self._typical(taken, is_open, n)
        else:
            ranked = self._doubtful(labels, is_open, n)
        return self.distinct(ranked[is_open[ranked]], n)

    def guesses(self, labels: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """Each page's likeliest class and its lead. It takes two classes."""
        rows, given = np.flatnonzero(labels.notna()), labels.dropna().to_numpy(object)
        return guessed(given, self.heap.scores(rows, given))

    def distinct(self, ranked: np.ndarray, n: int) -> list[int]:
        """The first `n` of these rows that are no near-duplicate of an earlier one."""
        return ranked[~pd.Index(self._copies[ranked]).duplicated()][:n].tolist()

    def _typical(self, taken: np.ndarray, is_open: np.ndarray, n: int) -> np.ndarray:
        """The middle page of each group that has no label yet, the largest group first."""
        count = max(TYPICAL_FIRST, taken.sum() + n)
        groups, distances = clustered(self.heap.places, count, self.seed)
        sizes, seen = np.bincount(groups), np.bincount(groups, taken)
        ranks = pd.Series(distances).where(is_open).groupby(groups).rank(method="first").to_numpy()
        return np.lexsort([-sizes[groups], ranks + seen[groups]])

    def _doubtful(self, labels: pd.Series, is_open: np.ndarray, n: int) -> np.ndarray:
        """The middle page of each group among the pages whose class is least sure."""
        ranked = np.argsort(self.guesses(labels)[1], kind="stable")
        ranked = ranked[is_open[ranked]]
        doubtful = ranked[: _DOUBTFUL_FOR_EACH * n]
        groups, distances = clustered(self.heap.places[doubtful], n, self.seed)
        middles = np.sort(pd.Series(distances).groupby(groups).idxmin())
        return np.append(doubtful[middles], ranked)


def clustered(
    places: np.ndarray, count: int, seed: int, tries: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Each page's group by k-means, and how far it is from the group's middle."""
    with warnings.catch_warnings():
        # Duplicates leave fewer groups than were asked for.
        warnings.simplefilter("ignore", ConvergenceWarning)
        means = KMeans(min(count, len(places)), n_init=tries, random_state=seed).fit(places)
    return means.labels_, np.linalg.norm(places - means.cluster_centers_[means.labels_], axis=1)
