import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

import webkb_lab as lab
from webkb_lab.corpus.links import without_links
from webkb_lab.evaluation.intervals import wilson_interval
from webkb_lab.evaluation.protocols import Division

PROTOCOLS = ["split:70", "cv", "by-site", "by-university"]


def pets(count=20, **columns):
    texts = [f"{['purr', 'bark'][row % 2]} {'x' * row}" for row in range(count)]
    return pd.DataFrame({"html": texts, "label": ["cat", "dog"] * (count // 2)} | columns)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_on_shuffled_labels_every_model_scores_near_chance(sample, protocol):
    labels = np.random.default_rng(1).permutation(np.arange(len(sample)) % 4)
    found = lab.compare(sample.assign(label=labels), list(lab.MODELS), protocol, quiet=True)
    for name, result in found.evaluations.items():
        assert abs(result.accuracy - 0.25) < 3.5 * np.sqrt(0.25 * 0.75 / result.pages), name


@pytest.mark.parametrize("model", ["best", "naive-bayes"])
def test_the_scores_are_scikit_learns(sample, model):
    folds = Division(sample, "by-site").folds
    expected = cross_val_predict(lab.make_model(model), sample, sample["label"], cv=folds)
    result = lab.evaluate(sample, model, "by-site")
    assert result.predictions["predicted"].tolist() == expected.tolist()
    assert result.macro_f1 == pytest.approx(f1_score(sample["label"], expected, average="macro"))
    assert np.trace(result.confusion) == round(result.accuracy * len(sample))
    assert result.baseline == pytest.approx(84 / 300)


def test_wilsons_interval_of_81_in_263():
    # The worked example of Newcombe (1998).
    assert wilson_interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_no_site_is_on_both_sides(sample):
    folds = Division(sample, "by-site").folds
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(sample)))
    for train, test in folds:
        assert not set(sample["site"][train]) & set(sample["site"][test])


def test_misc_always_trains():
    pages = lab.load(pets(6, university=["a", "a", "b", "b", "misc", "misc"]))
    assert [
        (list(train), list(test)) for train, test in Division(pages, "by-university").folds
    ] == [
        ([2, 3, 4, 5], [0, 1]),
        ([0, 1, 4, 5], [2, 3]),
    ]


@pytest.mark.parametrize(
    ("pages", "protocol", "cause"),
    [
        (pets(), "by-site", "needs each page's URL"),
        (pets(url="http://a.example/"), "by-site", "two sites or more"),
        (pets(), "by-university", "`university` column"),
        (pets(8), "cv", "'cat' has 4"),
        (pets(label="cat"), "cv", "only one class"),
    ],
)
def test_a_protocol_says_what_is_missing(pages, protocol, cause):
    with pytest.raises(lab.InputError, match=cause):
        lab.evaluate(pages, protocol=protocol)


def test_no_links_drops_link_columns_that_are_already_there(cli, sample):
    by_flag = json.loads(cli("evaluate", "sample", "--no-links", "--json").out)["accuracy"]
    expected = cross_val_predict(
        lab.make_model("best"),
        without_links(sample),
        sample["label"],
        cv=Division(sample, "auto").folds,
    )
    assert by_flag == lab.evaluate(sample, links=False).accuracy
    assert by_flag == np.mean(expected == sample["label"]) != lab.evaluate(sample).accuracy


def test_skipped_pages_are_counted(cli, write):
    files = {f"{row.label}/{row.Index}.html": row.html for row in pets().itertuples()}
    result = cli("evaluate", write(files | {"cat/paper.html": b"%PDF-1.4"}), "--json")
    assert json.loads(result.out)["skipped_pages"][0]["page"] == "cat/paper.html"
    assert "skipped cat/paper.html: it is a binary file" in result.err
