import json
import subprocess
import sys

import pandas as pd
import pytest

import webkb_lab as lab


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dataset nowhere -o a.arff", "does not exist"),
        ("dataset sample -o a.xls", ".arff or .csv"),
        ("dataset sample -o a.arff --page-percent 120", "at most 100"),
        ("dataset sample -o a.arff --min-length 0", "from 1"),
        ("dataset sample -o a.arff --min-length 99", "no page has any term"),
        ("dataset sample -o a.arff --min-length four", "--min-length"),
        ("dataset sample -o a.arff --weighting tf-idf", "did you mean 'tfidf'"),
        ("dataset sample -o a.arff --stop-words nowhere", "cannot read nowhere"),
        ("dataset sample -o a.arff --split 100", "below 100"),
        ("dataset sample -o a.arff/inside.arff", "cannot write"),
        ("dataset sample", "--output"),
        ("dataset sample -o a.arff --output=b.arff", "--output takes one file"),
        ("evaluate sample --model j48", "unknown model"),
        ("evaluate sample --protocol split:most", "train percent"),
        ("evaluate sample --classes course,studnet", "did you mean 'student'"),
        ("evaluate sample --classes course", "only one class"),
        ("evaluate sample --seed -1", "seed"),
        ("evaluate sample --min-length 3", "name a model that does"),
        ("evaluate sample --predictions p.txt", ".csv, .json or .jsonl"),
        ("train sample -o .", "it is a folder"),
        ("train a.arff -o a.arff", "would replace an input"),
        ("predict a.arff sample", "not a webkb-lab model"),
        ("extract sample -o a.arff", ".parquet"),
        ("reproduce thesys", "unknown study"),
        ("reproduce --corpus nowhere", "does not exist"),
        ("sweep a.arff --out runs", "not a notebook"),
        ("classify", "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_replaces_nothing(cli, write, monkeypatch, arguments, cause):
    folder = write({"a.arff": "@relation pages\n"})
    monkeypatch.chdir(folder)
    result = cli(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert [path.read_text(encoding="utf-8") for path in folder.iterdir()] == ["@relation pages\n"]


def test_the_tools_options_are_flags(cli, write):
    folder = write(
        {
            "p/a/1.html": "The walks of red foxes walks ......................... late",
            "stop.txt": "foxes",
        }
    )
    flags = [
        "--page-percent",
        80,
        "--min-length",
        3,
        "--no-stem",
        "--stop-words",
        folder / "stop.txt",
    ]
    cli("dataset", folder / "p", "-o", folder / "a.csv", "--weighting", "count", *flags)
    assert (folder / "a.csv").read_text(encoding="utf-8") == "the,walks,red,page_class\n1,2,1,a\n"
    cli(
        "dataset",
        folder / "p",
        "-o",
        folder / "a.csv",
        "--weighting",
        "count",
        "--remove-duplicates",
        *flags,
    )
    assert (folder / "a.csv").read_text(encoding="utf-8").endswith("1,1,1,a\n")


@pytest.mark.parametrize("thesis", [False, True])
def test_a_split_pair_has_one_header(cli, tmp_path, sample, thesis):
    cli("dataset", "sample", "-o", tmp_path / "s.csv", "--split", 70, *["--thesis"] * thesis)
    train, test = (pd.read_csv(tmp_path / f"s-{side}.csv") for side in ("train", "test"))
    seen = sample if thesis else sample.iloc[next(lab.PercentageSplit(70).split(sample))[0]]
    terms = lab.make_dataset(seen, settings="thesis" if thesis else "default").terms
    assert list(train) == list(test) == [*terms, "page_class"]
    assert (len(train), len(test)) == (210, 90)


def test_evaluate_prints_json_and_writes_predictions(cli, tmp_path):
    result = cli(
        "evaluate", "sample", "--model", "c45", "--json", "--predictions", tmp_path / "p.csv"
    )
    scores, predictions = json.loads(result.out), pd.read_csv(tmp_path / "p.csv")
    assert scores["pages"] == len(predictions) == 300
    assert scores["accuracy"] == (predictions["label"] == predictions["predicted"]).mean()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "webkb_lab", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "reproduce" in result.stdout
    assert "numpy" not in result.stderr
