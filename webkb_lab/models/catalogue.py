"""The catalogue: each model's name, and the pipeline from pages to a class that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from webkb_lab.corpus.links import without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.errors import InputError, check_choice
from webkb_lab.models.c45 import C45
from webkb_lab.models.centroid import Centroid
from webkb_lab.models.field_svm import FieldSVM
from webkb_lab.models.hierarchical_svm import HierarchicalSVM
from webkb_lab.models.multinomial import MultinomialBayes
from webkb_lab.models.naive_bayes import NaiveBayes
from webkb_lab.models.neighbours import Neighbours
from webkb_lab.models.svm import LinearSVM
from webkb_lab.models.winnow import Winnow
from webkb_lab.text.features import PageFeatures
from webkb_lab.text.field_terms import FieldTerms
from webkb_lab.text.settings import DEFAULT, Extraction, as_settings
from webkb_lab.text.vectorizer import PageVectorizer


@dataclass(frozen=True)
class Entry:
    """`weighting` is the one that the classifier gets unless the user names another.

    A model without one reads all the fields and links, through its `features`.
    """

    title: str
    classifier: Callable[[], BaseEstimator]
    weighting: str | None
    features: Callable[[], BaseEstimator] = PageFeatures


REFINING_ROUNDS = 10

MODELS = {
    "best": Entry("Best (all fields, SVM)", FieldSVM, None),
    "naive-bayes": Entry("Naive Bayes", NaiveBayes, "tfidf"),
    "naive-bayes-discretized": Entry(
        "Naive Bayes, discretized", partial(NaiveBayes, discretize=True), "tfidf"
    ),
    "c45": Entry("C4.5", C45, "tfidf"),
    "centroid": Entry("Centroid", Centroid, "ltc"),
    "refined-centroid": Entry("Centroid, refined", partial(Centroid, REFINING_ROUNDS), "ltc"),
    "multinomial-nb": Entry("Multinomial Naive Bayes", MultinomialBayes, "count"),
    "refined-nb": Entry(
        "Multinomial Naive Bayes, refined", partial(MultinomialBayes, REFINING_ROUNDS), "count"
    ),
    "knn": Entry("k nearest neighbours", Neighbours, "ltc"),
    "winnow": Entry("Winnow", Winnow, "binary"),
    "svm": Entry("Linear SVM", LinearSVM, "ltc"),
    "hierarchical-svm": Entry("Hierarchical SVM, whole paths", HierarchicalSVM, None, FieldTerms),
    "hierarchical-svm-strict": Entry(
        "Hierarchical SVM, strict descent", partial(HierarchicalSVM, "descent"), None, FieldTerms
    ),
    "flat-svm": Entry(
        "Flat SVM on the same fields", partial(HierarchicalSVM, "flat"), None, FieldTerms
    ),
}


def default_model(hierarchy: bool) -> str:
    return "hierarchical-svm" if hierarchy else "best"


def make_model(
    name: str, weighting: str | None = None, settings: Extraction | str = "default"
) -> Pipeline:
    """An unfitted pipeline that takes a table of pages."""
    check_choice("model", name, MODELS)
    entry = MODELS[name]
    if entry.weighting is not None:
        vectorizer = PageVectorizer(weighting or entry.weighting, settings)
    elif weighting is None and as_settings(settings) == DEFAULT:
        vectorizer = entry.features()
    else:
        raise InputError(
            f"the model {name} has its own recipe and takes no extraction options; "
            "leave them out, or name a model that does, such as --model naive-bayes"
        )
    return Pipeline([("vectorize", vectorizer), ("classify", entry.classifier())])


def load_for(
    model: str | BaseEstimator, pages: Source, links: bool = True, hierarchy: bool = False
) -> pd.DataFrame:
    """The corpus, with link columns only if they are wanted and the model reads them."""
    if links and uses_links(model):
        return load(pages, hierarchy=hierarchy)
    return without_links(load(pages, links=False, hierarchy=hierarchy))


def uses_links(model: str | BaseEstimator) -> bool:
    """Whether link columns could matter. Of a user's own estimator, that is assumed."""
    return not isinstance(model, str) or MODELS[model].weighting is None
