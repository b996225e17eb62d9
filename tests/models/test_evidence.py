import re
from functools import partial
from itertools import product
from urllib.parse import unquote

import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import webkb_lab as lab
from webkb_lab.explorer.views import reasons_view
from webkb_lab.page.terms.stems import stem
from webkb_lab.page.terms.words import split_words

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
OWN = {
    "selected pairs": lambda: make_pipeline(
        lab.PageVectorizer("count", ngrams=2), SelectKBest(chi2, k=200), LogisticRegression()
    ),
    "thesis": lambda: lab.make_model("c45", settings=lab.THESIS.but(page_percent=50)),
    "tree on hashes": lambda: make_pipeline(lab.PageFeatures(), lab.BlockWeights(), lab.C45()),
}
MEASURES = {"tags", "proportions", "place in site", "declarations"}


def check_reasons(reasons, page):
    """Each word is in the place that its reason names, and each absent word is not on the page."""
    shown = lab.page_text(page["html"].iloc[0])
    places = lab.extract_fields(page).iloc[0].to_dict() | page.iloc[0].to_dict()
    places |= {"markup": places["html"], "title": shown, "body": shown}
    words = set(split_words(shown))
    stems = set(map(stem, words))
    for row in reasons.itertuples():
        if row.block == "absent":
            assert row.term not in words and stem(row.term) not in stems, row
        elif row.field == "url":
            assert all(part in unquote(places["url"]).lower() for part in row.term.split()), row
        elif row.block not in (*MEASURES, "underflow"):
            place = places.get(row.block.replace(" ", "_"), places.get(row.field, shown)).lower()
            assert set(re.findall(r"[^\W\d_]+|\d+", row.term)) <= words_in(place), row


def words_in(text):
    return set(re.findall(r"[^\W\d_]+|\d+", text))


def check_evaluation(pages, model):
    result = lab.evaluate(pages, model, "split:60", keep_models=True)
    tests = result.predictions
    is_wrong = tests["label"] != tests["predicted"]
    assert is_wrong.any()
    for test in pd.concat([tests[is_wrong][:12], tests[~is_wrong][:3]]).itertuples():
        reasons = result.explain(test.page, top=None, rest=True)
        check_reasons(reasons[:-1], result.page(test.page))
        assert set(reasons["label"]) == {test.predicted} != set(reasons["runner_up"])
        assert test.label in (test.predicted, reasons["runner_up"][0])


@pytest.mark.parametrize("name", [*sorted(set(lab.MODELS) - {"encoder"}), *OWN])
def test_reasons_are_true_of_the_page_and_a_mistake_meets_its_true_class(sample, name):
    check_evaluation(sample[::2], OWN[name]() if name in OWN else name)


@pytest.mark.data
@pytest.mark.parametrize("name", ["best", "c45", "hierarchical-svm", "thesis"])
def test_reasons_are_true_of_real_pages(webkb, webkb_600, name):
    check_evaluation(webkb_600[::2], OWN[name]() if name in OWN else name)


@pytest.mark.parametrize("name", ["svm", "knn", "best"])
def test_weights_against_a_class_are_of_the_lead_over_that_class(sample, name):
    model, page = lab.train(sample[::2], name, links=False), sample[1:2][["html"]]
    scores = model.pipeline[-1].class_scores(model.pipeline[0].transform(page))[0]
    last = model.classes[scores.argmin()]
    few, every = (model.explain(page, against=last, top=top, rest=True) for top in (3, None))
    assert set(few["runner_up"]) == {last} and len(few) == 4
    assert few["weight"].sum() == pytest.approx(scores.max() - scores.min())
    classifier = getattr(model.pipeline[-1], "svms_", [model.pipeline[-1]])[-1]
    starts = getattr(classifier, "intercept_", 0 * scores)
    start = starts[scores.argmax()] - starts[scores.argmin()]
    assert every["weight"].iloc[-1] == pytest.approx(start, abs=1e-4)


def test_a_class_lost_to_underflow_is_the_reason_given():
    words = ["".join(letters) for letters in product("bdgk", "aeiou", "mnpr", "ao")]
    early, late = " ".join(words[:40]), " ".join(words[40:])
    page = pd.DataFrame({"html": [f"{early} {late}"]})
    # It lacks none of b's many words, but a's come first in the product.
    settings = lab.Extraction(stem=False)
    model = two_classes(early, late, "naive-bayes", weighting="binary", settings=settings)
    model.pipeline[-1].deviation_ /= 3
    reasons = model.explain(page, rest=True)
    assert reasons.iloc[0][["label", "block"]].tolist() == ["a", "underflow"]
    assert reasons["weight"].sum() > 0 > reasons["weight"][1:].sum()
    assert "The cause is underflow" in reasons_view(partial(model.explain, page))


def two_classes(first, second, model="c45", **options):
    rows = [(html, label) for html, label in zip((first, second), "ab", strict=True)] * 6
    return lab.train(pd.DataFrame(rows, columns=["html", "label"]), model, **options)


def reasons_of(model, html, **columns):
    found = model.explain(pd.DataFrame([{"html": html, **columns}]), top=None)
    return set(zip(found["block"], found["term"], strict=True))


def test_a_tree_tells_absent_from_seldom_and_from_dropped():
    half = lab.Extraction(page_percent=50)
    model = two_classes("foxes " * 8, "fox" + " " * 9, weighting="count", settings=half)
    assert reasons_of(model, "Foxes " * 20) == {("term", "foxes")}
    assert reasons_of(model, "foxes" + " " * 20) == {("too rare", "foxes")}
    assert reasons_of(model, " " * 20 + "foxes") == {("unread", "foxes")}
    assert reasons_of(model, "hens and owls") == {("absent", "fox")}
    brief = model.predict(pd.DataFrame({"html": ["hens and owls"]}), explain=True).iloc[0]
    assert brief["terms"] == "absent: fox" and brief["fields"].startswith("absent +")


def test_an_absent_stem_is_not_shown_as_a_word_that_the_page_has():
    model = two_classes("departmental", "the")
    assert reasons_of(model, "department") == {("absent", "department…")}


def test_a_word_of_no_weight_is_not_called_absent():
    pages = pd.DataFrame({"html": ["fox"] * 5 + ["hen"] * 5, "label": [*"aaaaabbbbb"]})
    model = lab.train(pages, "c45")
    # Its tf-idf rounds to 0.
    assert reasons_of(model, "fox " + "owl " * 20_000) == {("too rare", "fox")}


def test_an_evaluation_spells_an_absent_stem_as_other_pages_do():
    pages = pd.DataFrame({"html": ["faculties", "the"] * 5, "label": [*"ab"] * 5})
    result = lab.evaluate(pages, "c45", keep_models=True)
    name = result.predictions.query("label == 'b'")["page"].iloc[0]
    assert result.explain(name)[["block", "term"]].to_numpy().tolist() == [["absent", "faculties"]]


def test_the_thesis_recipe_says_which_words_no_reader_sees():
    model = two_classes("apache function lecture", "other", "svm", settings="thesis")
    found = reasons_of(model, "<script>function</script>Lectures", headers="Server: Apache\n\n")
    assert found == {("headers", "apache"), ("source", "function"), ("term", "lectures")}


def test_best_gives_the_pages_own_numbers_and_address():
    page = "<title>CS {}</title><ul>" + "<li>大学院 Ann's courses" * 5
    pages = pd.DataFrame(
        {"html": page.format(200), "url": f"http://s{n}.example/cs200/a{n}.html", "label": label}
        for n, label in enumerate("ab" * 4)
    )
    found = reasons_of(lab.train(pages), page.format(314), url="http://x.example/cs314/a7.html")
    assert found >= {
        ("title", "cs 314"), ("all text", "courses"), ("main text", "大学院"),
        ("main text", "ann's"), ("url path", "/cs314/"), ("url path", "a7.html"),
        ("tags", "5 <li> tags"), ("proportions", "25 words of main text"),
        ("proportions", "80% of its words are repeats"),
    }  # fmt: skip


@pytest.mark.parametrize("path", ["page-types", "tests/fixtures/models-1/best.model", None])
def test_no_token_of_best_is_left_raw(sample, path, pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath)
    model = lab.load_model(path) if path else lab.train(sample)
    found = model.explain(sample[::10], top=None)
    assert not found["term"].str.contains(r">=| = |\^|_from|twentieths|tenths|\b000").any()
    assert not found.duplicated(["page", "block", "term"]).any()
