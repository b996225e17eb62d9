import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.models import model_file
from webkb_lab.models.catalogue import Entry

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def best(sample):
    return lab.train(sample[sample["university"] != "ashgrove"])


@pytest.fixture(scope="module")
def unseen(sample):
    return sample[sample["university"] == "ashgrove"]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "m.model"
    path.write_bytes((FIXTURES / "models-1" / "best.model").read_bytes())
    return path


def repack(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)


@pytest.mark.parametrize("name", sorted(set(lab.MODELS) - {"encoder"}))
def test_every_model_is_saved_whole_and_explains_itself(name, sample, tmp_path):
    model = lab.train(sample[::2], name)
    model.save(tmp_path / "m")
    loaded, pages = lab.load_model(tmp_path / "m"), sample[1::10]
    found = loaded.predict(pages, explain=True)
    pd.testing.assert_frame_equal(found, model.predict(pages, explain=True))
    assert found["label"].tolist() == model.pipeline.predict(pages).tolist()
    assert (found["label"] != found["runner_up"]).all()
    assert (found["terms"] != "").mean() > 0.8
    with zipfile.ZipFile(tmp_path / "m") as archive:
        assert {Path(member).suffix for member in archive.namelist()} == {".json", ".npy"}


def test_the_thesis_recipe_and_own_stop_words_are_saved(sample, tmp_path):
    settings = lab.THESIS.but(stop_words=["lecture"], page_percent=80)
    lab.train(sample, "c45", weighting="binary", settings=settings).save(tmp_path / "m")
    vectorizer = lab.load_model(tmp_path / "m").pipeline[0]
    assert vectorizer.get_params() == lab.PageVectorizer("binary", settings).get_params()


@pytest.mark.parametrize(
    "name", pd.read_csv(FIXTURES / "models-1/predictions.csv")["model"].unique()
)
def test_model_files_of_version_1_give_their_predictions(name):
    expected = pd.read_csv(FIXTURES / "models-1" / "predictions.csv").query("model == @name")
    model = lab.load_model(FIXTURES / "models-1" / f"{name}.model")
    found = model.predict(FIXTURES / "pages")
    assert found["label"].tolist() == expected["label"].tolist()
    assert found["confidence"].tolist() == pytest.approx(expected["confidence"].tolist(), abs=1e-4)
    weights = model.explain(FIXTURES / "pages", top=None).groupby("page")["weight"].sum()
    assert weights[expected["page"]].tolist() == pytest.approx(expected["lead"].tolist(), abs=1e-4)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:900] + b"x" + path.read_bytes()[901:]),
            "damaged",
        ),
        (
            lambda path: repack(path, "state.json", lambda text: text.replace(b"recipe", b"x")),
            "damaged",
        ),
        (lambda path: repack(path, "arrays/0.npy", lambda _: pickle.dumps([1])), "damaged"),
        (lambda path: repack(path, "model.json", lambda _: b"{"), "damaged"),
        (lambda path: repack(path, "model.json", lambda _: b"[]"), "not a webkb-lab model"),
        (
            lambda path: repack(
                path, "model.json", lambda text: json.dumps(json.loads(text) | {"version": 99})
            ),
            "newer",
        ),
        (lambda path: path.write_bytes(pickle.dumps({})), "not a webkb-lab model"),
        (lambda path: path.write_bytes(b""), "not a webkb-lab model"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a webkb-lab model"),
        (lambda path: path.unlink(), "does not exist"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(cli, saved, spoil, cause):
    spoil(saved)
    result = cli("predict", saved, "sample")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_file_past_the_size_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(lab.InputError, match="limit"):
        lab.load_model(saved)


def test_large_weights_are_stored_unpacked(best, unseen, monkeypatch, tmp_path):
    monkeypatch.setattr(model_file, "_LARGE_BYTES", 10_000)
    best.save(path := tmp_path / "large.model")
    with zipfile.ZipFile(path) as archive:
        kinds = {member.compress_type for member in archive.infolist()}
    assert kinds == {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
    assert lab.predict(path, unseen).equals(best.predict(unseen))


def test_three_commands_from_folders_to_predictions(cli, write, server, tmp_path):
    path = tmp_path / "m.model"
    assert json.loads(cli("evaluate", FIXTURES / "pages", "--json").out)["accuracy"] > 0.7
    assert cli("train", FIXTURES / "pages", "-o", path).status == 0
    pages = {"=1+1.html": "Stir the flour and bake", "b.html": "Walk up the trail to the summit"}
    found = pd.read_csv(io.StringIO(cli("predict", path, write(pages)).out))
    assert list(found) == ["page", "label", "confidence"]
    assert found[["page", "label"]].to_numpy().tolist() == [
        ["'=1+1.html", "recipe"],
        ["b.html", "walk"],
    ]
    server.routes["/x"] = (200, {"Content-Type": "text/html"}, pages["b.html"].encode())
    cli("predict", path, f"{server.url}/x", "--explain", "-o", tmp_path / "p.json")
    (row,) = json.loads((tmp_path / "p.json").read_text(encoding="utf-8"))
    assert (row["label"], row["runner_up"]) == ("walk", "recipe")
    assert row["fields"].startswith("body +")


def test_the_weights_of_an_explanation_add_up_to_the_lead(best, unseen):
    scores = np.sort(best.pipeline.decision_function(unseen[:1])[0])
    by_term = best.explain(unseen[:1], top=None)
    label, runner_up = (best.classes.index(by_term[name][0]) for name in ("label", "runner_up"))
    intercepts = best.pipeline[-1].svms_[0].intercept_
    lead = by_term["weight"].sum() + intercepts[label] - intercepts[runner_up]
    assert lead == pytest.approx(scores[-1] - scores[-2], abs=1e-4)
    by_field = best.explain(unseen[:1], by="field")
    assert by_field["weight"].sum() == pytest.approx(by_term["weight"].sum())


def test_a_few_stray_pages_are_judged_without_their_links(best, unseen):
    bare = unseen[["page", "url", "html"]]
    stray = pd.concat([bare[unseen["label"] == "department"][:1], bare[::6]]).drop_duplicates()
    assert 0 < (lab.load(stray)["in_degree"] > 0).mean() < 0.5
    pd.testing.assert_frame_equal(best.predict(stray), best.predict(stray, links=False))
    assert not best.predict(bare).equals(best.predict(bare, links=False))


@pytest.mark.parametrize("name", ["best", "naive-bayes", "c45"])
@pytest.mark.parametrize("noise", [0, 0.5, 1])
def test_confidence_follows_accuracy(sample, name, noise):
    random = np.random.default_rng(1)
    spoilt = np.where(
        random.random(300) < noise, random.permutation(list(sample["label"])), sample["label"]
    )
    pages = sample.assign(label=spoilt)
    # One tree on 150 pages is luck, so every page is predicted once, by one of five models.
    folds = np.arange(300) % 5
    found = pd.concat(
        lab.train(pages[folds != fold], name).predict(pages[folds == fold]) for fold in range(5)
    )
    right = found["label"].to_numpy() == spoilt[np.argsort(folds, kind="stable")]
    assert found["confidence"].mean() == pytest.approx(right.mean(), abs=0.1)


@pytest.mark.parametrize("name", sorted(set(lab.MODELS) - {"encoder"}))
def test_one_page_a_class_trains_with_a_warning(name):
    pages = pd.DataFrame({"html": ["red fox", "blue whale"], "label": ["a", "b"]})
    with pytest.warns(lab.LabWarning, match="only 2 training pages"):
        model = lab.train(pages, name)
    found = model.predict(pd.DataFrame({"html": ["fox", "<p>"]}), explain=True)
    assert found["confidence"].between(0, 0.7).all()


def test_a_stored_file_with_someone_elses_weights_opens():
    model = lab.load_model(FIXTURES / "models-1" / "linear-weights.model")
    found = model.predict(FIXTURES / "pages")
    assert found["label"].tolist() == ["recipe"] * 6 + ["walk"] * 6
    assert [type(step).__name__ for step in model.pipeline][1:] == ["Discretizer", "LinearWeights"]


def test_one_catalogue_entry_names_colours_and_saves_a_classifier(cli, monkeypatch, tmp_path):
    class Means(lab.LinearClassifier):
        def fit(self, X, y):
            rows, targets = self._training_set(X, y)
            self.coef_ = np.vstack([rows[targets == n].mean(axis=0).A for n in set(targets)])
            self.intercept_ = np.zeros(len(self.coef_))
            return self

    monkeypatch.setitem(lab.MODELS, "means", Entry("Class means", Means, "ltc", colour="#88CCEE"))
    assert "Class means" in cli("models").out
    assert cli("train", FIXTURES / "pages", "--model", "means", "-o", tmp_path / "m").status == 0
    assert lab.predict(tmp_path / "m", FIXTURES / "pages")["label"][0] == "recipe"
    assert (
        lab.compare("sample", "means", "split:70").plot().axes[0].lines[0].get_color() == "#88CCEE"
    )
