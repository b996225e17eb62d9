import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import webkb_lab as lab
from webkb_lab.evaluation.intervals import holm


class Scripted(ClassifierMixin, BaseEstimator):
    """Wrong on the first few pages of each fold of twenty, and right on the others."""

    def __init__(self, errors=()):
        self.errors = errors

    def fit(self, X, y):
        return self

    def predict(self, X):
        rows = X["page"].astype(int).to_numpy()
        wrong = rows % 20 < np.array(self.errors)[rows // 20]
        return np.array(["cat", "dog"])[(rows + wrong) % 2]


@pytest.fixture
def hundred():
    return pd.DataFrame(
        {"html": [f"pet {'x' * n}" for n in range(100)], "label": ["cat", "dog"] * 50}
    )


def test_a_worked_example(hundred):
    models = {
        "a": Scripted([2, 1, 3, 2, 2]),
        "b": Scripted([5, 3, 4, 6, 2]),
        "c": Scripted([9] * 5),
    }
    result = lab.compare(hundred, models, KFold(5))
    # a less b is 15, 10, 5, 20 and 0 points: a mean of 10, and a variance of 62.5. The corrected
    # error is sqrt(62.5 * (1/5 + 20/80)) = 5.3033, so t = 1.8856 on 4 degrees of freedom. Tables
    # give 2.7764 for 95%. With x = t / sqrt(4 + t²) = 0.68599, p = 1 - x * (3 - x²) / 2 = 0.13242.
    first = result.differences.iloc[0]
    assert (first["first"], first["second"]) == ("a", "b")
    expected = [0.1, 0.1 - 0.14724, 0.1 + 0.14724, 0.13242]
    assert first[["gain", "low", "high", "p_value"]].tolist() == pytest.approx(expected, abs=1e-5)
    assert result.scores["accuracy"].tolist() == pytest.approx([0.9, 0.8, 0.55])
    assert list(result.scores) == "model accuracy low high macro_f1 seconds question".split()
    p = result.differences["p_value"]
    assert result.differences["p_holm"].tolist() == pytest.approx([p[0], 3 * p[1], 2 * p[2]])


def test_holms_values_never_fall_nor_pass_one():
    assert holm(np.array([0.04, 0.01, 0.011, 0.9])) == pytest.approx([0.08, 0.04, 0.04, 0.9])
    assert holm(np.array([0.7, 0.6])).tolist() == [1, 1]


def test_shuffled_labels_show_a_difference_about_as_often_as_the_level_says():
    random = np.random.default_rng(1)
    words = [a + b + c for a in "bdk" for b in "aeiou" for c in "mnp"]
    pages = lab.load(
        pd.DataFrame({"html": [" ".join(random.choice(words, 12)) for _ in range(100)]}),
        links=False,
    )
    models = {
        name: make_pipeline(lab.PageVectorizer("binary", lab.THESIS.but(min_length=2)), model)
        for name, model in {"centroid": lab.Centroid(), "tree": lab.C45()}.items()
    }
    p_values = np.array(
        [
            lab.compare(
                pages.assign(label=random.permutation(["a", "b"] * 50)),
                models,
                seed=seed,
                quiet=True,
            ).differences["p_value"][0]
            for seed in range(100)
        ]
    )
    # The correction errs on the safe side.
    assert np.mean(p_values < 0.05) <= 0.08
    assert 0.06 <= np.mean(p_values < 0.2) <= 0.25


def test_each_score_is_that_of_evaluate(sample):
    result = lab.compare(sample, ["best", "refined-nb", LogisticRegression()], "by-site", seed=2)
    assert result.scores["model"].tolist() == ["best", "refined-nb", "LogisticRegression"]
    for model, name in [("best", "best"), ("refined-nb", "refined-nb")]:
        alone = lab.evaluate(sample, model, "by-site", seed=2)
        assert result.evaluations[name].predictions.equals(alone.predictions)
        assert result.evaluations[name].interval == alone.interval


def test_a_shared_step_is_fitted_once_a_fold_and_no_model_spoils_it(sample):
    sizes = []

    class Counted(TransformerMixin, BaseEstimator):
        def fit(self, X, y):
            sizes.append(X.shape[0])
            return self

        def transform(self, X):
            return X

    def wipe(X):
        X.data[:] = 0
        return X

    step = Counted()
    models = {
        "vandal": make_pipeline(step, FunctionTransformer(wipe), lab.Centroid()),
        "centroid": make_pipeline(step, lab.Centroid()),
    }
    result = lab.compare(sample, models)
    assert sorted(sizes) == [200, 250, 250, 250, 250]
    assert result.evaluations["centroid"].accuracy == lab.evaluate(sample, "centroid").accuracy


def test_one_split_gives_no_p_value_and_says_so(sample):
    result = lab.compare(sample, ["centroid", "knn"], "split:70")
    assert result.differences[["low", "high", "p_value", "p_holm"]].isna().all(axis=None)
    assert "One split" in repr(result)
    assert (
        json.loads(json.dumps(result.to_dict(), allow_nan=False))["differences"][0]["low"] is None
    )
    assert len(result.plot().axes) == 2


def test_equal_models_do_not_differ(hundred):
    result = lab.compare(hundred, [Scripted([1] * 5), Scripted([1] * 5)], KFold(5))
    found = result.differences.iloc[0]
    assert (found["second"], found["gain"], found["p_value"]) == ("Scripted 2", 0, 1)
    assert found["low"] < 0 < found["high"]


def test_names_stay_text_in_latex_and_html(hundred):
    result = lab.compare(hundred, {r"[a_b] & 5% \input{x} <b>$": Scripted([1] * 5)}, KFold(5))
    latex = result.to_latex()
    assert r"\input" not in latex and r"5\%" in latex and "& 95.0 &" in latex
    assert "<b>" not in result._repr_html_()


def test_options_that_miss_a_model_are_reported(sample):
    with pytest.warns(lab.LabWarning, match="options do not reach best"):
        lab.compare(sample, ["best", "centroid"], "split:70", weighting="binary")


def test_the_command(cli, tmp_path):
    files = [tmp_path / name for name in ("a.tex", "a.png", "a.csv")]
    outputs = [word for file in files for word in ("-o", file)]
    done = cli(
        "compare", "sample", "--models", "centroid, knn", "--protocol", "cv:3x2", "--json", *outputs
    )
    found = json.loads(done.out)
    assert (found["pages"], found["differences"][0]["second"]) == (300, "knn")
    assert "p (Holm)" in files[0].read_text(encoding="utf-8")
    assert files[1].read_bytes().startswith(b"\x89PNG")
    assert pd.read_csv(files[2])["accuracy"].tolist() == pytest.approx(
        [row["accuracy"] for row in found["scores"]]
    )
    assert "named twice" in cli("compare", "sample", "--models", "knn", "--models", "knn").err


def runs_of(gaps, sizes):
    split = {"split": range(len(sizes)), "test": sizes, "train": sum(sizes) - np.array(sizes)}
    return [pd.DataFrame({"accuracy": np.divide(right, sizes), **split}) for right in (gaps, 0)]


def test_folds_that_differ_only_in_size_do_not_pass_for_certainty():
    assert lab.paired_gain(*runs_of([2, 2, 2], [17, 17, 16])).low < 0


def test_an_interval_stays_within_what_is_possible():
    assert lab.paired_gain(*runs_of([20, 0], [25, 25])) == (0.4, -1, 1)


def test_runs_of_other_splits_are_refused():
    with pytest.raises(lab.InputError, match="different splits"):
        lab.paired_gain(runs_of([1, 2], [9, 9])[0], runs_of([1, 2, 3], [6, 6, 6])[0])
