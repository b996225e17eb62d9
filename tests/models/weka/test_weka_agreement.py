"""The three classifiers and the split, against the real WEKA on the same exported files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import arff

import webkb_lab as lab
from benchmarks.weka import COMMANDS, run_class
from webkb_lab.corpus.select import draw
from webkb_lab.features.dataset import DataSet

pytestmark = pytest.mark.weka
EXAMPLES = Path("/usr/share/doc/weka/examples")


def assert_same_as_weka(weka, data, folder, percents=(70,), seeds=(1,)):
    path = folder / "set.arff"
    data.save(path)
    y = np.array(data.labels)
    for percent in percents:
        for seed in seeds:
            train, test = next(lab.PercentageSplit(percent, seed).split(y))
            for name in COMMANDS:
                theirs = weka.run(path, name, percent, seed)
                ours = lab.MODELS[name].classifier().fit(data.matrix[train], y[train])
                expected = np.array(data.classes)[theirs.probabilities.argmax(axis=1)]
                assert ours.predict(data.matrix[test]).tolist() == expected.tolist(), (name, seed)
                assert ours.predict_proba(data.matrix[test]) == pytest.approx(
                    theirs.probabilities, abs=1e-4
                )
                if name == "c45":
                    assert ours.to_text(data.terms) == theirs.tree


def numeric_set(X, labels):
    names = [f"x{column}" for column in range(X.shape[1])]
    return DataSet(sparse.csr_matrix(X), names, list(labels), sorted(set(labels)))


@pytest.mark.data
@pytest.mark.parametrize("weighting", ["tfidf", "binary"])
def test_every_prediction_in_the_18_cells(weka, webkb_600, tmp_path, weighting):
    assert_same_as_weka(
        weka, lab.make_dataset(webkb_600, weighting, "thesis"), tmp_path, (60, 65, 70)
    )


@pytest.mark.data
def test_other_webkb_classes(weka, webkb, tmp_path):
    pages = draw(webkb[webkb["label"].isin(["faculty", "other", "staff"])], 130, seed=1)
    assert_same_as_weka(weka, lab.make_dataset(pages), tmp_path, seeds=(2,))


@pytest.mark.data
def test_7sectors(weka, data, tmp_path):
    pages = draw(lab.load(data / "7sectors.tar.gz", links=False), 70, seed=1)
    assert_same_as_weka(weka, lab.make_dataset(pages), tmp_path, (66,), (3,))


@pytest.mark.parametrize(
    "name", ["iris", "diabetes", "glass", "ionosphere", "segment-challenge", "unbalanced"]
)
def test_wekas_numeric_examples(weka, tmp_path, name):
    table = pd.DataFrame(arff.loadarff(EXAMPLES / f"{name}.arff")[0])
    labels = table.iloc[:, -1].str.decode("ascii").str.strip("'")
    assert_same_as_weka(
        weka, numeric_set(table.iloc[:, :-1].to_numpy(float), labels), tmp_path, (66,), range(1, 6)
    )


@pytest.mark.parametrize("seed", range(12))
def test_random_tables_full_of_ties_zeros_and_negatives(weka, tmp_path, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-3, 5, (200, 6)) * (rng.random((200, 6)) < 0.6) * rng.choice([1, 0.1, 1e-5], 6)
    signal = (X[:, 0] > 0).astype(int) + (X[:, 1] < 0) + (rng.random(200) < 0.3)
    assert_same_as_weka(
        weka, numeric_set(X, [f"c{n % 3}" for n in signal]), tmp_path, (75,), (seed,)
    )


def test_c45_options(weka, sample, tmp_path):
    data = lab.make_dataset(sample)
    data.save(tmp_path / "set.arff")
    train, _ = next(lab.PercentageSplit(80).split(sample))
    for options, model in {"-U": lab.C45(pruned=False), "-C 0.05 -M 4": lab.C45(0.05, 4)}.items():
        model.fit(data.matrix[train], sample["label"].iloc[train])
        assert (
            model.to_text(data.terms)
            == weka.run(tmp_path / "set.arff", "c45", 80, 1, *options.split()).tree
        )


def test_one_command_repeats_wekas_own_percentage_split(cli, tmp_path):
    cli("dataset", "sample", "--thesis", "-o", tmp_path / "set.arff")
    printed = run_class(
        *COMMANDS["naive-bayes"], "-t", tmp_path / "set.arff", "-split-percentage", "65", "-o"
    )
    right = int(printed.split("Correctly Classified Instances")[-1].split()[0])
    result = lab.evaluate("sample", "naive-bayes", "split:65", settings="thesis")
    assert result.accuracy == right / 105
