import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.models.predictions import to_review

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
    table = pd.DataFrame({"confidence": confidences, "trained_on": False})
    review, values = to_review(table, level, 1000), table["confidence"]
    assert (values[review] < level).all()
    if not review.all():
        assert values[~review].mean() >= level - 1e-9
        assert (values[review] < values[~review].min()).all()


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
    assert "with 12 labels it cannot be known" in done.err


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
    assert " ".join(table) == "page url headline published label confidence review trained_on"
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


@pytest.mark.parametrize("name", ["best", "hierarchical-svm"])
def test_model_files_of_version_2_give_their_predictions(name):
    expected = json.loads((FIXTURES / "models-2" / f"{name}.json").read_bytes())
    options = {"pool_sites": True, "details": True, "accept": 0.5}
    found = lab.predict(FIXTURES / "models-2" / f"{name}.model", FIXTURES / "pages", **options)
    for column in ("label", "trained_on", "confidence"):
        assert found[column].tolist() == pytest.approx([row[column] for row in expected], abs=1e-3)


def test_a_tie_is_doubted_even_if_no_held_out_page_was_wrong(firms):
    clean = firms.assign(html=[" ".join(WORDS[label]) for label in firms["label"]])
    model = lab.train(clean)
    mixed = clean[:12].assign(url="https://new.example/", site="new.example")
    assert model.predict(mixed, pool_sites=True)["confidence"].max() < 0.7
    assert model.predict(mixed[:6], pool_sites=True)["confidence"].min() > 0.9
