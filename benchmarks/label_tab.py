"""The Label tab's speed and its estimate of accuracy. `python -m benchmarks.label_tab`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import corpus


def label_tab() -> Iterator[dict[str, object]]:
    """Seconds in the kernel from a label to the next page, and the estimate beside the truth."""
    pages = corpus("webkb").sample(5_000, random_state=1).reset_index(drop=True)
    panel, seconds = lab.explore(pages).label, []
    with TemporaryDirectory() as folder:
        panel.afresh.value, panel.file.value = True, str(Path(folder, "mine.csv"))
        panel.start()
        work = panel.work
        assert work is not None
        for _ in range(150):
            panel.new.value, start = pages["label"][work.row], perf_counter()
            panel.add_class_and_label()
            seconds.append(perf_counter() - start)
        right, drawn, low, high = work.estimate() or (0, 1, 0, 1)
        true = (work.spreadsheet()["label"] == pages["label"])[work.labels.isna()].mean()
    times = {"median": np.median(seconds), "worst": max(seconds)}
    yield {
        "task": "Label tab",
        **times,
        "estimate": right / drawn,
        "low": low,
        "high": high,
        "true": true,
    }


if __name__ == "__main__":
    print(pd.DataFrame(label_tab()).round(3).to_string())
