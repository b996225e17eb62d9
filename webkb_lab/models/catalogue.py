"""The catalogue: each model's name, and the pipeline from pages to a class that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.features.encoder import SentenceEncoder
from webkb_lab.features.field_terms import FieldTerms
from webkb_lab.features.page_features import PageFeatures
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.hierarchy.hierarchical_svm import HierarchicalSVM
from webkb_lab.models.rivals.neighbours import Neighbours
from webkb_lab.models.rivals.prototypes import Centroid, MultinomialBayes
from webkb_lab.models.rivals.ridge import VectorRidge
from webkb_lab.models.rivals.svm import LinearSVM
from webkb_lab.models.rivals.winnow import Winnow
from webkb_lab.models.weka.c45 import C45
from webkb_lab.models.weka.naive_bayes import NaiveBayes
from webkb_lab.page.terms.settings import DEFAULT, Extraction, as_settings


@dataclass(frozen=True)
class Entry:
    """`weighting` is the one that the classifier gets unless the user names another.

    A model without one reads all the fields and links, through its `features`.
    `colour` is its own in every figure.
    """

    title: str
    classifier: Callable[[], BaseEstimator]
    weighting: str | None
    features: Callable[[], BaseEstimator] = PageFeatures
    colour: str | None = None


REFINING_ROUNDS = 10

# The colours are from the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol.
MODELS = {
    "best": Entry("Best (all fields, SVM)", FieldSVM, None, colour="#000000"),
    "naive-bayes": Entry("Naive Bayes", NaiveBayes, "tfidf", colour="#0072B2"),
    "naive-bayes-discretized": Entry(
        "Naive Bayes, discretized", partial(NaiveBayes, discretize=True), "tfidf", colour="#56B4E9"
    ),
    "c45": Entry("C4.5", C45, "tfidf", colour="#D55E00"),
    "centroid": Entry("Centroid", Centroid, "ltc", colour="#999933"),
    "refined-centroid": Entry(
        "Centroid, refined", partial(Centroid, REFINING_ROUNDS), "ltc", colour="#117733"
    ),
    "multinomial-nb": Entry("Multinomial Naive Bayes", MultinomialBayes, "count", colour="#CC79A7"),
    "refined-nb": Entry(
        "Multinomial Naive Bayes, refined", partial(MultinomialBayes, REFINING_ROUNDS), "count",
        colour="#882255",
    ),
    "knn": Entry("k nearest neighbours", Neighbours, "ltc", colour="#E69F00"),
    "winnow": Entry("Winnow", Winnow, "binary", colour="#44AA99"),
    "svm": Entry("Linear SVM", LinearSVM, "ltc", colour="#332288"),
    "encoder": Entry(
        "Sentence encoder, linear", VectorRidge, None, partial(SentenceEncoder, main_text=True),
        "#661100",
    ),
    "hierarchical-svm": Entry(
        "Hierarchical SVM, whole paths", HierarchicalSVM, None, FieldTerms, "#009E73"
    ),
    "hierarchical-svm-strict": Entry(
        "Hierarchical SVM, strict descent", partial(HierarchicalSVM, "descent"), None, FieldTerms,
        "#AA4499",
    ),
    "flat-svm": Entry(
        "Flat SVM on the same fields", partial(HierarchicalSVM, "flat"), None, FieldTerms, "#777777"
    ),
}  # fmt: skip


def entry_for(classifier: BaseEstimator) -> Entry | None:
    """The first entry whose classifier is of this kind."""
    return next((e for e in MODELS.values() if isinstance(classifier, type(e.classifier()))), None)


def make_model(
    name: str, weighting: str | None = None, settings: Extraction | str = "default"
) -> Pipeline:
    """An unfitted pipeline that takes a table of pages."""
    check_choice("model", name, MODELS)
    entry = MODELS[name]
    if entry.weighting is not None:
        vectorizer = PageVectorizer(weighting or entry.weighting, settings)
    elif weighting is None and as_settings(settings).but(main_text=False) == DEFAULT:
        vectorizer = entry.features()
        if as_settings(settings).main_text:
            vectorizer.set_params(main_text=True)
    else:
        raise InputError(
            f"the model {name} has its own recipe and takes no extraction options but --main; "
            "leave them out, or name a model that does, such as --model naive-bayes"
        )
    return Pipeline([("vectorize", vectorizer), ("classify", entry.classifier())])
