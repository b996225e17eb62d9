import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.models.review import to_review

FIXTURES = Path(__file__).parents[1] / "fixtures"
WORDS = {
    "mines": "ore shaft drill coal rock seam".split(),
    "banks": "loan rate cash debt bond fee".split(),
}


@pytest.fixture(scope="module")
def firms():
    """Thirty sites of six pages. A page's words lean to its site's class, and often mislead."""
    random, rows = np.random.default_rng(1), []
    for site in range(30):
        own, other = list(WORDS)[:: 1 if site % 2 else -1]
        for page in range(6):
            words = [
                random.choice(WORDS[own if random.random() < 0.7 else other]) for _ in range(5)
            ]
            rows.append((f"<p>{' '.join(words)}", f"https://s{site}.example/{page}", own))
    return lab.load(pd.DataFrame(rows, columns=["html", "url", "label"]))


@pytest.mark.filterwarnings("ignore:.*duplicate")
@pytest.mark.parametrize("model", ["best", "flat-svm", "sklearn.tree:DecisionTreeClassifier"])
def test_pooling_is_suggested_and_reported_beside_the_pages_own_score(firms, model):
    with pytest.warns(lab.LabWarning, match="--pool-sites"):
        alone = lab.evaluate(firms, model, "by-site")
    pooled = lab.evaluate(firms, model, "by-site", pool_sites=True)
    assert pooled.to_dict()["unpooled_accuracy"] == alone.accuracy < pooled.accuracy - 0.05
    assert pooled.predictions.groupby("site")["predicted"].nunique().max() == 1
    assert f"unpooled  {alone.accuracy:.1%}" in repr(pooled)


def test_pooling_is_not_suggested_where_sites_mix_their_classes(sample):
    assert not any("pool" in note for note in lab.evaluate(sample, "centroid").warnings)


def test_predict_pools_each_host_and_leaves_pages_without_one(firms):
    model, pages = lab.train(firms[:120]), firms[120:].copy()
    pages.loc[120, ["url", "site"]] = None
    own = model.predict(pages)
    with pytest.warns(lab.LabWarning, match="1 page without a URL"):
        found = model.predict(pages, pool_sites=True)
    assert found["page_label"].equals(own["label"]) and found.iloc[0, :3].equals(own.iloc[0])
    assert found["label"][6:].groupby(np.arange(54) // 6).nunique().max() == 1
    assert found["confidence"].mean() > own["confidence"].mean()


@given(st.lists(st.floats(0, 1), min_size=1), st.sampled_from([0.8, 0.95, 0.99]))
def test_the_accepted_pages_are_the_surest_and_expected_to_be_right_enough(confidences, level):
    values = pd.Series(confidences)
    signs = {"cautious": values**2, "unsure": np.nan, "odd": np.nan, "trained_on": False}
    review = to_review(values.to_frame("confidence").assign(**signs, status="ok"), level, 1000)
    assert (values[review] ** 2 < level).all()
    if not review.all():
        assert (values[~review] ** 2).mean() >= level - 1e-9
        assert values[~review].min() > max(2 * level - 1, values[review].to_numpy().max(initial=0))


def test_a_heap_with_classes_that_the_model_lacks_gets_no_promise(sample):
    is_heap = sample["university"].isin(sample["university"].unique()[:2])
    model = lab.train(sample[~is_heap], classes=["course", "faculty"])
    known = lab.select(sample[is_heap], model.classes)
    assert model.predict(known, accept=0.9)["review"].mean() < 0.4
    with pytest.warns(lab.LabWarning, match="cannot be promised.*classes or kinds of site"):
        assert model.predict(sample[is_heap], accept=0.9)["review"].all()


@pytest.mark.data
def test_on_a_new_university_the_promise_holds_or_is_not_made(webkb):
    is_heap = webkb["university"] == "texas"
    model = lab.train(webkb[~is_heap][::2], classes=["course", "faculty", "project", "student"])
    heap = webkb[is_heap].reset_index(drop=True)
    known = lab.select(heap, model.classes)
    found = model.predict(known, accept=0.95)
    assert found["review"].mean() < 0.4
    assert (found["label"] == known["label"])[~found["review"]].mean() >= 0.95
    strangers = heap[~heap["page"].isin(known["page"])].sample(len(known), random_state=1)
    with pytest.warns(lab.LabWarning, match="cannot be promised"):
        assert model.predict(pd.concat([known, strangers]), accept=0.95)["review"].all()


def test_copies_of_the_training_pages_add_no_confidence(firms):
    pages = firms[["html", "label"]]
    once, thrice = (lab.train(pd.concat([pages[:100]] * n), "knn") for n in (1, 3))
    confidences = [model.predict(pages[100:])["confidence"].mean() for model in (once, thrice)]
    assert confidences[1] < confidences[0] + 0.05


def test_a_label_that_a_person_gave_stands_beside_the_models(cli, sample, write):
    files = {f"{row}.html": html for row, html in enumerate(sample["html"][::3])}
    labels = dict(zip(files, sample["label"][::3], strict=True))
    # The model cannot give one source two labels.
    files["twin.html"], labels["twin.html"] = files["0.html"], "student"
    del labels["1.html"]
    heap = write(files)
    manifest, model, book = (heap.with_name(name) for name in ("mine.csv", "m.model", "p.xlsx"))
    pd.DataFrame({"file": labels.keys(), "label": labels.values()}).to_csv(manifest, index=False)
    cli("train", heap, "--labels", manifest, "-o", model)
    cli("predict", model, heap, "-o", book)
    table = pd.read_excel(book).set_index("page")
    assert table["label"].to_dict() == labels | {"1.html": table["predicted"]["1.html"]}
    assert table["predicted"]["twin.html"] == table["predicted"]["0.html"]
    assert not table["review"].drop("1.html").any()


def test_the_pages_own_labels_stand_unless_they_are_of_another_scheme(sample):
    model, pages = lab.train(sample[::2], "centroid"), sample[1:9:2]
    labels = ["student", "staff", None, "student"]
    found = model.predict(pages.assign(label=labels), details=True)
    assert found["label"].tolist() == ["student", "staff", found["predicted"][2], "student"]
    found = model.predict(pages.assign(label="saved in May"), details=True)
    assert found["label"].tolist() == found["predicted"].tolist()


def test_accepted_pages_of_unseen_sites_are_right_as_often_as_asked(sample):
    tables = [
        lab.train(sample.drop(rows.index))
        .predict(rows, accept=0.9)
        .assign(true=list(rows["label"]))
        for _, rows in sample.groupby("university")
    ]
    kept = pd.concat(tables).query("not review")
    assert len(kept) > 100 and (kept["label"] == kept["true"]).mean() > 0.85


def test_with_few_labels_nothing_is_accepted(cli):
    done = cli("predict", FIXTURES / "models-1/best.model", FIXTURES / "pages", "--accept", 0.95)
    assert pd.read_csv(io.StringIO(done.out))["review"].all()
    assert "the model has 12 labels, and that takes 60" in done.err


@pytest.mark.parametrize("name", ["best", "naive-bayes", "flat-svm", "svm"])
def test_an_empty_or_strange_page_gets_no_confidence(sample, name):
    strange = "<p>Zwölf Boxkämpfer jagen Viktor quer über den großen Sylter Deich, " * 9 + "course"
    pages = pd.DataFrame({"html": ["<p></p>", "<title>Course</title>", strange, sample["html"][0]]})
    confidence = lab.train(sample[::2], name).predict(pages)["confidence"]
    assert confidence[:3].max() <= 0.3 < confidence[3]


def test_the_workbook_says_what_each_page_is_and_whether_it_was_trained_on(cli, sample, tmp_path):
    lab.train(sample[::2]).save(tmp_path / "m")
    assert cli("predict", tmp_path / "m", "sample", "-o", tmp_path / "p.xlsx").status == 0
    table = pd.read_excel(tmp_path / "p.xlsx")
    columns = "page url headline published label predicted confidence review trained_on status"
    assert " ".join(table) == columns
    assert table["trained_on"][::2].all() and table["trained_on"][1::2].mean() < 0.1
    assert table["url"].tolist() == sample["url"].tolist() and table["headline"].count() > 250
    old = lab.predict(FIXTURES / "models-1/best.model", sample[:2], details=True, accept=0.5)
    assert old["trained_on"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["page-types", "--accept", 95], "between 0 and 1"),
        (["page-types", "--classes", "a,b"], "only the model names"),
        (["page-types", "--explain", "--pool-sites"], "not both"),
        (["names"], "two classes or more"),
        (["names", "--classes", "a,a,b"], "each named once"),
    ],
)
def test_a_mistake_in_the_options_is_one_line(cli, arguments, cause):
    done = cli("predict", arguments[0], "sample", *arguments[1:])
    assert (done.status, done.err.count("\n")) == (2, 1) and cause in done.err


@pytest.mark.parametrize("name", ["2/best", "2/hierarchical-svm", "3/best"])
def test_later_model_files_give_their_predictions(name):
    expected = json.loads((FIXTURES / f"models-{name}.json").read_bytes())
    options = {"pool_sites": True, "details": True, "accept": 0.5}
    found = lab.predict(FIXTURES / f"models-{name}.model", FIXTURES / "pages", **options)
    if name.startswith("2"):
        found["label"] = found["predicted"]
    for column in ("label", "trained_on", "confidence"):
        assert found[column].tolist() == pytest.approx([row[column] for row in expected], abs=1e-3)


def test_a_tie_is_doubted_even_if_no_held_out_page_was_wrong(firms):
    clean = firms.assign(html=[" ".join(WORDS[label]) for label in firms["label"]])
    model = lab.train(clean)
    mixed = clean[:12].assign(url="https://new.example/", site="new.example")
    assert model.predict(mixed, pool_sites=True)["confidence"].max() < 0.7
    assert model.predict(mixed[:6], pool_sites=True)["confidence"].min() > 0.9
