import numpy as np
import pandas as pd
import pytest

from webkb_lab.compat import verdicts
from webkb_lab.compat.paired import FAILS, HOLDS, UNDECIDED, difference, verdict
from webkb_lab.compat.representations import reduction_runs, relation_runs
from webkb_lab.features import encoder


def runs(accuracies, **columns):
    splits = {"split": np.arange(len(accuracies)), "train": 700, "test": 300}
    return pd.DataFrame({"accuracy": accuracies, "model": "naive-bayes", **splits, **columns})


def sweep(column, levels, noise=0.005):
    wobble = noise * np.resize([1, -1], 20)
    return pd.concat(
        runs(level + wobble * (-1) ** n, **{column: value})
        for n, (value, level) in enumerate(levels.items())
    )


def test_the_corrected_interval_by_hand():
    # Differences of 1, 3 and 5 points: s = 2, and t(2) = 4.303. 4.303 * 2 * sqrt(1/3 + 3/7) = 7.51.
    gain = difference(runs([0.81, 0.73, 0.95]), runs([0.8, 0.7, 0.9]))
    assert gain == pytest.approx((0.03, 0.03 - 0.0751, 0.03 + 0.0751), abs=1e-4)
    assert str(gain) == "+3.0 points (−4.5 to +10.5)"


def test_equal_classifiers_on_overlapping_splits_rarely_look_different():
    random, alarms = np.random.default_rng(1), 0
    for _ in range(200):
        right = random.random((2, 1000)) < 0.8
        tests = np.array([random.permutation(1000)[:300] for _ in range(20)])
        alarms += verdict(difference(*(runs(side[tests].mean(axis=1)) for side in right))) == HOLDS
    assert alarms <= 12


def test_a_few_agreeing_pages_or_one_split_prove_nothing():
    assert verdict(difference(runs([1.0] * 9, test=3), runs([1.0] * 9, test=3))) == UNDECIDED
    assert verdict(difference(runs([0.9]), runs([0.1]))) == UNDECIDED


@pytest.mark.parametrize(
    ("judge", "column", "levels", "noise", "expected"),
    [
        (verdicts.tfidf_beats_binary, "weighting", {"tfidf": 0.83, "binary": 0.8}, 0.005, HOLDS),
        (verdicts.tfidf_beats_binary, "weighting", {"tfidf": 0.8, "binary": 0.8}, 0.005, FAILS),
        (verdicts.tfidf_beats_binary, "weighting", {"tfidf": 0.9, "binary": 0.8}, 0.005, FAILS),
        (verdicts.tfidf_beats_binary, "weighting", {"tfidf": 0.83, "binary": 0.8}, 0.05, UNDECIDED),
        (verdicts.bayes_beats_c45, "model", {"naive-bayes": 0.9, "c45": 0.8}, 0.005, HOLDS),
        (verdicts.bayes_beats_c45, "model", {"naive-bayes": 0.8, "c45": 0.9}, 0.005, FAILS),
        (verdicts.more_pages_overfit, "pages", {600: 0.9, 3000: 0.8}, 0.005, HOLDS),
        (verdicts.more_pages_overfit, "pages", {600: 0.8, 3000: 0.9}, 0.005, FAILS),
        (verdicts.more_pages_overfit, "pages", {300: 0.8, 600: 0.9}, 0.005, UNDECIDED),
        (verdicts.more_of_the_page_helps, "page_percent", {10: 0.7, 100: 0.8}, 0.005, HOLDS),
        (verdicts.word_length_is_critical, "min_length", {4: 0.8, 8: 0.7}, 0.005, HOLDS),
        (verdicts.word_length_is_critical, "min_length", {4: 0.8, 8: 0.8}, 0.005, FAILS),
        (verdicts.word_length_is_critical, "min_length", {4: 0.8, 8: 0.8}, 0.05, UNDECIDED),
        (verdicts.fewer_classes_help, "classes", {2: 0.9, 7: 0.7}, 0.005, HOLDS),
        (verdicts.fewer_classes_help, "classes", {2: 0.9}, 0.005, UNDECIDED),
        (verdicts.unrelated_classes_help, "similarity", {0.1: 0.9, 0.5: 0.8}, 0.005, HOLDS),
        (verdicts.unrelated_classes_help, "similarity", {0.1: 0.8, 0.5: 0.9}, 0.005, FAILS),
    ],
)
def test_verdicts_follow_the_runs(judge, column, levels, noise, expected):
    assert judge(sweep(column, levels, noise)).verdict == expected


def test_no_reduction_learns_random_labels(sample):
    shuffled = sample.assign(label=np.random.default_rng(1).permutation(list(sample["label"])))
    by_method = reduction_runs(shuffled, ["svm"], [50], "cv").groupby("method")["accuracy"].mean()
    assert len(by_method) == 6
    assert by_method.max() < sample["label"].value_counts(normalize=True).max() + 0.07


def test_without_the_extra_the_study_says_how_to_add_it(sample, monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda _: None)
    found, note = relation_runs(sample, "some/model", "split:70")
    assert len(found) == 3
    assert 'pip install "webkb-lab[encoder]"' in note
