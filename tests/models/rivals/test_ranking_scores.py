"""Every classifier has scores that scikit-learn's ranking metrics take."""

import numpy as np
import pytest
from sklearn.metrics import get_scorer

import webkb_lab as lab
from webkb_lab.models.rivals.neighbours import Neighbours


@pytest.mark.parametrize("name", lab.MODELS)
def test_roc_auc(sample, name):
    pages = sample[sample["label"].isin(["course", "student"])]
    model = lab.make_model(name).fit(pages[::2], pages["label"][::2])
    assert get_scorer("roc_auc")(model, pages[1::2], pages["label"][1::2]) > 0.7


def test_the_neighbours_shares_agree_with_their_votes():
    X = np.random.default_rng(1).normal(size=(40, 3))
    model, rows = Neighbours(k=30).fit(X, np.arange(40) % 3), np.vstack([-X, np.zeros(3)])
    shares = model.predict_proba(rows)
    assert shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(1)
    assert (shares.argmax(axis=1) == model.predict(rows)).all()
    assert shares[-1] == pytest.approx(1 / 3)
