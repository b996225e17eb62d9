"""Scores of predicted paths in a topic tree. Each takes a table of `label` and `predicted`."""

from collections import Counter

import pandas as pd

from webkb_lab.corpus.topics import lineage, nodes_of


def node_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row a `node`, which counts every page at or under it as its own."""
    true: Counter[str] = Counter()
    said: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for label, predicted in zip(predictions["label"], predictions["predicted"], strict=True):
        true.update(lineage(label))
        said.update(lineage(predicted))
        right.update(set(lineage(label)) & set(lineage(predicted)))
    rows = [(n, n.count("/") + 1, true[n], said[n], right[n]) for n in nodes_of([*true, *said])]
    table = pd.DataFrame(rows, columns=["node", "level", "pages", "predicted", "right"])
    return table.assign(f1=2 * table["right"] / (table["pages"] + table["predicted"]))


def level_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """Of the `pages` whose path reaches each `level`, the share predicted right down to there."""
    sums = node_scores(predictions).groupby("level")[["pages", "right"]].sum().query("pages > 0")
    return sums.assign(accuracy=sums.pop("right") / sums["pages"]).reset_index()


def hierarchical_f1(predictions: pd.DataFrame) -> float:
    """F1 over all the nodes on true and predicted paths, so a near miss earns part of a point."""
    sums = node_scores(predictions)[["pages", "predicted", "right"]].sum()
    return float(2 * sums["right"] / (sums["pages"] + sums["predicted"]))
