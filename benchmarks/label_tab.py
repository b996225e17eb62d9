"""The Label tab's speed, and its estimate beside the truth. `python -m benchmarks.label_tab`.

Each seed labels a heap page by page, with the true labels. The truth is the accuracy of the saved
table on the pages that are left. Design used seeds above 100. Arguments choose among the corpora.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import corpus
from webkb_lab.labelling.one_by_one import Labelling

SEEDS, SIZES = range(1, 11), (60, 100, 150)
CORPORA = {
    "WebKB": lambda: corpus("webkb").sample(5_000, random_state=1).reset_index(drop=True),
    "modern": lambda: corpus("modern.tar.xz"),
}


def label_tab(pages: pd.DataFrame, seed: int) -> Iterator[dict[str, float]]:
    """The truth is that of the classifier that `train` would fit, without its slow calibration."""
    with TemporaryDirectory() as folder:
        work = Labelling(pages.assign(label=None), Path(folder, "mine.csv"), seed)
        heap, truth = work._chooser.heap, pages["label"].to_numpy(object)
        for count in range(1, max(SIZES) + 1):
            work.label(truth[work.row])
            if count in SIZES and (found := work.estimate()):
                rows = np.flatnonzero(work.labels.notna())
                model = heap.taught(lab.FieldSVM(), rows, truth[rows])
                true = np.delete(model.predict(heap.features) == truth, rows).mean()
                yield {
                    "labels": count,
                    "true": true,
                    "bias": found.accuracy - true,
                    "error": abs(found.accuracy - true),
                    "width": found.high - found.low,
                    "covered": found.low <= true <= found.high,
                }


def seconds(pages: pd.DataFrame) -> Iterator[float]:
    """Of the kernel's work, from each label to the next page and estimate."""
    panel = lab.explore(pages).label
    with TemporaryDirectory() as folder:
        panel.afresh.value, panel.file.value = True, str(Path(folder, "mine.csv"))
        panel._start()
        for _ in range(max(SIZES)):
            panel.new.value, start = pages["label"][panel.work.row], process_time()
            panel._add_class()
            panel._show()
            yield process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore", lab.LabWarning)
    for name in sys.argv[1:] or CORPORA:
        times = list(seconds(pages := CORPORA[name]()))
        print(f"{name}: a label takes {np.median(times):.2f} s, and {max(times):.2f} s at worst")
        runs = pd.DataFrame(row for seed in SEEDS for row in label_tab(pages, seed))
        print(runs.groupby("labels").mean().round(3).to_string(), flush=True)
