"""The thesis's classifiers beside WEKA: seconds to fit and predict, both warm."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.accuracy import WEBKB_4
from benchmarks.weka import Weka
from webkb_lab.evaluation.trials import compile_inner_loops
from webkb_lab.features.dataset import DataSet

THESIS_MODELS = ("naive-bayes", "naive-bayes-discretized", "c45")
TRAIN_PERCENT = 70
REPEATS = 5


def race(weka: Weka, data: DataSet, file: Path, model: str, turns: int) -> dict[str, float]:
    """The median of several turns each."""
    labels = np.array(data.labels, dtype=object)
    train, test = next(lab.PercentageSplit(TRAIN_PERCENT).split(data.matrix))
    ours, theirs = [], []
    for _ in range(turns):
        answer = weka.run(file, model, TRAIN_PERCENT)
        classifier = lab.MODELS[model].classifier()
        compile_inner_loops(classifier)
        training, testing, start = data.matrix[train], data.matrix[test], perf_counter()
        predicted = classifier.fit(training, labels[train]).predict(testing)
        ours.append(perf_counter() - start)
        theirs.append(answer.seconds)
    expected = np.array(data.classes)[answer.probabilities.argmax(axis=1)]
    return {
        "weka_seconds": median(theirs),
        "our_seconds": median(ours),
        "times_faster": median(theirs) / median(ours),
        "agreement": float(np.mean(expected == predicted)),
    }


def saved(corpus: str, weighting: str, folder: str) -> tuple[DataSet, Path]:
    pages = lab.labelled(lab.load(corpus, links=False), WEBKB_4 if corpus == "webkb" else None)
    data = lab.make_dataset(pages, weighting, "thesis")
    data.save(file := Path(folder, f"{corpus}-{weighting}.arff"))
    return data, file


def main() -> None:
    """With the argument `webkb-4`, one turn on that corpus, where WEKA's C4.5 is slow."""
    is_large = "webkb-4" in sys.argv[1:]
    rows = []
    with Weka() as weka, TemporaryDirectory() as folder:
        for weighting in ["tfidf"] if is_large else ["tfidf", "binary"]:
            small = saved("webkb-600", weighting, folder)
            data, file = saved("webkb", weighting, folder) if is_large else small
            for model in THESIS_MODELS:
                race(weka, *small, model, turns=1)  # warms both up
                figures = race(weka, data, file, model, 1 if is_large else REPEATS)
                rows.append({"data": weighting, "terms": len(data.terms), "model": model} | figures)
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
