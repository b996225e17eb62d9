import ntpath
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.runs.notebooks import read_notebook
from webkb_lab.runs.parameters import parse_grid, rerunnable, source_of
from webkb_lab.runs.resume import Records

DEFAULTS = {"train_percent": 70, "rate": 0.5, "flag": True, "name": "a", "sizes": [1], "free": None}
RECORD = "import sys, pandas as pd\nfrom webkb_lab import story\nstory.record(pd.DataFrame([{}]))"


def test_values_get_the_type_of_their_default():
    options = [
        "train_percent=60, 62.5",
        "rate=1",
        "flag=false,True",
        "name=007,false",
        "sizes=[1,2],[a],3",
        "free=1,x,null",
    ]
    assert repr(parse_grid(options, DEFAULTS)) == repr(
        {"train_percent": [60, 62.5], "rate": [1.0], "flag": [False, True],
         "name": ["007", "false"],
         "sizes": [[1, 2], ["a"], [3]], "free": [1, "x", None]}
    )  # fmt: skip


@pytest.mark.parametrize(
    ("option", "cause"),
    [("train_precent=70", "did you mean 'train_percent'"), ("flag=maybe", "true or false"),
     ("rate=high", "a number"), ("rate", "NAME=A,B")],
)  # fmt: skip
def test_a_mistake_is_refused_before_any_run(cli, notebook, tmp_path, option, cause):
    path = notebook("train_percent = 70\nflag = True\nrate: float = 0.5")
    result = cli("sweep", path, "-p", option, "--out", tmp_path / "out")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err
    assert not (tmp_path / "out").exists()


def test_a_sweep_runs_every_combination_in_this_environment(cli, notebook, tmp_path):
    path = notebook(
        "x = 0\nflag = True", RECORD.format("{'seen': repr((x, flag)), 'python': sys.executable}")
    )
    result = cli("sweep", path, "-p", "x=1,2", "-p", "flag=false", "--out", tmp_path / "out")
    table = pd.read_csv(tmp_path / "out/results.csv")
    assert result.status == 0
    assert table["seen"].tolist() == ["(1, False)", "(2, False)"]
    assert table["x"].tolist() == [1, 2]
    assert set(table["python"]) == {sys.executable}
    assert all((tmp_path / "out" / name).is_file() for name in table["notebook"])


def test_a_failure_names_its_parameters_and_cell_and_loses_nothing(notebook, write):
    out = write({"results.csv": "earlier"}, "out")
    path = notebook("x = 1", "import os\nif x < 0:\n    os._exit(1)", "inverse = 1 / x")
    with pytest.raises(lab.InputError) as error:
        lab.sweep(path, {"x": [1, 0, -1, 2]}, out, jobs=2)
    assert "x=0 failed in cell 3 (inverse = 1 / x): ZeroDivisionError" in str(error.value)
    assert "x=-1 failed in cell 2 (import os): the kernel died" in str(error.value)
    assert pd.read_csv(out / "results.partial.csv")["x"].tolist() == [1, 2]
    assert (out / "results.csv").read_text(encoding="utf-8") == "earlier"


def test_text_from_pages_stays_text_in_a_report(notebook, tmp_path):
    path = notebook(
        "label = ''",
        "import pandas as pd\nfrom webkb_lab import story\n"
        "pages = pd.DataFrame({'html': ['x'], 'label': [label]})\n"
        "story.begin(pages)\nstory.table(pages, label)\n"
        "story.say(label, label)\nstory.findings(label, label)",
    )
    lab.sweep(path, {"label": "<script>alert(1)</script>"}, tmp_path / "out")
    html = (tmp_path / "out/n-run1.html").read_text(encoding="utf-8")
    assert "<script" not in html
    assert html.count("&lt;script&gt;alert(1)") >= 7


def test_tuples_dicts_and_quoted_commas_are_one_value():
    found = parse_grid(
        ['free=(1,2),{"a": [1, 2]},(x,y)', """name="a, b",it's""", "sizes=(1,2)"], DEFAULTS
    )
    assert found == {
        "free": [(1, 2), {"a": [1, 2]}, ("x", "y")],
        "name": ["a, b", "it's"],
        "sizes": [(1, 2)],
    }


SIMPLE = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()


@given(
    st.recursive(
        SIMPLE,
        lambda inner: (
            st.lists(inner) | st.tuples(inner) | st.dictionaries(st.integers() | st.text(), inner)
        ),
        max_leaves=6,
    )
)
def test_any_plain_value_is_written_as_itself(value):
    assert repr(eval(source_of(value, "x"))) == repr(value)


def test_a_parameter_arrives_unchanged_or_is_refused(notebook, tmp_path):
    values = {
        "a": (1, 2),
        "b": {1: [None, 'it\'s "$HOME" {x}']},
        "c": Path("a b"),
        "d": np.int64(3),
    }
    path = notebook(
        "a = None\nb = None\nc = None\nd = 0", RECORD.format("{'seen': repr((a, b, c, d))}")
    )
    found = lab.sweep(path, values | {"a": [(1, 2)]}, tmp_path / "out")
    assert found["seen"].tolist() == [repr((*list(values.values())[:3], 3))]
    with pytest.raises(lab.InputError, match=r"parameter a cannot pass a C45.*module:name"):
        lab.sweep(path, {"a": [lab.C45()]}, tmp_path / "other")
    assert not (tmp_path / "other").exists()


def test_a_killed_sweep_resumes(notebook, tmp_path):
    path = notebook(
        "x = 0",
        "import os, signal\nprint(x, file=open('log', 'a'), flush=True)\n"
        "if x == 2 and not os.path.exists('killed'):\n"
        "    open('killed', 'w')\n    os.kill(os.getppid(), signal.SIGKILL)\n    os._exit(1)",
    )
    command = [sys.executable, "-m", "webkb_lab", "sweep", path, "-p", "x=1,2", "--out", "out"]
    killed = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert killed.returncode == -9 and not (tmp_path / "out/results.csv").exists()
    with chdir(tmp_path):
        assert lab.sweep(path, {"x": [1, 2]}, "out")["x"].tolist() == [1, 2]
    assert (tmp_path / "log").read_text(encoding="utf-8").split() == ["1", "2", "2"]


READING = """
import sqlite3, tempfile
from pathlib import Path
import pandas as pd, pyarrow.parquet as pq, webkb_lab as lab
import mine
name = "".join
lab.load(name(["pag", "es"]), links=False)
pd.read_csv(name(["hidden", ".csv"]))
pq.read_table(name(["t", ".parquet"]))
sqlite3.connect(name(["d", ".db"]))
!cat shell.txt
with tempfile.TemporaryDirectory() as scratch:
    Path(scratch, "x").write_text("x")
Path("made.txt").write_text("x") + len(Path("made.txt").read_text())
"""


def test_a_run_is_repeated_once_anything_that_it_read_has_changed(
    notebook, write, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write({"a/1.html": "<p>one", "a/2.html": "<p>two"})
    files = dict.fromkeys(["data.csv", "hidden.csv", "shell.txt", "d.db", "lib/helper.py"], "1")
    write(files | {"mine.py": "from lib import helper"}, ".")
    pd.DataFrame({"a": [1]}).to_parquet("t.parquet")
    cells = ["table = 'data.csv'", READING]
    path = notebook(*cells)
    lab.sweep(path, {}, "out")

    def is_kept(**parameters):
        records = Records(path, read_notebook(path).cells, Path("out"))
        return records.is_current(Path("out/n-run1.ipynb"), source_of(parameters))

    write({"unread.py": "", "made.txt": "by another run"}, ".")
    assert is_kept() and not is_kept(table="other.csv")
    for file in map(Path, [*files, "pages/a/1.html", "mine.py", "t.parquet"]):
        content = file.read_bytes()
        file.write_bytes(content + b"2")
        assert not is_kept(), file
        file.write_bytes(content)
        assert is_kept()
    write({"a/3.html": "<p>three"})
    assert not is_kept()
    Path("pages/a/3.html").unlink()
    assert is_kept()
    notebook(*cells, "1 + 1")
    assert not is_kept()


def test_a_run_that_fetched_or_whose_input_changed_under_it_is_repeated(
    notebook, server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    server.routes["/"] = (200, {"Content-Type": "text/html"}, b"<p>one")
    Path("2.txt").write_text("1", encoding="utf-8")
    path = notebook(
        "x = 0",
        "import urllib.request\nprint(x, file=open('log', 'a'), flush=True)\n"
        f"if x == 1: urllib.request.urlopen('{server.url}/').read()\n"
        "if x == 2: print(open(f'{x}.txt').read(), file=open(f'{x}.txt', 'a'), flush=True)",
    )
    for _ in range(2):
        lab.sweep(path, {"x": [1, 2, 3]}, "out")
    assert Path("log").read_text(encoding="utf-8").split() == list("12312")


def test_none_is_a_value_of_any_parameter(cli, notebook, tmp_path):
    options = ["flag=None", "name=None,'None'", "rate=0.5,'sqrt'"]
    assert parse_grid(options, DEFAULTS) == {
        "flag": [None],
        "name": [None, "None"],
        "rate": [0.5, "sqrt"],
    }
    path = notebook("depth = 5", RECORD.format("{'accuracy': (depth or 50) / 100}"))
    assert cli("sweep", path, "-p", "depth=3,10,None", "--out", tmp_path / "out").status == 0
    assert pd.read_csv(tmp_path / "out/results.csv")["accuracy"].tolist() == [0.03, 0.1, 0.5]
    assert "\n3,0.03," in (tmp_path / "out/results.csv").read_text(encoding="utf-8")
    latex = (tmp_path / "out/results.tex").read_text(encoding="utf-8")
    assert "depth = 3 & depth = 10 & depth = None" in latex


def test_a_cell_that_exits_is_a_failure(notebook, tmp_path):
    path = notebook("x = ''", "import sys\neval(x)")
    with pytest.raises(lab.InputError, match=r"3 of 3 runs failed.*cell 2.*called exit"):
        lab.sweep(path, {"x": ["sys.exit()", "sys.exit(0)", "quit()"]}, tmp_path / "out", jobs=2)


def test_a_wrong_magic_is_a_failure(notebook, tmp_path):
    with pytest.raises(lab.InputError, match=r"cell 2 \(%nothing\).*n\.failed\.ipynb"):
        lab.reproduce(notebook("x = 1", "%nothing"), out=tmp_path / "out")


def test_a_corpus_on_another_drive_is_named_by_its_whole_path(notebook, write, monkeypatch):
    corpus, saved = write({"a/1.html": "<p>one"}), read_notebook(notebook("corpus = 'sample'"))
    monkeypatch.chdir(corpus.parent)
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("C:/pages", "D:/out"))
    kept = rerunnable(saved, {"corpus": "pages"}, Path("out"))
    assert f"corpus = {str(corpus)!r}" in kept.cells[1].source
