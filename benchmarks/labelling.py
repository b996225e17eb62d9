"""From few labels or none. `python -m benchmarks.labelling [PART...]`, of the parts in `PARTS`.

Draws use the seeds 1 to 5, and design used others. It read the scores of a fixed third of each
corpus (half of maintext), so the remainder's score stands beside the whole.
"""

import sys
import warnings
from collections.abc import Iterator
from zlib import crc32

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import WEBKB_4, corpus, is_design_page
from training.corpora import corpus_file
from training.page_types import recipe
from webkb_lab.corpus.select import sites_of
from webkb_lab.labelling.suggestions import TYPICAL_FIRST, Chooser

SEEDS, SIZES, ROUND = range(1, 6), (50, 100), 10
Rows = Iterator[dict[str, object]]


def _corpora() -> dict[str, pd.DataFrame]:
    return {"modern": corpus("modern.tar.xz"), "WebKB-4": lab.labelled(corpus("webkb"), WEBKB_4)}


def _of_sites(pages: pd.DataFrame, parts: int) -> np.ndarray:
    return np.array([crc32(site.encode()) % parts > 0 for site in sites_of(pages)])


def few_labels() -> Rows:
    """As `suggest` and `train` do it, but with one `Chooser` for all rounds and no calibration."""
    for name, pages in _corpora().items():
        truth, rest = pages["label"].to_numpy(object), ~is_design_page(pages, "cv").to_numpy()
        for seed in SEEDS:
            chooser, chosen = Chooser(pages, seed), list[int]()
            while len(chosen) < max(SIZES):
                labels = pages["label"].where(pages.index.isin(chosen))
                count = ROUND if chosen else TYPICAL_FIRST
                chosen += chooser.next_pages(labels, count, np.zeros(len(pages), bool))
            drawn, X = np.random.default_rng(seed).permutation(len(pages)), chooser.heap.features
            for size in SIZES:
                ways = {"suggested": np.array(chosen[:size]), "random": drawn[:size]}
                for way, rows in (ways | {"random, labelled pages alone": drawn[:size]}).items():
                    if way in ways:
                        model = chooser.heap.taught(lab.FieldSVM(), rows, truth[rows])
                    else:
                        model = lab.FieldSVM().fit(X[rows], truth[rows])
                    right, left = model.predict(X) == truth, ~pages.index.isin(rows)
                    scores = {"whole": right[left].mean(), "remainder": right[left & rest].mean()}
                    yield {"task": f"{name}, {size} labels, {way}", **scores}


def page_types() -> Rows:
    pages = lab.load(corpus_file("maintext.tar.xz"), links=False)
    rest = pages["page"][_of_sites(pages, 2)]
    for seed in SEEDS:
        found = lab.evaluate(pages, recipe(), "by-site", links=False, seed=seed).predictions
        right = found["label"] == found["predicted"]
        scores = {"whole": right.mean(), "remainder": right[found["page"].isin(rest)].mean()}
        yield {"task": "page-types", **scores}


def _of_sectors(task: str, pages: pd.DataFrame, given: pd.Series) -> Rows:
    true, rest = pages["label"], _of_sites(pages, 3)
    tops = [labels.str.partition("/")[0] for labels in (true, given)]
    for level, right in {"industry": true == given, "sector": tops[0] == tops[1]}.items():
        yield {"task": f"{task}, {level}", "whole": right.mean(), "remainder": right[rest].mean()}


def pooling() -> Rows:
    pages = lab.load(corpus_file("7sectors.tar.gz"), hierarchy=True)
    for seed in SEEDS:
        pooled = lab.evaluate(pages, None, "by-site", hierarchy=True, pool_sites=True, seed=seed)
        assert pooled.unpooled is not None
        for way, result in {"pooled": pooled, "unpooled": pooled.unpooled}.items():
            yield from _of_sectors(f"7sectors, {way}", pages, result.predictions["predicted"])


def names() -> Rows:
    pages = lab.load(corpus_file("7sectors.tar.gz"), hierarchy=True, links=False)
    found = lab.predict("names", pages, classes=pages["label"].unique(), pool_sites=True)
    for way, column in {"pooled": "label", "unpooled": "page_label"}.items():
        yield from _of_sectors(f"names, {way}", pages, found[column])


PARTS = {part.__name__: part for part in (few_labels, page_types, pooling, names)}

if __name__ == "__main__":
    warnings.simplefilter("ignore", lab.LabWarning)
    for part in sys.argv[1:] or PARTS:
        means = pd.DataFrame(PARTS[part]()).groupby("task", sort=False).mean()
        print(means.round(3).to_string(), "\n", flush=True)
