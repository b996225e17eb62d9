import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.svm import LinearSVC

import webkb_lab as lab
from webkb_lab.corpus.links import without_links
from webkb_lab.features.blocks import BLOCKS


@pytest.mark.parametrize("power", [0, 0.5])
def test_the_solver_finds_liblinears_weights(sample, power):
    X, y = lab.PageVectorizer("ltc").fit_transform(sample), sample["label"].to_numpy(object)
    ours = lab.RatioSVM(C=2, ratio_power=power, tol=1e-4).fit(X, y)
    present = (X > 0).toarray()
    for position, name in enumerate(ours.classes_):
        inside, outside = present[y == name].sum(0) + 1, present[y != name].sum(0) + 1
        scale = (np.abs(np.log(inside / inside.sum() * outside.sum() / outside)) + 1e-3) ** power
        scale /= np.sqrt(np.average(scale**2, weights=present.sum(0)))
        theirs = LinearSVC(C=2, tol=1e-6).fit(X.toarray() * scale, y == name)
        assert ours.coef_[position] == pytest.approx(theirs.coef_[0] * scale, abs=5e-3)
        assert ours.intercept_[position] == pytest.approx(theirs.intercept_[0], abs=5e-3)


def test_a_start_from_another_solution_leads_to_the_same_weights(sample):
    X, y = lab.PageVectorizer("ltc").fit_transform(sample), sample["label"]
    duals = np.zeros((y.nunique(), len(y)))
    lab.RatioSVM().fit(X[:, ::2], y, duals)
    assert duals.any()
    warm, cold = (lab.RatioSVM(tol=1e-4).fit(X, y, start) for start in (duals, None))
    assert warm.coef_ == pytest.approx(cold.coef_, abs=1e-3)


def test_a_page_alone_is_judged_as_by_a_model_that_never_saw_links(sample):
    train, test = sample[::2], without_links(sample[1::2])
    with_them = lab.make_model("best").fit(train, train["label"])
    without = lab.make_model("best").fit(without_links(train), train["label"])
    assert with_them.decision_function(test) == pytest.approx(
        without.decision_function(test), abs=0.05
    )
    assert not np.allclose(
        with_them.decision_function(sample[1::2]), without.decision_function(test), atol=0.2
    )


def test_a_block_that_only_knows_the_site_loses_weight():
    random = np.random.default_rng(1)
    rows = [
        {
            "url": f"http://{random.bytes(4).hex()}.example/",
            "html": f"<meta name=keywords content={chr(97 + site // 10)}{chr(97 + site % 10)}>"
            + ["cats purr", "dogs bark"][site % 2],
            "label": site % 2,
        }
        for site in range(100)
    ]
    pages = lab.load(pd.DataFrame(rows * 3))
    weights = lab.make_model("best").fit(pages, pages["label"])[-1].weights_.weights_
    shares = {
        name: weight / (BLOCKS[name].weight or 1)
        for name, weight in zip(BLOCKS, weights, strict=True)
    }
    assert shares["main text"] == 1
    assert shares["keywords"] < 0.3


def test_it_learns_from_japanese_text_alone():
    topics = {"sport": "試合で選手が得点を決めた", "food": "野菜を鍋で煮て味を調える"}
    rows = [
        {"html": f"<p>{text[start : start + 7]}</p>", "label": label}
        for label, text in topics.items()
        for start in range(6)
    ]
    assert lab.evaluate(pd.DataFrame(rows)).accuracy == 1


def test_it_works_in_a_grid_search(sample):
    search = GridSearchCV(lab.make_model("best"), {"classify__C": [1e-5, 2]}, cv=2)
    assert search.fit(sample, sample["label"]).best_params_ == {"classify__C": 2}


@pytest.mark.data
def test_floors_on_webkb(webkb, webkb_600):
    four = ["course", "faculty", "project", "student"]
    assert lab.evaluate(webkb_600).accuracy >= 0.98
    assert lab.evaluate(webkb, protocol="by-university", classes=four).accuracy >= 0.955


def test_a_field_that_no_page_has_gives_the_largest_class():
    pages = pd.DataFrame({"html": ["x", "y", "z"], "label": ["a", "b", "b"]})
    model = lab.make_model("best").set_params(vectorize__fields=["keywords"])
    assert model.fit(pages, pages["label"]).predict(pages).tolist() == ["b"] * 3
