import importlib
import pickle
from pathlib import Path

import pytest

import webkb_lab as lab
from webkb_lab.compat import MOVED, thesis
from webkb_lab.files import bundled

RELEASED = sorted((Path(__file__).parents[1] / "fixtures/notebooks-0.1").glob("*.ipynb"))
SMALL = {
    "03-thesis": {"draws": 2},
    "05-claims": {"repeats": 2, "sizes": [40], "page_percents": [30, 100], "min_lengths": [3, 4]},
    "06-classifiers": {"classes": ["course", "project"], "protocol": "split:70"},
    "07-features": {"sizes": [10], "encoder": "", "protocol": "split:70"},
}


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_copy_of_a_released_notebook_still_runs(path, run_cells, monkeypatch):
    # The thesis study starts a kernel for each of these.
    monkeypatch.setattr(thesis, "TRAIN_PERCENTS", (70,))
    monkeypatch.setattr(thesis, "REPRESENTATIONS", ("tfidf",))
    run = run_cells(path, **SMALL.get(path.stem, {}))
    assert "checksum" in run.text or path.stem == "00-explorer"


def test_the_released_table_and_todays_agree(run_cells):
    old, new = (
        run_cells(path).tables["results"]
        for path in (RELEASED[2], bundled("notebooks/02-table.ipynb"))
    )
    assert [*old, "question"] == list(new)
    assert old.drop(columns="build_seconds").equals(new.drop(columns=["build_seconds", "question"]))


def test_each_old_path_is_the_new_module():
    for old, new in MOVED.items():
        assert importlib.import_module(old) is importlib.import_module(new)


def test_a_pickle_with_the_old_paths_opens():
    assert pickle.loads(b"cwebkb_lab.models.c45\nC45\n.") is lab.C45
