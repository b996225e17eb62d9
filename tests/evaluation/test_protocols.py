import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    ShuffleSplit,
    cross_val_predict,
)

import webkb_lab as lab
from webkb_lab.evaluation.intervals import wilson_interval
from webkb_lab.evaluation.protocols import Division


@pytest.mark.filterwarnings("error::UserWarning")
def test_any_splitter_gives_scikit_learns_predictions(sample):
    splitter = KFold(3, shuffle=True, random_state=4)
    expected = cross_val_predict(lab.make_model("knn"), sample, sample["label"], cv=splitter)
    result = lab.evaluate(sample, "knn", splitter)
    assert result.predictions["predicted"].tolist() == expected.tolist()
    assert result.to_dict()["protocol"] == "KFold(n_splits=3, random_state=4, shuffle=True)"


def test_sites_reach_a_splitter_that_takes_groups(sample):
    folds = Division(sample, LeaveOneGroupOut()).folds
    assert [sample["site"][test].nunique() for _, test in folds] == [1] * sample["site"].nunique()
    assert lab.evaluate(sample, "centroid", GroupKFold(3)).question.endswith("has not seen")


def test_testing_a_page_again_does_not_narrow_the_interval(sample):
    result = lab.evaluate(sample, "centroid", "cv:3x2", keep_models=True)
    assert (result.pages, len(result.predictions), result.predictions["fold"].max()) == (
        300,
        600,
        6,
    )
    assert result.interval == wilson_interval(result.accuracy, 300)
    assert result.per_class["pages"].sum() == 300
    assert len(result.explain(sample["page"][0])) == 10


def test_cv_with_a_number(sample):
    assert [len(test) for _, test in Division(sample, "cv:10").folds] == [30] * 10
    same = zip(Division(sample, "cv").folds, Division(sample, "cv:5").folds, strict=True)
    assert all(np.array_equal(one[1], other[1]) for one, other in same)


@pytest.mark.parametrize(
    ("protocol", "cause"),
    [
        ("cv:1", "needs 2 to"),
        ("cv:five", "cv:5x3"),
        ("cv:5x0", "needs 2 to"),
        ("cv:5x99999", "10,000"),
        ("cv:20", "20 folds need at least 20 pages"),
        (GroupKFold(2), "needs each page's URL"),
        (ShuffleSplit(test_size=99), "ShuffleSplit.* failed: ValueError"),
        ([([0, 1, 2], [2, 3])], "tests on training pages"),
        ([([0, 1], [])], "empty"),
        ([([0, 1], [99])], "IndexError"),
        (0.7, "no protocol"),
    ],
)
def test_a_bad_protocol_is_named(protocol, cause):
    pages = pd.DataFrame({"html": ["purr", "bark"] * 10, "label": ["cat", "dog"] * 10})
    with pytest.raises(lab.InputError, match=cause):
        lab.evaluate(pages, "centroid", protocol)


def test_a_splitter_keeps_the_hosts_of_a_domain_together():
    urls = [f"http://{host}.firm{n}.com/" for n in range(8) for host in ("shop", "blog")]
    words = [f"<p>word{chr(97 + n) * 3}" for n in range(16)]
    pages = lab.load(pd.DataFrame({"url": urls, "html": words, "label": [*"aabb"] * 4}))
    division = Division(pages, LeaveOneGroupOut())
    assert sorted(test.tolist() for _, test in division.folds) == [
        [n, n + 1] for n in range(0, 16, 2)
    ]
    by_host = [(range(0, 16, 2), range(1, 16, 2))]
    assert division.by_site and not Division(pages, by_host).by_site
