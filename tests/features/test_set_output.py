import pytest
from sklearn import clone, config_context
from sklearn.pipeline import make_pipeline

import webkb_lab as lab
from webkb_lab.features import matrices


def test_a_pipeline_under_set_output_has_named_columns_and_the_same_answers(sample, tmp_path):
    pages = sample[::3]
    plain = make_pipeline(lab.PageVectorizer(), lab.Discretizer(), lab.LinearSVM())
    tabled = clone(clone(plain).set_output(transform="pandas")).fit(pages, pages["label"])
    table = tabled[:-1].transform(pages)
    assert list(table) == list(tabled[0].vocabulary_) and table.index.equals(pages.index)
    assert (tabled.predict(sample) == plain.fit(pages, pages["label"]).predict(sample)).all()
    lab.train(pages, tabled).save(tmp_path / "m")
    assert (lab.predict(tmp_path / "m", sample)["label"] == plain.predict(sample)).all()


def test_a_global_setting_leaves_the_packages_models_alone(sample):
    with config_context(transform_output="pandas"):
        found = lab.compare(sample, ["best", "svm"], "split:70").scores["accuracy"]
    assert found.equals(lab.compare(sample, ["best", "svm"], "split:70").scores["accuracy"])


@pytest.mark.parametrize("transformer", [lab.PageFeatures, lab.FieldTerms, lab.BlockWeights])
def test_hashed_columns_say_why_they_are_no_table(transformer):
    pipeline = make_pipeline(transformer(), lab.FieldSVM()).set_output(transform="default")
    with pytest.raises(lab.InputError, match="hashes without names"):
        pipeline.set_output(transform="pandas")


def test_a_table_past_the_limit_is_refused(sample, monkeypatch):
    monkeypatch.setattr(matrices, "MAX_DENSE_BYTES", 1000)
    with pytest.raises(lab.InputError, match="select features first"):
        lab.PageVectorizer().set_output(transform="pandas").fit_transform(sample)
