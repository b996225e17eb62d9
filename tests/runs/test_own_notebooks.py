from unittest.mock import ANY

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.naive_bayes import GaussianNB

import webkb_lab as lab


def test_a_student_adds_a_classifier_beside_a_copy_and_finds_it_in_the_report(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    cli("init", "nb")
    module = "from sklearn.naive_bayes import GaussianNB\nmy_bayes = GaussianNB()"
    (tmp_path / "nb/mine.py").write_text(module, encoding="utf-8")
    grid = ["models=[c45,mine:my_bayes]", "train_percent=50,80", "representation=tfidf,binary"]
    options = [word for option in grid for word in ("-p", option)]
    assert cli("sweep", "nb/02-table.ipynb", *options, "--jobs", 2, "--out", "out").status == 0

    mine = pd.read_csv("out/results.csv").query("classifier == 'mine:my_bayes' and not discretized")
    assert len(mine) == 4
    alone = lab.evaluate("sample", GaussianNB(), "split:80", weighting="binary", settings="thesis")
    assert mine["accuracy"].iloc[-1] == pytest.approx(alone.accuracy)
    page = BeautifulSoup((tmp_path / "out/index.html").read_bytes(), "html.parser")
    rows = [[cell.text for cell in row.select("td")] for row in page.table.select("tr")]
    assert ["binary", "mine:my_bayes", "false", ANY, f"{100 * alone.accuracy:.1f}"] in rows
    assert all((tmp_path / "out" / link["href"]).is_file() for link in page.select("a"))
    assert r"mine:my\_bayes" in (tmp_path / "out/results.tex").read_text(encoding="utf-8")


def test_a_notebook_by_its_path_keeps_its_own_settings(cli, notebook, tmp_path):
    path = notebook("corpus = 'own'\nseed = 7\nsizes = [1]", "print('ran', corpus, seed, sizes)")
    assert cli("reproduce", path, "-p", "sizes=2,3", "--out", tmp_path / "out").status == 0
    assert "ran own 7 [2, 3]" in (tmp_path / "out/n.html").read_text(encoding="utf-8")
    assert 'href="n.html"' in (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert "would replace an input" in cli("reproduce", path, "--out", tmp_path).err
    assert "unknown parameter 'size'" in cli("reproduce", path, "-p", "size=1").err
    assert "did you mean 'claims'" in cli("reproduce", "clams").err
