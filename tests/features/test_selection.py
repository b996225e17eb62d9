import re

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline

import webkb_lab as lab
from benchmarks.weka import run_class


def test_scores_by_hand():
    # The first term marks the class exactly, the second says nothing, and the third is everywhere.
    X, y = np.array([[3, 1, 1], [1, 0, 1], [0, 2, 1], [0, 0, 1]]), ["a", "a", "b", "b"]
    assert lab.chi_squared(X, y) == pytest.approx([4, 0, 0])
    assert lab.information_gain(X, y) == pytest.approx([1, 0, 0])
    assert lab.symmetrical_uncertainty(X, y) == pytest.approx([1, 0, 0])


@pytest.fixture
def problem():
    random = np.random.default_rng(1)
    y = random.choice(4, 120, p=[0.5, 0.3, 0.15, 0.05])
    X = random.normal(1, 1, (120, 25)) * (random.random((120, 25)) < 0.2 + 0.5 * np.eye(4, 25)[y])
    return X, y


def test_chi_squared_is_pearsons(problem):
    X, y = problem
    table = [np.bincount(y[side], minlength=4) for side in (X[:, 0] != 0, X[:, 0] == 0)]
    assert lab.chi_squared(X, y)[0] == pytest.approx(chi2_contingency(table).statistic)


@pytest.mark.weka
@pytest.mark.parametrize(
    ("score", "evaluator"),
    [
        (lab.chi_squared, "ChiSquared"),
        (lab.information_gain, "InfoGain"),
        (lab.symmetrical_uncertainty, "SymmetricalUncert"),
        (lab.relief_f, "ReliefF"),
    ],
)
def test_scores_agree_with_weka(problem, tmp_path, score, evaluator):
    X, y = problem
    kind, values = ("numeric", X) if score is lab.relief_f else ("{0,1}", 1 * (X != 0))
    lines = ["@relation r", *(f"@attribute t{n} {kind}" for n in range(25))]
    lines += ["@attribute c {0,1,2,3}", "@data"]
    lines += [",".join(map(str, [*row, label])) for row, label in zip(values, y, strict=True)]
    (tmp_path / "d.arff").write_text("\n".join(lines), encoding="utf-8")
    ranking = run_class(
        f"weka.attributeSelection.{evaluator}AttributeEval",
        *("-s", "weka.attributeSelection.Ranker", "-i", tmp_path / "d.arff"),
    )
    theirs = {int(n): float(s) for s, n in re.findall(r"^ *(-?[\d.]+) +\d+ t(\d+)$", ranking, re.M)}
    assert score(sparse.csr_matrix(X), y) == pytest.approx([theirs[n] for n in range(25)], abs=1e-4)


@pytest.mark.parametrize(
    "method", ["chi_squared", "information_gain", "symmetrical_uncertainty", "relief_f"]
)
def test_selection_in_a_pipeline_finds_real_labels_and_not_random_ones(sample, method):
    steps = (lab.PageVectorizer("ltc"), SelectKBest(getattr(lab, method), k=40), lab.LinearSVM())
    shuffled = sample.assign(label=np.random.default_rng(1).permutation(list(sample["label"])))
    real, noise = (lab.evaluate(pages, make_pipeline(*steps)) for pages in (sample, shuffled))
    assert real.accuracy > real.baseline + 0.2
    assert noise.accuracy < noise.baseline + 0.07
