"""What each block, weight and correction of `best` is worth, scored on the design parts alone.

A cell is the change in accuracy without that part, in points, and in brackets the same in standard
errors. Arguments name blocks to leave out together instead; `--no-links` leaves out the links too.
"""

import sys
import warnings
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch
from zlib import crc32

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import TASKS, corpus, is_design_page
from webkb_lab.corpus.links import without_links
from webkb_lab.evaluation.protocols import Division
from webkb_lab.features.blocks import BLOCKS
from webkb_lab.models.best import block_weights

WEIGHTS = np.array([block.weight for block in BLOCKS.values()])


def tasks() -> Iterator[tuple[str, pd.DataFrame, str, pd.Series]]:
    """Each one's name, pages, protocol and design pages. maintext stands in for modern."""
    for name, classes, protocol in TASKS[:-1]:
        pages = lab.labelled(corpus(name), classes)
        yield (
            f"{name}{'-4' * bool(classes)} {protocol}",
            pages,
            protocol,
            is_design_page(pages, protocol),
        )
    modern, pages = corpus("modern.tar.xz"), corpus("maintext.tar.xz")
    pages = lab.labelled(pages[~pages["url"].isin(modern["url"][~is_design_page(modern, "cv")])])
    yield "maintext", pages, "by-site", pages["label"].notna()
    pages = corpus("7sectors.tar.gz")
    yield "7sectors", pages, "by-site", pages["site"].map(lambda s: crc32(str(s).encode()) % 3 == 0)


def plain_idf(counts: Any, _: np.ndarray) -> np.ndarray:
    pages_with = np.bincount(counts.indices, None, counts.shape[1])
    return (np.log((1 + counts.shape[0]) / (1 + pages_with)) + 1).astype(np.float32)


def variants(X: Any, y: np.ndarray, together: list[str]) -> Iterator[tuple[str, Any, Any]]:
    """Each one's name, fitted weights and SVM. The first is the whole model."""
    fitted, svm = lab.BlockWeights().fit(X, y), lab.RatioSVM(lab.FieldSVM().C)
    whole, used = fitted.weights_, WEIGHTS > 0
    groups = [together] if together else [[name] for name, block in BLOCKS.items() if block.weight]
    weights = {"nothing": whole} | {", ".join(g): whole * ~np.isin(list(BLOCKS), g) for g in groups}
    if not together:
        level = np.sqrt(np.mean(WEIGHTS[used] ** 2))
        weights["the blocks' weights"] = level * whole / np.where(used, WEIGHTS, 1)
        weights["the cross-site correction"] = WEIGHTS
    for name, values in weights.items():
        fitted.weights_ = values
        yield name, fitted, svm
    if not together:
        fitted.weights_ = whole
        yield "the log-count ratios", fitted, lab.RatioSVM(svm.C, ratio_power=0)
        with patch.object(block_weights, "site_idf", plain_idf):
            yield "the count of sites in idf", lab.BlockWeights().fit(X, y), svm


def main() -> None:
    warnings.simplefilter("ignore", lab.LabWarning)
    together, table = [word for word in sys.argv[1:] if word != "--no-links"], {}
    for task, pages, protocol, is_design in tasks():
        X = lab.PageFeatures().transform(
            without_links(pages) if "--no-links" in sys.argv else pages
        )
        y = pages["label"].to_numpy(str)
        right: dict[str, list[bool]] = {}
        for train, test in Division(pages, protocol).folds:
            if len(test := test[is_design.to_numpy()[test]]):
                for name, weights, svm in variants(X[train], y[train], together):
                    svm.fit(weights.transform(X[train]), y[train])
                    found = svm.predict(weights.transform(X[test]))
                    right.setdefault(name, []).extend(found == y[test])
        changes = (
            pd.DataFrame(right, dtype=int).sub(right["nothing"], axis=0).drop(columns="nothing")
        )
        errors = changes.sum() / np.sqrt(changes.abs().sum().clip(lower=1))
        table[task] = (100 * changes.mean()).map("{:+.1f}".format) + errors.map(" ({:+.1f})".format)
    print(pd.DataFrame(table).to_string())


if __name__ == "__main__":
    main()
