import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.models.ready import PAGE_TYPES_FILE

FIXTURES = Path(__file__).parents[2] / "fixtures"
TRUTH = ["recipe"] * 6 + ["walk"] * 6


@pytest.mark.data
@pytest.mark.xdist_group("maintext")
def test_page_types_is_small_and_still_fits_the_features_of_its_own_pages(maintext):
    pages = maintext[::15]
    found = lab.predict("page-types", pages)
    assert (found["label"] == pages["label"].to_numpy()).mean() > 0.93
    assert PAGE_TYPES_FILE.stat().st_size < 3_000_000


def test_page_types_doubts_an_empty_page_and_gives_way_to_a_file(tmp_path, monkeypatch):
    model = lab.load_model("page-types")
    assert len(model.classes) == 7
    assert model.predict(pd.DataFrame({"html": ["<p></p>"]}))["confidence"][0] < 0.2
    monkeypatch.chdir(tmp_path)
    for name in ("page-types", "names"):
        shutil.copy(FIXTURES / "models-1/svm.model", name)
        assert lab.predict(name, FIXTURES / "pages")["label"].tolist() == TRUTH


@pytest.mark.encoder
@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        ("cooking,hiking", ["cooking", "hiking"]),
        ('"A: food, baking and meals",B: trails in the hills', ["A", "B"]),
        ("home/cooking,home/sewing,outdoors/hill_walks", ["home/cooking", "outdoors/hill_walks"]),
    ],
)
def test_classes_from_their_names_alone(cli, classes, labels):
    done = cli("predict", "names", FIXTURES / "pages", "--classes", classes)
    assert pd.read_csv(io.StringIO(done.out))["label"].tolist() == [labels[0]] * 6 + [labels[1]] * 6
    assert "suits topics" in done.err
