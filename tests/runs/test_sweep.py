import sys

import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.runs.parameters import parse_grid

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
