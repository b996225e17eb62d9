import sys
from unittest.mock import ANY

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.naive_bayes import GaussianNB

import webkb_lab as lab
from webkb_lab.base.files import bundled
from webkb_lab.runs.notebooks import find_notebook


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


def test_a_files_name_never_stands_for_a_bundled_notebook(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init", "notebooks")
    for command in ("sweep", "reproduce"):
        ran = cli(command, "12-your-own-study.ipynb", "--out", "out")
        assert ran.status == 2 and "did you mean notebooks/12-your-own-study.ipynb?" in ran.err
    assert find_notebook("02-table") == bundled("notebooks/02-table.ipynb")
    monkeypatch.chdir("notebooks")
    assert find_notebook("02-table") == tmp_path / "notebooks/02-table.ipynb"
    assert find_notebook("table") == bundled("notebooks/02-table.ipynb")


def test_a_cell_imports_the_module_beside_its_notebook(notebook, write, tmp_path, monkeypatch):
    write({"mine.py": "WHERE = 'beside'"}, ".")
    monkeypatch.chdir(write({"mine.py": "WHERE = 'in the working folder'"}, "elsewhere"))
    lab.reproduce(notebook("x = 1", "import mine\nprint('found', mine.WHERE)"), out="out")
    assert "found beside" in (tmp_path / "elsewhere/out/n.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["mine:make", "own.model:make"])
def test_an_edit_of_an_imported_file_takes_effect(name, module, write, monkeypatch):
    source = (
        "from sklearn.svm import SVC\nfrom own import early\n"
        "def make():\n    from own import late\n    return SVC(C=early.C, degree=late.C)"
    )
    module(source)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write({"model.py": source, "__init__.py": "", "early.py": "C = 1", "late.py": "C = 1"}, "own")

    def made():
        return (model := lab.named_models(name)[name]).C, model.degree

    try:
        assert made() == (1, 1)
        write({"early.py": "C = 2"}, "own")
        assert made() == (2, 1)
        write({"late.py": "C = 3"}, "own")
        assert made() == (2, 3)
    finally:
        for key in [key for key in sys.modules if key.partition(".")[0] == "own"]:
            del sys.modules[key]
