"""Whether confidences and `--accept` hold on unseen sites. `python -m benchmarks.confidence`.

A draw holds a heap of sites out, trains on the others and predicts the heap. Design used other
seeds than these, on the same corpora.
"""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import WEBKB_4, corpus
from training.corpora import corpus_file
from training.page_types import trained
from webkb_lab.evaluation.protocols import Division

SEEDS, LEVEL = range(11, 21), 0.95
Rows = Iterator[dict[str, object]]


def tested(model: lab.Model, heap: pd.DataFrame, links: bool = True) -> pd.DataFrame:
    found = model.predict(heap, accept=LEVEL, links=links)
    return found.assign(right=found["label"].to_numpy() == heap["label"].to_numpy())


def gap(tests: pd.DataFrame) -> float:
    """The mean distance between confidence and accuracy, over ten bins of confidence."""
    bins = (tests["confidence"] - tests["right"]).groupby(np.floor(tests["confidence"] * 10))
    return bins.sum().abs().sum() / len(tests)


def outcome(task: str, tests: pd.DataFrame, least: float) -> dict[str, object]:
    right = tests["right"][~tests["review"]].mean()
    figures = {"accepted": 1 - tests["review"].mean(), "right": right, "none": np.isnan(right)}
    return {"task": task, "pages": len(tests), **figures, "holds": not right < least}


def with_strangers(task: str, model: lab.Model, heap: pd.DataFrame, seed: int) -> Rows:
    """The largest heaps of which a third, and a half, is of classes that the model lacks."""
    is_known = heap["label"].isin(model.classes)
    for others in (2, 1):
        count = min((~is_known).sum(), is_known.sum() // others)
        parts = (heap[is_known], others * count), (heap[~is_known], count)
        mixed = pd.concat(rows.sample(n, random_state=seed) for rows, n in parts)
        yield outcome(f"{task}, 1/{others + 1} strangers", tested(model, mixed), 0.9)


def webkb() -> Rows:
    pages = corpus("webkb")
    for protocol in ("by-site", "by-university"):
        for name, classes in {"WebKB-4": WEBKB_4, "WebKB-7": None}.items():
            task, together, alone = f"{name}, {protocol}", [], []
            for seed in SEEDS:
                folds = Division(pages, protocol, seed).folds
                train, heap = (pages.iloc[side] for side in folds[seed % len(folds)])
                model = lab.train(train, classes=classes, seed=seed)
                together.append(tested(model, lab.select(heap, classes)))
                alone.append(tested(model, lab.select(heap, classes), links=False))
                yield outcome(task, together[-1], LEVEL)
                if classes:
                    yield from with_strangers(task, model, heap, seed)
            yield {"task": task, "gap": gap(pd.concat(together)), "no links": gap(pd.concat(alone))}


def modern() -> Rows:
    """A fifth of it is a small heap, so each seed's five are also taken together."""
    pages, every = corpus("modern.tar.xz"), []
    for seed in SEEDS:
        folds = Division(pages, "by-site", seed).folds
        five = [tested(lab.train(pages.iloc[a], seed=seed), pages.iloc[b]) for a, b in folds]
        yield from (outcome("modern, each heap", tests, LEVEL) for tests in five)
        yield outcome("modern, five heaps", pd.concat(five), LEVEL)
        every += five
        lacking = np.random.default_rng(seed).choice(pages["label"].unique(), 2, replace=False)
        is_heap = pages["label"].isin(lacking) | pages.index.isin(folds[0][1])
        model = lab.train(pages[~is_heap], seed=seed)
        yield from with_strangers("modern", model, pages[is_heap], seed)
    yield {"task": "modern, five heaps", "gap": gap(pd.concat(every))}


def page_types() -> Rows:
    """Half of maintext is articles, and modern's pages are a more even mix of the kinds."""
    pages = lab.load(corpus_file("maintext.tar.xz"), links=False)
    is_modern, every = pages["url"].isin(corpus("modern.tar.xz")["url"]).to_numpy(), []
    for train, test in Division(pages, "by-site").folds:
        model = trained(pages.iloc[train])
        every.append(tested(model, pages.iloc[test]))
        yield outcome("page-types", every[-1], LEVEL)
        even = tested(model, pages.iloc[test[is_modern[test]]])
        yield outcome("page-types, even mix", even, LEVEL)
    yield {"task": "page-types", "gap": gap(pd.concat(every))}


PARTS = {part.__name__: part for part in (webkb, modern, page_types)}

if __name__ == "__main__":
    warnings.simplefilter("ignore", lab.LabWarning)
    for part in sys.argv[1:] or PARTS:
        table = pd.DataFrame(PARTS[part]()).set_index("task").astype(float)
        print(table.groupby("task", sort=False).mean().round(3).to_string(), "\n", flush=True)
