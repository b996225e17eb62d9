"""The experiments in the notebooks' cells, on corpora and models that the reports do not show."""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import webkb_lab as lab
from webkb_lab.corpus import named
from webkb_lab.corpus.load import NAMED
from webkb_lab.runs.notebooks import bundled_notebooks, find_notebook, read_notebook

QUICK_CLAIMS = {"repeats": 2, "sizes": [40, 600], "page_percents": [30, 100], "min_lengths": [4, 8]}


@pytest.fixture
def tiny(write):
    texts = {"cats": "<p>cats purr and nap {}", "dogs": "<p>dogs bark and dig {}"}
    words = ["indoors", "outside", "today"]
    return write(
        {f"{name}/{word}.html": texts[name].format(word) for name in texts for word in words}
    )


@pytest.mark.parametrize(
    ("study", "parameters", "note"),
    [
        ("claims", {"repeats": 3}, "curve stops before 40"),
        ("classifiers", {}, "one 70% split"),
        ("features", {"encoder": ""}, "one 70% split"),
        pytest.param(
            "features", {"sizes": [2]}, "words and sentence encoder", marks=pytest.mark.encoder
        ),
        ("boilerplate", {}, "unseen sites were not tested"),
        ("labels", {"repeats": 1}, "curve stops at 3 labels"),
        ("hierarchy", {}, "there is no tree"),
        ("search", {}, "cannot be measured"),
    ],
)
def test_a_tiny_corpus_gets_a_shorter_study_and_a_note(run_cells, tiny, study, parameters, note):
    assert note in run_cells(find_notebook(study), corpus=tiny, **parameters).text


def test_a_table_takes_every_model(run_cells):
    models = [*lab.MODELS, "sklearn.naive_bayes:ComplementNB"]
    table = run_cells(find_notebook("table"), models=models).tables["results"]
    assert {name.removesuffix("-discretized") for name in models} == set(table["classifier"])
    assert set(table["question"]) == {"on more pages of these same sites"}


def test_the_share_of_terms_kept_is_the_ratio_of_its_columns(run_cells):
    text = run_cells(find_notebook("boilerplate"), models=["svm"], protocols=["cv:2"]).text
    rows = re.findall(r"(?m)^ *\w+ +(\d+) +(\d+) +([\d.]+%)$", text)
    assert len(rows) == 5
    assert [f"{int(main) / int(whole):.1%}" for whole, main, _ in rows] == [r[2] for r in rows]


def test_a_pipeline_joins_the_classifiers(run_cells):
    own = {"mine": make_pipeline(lab.PageVectorizer("ltc"), LogisticRegression())}
    run = run_cells(
        find_notebook("classifiers"), models=own, classes=["course", "project"], protocol="cv:2"
    )
    assert "mine" in run.tables["results"]["model"].tolist()
    assert re.search(r"mine scores \d", run.text)


def test_no_reduction_learns_random_labels_and_the_encoder_says_what_it_needs(
    run_cells, sample, monkeypatch
):
    monkeypatch.setitem(sys.modules, "huggingface_hub.errors", None)
    shuffled = sample.assign(label=np.random.default_rng(1).permutation(list(sample["label"])))
    run = run_cells(
        find_notebook("features"), corpus=shuffled, models=["svm"], sizes=[50], encoder="some/model"
    )
    accuracy = run.tables["results"].set_index("method")["accuracy"]
    assert len(accuracy) == 6 + 3
    assert accuracy.max() < sample["label"].value_counts(normalize=True).max() + 0.07
    assert 'pip install "webkb-lab[encoder]"' in run.text


def test_the_claims_table_and_verdicts_agree(run_cells):
    run = run_cells(find_notebook("claims"), **QUICK_CLAIMS)
    at_own_size = run.names["reach"].set_index("Pages").loc[len(run.names["pages"])]
    for claim, cell in at_own_size.drop("From").items():
        verdict, _, evidence = run.names["verdicts"][claim]
        assert cell == f"{verdict}: {evidence.rpartition(': ')[2]}"


@pytest.mark.parametrize("path", bundled_notebooks()[2:10], ids=lambda path: path.stem)
def test_an_experiment_is_on_public_names(path):
    code = "\n".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "code")
    assert set(re.findall(r"\blab\.(\w+)", code)) <= set(lab.__all__)
    assert set(re.findall(r"from webkb_lab\.(.*)", code)) <= {
        "story import words",
        "story import thesis_models",
        "story import thesis_models, thesis_tables",
        "story import thesis_models, words",
        "plots import confusion_figure, name_question, title_of",
    }


@pytest.fixture
def little_webkb(webkb, monkeypatch):
    """The name `webkb` gives 30 of its pages of each class."""
    pages = lab.select(webkb, per_class=30)
    monkeypatch.setattr(named, "webkb", lambda *_: pages.copy())
    for name in ("webkb", "webkb-600"):
        monkeypatch.setitem(NAMED, name, named.webkb)


@pytest.mark.data
@pytest.mark.parametrize(
    ("study", "parameters", "said"),
    [
        ("claims", QUICK_CLAIMS, "2 classes minus 7"),
        ("classifiers", {"protocol": "cv:2"}, "On webkb-600 (600"),
        ("features", {"protocol": "cv:2", "sizes": [30], "encoder": ""}, "WebKB-4: 120 pages"),
    ],
)
def test_the_webkb_branch_of_a_study(run_cells, little_webkb, study, parameters, said):
    assert said in run_cells(find_notebook(study), corpus="webkb", **parameters).text


@pytest.mark.data
def test_the_committed_thesis_report_is_what_the_code_gives(run_cells, webkb, monkeypatch):
    monkeypatch.setattr(named, "webkb", lambda *_: webkb.copy())
    monkeypatch.setitem(NAMED, "webkb", named.webkb)
    reports = Path(__file__).parents[2] / "reports/webkb"
    committed, draws = (pd.read_csv(reports / name) for name in ("thesis.csv", "draws.csv"))
    run = run_cells(
        find_notebook("thesis"),
        corpus="webkb",
        draws=1,
        lead_draws=2,
        tables=committed.to_dict("list"),
    )
    table = run_cells(find_notebook("table"), corpus="webkb").tables["results"]
    cells = pd.concat(run.names["cells_on"](run.names["pages"], 1), ignore_index=True)

    same = [
        "representation",
        "train_percent",
        "classifier",
        "discretized",
        "attributes",
        "accuracy",
    ]
    for ours, theirs in (
        (cells, committed),
        (table, committed[6:9]),
        (run.tables["draws"], draws[:18]),
    ):
        pd.testing.assert_frame_equal(ours[same], theirs[same].reset_index(drop=True))
    assert "where the thesis reports 90.5% to 92.2%" in run.text
    lead = pd.read_csv(reports / "lead-draws.csv").query("draw <= 2")
    assert run.tables["lead-draws"]["accuracy"].tolist() == pytest.approx(lead["accuracy"].tolist())
    placed = run.names["cells"]
    assert (
        placed["position"].eq("above").equals(placed["accuracy_published"] > placed["high"] + 1e-6)
    )
