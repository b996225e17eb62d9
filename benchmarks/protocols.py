"""Whether the default protocol resists sites and copies, and its interval holds the truth."""

import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import WEBKB_4, corpus
from webkb_lab.evaluation.intervals import site_interval


def coverage(
    sites: int, accuracy: float, correlation: float, draws: int = 1000
) -> tuple[float, float]:
    """Also the mean width. A site has 5 to 60 pages, and an accuracy from a beta distribution."""
    random, spread, ends = np.random.default_rng(1), 1 / correlation - 1, []
    for _ in range(draws):
        of_page = np.arange(sites).repeat(random.integers(5, 61, sites))
        own = random.beta(accuracy * spread, (1 - accuracy) * spread, sites)
        right = pd.Series(random.random(len(of_page)) < own[of_page])
        ends.append(site_interval(right, of_page, len(right)))
    low, high = np.array(ends).T
    return np.mean((low <= accuracy) & (accuracy <= high)), np.mean(high - low)


def tripled(pages: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    thrice = pd.concat([pages] * 3, ignore_index=True)
    counts = random.lognormal(7, 2, len(thrice)).astype(int)
    return thrice.assign(html=thrice["html"] + [f"<p>You are visitor {n:,}." for n in counts])


def scores() -> Iterator[dict[str, object]]:
    """Small corpora, where a leak counts most. The WebKB pages go without their addresses."""
    sectors = corpus("7sectors.tar.gz")
    for seed in range(1, 11):
        random = np.random.default_rng(seed)
        sites = sectors.drop_duplicates("site").groupby("label").sample(8, random_state=seed)
        few = lab.select(corpus("webkb"), WEBKB_4, 40, seed)[["html", "label"]]
        tasks = {
            "7sectors, eight sites a class": sectors[sectors["site"].isin(sites["site"])],
            "160 pages of WebKB": few,
            "the same, tripled": tripled(few, random),
        }
        for task, pages in tasks.items():
            protocols = ["auto", "cv", *["by-site"] * ("site" in pages)]
            found = {p: lab.evaluate(pages, protocol=p, seed=seed).accuracy for p in protocols}
            yield {"task": task, **found}


if __name__ == "__main__":
    warnings.simplefilter("ignore", lab.LabWarning)
    print(pd.DataFrame(scores()).groupby("task", sort=False).mean().round(3).to_string())
    names = ["sites", "accuracy", "correlation"]
    cases = product((2, 3, 4, 5, 10, 20, 30), (0.5, 0.8, 0.95), (0.02, 0.1, 0.3))
    rows = [(*case, *coverage(*case)) for case in cases]
    table = pd.DataFrame(rows, columns=[*names, "coverage", "width"])
    print(table.pivot(index=names[1:], columns="sites").round(3).to_string())
