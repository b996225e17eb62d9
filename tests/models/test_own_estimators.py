import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model, naive_bayes
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import webkb_lab as lab
from webkb_lab.evaluation.protocols import Division

LINEAR = [
    LogisticRegression(C=10),
    LinearSVC(random_state=0),
    linear_model.SGDClassifier(random_state=0),
    linear_model.RidgeClassifier(),
    linear_model.Perceptron(fit_intercept=False),
    naive_bayes.MultinomialNB(),
    naive_bayes.ComplementNB(),
    naive_bayes.BernoulliNB(),
    make_pipeline(SelectKBest(lab.chi_squared, k=40), LogisticRegression(C=10)),
    make_pipeline(lab.Discretizer(), SelectKBest(lab.chi_squared, k=40), lab.LinearSVM()),
    make_pipeline(lab.PageFeatures(), lab.BlockWeights(), LogisticRegression()),
]
MINE = """
    from sklearn.base import BaseEstimator
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LinearRegression, LogisticRegression

    linear = LogisticRegression(C=30)
    number = 7
    regressor = LinearRegression()

    class Forest(RandomForestClassifier):
        def fit(self, X, y):
            raise SystemExit("it was trained")

    class Raises(BaseEstimator):
        def fit(self, X, y):
            raise RuntimeError("out of\\ncoffee")
        predict = fit

    class Numbers(BaseEstimator):
        def fit(self, X, y):
            return self
        def predict(self, X):
            return [0] * X.shape[0]

    def made():
        return linear
"""


@pytest.fixture(scope="module")
def few(sample):
    return lab.select(sample, per_class=15)


def by_hand(pages, *steps):
    folds = Division(pages, "auto").folds
    return cross_val_predict(make_pipeline(*steps), pages, pages["label"], cv=folds).tolist()


def predicted(*arguments, **options):
    return lab.evaluate(*arguments, **options).predictions["predicted"].tolist()


def test_a_bare_classifier_gets_the_vectorizer_of_the_options(few):
    settings = lab.Extraction(min_length=6)
    expected = by_hand(few, lab.PageVectorizer("binary", settings), LogisticRegression())
    assert predicted(few, LogisticRegression(), weighting="binary", settings=settings) == expected
    assert predicted(few, lab.MultinomialBayes()) == predicted(few, "multinomial-nb")


def test_one_that_needs_dense_rows_or_text_gets_them(few):
    dense = FunctionTransformer(lambda X: X.toarray())
    bayes = naive_bayes.GaussianNB()
    assert predicted(few, bayes) == by_hand(few, lab.PageVectorizer("ltc"), dense, bayes)
    texts = FunctionTransformer(lambda pages: list(map(lab.page_text, pages["html"])))
    usual = make_pipeline(TfidfVectorizer(), LogisticRegression())
    assert predicted(few, usual) == by_hand(few, texts, usual)


def test_dense_rows_are_tried_where_the_tags_promise_sparse_ones_in_vain(few):
    shrunk = make_pipeline(PCA(0.9), LogisticRegression())
    dense = FunctionTransformer(lambda X: X.toarray())
    assert predicted(few, shrunk) == by_hand(few, lab.PageVectorizer("ltc"), dense, shrunk)


def test_a_search_over_a_text_pipeline_gets_text(few):
    usual = make_pipeline(TfidfVectorizer(), LogisticRegression())
    assert predicted(few, GridSearchCV(usual, {}, cv=2)) == predicted(few, usual)


def test_a_failure_names_each_input_only_where_its_reasons_differ(few):
    class Picky:
        def fit(self, X, y):
            raise ValueError("no text" if isinstance(X, list) else "no table")

        predict = fit

    told = "terms or the table of pages, ValueError: no table; on their text, ValueError: no text"
    with pytest.raises(lab.InputError, match=told):
        lab.evaluate(few, Picky())
    with pytest.raises(lab.InputError, match=r"failed: InvalidParameterError: [^;]*$"):
        lab.evaluate(few, LogisticRegression(C=-1))


def test_an_estimator_on_the_table_gets_it_without_its_labels(few):
    seen = []

    class ByUrl:
        def fit(self, X, y):
            seen.extend(X.columns)

        def predict(self, X):
            return np.where(X["url"].str.contains("~"), "student", "course")

    assert lab.evaluate(few, ByUrl()).model == "ByUrl"
    assert "url" in seen and not {"label", "topic"} & set(seen)


@pytest.mark.parametrize("classes", [None, ["course", "project"]])
@pytest.mark.parametrize("estimator", LINEAR, ids=lambda estimator: repr(estimator)[:40])
def test_a_linear_classifier_is_saved_without_code(estimator, classes, few, sample, tmp_path):
    model = lab.train(few, estimator, classes=classes)
    model.save(tmp_path / "own.model")
    loaded, new = lab.load_model(tmp_path / "own.model"), sample[::7]
    assert loaded.predict(new)["label"].tolist() == model.pipeline.predict(new).tolist()
    pd.testing.assert_frame_equal(loaded.predict(new), model.predict(new))
    reasons = [one.explain(new[:1], top=3)[["term", "weight"]] for one in (model, loaded)]
    pd.testing.assert_frame_equal(*reasons)
    assert b"sklearn" not in zipfile.ZipFile(tmp_path / "own.model").read("state.json")


@pytest.mark.parametrize(
    ("estimator", "obstacle"),
    [
        (DecisionTreeClassifier(random_state=0), "DecisionTreeClassifier"),
        (SVC(), "SVC"),
        (make_pipeline(TruncatedSVD(5, random_state=0), LogisticRegression()), "TruncatedSVD"),
    ],
)
def test_any_other_predicts_but_is_neither_saved_nor_explained(estimator, obstacle, few, tmp_path):
    model = lab.train(few, estimator)
    found = model.predict(few)
    assert found["label"].tolist() == model.pipeline.predict(few).tolist()
    assert found["confidence"].between(0, 1).all()
    for refused in (lambda: model.save(tmp_path / "m"), lambda: model.explain(few[:1])):
        with pytest.raises(lab.InputError, match=obstacle):
            refused()


def test_hashed_columns_are_refused_before_they_fill_the_memory(few):
    with pytest.raises(lab.InputError, match="BlockWeights"):
        lab.evaluate(few, make_pipeline(lab.PageFeatures(), LogisticRegression()))


def test_a_module_in_the_working_folder(cli, module):
    module(MINE)
    assert cli("train", "sample", "--model", "mine:made", "-o", "m.model").status == 0
    assert lab.load_model("m.model").name == "mine:made"
    assert lab.named_models("mine.py:linear")["mine.py:linear"].C == 30
    module(MINE, "OTHER.PY")
    assert lab.named_models("OTHER.PY:linear")["OTHER.PY:linear"].C == 30
    module(MINE.replace("C=30", "C=40"))
    assert lab.named_models("mine:linear")["mine:linear"].C == 40


def test_a_file_named_like_a_library_does_not_replace_it(module):
    import random

    module(MINE, "random.py")
    assert lab.named_models("random:linear")["random:linear"].C == 30
    assert not hasattr(random, "linear")


@pytest.mark.parametrize(
    ("command", "model", "cause"),
    [
        ("evaluate", "yours:linear", "there is no yours.py"),
        ("evaluate", "mine:lineal", "no attribute 'lineal'"),
        ("evaluate", "mine:", "write module:name"),
        ("evaluate", "broken:linear", "SyntaxError"),
        ("evaluate", "needy:linear", "No module named 'no_such_library' (needy.py, line 1)"),
        ("evaluate", "mine:number", "no classifier"),
        ("evaluate", "mine:regressor", "but a regressor"),
        ("evaluate", "mine:Raises", "RuntimeError: out of coffee"),
        ("compare", "mine:Raises", "RuntimeError: out of coffee"),
        ("evaluate", "mine:Numbers", "predict gave 0, which is no class"),
        ("train", "mine:Forest", "cannot be saved"),
    ],
)
def test_a_bad_model_gives_one_line_that_names_it(cli, module, command, model, cause):
    module(MINE)
    module("def (", "broken.py")
    module("import no_such_library", "needy.py")
    how = {"compare": ["--models", f"knn,{model}"], "train": ["--model", model, "-o", "m"]}
    done = cli(command, "sample", *how.get(command, ["--model", model]))
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert model in done.err and cause in done.err


def test_the_seed_reaches_an_estimator_and_a_splitter_that_have_none(few):
    forest, splitter = RandomForestClassifier(3), KFold(2, shuffle=True)
    assert predicted(few, forest, splitter) == predicted(few, forest, splitter)
    assert predicted(few, forest, KFold(2)) != predicted(few, forest, KFold(2), seed=2)
    assert forest.random_state is splitter.random_state is None


def test_a_stack_a_dense_step_and_a_wrapped_vectorizer_need_no_changes(few):
    class Wrapped:
        def fit(self, X, y):
            self.inner = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(X, y)

        def predict(self, X):
            return self.inner.predict(X)

    assert predicted(few, Wrapped()) == predicted(
        few, make_pipeline(TfidfVectorizer(), LogisticRegression())
    )
    bayes = naive_bayes.GaussianNB()
    assert predicted(few, make_pipeline(lab.PageVectorizer("ltc"), bayes)) == predicted(few, bayes)
    stack = StackingClassifier([("bayes", naive_bayes.MultinomialNB())], cv=2)
    assert lab.evaluate(few, stack, "cv:2").pages == len(few)


def test_two_modules_of_one_name_are_reported(module, write, monkeypatch):
    module(MINE)
    beside = write({"mine.py": "from sklearn.svm import SVC as linear"}, "notebooks")
    monkeypatch.setenv("WEBKB_LAB_NOTEBOOK_FOLDERS", str(beside))
    with pytest.raises(lab.InputError, match=r"mine\.py and .*mine\.py differ; rename one"):
        lab.named_models("mine:linear")
    assert isinstance(*lab.named_models(f"{beside / 'mine.py'}:linear").values(), SVC)


def test_one_row_of_weights_for_two_classes_is_refused():
    class OneRow(lab.LinearClassifier):
        def fit(self, X, y):
            self.coef_, self.intercept_ = np.ones((1, self._training_set(X, y)[0].shape[1])), 0
            return self

    with pytest.raises(lab.InputError, match="a row for each class"):
        OneRow().fit(np.eye(2), ["a", "b"]).predict(np.eye(2))
