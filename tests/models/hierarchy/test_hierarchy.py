import io
import json
from dataclasses import replace

import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.models.hierarchy.hierarchical_svm import choices_in

WORDS = {
    "animals": "fur tail paw zoo creature",
    "animals/cats": "fur tail purr whiskers kitten",
    "animals/dogs": "fur tail bark fetch puppy",
    "animals/dogs/hounds": "fur tail bark scent hunt beagle",
    "plants/trees/oaks": "leaf root acorn bark timber",
}
FILLER = ["today", "outside", "often", "lately", "nearby", "again"]


@pytest.fixture
def uneven(write):
    """Pages in inner folders, nodes with one child, and a leaf with one page."""
    pages = {f"{path}/{word}.html": f"<p>{WORDS[path]} {word}" for path in WORDS for word in FILLER}
    return write(pages | {"animals/newts/only.html": "<p>pond tail gills newt"})


def test_only_nodes_with_a_choice_get_an_svm():
    nodes = choices_in([["a"], ["a", "x"], ["a", "y"], ["b", "only", "child"]])
    assert [(n.classes.tolist(), n.branches.tolist()) for n in nodes] == [
        ([0, 1, 2, 3], [0, 0, 0, 1]),
        ([0, 1, 2], [0, 1, 2]),
    ]


@pytest.mark.parametrize("model", ["hierarchical-svm", "hierarchical-svm-strict", "flat-svm"])
def test_a_saved_model_predicts_paths_of_any_depth(cli, uneven, write, tmp_path, model):
    assert cli("train", uneven, "--hierarchy", "--model", model, "-o", tmp_path / "m").status == 0
    new = write({f"{n}.html": f"<p>{text}" for n, text in enumerate(WORDS.values())}, "new")
    assert pd.read_csv(io.StringIO(cli("predict", tmp_path / "m", new).out))[
        "label"
    ].tolist() == list(WORDS)


def test_evaluate_reports_each_level(cli, uneven):
    result = json.loads(cli("evaluate", uneven, "--hierarchy", "--json").out)
    assert (result["model"], result["pages"]) == ("hierarchical-svm", 31)
    assert [level["pages"] for level in result["levels"]] == [31, 25, 12]
    # The one newt cannot be learned while it is tested.
    assert result["accuracy"] == pytest.approx(30 / 31)
    assert result["accuracy"] < result["hierarchical_f1"] <= result["top_accuracy"]


def test_without_the_flag_subfolders_belong_to_their_class(uneven):
    assert set(lab.load(uneven)["label"]) == {"animals", "plants"}


def test_paths_in_a_manifest_however_they_are_typed(write):
    rows = "file,label\na.html,x/y\nb.html, x / y /\nc.html,x\\z\nd.html,x\n"
    folder = write({f"{name}.html": "<p>words" for name in "abcd"} | {"labels.csv": rows})
    assert lab.load(folder, hierarchy=True)["label"].tolist() == ["x/y", "x/y", "x/z", "x"]


def test_classes_can_be_any_node(uneven):
    result = lab.evaluate(uneven, hierarchy=True, classes=["animals/dogs"])
    assert set(result.predictions["label"]) == {"animals/dogs", "animals/dogs/hounds"}


def test_strict_descent_never_leaves_the_best_top_branch(sample):
    pages = lab.load(sample, hierarchy=True)
    train, test = pages[::2], pages[1::2]
    strict = lab.make_model("hierarchical-svm-strict").fit(train, train["label"])
    svm = strict[-1]
    margins = svm.weights_.transform(strict[0].transform(test)) @ svm.coef_[:5].T
    tops = pd.Index(sorted(set(sample["label"])))[
        (margins.toarray() + svm.intercept_[:5]).argmax(1)
    ]
    assert [path.split("/")[0] for path in strict.predict(test)] == tops.tolist()


def test_tree_scores_by_hand(sample):
    found = pd.DataFrame({"label": ["a/x", "a/y", "b"], "predicted": ["a/x", "a/x", "a/y"]})
    twice = pd.concat([found.assign(page=list("pqr"))] * 2)
    result = replace(lab.evaluate(sample[::5], "centroid", "split:70"), predictions=twice)
    assert result.nodes["pages"].tolist() == [2, 1, 1, 1]
    assert result.levels["pages"].tolist() == [3, 2]
    assert result.levels["accuracy"].tolist() == pytest.approx([2 / 3, 1 / 2])
    assert result.hierarchical_f1 == pytest.approx(2 * 3 / (5 + 6))


@pytest.mark.data
def test_floor_on_unseen_sites_of_7sectors(data):
    result = lab.evaluate(data / "7sectors.tar.gz", protocol="by-site", hierarchy=True)
    assert result.accuracy >= 0.37
    assert result.top_accuracy >= 0.68
