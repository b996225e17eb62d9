"""The catalogue: each model's name, and the pipeline from pages to a class that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from webkb_lab.errors import check_choice
from webkb_lab.models.c45 import C45
from webkb_lab.models.naive_bayes import NaiveBayes
from webkb_lab.text.settings import Extraction
from webkb_lab.text.vectorizer import PageVectorizer


@dataclass(frozen=True)
class Entry:
    """`weighting` is the one that the classifier gets unless the user names another."""

    title: str
    classifier: Callable[[], BaseEstimator]
    weighting: str


MODELS = {
    "naive-bayes": Entry("Naive Bayes", NaiveBayes, "tfidf"),
    "naive-bayes-discretized": Entry(
        "Naive Bayes, discretized", partial(NaiveBayes, discretize=True), "tfidf"
    ),
    "c45": Entry("C4.5", C45, "tfidf"),
}


def make_model(
    name: str, weighting: str | None = None, settings: Extraction | str = "default"
) -> Pipeline:
    """An unfitted pipeline that takes a table of pages."""
    check_choice("model", name, MODELS)
    entry = MODELS[name]
    vectorizer = PageVectorizer(weighting or entry.weighting, settings)
    return Pipeline([("vectorize", vectorizer), ("classify", entry.classifier())])
