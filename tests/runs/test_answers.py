"""Each study's computed sentences, on made-up results that should turn them."""

import ast
from contextlib import suppress
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import webkb_lab as lab
from webkb_lab import Estimate
from webkb_lab.runs.notebooks import find_notebook, read_notebook
from webkb_lab.story import outputs, thesis_tables, words

UP, DOWN = Estimate(0.05, 0.02, 0.08), Estimate(-0.078, -0.1, -0.05)
OPEN = Estimate(-0.187, -0.451, 0.077)


@cache
def rules_of(study):
    """A notebook's functions and constants, without its experiment."""
    names = {}
    for cell in read_notebook(find_notebook(study)).cells:
        for node in ast.parse(cell.source).body if cell.cell_type == "code" else []:
            is_constant = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).isupper()
            if is_constant or isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
                with suppress(NameError):
                    exec(ast.unparse(node), names)
    return SimpleNamespace(**names)


def thesis_findings(monkeypatch, random, fixed, spread=(0.7, 0.95)):
    cells = lab.thesis_results().rename(
        columns={name: f"{name}_published" for name in ("accuracy", "attributes", "build_seconds")}
    )
    cells = cells.assign(
        model=cells["classifier"] + np.where(cells["discretized"], "-discretized", ""),
        accuracy=0.84, attributes=7000, build_seconds=0.01, test=180, draws=20,
        low=spread[0], mean=0.83, high=spread[1],
        position=np.where(cells["accuracy_published"] > spread[1], "above", "within"),
    )  # fmt: skip
    luck = pd.DataFrame(
        {"pages": kind, "draw": draw, "train_percent": percent, "accuracy": accuracy}
        for kind, values in {"random": random, "fixed": fixed}.items()
        for draw, accuracy in enumerate(values, start=1)
        for percent in (60, 65, 70)
    )
    shown = []
    monkeypatch.setattr(outputs, "display", lambda data, **_: shown.append(data["text/plain"]))
    thesis_tables.findings(cells, "20 draws", None, luck)
    thesis_tables.tables(cells)
    return "\n".join(shown)


@pytest.mark.parametrize(
    ("random", "start", "count"),
    [
        ([0.84] * 100, "The thesis's result does not repeat", "none of 100"),
        ([0.84] * 99 + [0.93], "The thesis's result does not repeat", "1 of 100"),
        ([0.84] * 90 + [0.93] * 10, "The thesis's result repeats", "10 of 100"),
        ([0.97] * 100, "The thesis's result does not repeat", "pages scored as low"),
        ([0.84] * 20, "There are too few draws to tell", "none of 20"),
    ],
)
def test_the_thesis_repeats_if_luck_gives_its_figure(monkeypatch, random, start, count):
    headline = thesis_findings(monkeypatch, random, [0.85]).splitlines()[0]
    assert headline.startswith(start) and count in headline and "91.5%" in headline


def test_the_thesis_names_its_nearest_seed_and_keeps_published_digits(monkeypatch):
    text = thesis_findings(monkeypatch, [0.84] * 50, [0.8, 0.85, 0.907])
    assert "none scored as high as the thesis; the nearest, seed 3, gives 90.7%" in text
    assert "none falls outside" in text and "chance alone would put 2 on average" in text
    assert all(printed in text for printed in ("91.6667%", "86.25%", "40.43"))
    text = thesis_findings(monkeypatch, [0.84] * 50, [0.8, 0.95], spread=(0.7, 0.91))
    assert "1 scored as high" in text
    assert "2 fall outside" in text and "on tf-idf is above it in Tables 5.1 and 5.3" in text


def test_a_claim_of_several_gains_is_judged_by_the_one_that_decides():
    claims = rules_of("claims")
    assert claims.weakest({300: UP, 1200: OPEN, 3188: UP}) == 1200
    assert claims.weakest({"far but unsure": OPEN, "sure": DOWN}) == "sure"
    assert claims.verdict(Estimate(np.nan, np.nan, np.nan)) == "cannot tell"


def test_a_verdict_names_where_it_turns():
    claims = rules_of("claims")
    gains = {"at 600 pages": UP, "at 1,200 pages": OPEN, "at 2,400 pages": DOWN}
    assert list(claims.exceptions("holds", gains)) == [
        "it does not hold at 2,400 pages (−7.8 points)"
    ]
    assert len(list(claims.exceptions("cannot tell", gains))) == 2
    assert list(claims.exceptions("holds", {"at 600 pages": UP, "at 80 pages": OPEN})) == []

    verdicts = {"(b) beats": ("holds", "", ""), "(h) leads": ("does not hold", "", "")}
    plain, limited = (
        "\n".join(claims.answer("C", verdicts, own)) for own in ({}, {"(b) beats": ["no"]})
    )
    assert "1 held, 1 did not, and 0 could not be told" in plain and "another" not in plain
    assert "1 of those verdicts would change" in limited and "(b) beats. But no." in limited


def contest_of(accuracies, margin):
    rules = rules_of("classifiers")
    scores = dict.fromkeys([*rules.THESIS_MODELS, *rules.TABLE_5_7, "best"], 0.5) | accuracies

    def gain(first, second, comparisons):
        gap = scores[first] - scores[second]
        return Estimate(gap, gap - margin, gap + margin)

    return SimpleNamespace(
        scores=pd.DataFrame({"model": list(scores), "accuracy": list(scores.values())}),
        evaluations={
            m: SimpleNamespace(accuracy=a, pages=90, protocol="cv") for m, a in scores.items()
        },
        gain=gain,
    )


@pytest.mark.parametrize(
    ("accuracies", "margin", "said"),
    [
        ({"best": 0.9, "svm": 0.8}, 0.05, ["Pick “best” (this package's", "surely more than each"]),
        ({"best": 0.9, "svm": 0.8}, 0.15, ["Pick “best”", "cannot tell it from “Linear SVM”."]),
        ({"best": 0.7, "svm": 0.8}, 0.05, ["Pick “Linear SVM”.", "80.0% (90 test pages, 5 random"]),
        ({"knn": 0.8, "svm": 0.8}, 0.05, ["Pick “k nearest neighbours” or “Linear SVM”", "tie at"]),
        ({}, 0.05, ["Pick any of 11 classifiers", "they tie at 50.0%"]),
    ],
)
def test_the_pick_follows_the_scores_and_ties_are_ties(accuracies, margin, said):
    headline, *others = rules_of("classifiers").pick(contest_of(accuracies, margin), "C")
    assert [part for part in said if part not in headline] == []
    assert "this package's own model" in " ".join([headline, *others])


def test_claim_h_quotes_the_rival_that_decides():
    rules = rules_of("classifiers")

    def said(**gains):
        contest = SimpleNamespace(gain=lambda _, rival, comparisons: gains.get(rival, UP))
        return next(rules.on_claim_h({"C": rules.claim_h(contest)}))

    assert "On C: holds. It is ahead of 7" in said()
    assert "cannot tell" in said(svm=OPEN) and str(OPEN) in said(svm=OPEN)
    both = said(svm=OPEN, knn=DOWN)
    assert "does not hold" in both and str(DOWN) in both and str(OPEN) not in both
    assert "ahead of 6 of them, and ties with 1" in said(svm=Estimate(0, -0.1, 0.1))


def test_fields_tie_and_add_only_if_sure():
    worth = pd.DataFrame(
        {"field": ["url", "body"], "alone": 0.9, "gain": [0.04, 0.02], "low": -0.1}
    )
    text = " ".join(rules_of("classifiers").on_fields(worth))
    assert "url and body (90.0%)" in text and text.endswith("none.")
    text = " ".join(rules_of("classifiers").on_fields(worth.assign(low=[-0.1, 0.01])))
    assert text.endswith("others: body (+2.0 points).")


@pytest.mark.parametrize(
    ("gain", "richer", "said"),
    [
        (0.2, UP, ["surely raise the accuracy of Linear SVM.", "surely help: pairs"]),
        (0.0, OPEN, ["no sure gain to", "no sure gain over", "30 selected terms, of 900"]),
        (-0.2, DOWN, ["no sure gain to", "no sure gain over", "of that: no set"]),
    ],
)
def test_selection_helps_only_if_its_gain_is_sure(gain, richer, said):
    rules = rules_of("features")
    runs = pd.DataFrame(
        {
            "split": split,
            "train": 800,
            "test": 200,
            "method": method,
            "features": size,
            "accuracy": a,
        }
        for method, size, a in (("all terms", 900, 0.7), ("chi-squared", 30, 0.7 + gain))
        for split in range(5)
    )
    wholes = pd.DataFrame({"method": "all terms", "accuracy": 0.7, "features": 900}, ["svm"])
    text = " ".join(rules.answer("C", {"svm": rules.judged(runs)}, wholes, {"pairs": richer}))
    assert [part for part in said if part not in text] == []


@pytest.mark.parametrize(
    ("top", "whole", "start"),
    [
        (UP, UP, "Yes"),
        (UP, OPEN, "It helps at one"),
        (OPEN, DOWN, "There is no sure"),
        (DOWN, DOWN, "No,"),
    ],
)
def test_the_tree_helps_at_the_levels_where_it_is_sure(top, whole, start):
    gains = {("hierarchical-svm", "top level"): top, ("hierarchical-svm", "whole path"): whole}
    (headline,) = rules_of("hierarchy").answer("C", gains, "unseen sites")
    assert "unseen sites" in headline
    assert headline.startswith(start) and headline.index(str(top)) <= headline.index(str(whole))


def test_the_hierarchys_cautions_are_those_of_its_answer(run_cells, sample):
    by_host = sample.assign(topic="all/" + sample["university"], label="all")[::3]
    run = run_cells(find_notebook("hierarchy"), corpus=by_host)
    body, findings = run.text.split("At naming a page's top-level class")
    assert "hosts give labels away" in body and "hosts give labels away" not in findings
    assert "comes from one site" in findings


@pytest.mark.parametrize(
    ("learned", "start", "groups"),
    [
        ([1, 1, 0.9, 1], "Yes", "ahead in 2 of 2 held-out groups."),
        ([0.1, 0, 0, 0], "No, worse", "ahead in 0 of 2 held-out groups."),
        ([1, 0, 0.5, 0.5], "These queries cannot tell", "and tie in 2."),
    ],
)
def test_a_learned_ranker_is_better_only_if_sure(learned, start, groups):
    rules = rules_of("search")
    ranks = {rules.BODY: 0.5, rules.DEFAULT: 0.5, rules.LEARNED: learned}
    scores = pd.concat(
        pd.DataFrame({"group": list("aabb"), "ranker": name, "reciprocal_rank": values})
        for name, values in ranks.items()
    )
    text = " ".join(rules.answer("C", scores))
    assert text.startswith(start) and groups in text


@pytest.mark.parametrize(
    ("effects", "start"),
    [
        (["helps", "helps"], "Yes"),
        (["helps", "hurts"], "In some cases"),
        (["cannot tell", "hurts"], "No"),
        (["cannot tell", "cannot tell"], "These pages cannot tell"),
    ],
)
def test_removing_boilerplate(effects, start):
    gains = pd.DataFrame({"removal": effects, "model": "svm", "protocol": "by-site"})
    gains["question"] = "on sites that it has not seen"
    headline, *rest = rules_of("boilerplate").answer(
        "C", gains.assign(gain=0.02, low=0.01, high=0.1)
    )
    assert headline.startswith(f"{start}:") and len(rest) == 2 - effects.count("cannot tell")


@pytest.mark.parametrize("verdict", ["better", "worse", "cannot tell"])
def test_suggested_labels(verdict):
    table = pd.DataFrame({"suggested": 0.8, "random": 0.7, "verdict": ["worse", verdict]}, [20, 50])
    headline, fewer = rules_of("labels").answer("C", table, 150)
    assert verdict in headline and "80.0% of the other 100" in headline and "worse" in fewer


def test_no_class_is_the_hardest_if_all_tie(sample):
    answer = rules_of("classify").answer
    twins = pd.DataFrame({"html": ["<p>cat", "<p>dog"] * 5, "label": ["a", "b"] * 5})
    with pytest.warns(lab.LabWarning, match="duplicate"):
        assert "lowest F1" not in " ".join(answer(lab.evaluate(twins, "svm")))
    guessing = lab.evaluate(
        sample, DummyClassifier(strategy="constant", constant="course"), "by-site"
    )
    assert "0.0%, is that of department, faculty, project and student" in " ".join(answer(guessing))


def test_an_end_that_clears_zero_is_not_shown_as_zero():
    assert str(Estimate(0.068, 0.0003, 0.136)) == "+6.8 points (+0.03 to +13.6)"
    assert words.protocol("cv:5x3") == "5 random folds, 3 times"


def splits(accuracies, test=300):
    sizes = {"split": np.arange(len(accuracies)), "train": 700, "test": test}
    return pd.DataFrame({"accuracy": accuracies, **sizes})


def test_the_corrected_interval_by_hand():
    # Differences of 1, 3 and 5 points: s = 2, and t(2) = 4.303. 4.303 * 2 * sqrt(1/3 + 3/7) = 7.51.
    gain = lab.paired_gain(splits([0.81, 0.73, 0.95]), splits([0.8, 0.7, 0.9]))
    assert gain == pytest.approx((0.03, 0.03 - 0.0751, 0.03 + 0.0751), abs=1e-4)
    assert str(gain) == "+3.0 points (−4.5 to +10.5)"


def test_equal_classifiers_on_overlapping_splits_rarely_look_different():
    random, alarms = np.random.default_rng(1), 0
    for _ in range(200):
        right = random.random((2, 1000)) < 0.8
        tests = np.array([random.permutation(1000)[:300] for _ in range(20)])
        alarms += lab.paired_gain(*(splits(side[tests].mean(axis=1)) for side in right)).low > 0
    assert alarms <= 12


@pytest.mark.parametrize(
    ("one", "other", "test", "verdict"),
    [
        ([0.835, 0.825] * 10, [0.795, 0.805] * 10, 300, "holds"),
        ([0.805, 0.795] * 10, [0.895, 0.905] * 10, 300, "does not hold"),
        ([0.88, 0.78] * 10, [0.75, 0.85] * 10, 300, "cannot tell"),
        ([1.0] * 9, [1.0] * 9, 3, "cannot tell"),
        ([0.9], [0.1], 300, "cannot tell"),
    ],
)
def test_a_verdict_follows_the_runs(one, other, test, verdict):
    gain = lab.paired_gain(splits(one, test), splits(other, test))
    assert rules_of("claims").verdict(gain) == verdict
