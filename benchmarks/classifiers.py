"""The thesis's classifiers beside WEKA: seconds to fit and predict, both warm."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import webkb_lab as lab
from benchmarks.weka import Weka
from webkb_lab.study.thesis import REPRESENTATIONS, THESIS_MODELS
from webkb_lab.study.timing import trial
from webkb_lab.text.export import DataSet

TRAIN_PERCENT = 70
REPEATS = 5


def race(weka: Weka, data: DataSet, file: Path, model: str) -> dict[str, float]:
    """The median of several turns each, after one turn that warms both up."""
    labels = np.array(data.labels, dtype=object)
    train, test = next(lab.PercentageSplit(TRAIN_PERCENT).split(data.matrix))
    ours, theirs = [], []
    for _ in range(1 + REPEATS):
        answer = weka.run(file, model, TRAIN_PERCENT)
        classifier = lab.MODELS[model].classifier()
        result = trial(classifier, data.matrix[train], labels[train], data.matrix[test])
        theirs.append(answer.seconds)
        ours.append(result.build_seconds + result.predict_seconds)
    expected = np.array(data.classes)[answer.probabilities.argmax(axis=1)]
    return {
        "weka_seconds": median(theirs[1:]),
        "our_seconds": median(ours[1:]),
        "times_faster": median(theirs[1:]) / median(ours[1:]),
        "agreement": float(np.mean(expected == result.predicted)),
    }


def main() -> None:
    pages = lab.load("webkb-600", links=False)
    rows = []
    with Weka() as weka, TemporaryDirectory() as folder:
        for weighting in REPRESENTATIONS:
            data = lab.make_dataset(pages, weighting, "thesis")
            file = Path(folder, f"{weighting}.arff")
            data.save(file)
            for model in THESIS_MODELS:
                rows.append({"data": weighting, "model": model} | race(weka, data, file, model))
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
