import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import webkb_lab as lab
from benchmarks.weka import run_class
from webkb_lab.base.tables import csv_text
from webkb_lab.features.dataset import DataSet, save_together

LABELS = ["first", 'it\'s, "new"', "50% {a}\\b", "?", "café", "007"]
PAGES = pd.DataFrame(
    {"html": ["class café", "", "red", "fox", "owl", "elk", "red"], "label": [*LABELS, None]}
)


def unquoted(value):
    if value == "?":
        return None
    if not value.startswith("'"):
        return value
    return re.sub(
        r"\\(.)", lambda m: {"n": "\n", "r": "\r", "t": "\t"}.get(m[1], m[1]), value[1:-1]
    )


def read_rows(text):
    """Each sparse ARFF row as a list of (index, value)."""
    lines = text.partition("@data\n")[2].split("\n")
    cell = re.compile(r"(\d+) ('(?:\\.|[^'\\])*'|[^,}]+)")
    return [[(int(i), unquoted(v)) for i, v in cell.findall(line)] for line in lines if line]


@given(
    matrix=arrays(float, (4, 3), elements=st.just(0.0) | st.floats(-1e9, 1e9)),
    labels=st.lists(st.none() | st.text(min_size=1, max_size=8), min_size=4, max_size=4),
)
def test_arff_holds_every_row_value_and_label(tmp_path_factory, matrix, labels):
    path = tmp_path_factory.mktemp("arff") / "set.arff"
    DataSet(sparse.csr_matrix(matrix), ["a", "b", "c"], labels, sorted(set(labels) - {None})).save(
        path
    )
    rows = read_rows(path.read_bytes().decode())
    assert [row[-1] for row in rows] == [(3, label) for label in labels]
    for row, expected in zip(rows, matrix, strict=True):
        assert [(i, float(v)) for i, v in row[:-1]] == [
            (i, expected[i]) for i in np.flatnonzero(expected)
        ]


@pytest.mark.weka
def test_weka_reads_awkward_labels_back(tmp_path):
    lab.make_dataset(PAGES, "binary").save(tmp_path / "set.arff")
    echoed = run_class("weka.filters.AllFilter", "-i", tmp_path / "set.arff")
    assert "@attribute class numeric" in echoed
    assert "@attribute café numeric" in echoed
    # WEKA's own sparse output leaves out the first class.
    labels = [dict(row).get(6, "007") for row in read_rows(echoed)]
    assert labels == [*LABELS, None]


@pytest.mark.weka
def test_weka_reads_csv_as_it_reads_arff(tmp_path, sample, weka):
    pages = sample.assign(label=sample["label"] + "'s pages, 100%")
    data = lab.make_dataset(pages)
    answers = []
    for name in ("set.csv", "set.arff"):
        data.save(tmp_path / name)
        answers.append(weka.run(tmp_path / name, "c45", 70))
    assert answers[0].tree == answers[1].tree != ""


@pytest.mark.weka
def test_weka_trains_on_one_file_of_a_pair_and_predicts_the_other(tmp_path, sample):
    unlabelled = pd.DataFrame({"html": ["homework exam zebra", ""]})
    train, test = lab.make_dataset_pair(sample, unlabelled)
    save_together({tmp_path / "a.arff": train, tmp_path / "b.arff": test})
    assert "zebra" not in test.terms
    printed = run_class(
        "weka.classifiers.trees.J48",
        "-t",
        tmp_path / "a.arff",
        "-T",
        tmp_path / "b.arff",
        "-p",
        "0",
    )
    assert printed.count(":?") == 2


def test_csv_warns_of_labels_that_weka_misreads(tmp_path):
    with pytest.warns(lab.LabWarning, match="write .arff for WEKA"):
        lab.make_dataset(PAGES).save(tmp_path / "set.csv")
    table = pd.read_csv(tmp_path / "set.csv", dtype={"page_class": str})
    assert table["page_class"].tolist() == [*LABELS, "?"]


def test_formulas_stay_text_and_numbers_stay_numbers():
    text = csv_text(pd.DataFrame({"cell": ["=1+1", "@SUM(A1)", "-1", "-x"], "flag": True}))
    table = pd.read_csv(io.StringIO(text), dtype=str)
    assert table["cell"].tolist() == ["'=1+1", "'@SUM(A1)", "-1", "'-x"]
    assert set(table["flag"]) == {"true"}


@given(st.lists(st.text('a,"\r\n ').map("a{}".format), min_size=1))
def test_line_breaks_and_quotes_stay_in_their_cells(cells):
    text = csv_text(pd.DataFrame({"one": cells, "two": cells}))
    assert text.startswith("one,two\n")
    assert list(csv.reader(io.StringIO(text, newline="")))[1:] == [[cell, cell] for cell in cells]


def test_a_failed_write_leaves_both_files_of_a_pair_alone(tmp_path):
    good = lab.make_dataset(PAGES)
    broken = DataSet(good.matrix, good.terms, good.labels[:3], good.classes)
    paths = [tmp_path / "train.arff", tmp_path / "test.arff"]
    for path in paths:
        path.write_text("@relation pages\n", encoding="utf-8")
    with pytest.raises(ValueError, match="zip"):
        save_together(dict(zip(paths, [good, broken], strict=True)))
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [
        "@relation pages\n"
    ] * 2
