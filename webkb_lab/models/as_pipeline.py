"""Whatever is given as a model, as a named pipeline from pages to a class."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

from webkb_lab.base.errors import InputError, check_choice, in_one_line, listing, warn
from webkb_lab.corpus.links import without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.features.discretizer import Discretizer
from webkb_lab.features.field_terms import FieldTerms
from webkb_lab.features.hashing import StatelessTransformer
from webkb_lab.features.page_features import PageFeatures
from webkb_lab.features.set_output import dense
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.base import SparseClassifier
from webkb_lab.models.catalogue import MODELS, default_model, entry_for, make_model
from webkb_lab.models.importing import import_named
from webkb_lab.models.linear_weights import is_linear
from webkb_lab.models.parts import parts_of
from webkb_lab.models.weka.naive_bayes import NaiveBayes
from webkb_lab.page.table import each_text
from webkb_lab.page.terms.settings import DEFAULT, Extraction, as_settings
from webkb_lab.page.terms.steps import page_text

ModelLike: TypeAlias = str | BaseEstimator
Models: TypeAlias = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]
Result = TypeVar("Result")

PAGE_READERS = (PageVectorizer, StatelessTransformer)
_TEXT_READERS = (CountVectorizer, HashingVectorizer)
# The thesis's tf-idf is so small that a classifier with a penalty learns next to nothing from it.
USUAL_WEIGHTING = "ltc"
# How scikit-learn and NumPy refuse a kind of input that the next form will replace.
_WRONG_FORM = (
    "dense data is required",
    "sparse",
    "could not convert string",
    "inconsistent numbers",
)


@dataclass
class Candidate:
    """A model before it is fitted.

    An estimator does not say whether it takes sparse terms, dense terms or the pages. So `forms`
    has a pipeline for each that it might, and the first that works is kept.
    """

    name: str
    forms: list[Pipeline]
    is_own: bool = True

    @property
    def uses_links(self) -> bool:
        return not all(isinstance(form[0], PageVectorizer) for form in self.forms)

    def attempt(self, work: Callable[[Pipeline], Result]) -> Result:
        """What `work` makes of the pipeline. A failure becomes one line that names the model."""
        if not self.is_own:
            return work(self.forms[0])
        errors = []
        for form in self.forms:
            try:
                result = work(form)
            except (Exception, SystemExit) as error:
                errors.append(error)
            else:
                self.forms = [form]
                return result
        telling = [
            error
            for error in errors
            if isinstance(error, InputError)
            or not any(s in str(error).lower() for s in _WRONG_FORM)
        ] or errors
        reasons = "; on other input, ".join(dict.fromkeys(map(in_one_line, telling)))
        raise InputError(f"the model {self.name} failed: {reasons}") from telling[0]


def candidate(
    model: ModelLike | None,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
) -> Candidate:
    """One model with its options. A name in the catalogue refuses those that it cannot use."""
    model = default_model(hierarchy) if model is None else model
    if isinstance(model, str) and ":" not in model:
        return Candidate(model, [make_model(model, weighting, settings)], is_own=False)
    return candidates([model], weighting, settings)[0]


def candidates(
    models: Models, weighting: str | None = None, settings: Extraction | str = "default"
) -> list[Candidate]:
    """Several models. The options go to the bare classifiers among them.

    `main_text` also reaches those that read all the fields, such as `best`.
    """
    found, own_recipe, options = [], [], as_settings(settings)
    for name, estimator in named_models(models).items():
        forms = list(_forms(estimator, weighting, settings))
        unused = options
        if options.main_text and isinstance(reader := forms[0][0], PageFeatures | FieldTerms):
            forms[0].steps[0] = (forms[0].steps[0][0], clone(reader).set_params(main_text=True))
            unused = options.but(main_text=False)
        if not takes_recipe(estimator) and (weighting or unused != DEFAULT):
            own_recipe.append(name)
        for form in forms:
            _check_width(name, form)
        found.append(Candidate(name, forms))
    if own_recipe:
        warn(f"the extraction options do not reach {listing(own_recipe)}, with a recipe of its own")
    return found


def named_models(models: Models) -> dict[str, BaseEstimator]:
    """Each model by its name, as an estimator.

    `models` is one model, a list, or a dict of names to models. A model is an estimator, a name in
    `MODELS` or `module:name`. A name that takes extraction options gives its bare classifier.
    """
    if isinstance(models, Mapping):
        pairs = [(str(name), model) for name, model in models.items()]
    else:
        many = isinstance(models, Iterable) and not isinstance(models, str | BaseEstimator)
        pairs = list(_with_names(list(models) if many else [models]))
    if not pairs:
        raise InputError("no model is named; give one or more, such as best and naive-bayes")
    return {name: _estimator(name, model) for name, model in pairs}


def usual_weighting(classifier: BaseEstimator) -> str:
    """What a bare classifier gets unless a weighting is named."""
    entry = entry_for(_steps(classifier)[-1][1])
    return (entry and entry.weighting) or USUAL_WEIGHTING


def discretized(classifier: BaseEstimator) -> BaseEstimator:
    """A bare classifier on MDL bins. Naive Bayes then counts the bins, as in WEKA."""
    if isinstance(classifier, NaiveBayes):
        return clone(classifier).set_params(discretize=True)
    return Pipeline([("discretize", Discretizer()), *_steps(classifier)])


def load_for(
    models: Iterable[Candidate], pages: Source, links: bool = True, hierarchy: bool = False
) -> pd.DataFrame:
    """The corpus, with link columns only if they are wanted and a model may read them."""
    if links and any(model.uses_links for model in models):
        return load(pages, hierarchy=hierarchy)
    return without_links(load(pages, links=False, hierarchy=hierarchy))


def _with_names(models: list[Any]) -> Iterator[tuple[str, Any]]:
    seen: Counter[str] = Counter()
    for model in models:
        name = model if isinstance(model, str) else _class_name(model)
        if seen[name] and isinstance(model, str):
            raise InputError(f"the model {name} is named twice; name each once")
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} {seen[name]}", model


def _class_name(model: Any) -> str:
    last = model.steps[-1][1] if isinstance(model, Pipeline) and model.steps else model
    return last.__name__ if isinstance(last, type) else type(last).__name__


def _estimator(name: str, model: Any) -> BaseEstimator:
    if isinstance(model, str) and ":" not in model:
        check_choice("model", model, [*MODELS, "module:name"])
        return MODELS[model].classifier() if MODELS[model].weighting else make_model(model)
    if isinstance(model, type):
        raise InputError(f"the model {name} is a class; make one of it, as in {model.__name__}()")
    estimator = import_named(model) if isinstance(model, str) else model
    about = name if not isinstance(model, str) or model == name else f"{name} ({model})"
    last = (_steps(estimator) or [("", estimator)])[-1][1]
    # A stack of classifiers shows its `predict` only once it is fitted, but its class has one.
    if lacking := [
        m for m in ("fit", "predict") if not (hasattr(last, m) or hasattr(type(last), m))
    ]:
        raise InputError(
            f"the model {about} is no classifier: a {type(last).__name__} has no "
            f"{' or '.join(lacking)} method"
        )
    kind = get_tags(last).estimator_type if isinstance(last, BaseEstimator) else None
    if kind not in (None, "classifier"):
        raise InputError(f"the model {about} is no classifier, but a {kind.replace('_', ' ')}")
    return estimator


def takes_recipe(model: ModelLike) -> bool:
    """Whether it is a bare classifier, which gets the vectorizer that the options describe."""
    (estimator,) = named_models([model]).values()
    entry = entry_for(_steps(estimator)[-1][1])
    readers = (*PAGE_READERS, *_TEXT_READERS, ColumnTransformer)
    reads = any(isinstance(part, readers) for part in parts_of(estimator))
    return not reads and (entry is None or entry.weighting is not None)


def _forms(estimator: Any, weighting: str | None, settings: Extraction | str) -> Iterator[Pipeline]:
    steps, parts = _steps(estimator), parts_of(estimator)
    entry = entry_for(steps[-1][1])

    def behind(**first: Any) -> Pipeline:
        taken = dict(steps)
        return Pipeline([*((n + "_" * (n in taken), step) for n, step in first.items()), *steps])

    if takes_recipe(estimator):
        terms = PageVectorizer(weighting or usual_weighting(estimator), settings)
        terms.tokenise([])
        yield behind(vectorize=terms)
        if not all(isinstance(part, SparseClassifier) for part in parts):
            yield behind(vectorize=terms, densify=FunctionTransformer(dense))
        if any(map(_is_users_code, parts)):
            yield behind()
            yield behind(read=FunctionTransformer(_texts))
    elif any(isinstance(part, (*PAGE_READERS, ColumnTransformer)) for part in parts):
        yield behind()
        if isinstance(steps[0][1], PageVectorizer) and not isinstance(
            steps[-1][1], SparseClassifier
        ):
            yield Pipeline([steps[0], ("densify-terms", FunctionTransformer(dense)), *steps[1:]])
    elif entry and not entry.weighting:
        yield behind(vectorize=entry.features())
    else:
        if not isinstance(steps[0][1], _TEXT_READERS):
            yield behind()
        yield behind(read=FunctionTransformer(_texts))


def _steps(estimator: Any) -> list[tuple[str, Any]]:
    # A subclass of Pipeline may run its steps in a way of its own.
    if type(estimator) is not Pipeline:
        return [("classify", estimator)]
    return [
        (f"{name}-{inner}" if type(step) is Pipeline else name, part)
        for name, step in estimator.steps
        if step not in (None, "passthrough")
        for inner, part in _steps(step)
    ]


def _is_users_code(part: Any) -> bool:
    library = type(part).__module__.partition(".")[0]
    return isinstance(part, FunctionTransformer) or library not in ("sklearn", "webkb_lab")


def _texts(pages: pd.DataFrame) -> list[str]:
    return [page_text(html) for html in each_text(pages, "html")]


def _check_width(name: str, form: Pipeline) -> None:
    """A weight for each of two billion hashed columns would fill the memory."""
    is_hashed = len(form) == 2 and isinstance(form[0], (PageFeatures, FieldTerms))
    if is_hashed and (is_linear(form[1]) or isinstance(form[1], SparseClassifier)):
        raise InputError(
            f"the model {name} cannot take the two billion columns of {type(form[0]).__name__}; "
            "use PageFeatures with lab.BlockWeights() after it, which keeps those in use"
        )
