"""The kinds of page in a heap that has no labels."""

from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from webkb_lab.base.errors import InputError, warn
from webkb_lab.corpus.load import Source, load_in_place
from webkb_lab.features.encoder import MULTILINGUAL, SentenceEncoder
from webkb_lab.labelling.group_names import names_of
from webkb_lab.labelling.suggestions import Chooser, clustered, set_aside
from webkb_lab.models.best.heap import DIMENSIONS
from webkb_lab.page.table import pages_of
from webkb_lab.page.values.language import spoken_in

MOST_GROUPS = 12
_TYPICAL, _PAGES_ON_A_MAP = 3, 1_500


def group(
    pages: Source,
    groups: int | None = None,
    seed: int = 1,
    *,
    with_map: bool = False,
    encoder: str | None = None,
) -> pd.DataFrame:
    """`page`, `group`, the group's `name`, and whether the page is one of its three most `typical`.

    Group 1 is the largest. Without `groups`, their number is the one up to 12 that sets them best
    apart. `with_map` adds `x` and `y` for `plots.group_figure`, for at most 1,500 pages.
    A wall, an error page or an empty one is in no group, unless it has a label. With a multilingual
    `encoder`, groups follow topics across languages.
    """
    if groups is not None and (not isinstance(groups, Integral) or groups < 1):
        raise InputError(f"the number of groups must be 1 or more, not {groups!r}")
    everything = load_in_place(pages)
    aside = set_aside(everything)
    corpus = everything[aside == ""]
    chooser = Chooser(corpus, seed)
    places = (_by_meaning(corpus, encoder) if encoder else chooser.heap.places).round(4)
    found, distances = clustered(places, groups or _best_count(places, seed), seed, tries=5)
    by_size = pd.Series(found).value_counts().index
    numbers = by_size.get_indexer(found) + 1
    if groups and len(by_size) < groups:
        warn(f"the pages are too few or too alike for {groups} groups, and make {len(by_size)}")
    is_typical, nearest = np.zeros(len(corpus), bool), np.argsort(distances, kind="stable")
    for number in range(1, len(by_size) + 1):
        is_typical[chooser.distinct(nearest[numbers[nearest] == number], _TYPICAL)] = True
    if not encoder:
        _warn_of_languages(corpus[is_typical], numbers[is_typical])
    names = names_of(corpus["html"], numbers, seed)
    table = corpus[["page"]].assign(group=numbers, name=names[numbers - 1], typical=is_typical)
    table = table.assign(**_map(places, is_typical, seed)) if with_map else table
    if len(corpus) < len(everything):
        table = table.astype({"group": "Int64"}).set_axis(np.flatnonzero(aside == ""))
        table = table.reindex(range(len(everything))).set_axis(everything.index)
        names = table["name"].where(aside == "", "set aside: " + aside)
        table = table.assign(page=everything["page"], name=names, typical=table["typical"].eq(True))
    return table


def _by_meaning(corpus: pd.DataFrame, encoder: str) -> np.ndarray:
    vectors = np.asarray(SentenceEncoder(encoder, main_text=True).transform(corpus))
    sides, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return normalize((sides * sizes)[:, :DIMENSIONS])


def _warn_of_languages(typical: pd.DataFrame, numbers: np.ndarray) -> None:
    spoken = pd.Series([spoken_in(page.parts.body) for page in pages_of(typical)])
    languages = spoken.groupby(numbers).agg(set)
    if len({min(own) for own in languages if len(own) == 1} - {""}) > 1:
        warn(f"the groups follow languages; for topics across them, give --encoder {MULTILINGUAL}")


def _best_count(places: np.ndarray, seed: int) -> int:
    some = np.random.default_rng(seed).permutation(places)[:_PAGES_ON_A_MAP]
    most = min(MOST_GROUPS, len(np.unique(some, axis=0)), len(some) // 2)
    fits = {k: silhouette_score(some, clustered(some, k, seed, 3)[0]) for k in range(2, most + 1)}
    return max(fits, key=fits.__getitem__, default=1)


def _map(places: np.ndarray, is_typical: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)
    rows = np.argsort(random.random(len(places)) - is_typical)[:_PAGES_ON_A_MAP]
    spots = np.full((len(places), 2), np.nan)
    layout = TSNE(perplexity=min(30, len(rows) / 3), init="random", random_state=seed)
    spots[rows] = layout.fit_transform(places[rows]) if min(places.shape) > 1 else 0
    return {"x": spots[:, 0], "y": spots[:, 1]}
