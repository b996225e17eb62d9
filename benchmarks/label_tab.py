"""The Label tab's speed, and its estimate beside the truth. `python -m benchmarks.label_tab`.

Each seed labels a heap page by page, with the true labels. The truth is the accuracy of the saved
table on the pages that are left. Design used seeds above 100. Arguments choose among the corpora.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import corpus

SEEDS, SIZES = range(1, 11), (60, 100, 150)
CORPORA = {
    "WebKB": lambda: corpus("webkb").sample(5_000, random_state=1).reset_index(drop=True),
    "modern": lambda: corpus("modern.tar.xz"),
}


def label_tab(pages: pd.DataFrame, seed: int) -> Iterator[dict[str, float]]:
    """The seconds are those in the kernel, from a label to the next page."""
    explorer, seconds = lab.explore(pages), []
    explorer.session.choose(seed=seed)
    panel = explorer.label
    with TemporaryDirectory() as folder:
        panel.afresh.value, panel.file.value = True, str(Path(folder, "mine.csv"))
        panel.start()
        work = panel.work
        assert work is not None
        for count in range(1, max(SIZES) + 1):
            panel.new.value, start = pages["label"][work.row], perf_counter()
            panel.add_class_and_label()
            seconds.append(perf_counter() - start)
            if count in SIZES and (found := work.estimate()):
                true = (work.spreadsheet()["label"] == pages["label"])[work.labels.isna()].mean()
                yield {
                    "labels": count,
                    "true": true,
                    "bias": found.accuracy - true,
                    "error": abs(found.accuracy - true),
                    "width": found.high - found.low,
                    "covered": found.low <= true <= found.high,
                    "median seconds": float(np.median(seconds)),
                    "worst": max(seconds),
                }


if __name__ == "__main__":
    warnings.simplefilter("ignore", lab.LabWarning)
    for name in sys.argv[1:] or CORPORA:
        pages = CORPORA[name]()
        runs = pd.DataFrame(row for seed in SEEDS for row in label_tab(pages, seed))
        print(name, runs.groupby("labels").mean().round(3).to_string(), sep="\n", flush=True)
