"""The kinds of page in a heap that has no labels."""

from collections import Counter
from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score

from webkb_lab.base.errors import InputError, warn
from webkb_lab.corpus.load import Source, load_in_place
from webkb_lab.labelling.suggestions import Chooser, clustered
from webkb_lab.page.page import Page
from webkb_lab.page.terms.settings import FUNCTION_WORDS
from webkb_lab.page.terms.stems import stem
from webkb_lab.page.terms.words import is_unspaced, split_words

MOST_GROUPS = 12
_OPENING = 3_000
_TYPICAL, _WORDS_A_NAME = 3, 3
_PAGES_FOR_A_NAME, _PAGES_ON_A_MAP = 60, 1_500


def group(
    pages: Source, groups: int | None = None, seed: int = 1, *, with_map: bool = False
) -> pd.DataFrame:
    """`page`, `group`, the group's `name`, and whether the page is one of its three most `typical`.

    Group 1 is the largest. Without `groups`, their number is the one up to 12 that sets them best
    apart. `with_map` adds `x` and `y` for `plots.group_figure`, for at most 1,500 pages.
    """
    if groups is not None and (not isinstance(groups, Integral) or groups < 1):
        raise InputError(f"the number of groups must be 1 or more, not {groups!r}")
    corpus = load_in_place(pages)
    chooser = Chooser(corpus, seed)
    places = chooser.heap.places.round(4)
    found, distances = clustered(places, groups or _best_count(places, seed), seed, tries=5)
    by_size = pd.Series(found).value_counts().index
    numbers = by_size.get_indexer(found) + 1
    if groups and len(by_size) < groups:
        warn(f"the pages are too few or too alike for {groups} groups, and make {len(by_size)}")
    is_typical, nearest = np.zeros(len(corpus), bool), np.argsort(distances, kind="stable")
    for number in range(1, len(by_size) + 1):
        is_typical[chooser.distinct(nearest[numbers[nearest] == number], _TYPICAL)] = True
    names = _names(corpus["html"], numbers, seed)
    table = corpus[["page"]].assign(group=numbers, name=names[numbers - 1], typical=is_typical)
    return table.assign(**_map(places, is_typical, seed)) if with_map else table


def _best_count(places: np.ndarray, seed: int) -> int:
    some = np.random.default_rng(seed).permutation(places)[:_PAGES_ON_A_MAP]
    most = min(MOST_GROUPS, len(np.unique(some, axis=0)), len(some) // 2)
    fits = {k: silhouette_score(some, clustered(some, k, seed, 3)[0]) for k in range(2, most + 1)}
    return max(fits, key=fits.__getitem__, default=1)


def _names(sources: pd.Series, numbers: np.ndarray, seed: int) -> np.ndarray:
    """The words that many of a group's pages have, and few pages of the other groups."""
    drawn = np.random.default_rng(seed).permutation(len(numbers))
    shares = []
    for number in range(1, numbers.max() + 1):
        own = sources.iloc[drawn[numbers[drawn] == number][:_PAGES_FOR_A_NAME]]
        shares.append(pd.Series(Counter(w for html in own for w in _words(html))) / len(own))
    table = pd.DataFrame(shares, dtype=float).fillna(0).sort_index(axis=1)
    others = (table.sum() - table) / max(len(table) - 1, 1)
    names = []
    for _, worth in (table * np.log((table + 0.05) / (others + 0.05))).iterrows():
        best = worth[worth > 0].nlargest(4 * _WORDS_A_NAME).index
        words = best[~best.map(stem).duplicated()][:_WORDS_A_NAME]
        names.append(", ".join(words) or "no telling words")
    return np.array(names, object)


def _words(html: str) -> set[str]:
    """Menus and buttons tell a page's kind too, and a long text must not outvote them."""
    page = Page(html).parts
    text = f"{page.title} {page.body[:_OPENING]} {page.body[-_OPENING // 2 :]}"
    words = set(split_words(text.lower())) - FUNCTION_WORDS
    return {word for word in words if len(word) > 2 or is_unspaced(word)}


def _map(places: np.ndarray, is_typical: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)
    rows = np.argsort(random.random(len(places)) - is_typical)[:_PAGES_ON_A_MAP]
    spots = np.full((len(places), 2), np.nan)
    layout = TSNE(perplexity=min(30, len(rows) / 3), init="random", random_state=seed)
    spots[rows] = layout.fit_transform(places[rows]) if min(places.shape) > 1 else 0
    return {"x": spots[:, 0], "y": spots[:, 1]}
