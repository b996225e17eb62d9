import numpy as np
import pytest
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import webkb_lab as lab

# The third row is an a, but lies nearer to the centroid of b: cosines 0.73 and 0.85.
ROWS, LABELS = np.array([[4.0, 0], [4, 0], [3, 5], [0, 1]]), ["a", "a", "a", "b"]


@pytest.fixture(scope="module")
def halves(sample):
    X, y = lab.PageVectorizer("ltc").fit_transform(sample), sample["label"].to_numpy(str)
    return X[::2], y[::2], X[1::2]


def test_the_centroid_by_hand():
    centroid = lab.Centroid().fit(ROWS, LABELS)
    assert centroid.coef_ == pytest.approx(np.array([[11, 5] / np.sqrt(146), [0, 1]]))
    assert centroid.predict(ROWS).tolist() == ["a", "a", "b", "b"]


def test_drag_pushing_by_hand():
    # Only the third row is wrong. Each round adds a tenth of it to a and takes that from b, but
    # not below 0. After three, its cosine with a has passed the 0.857 that it has with b.
    rows = np.vstack([ROWS[:3], [0, 2]])
    refined = lab.Centroid(rounds=9, step=0.1).fit(rows, LABELS)
    assert refined.coef_ == pytest.approx(normalize([[11 + 0.9, 5 + 1.5], [0, 2 - 1.5]]))
    assert refined.predict(rows).tolist() == LABELS


def test_refined_bayes_by_hand():
    rows, labels = np.array([[9.0, 0], [1, 2], [2, 8]]), ["a", "a", "b"]
    # For the second row, a gives 2/3 * 11/14 * (3/14)² = 0.024 and b 1/3 * 3/12 * (9/12)² = 0.047.
    assert lab.MultinomialBayes().fit(rows, labels).predict(rows).tolist() == ["a", "b", "b"]
    # Moving it once leaves 0.041 against 0.045, and twice gives 0.053 against 0.039.
    refined = lab.MultinomialBayes(rounds=9).fit(rows, labels)
    assert np.exp(refined.coef_) == pytest.approx(np.array([[13 / 20, 7 / 20], [1 / 6, 5 / 6]]))
    assert refined.predict(rows).tolist() == labels


def test_winnow_by_hand():
    # Row 1 doubles its positive weights and halves the negative: 2 - 1/2. Row 2 then scores 1.5
    # from the intercept alone, wrongly, which sets the intercept back and demotes its feature.
    winnow = lab.Winnow(promotion=2, shuffle=False).fit([[1, 0], [0, 1]], ["a", "b"])
    assert winnow.coef_ == pytest.approx(np.array([[1.5, -1.5], [-1.5, 1.5]]))
    assert winnow.intercept_ == pytest.approx([0, 0])


def test_winnow_finds_a_disjunction_among_many_irrelevant_features():
    X = (np.random.default_rng(1).random((3000, 200)) < 0.2).astype(float)
    y = X[:, :3].any(axis=1)
    assert lab.Winnow().fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.97


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lab.MultinomialBayes(), MultinomialNB()),
        (lab.LinearSVM(), LinearSVC(random_state=0)),
        (lab.Neighbours(7), KNeighborsClassifier(7, metric="cosine", weights=lambda d: 1 - d)),
    ],
)
@pytest.mark.parametrize("two_classes", [False, True])
def test_wrapped_learners_predict_as_scikit_learn(halves, ours, theirs, two_classes):
    X, y, test = halves
    y = y == "course" if two_classes else y
    assert (ours.fit(X, y).predict(test) == theirs.fit(X, y).predict(test)).all()


def test_neighbours_evidence_adds_up_to_the_lead_in_votes(halves):
    X, y, test = halves
    knn = lab.Neighbours().fit(X, y)
    votes = knn.class_scores(test[0])[0]
    chosen, rival = np.argsort(-votes)[:2]
    assert knn.evidence(test[0], chosen, rival)[1].sum() == pytest.approx(
        votes[chosen] - votes[rival]
    )


@pytest.mark.parametrize(
    "names", [("centroid", "refined-centroid"), ("multinomial-nb", "refined-nb")]
)
def test_refinement_lowers_training_error(sample, names):
    y = sample["label"]
    plain, refined = (lab.make_model(name).fit(sample, y).score(sample, y) for name in names)
    assert refined > plain


@pytest.mark.data
def test_the_refined_centroid_wins_on_held_out_webkb(webkb):
    four = ["course", "faculty", "project", "student"]
    plain, refined = (
        lab.evaluate(webkb, name, "split:70", classes=four)
        for name in ("centroid", "refined-centroid")
    )
    assert refined.accuracy > plain.interval[1]
