"""Whatever is given as a model, as a named pipeline from pages to a class."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object

from webkb_lab.base.errors import InputError, check_choice, in_one_line, listing, warn
from webkb_lab.corpus.label_names import are_several
from webkb_lab.corpus.links import without_links
from webkb_lab.corpus.load import Source, load
from webkb_lab.features.discretizer import Discretizer
from webkb_lab.features.encoder import SentenceEncoder
from webkb_lab.features.field_terms import FieldTerms
from webkb_lab.features.hashing import StatelessTransformer
from webkb_lab.features.matrices import dense
from webkb_lab.features.page_features import PageFeatures
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.base import SparseClassifier
from webkb_lab.models.best.field_svm import FieldSVM
from webkb_lab.models.catalogue import MODELS, entry_for, make_model
from webkb_lab.models.folds import Kinship, site_groups
from webkb_lab.models.importing import import_named
from webkb_lab.models.label_sets import LabelSets
from webkb_lab.models.linear_weights import is_linear
from webkb_lab.models.weka.naive_bayes import NaiveBayes
from webkb_lab.page.table import text_column
from webkb_lab.page.terms.settings import DEFAULT, Extraction, as_settings
from webkb_lab.page.terms.steps import page_text

ModelLike: TypeAlias = str | BaseEstimator
Models: TypeAlias = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]
Steps: TypeAlias = list[tuple[str, Any]]
Result = TypeVar("Result")

PAGE_READERS = (PageVectorizer, StatelessTransformer)
_TABLE_READERS = (*PAGE_READERS, ColumnTransformer)
_TEXT_READERS = (CountVectorizer, HashingVectorizer)
_SPARSE, _DENSE, _TABLE, _TEXT = "sparse terms", "dense terms", "the table of pages", "their text"
# The thesis's tf-idf is so small that a classifier with a penalty learns next to nothing from it.
USUAL_WEIGHTING = "ltc"


@dataclass
class Candidate:
    """A model before it is fitted. `forms` has a pipeline for each input that it may take.

    There are several only where the estimator does not say; the first that works is then kept.
    """

    name: str
    forms: dict[str, Pipeline]
    is_own: bool = True

    @property
    def pipeline(self) -> Pipeline:
        return next(iter(self.forms.values()))

    @property
    def uses_links(self) -> bool:
        return not all(isinstance(form[0], PageVectorizer) for form in self.forms.values())

    @property
    def is_best(self) -> bool:
        return [type(step) for step in self.pipeline] == [PageFeatures, FieldSVM]

    def for_labels(self, labels: Iterable[str], hierarchy: bool = False) -> "Candidate":
        """If a page has several labels, the same model with a classifier for each."""
        if not are_several(labels) or isinstance(self.pipeline[-1], LabelSets):
            return self
        if hierarchy:
            raise InputError(
                "a page has one place in a topic tree, so it cannot have several labels"
            )
        forms = {
            given: Pipeline([*form.steps[:-1], (form.steps[-1][0], LabelSets(form[-1]))])
            for given, form in self.forms.items()
        }
        return replace(self, forms=forms)

    def attempt(self, work: Callable[[Pipeline], Result]) -> Result:
        """What `work` makes of the pipeline. A failure becomes one line that names the model."""
        if not self.is_own:
            return work(self.pipeline)
        errors, inputs_by_reason = [], dict[str, list[str]]()
        for given, form in self.forms.items():
            try:
                result = work(form)
            except (Exception, SystemExit) as error:
                errors.append(error)
                inputs_by_reason.setdefault(in_one_line(error), []).append(given)
            else:
                self.forms = {given: form}
                return result
        reasons = [f"on {' or '.join(inputs)}, {why}" for why, inputs in inputs_by_reason.items()]
        told = "; ".join(reasons if len(reasons) > 1 else inputs_by_reason)
        raise InputError(f"the model {self.name} failed: {told}") from errors[0]


def candidate(
    model: ModelLike | None,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
    encoder: str | None = None,
) -> Candidate:
    """One model with its options. A name in the catalogue refuses those that it cannot use."""
    if model is None:
        model = "encoder" if encoder else "hierarchical-svm" if hierarchy else "best"
    if isinstance(model, str) and ":" not in model:
        found = Candidate(model, {_TABLE: make_model(model, weighting, settings)}, is_own=False)
        return _with_encoder([found], encoder)[0]
    return candidates([model], weighting, settings, encoder)[0]


def _with_encoder(models: list[Candidate], encoder: str | None) -> list[Candidate]:
    forms = [form for model in models for form in model.forms.values()] if encoder else []
    readers = [form for form in forms if isinstance(form[0], SentenceEncoder)]
    if encoder and not readers:
        raise InputError("only the model encoder reads through an encoder; add --model encoder")
    for form in readers:
        form.steps[0] = (form.steps[0][0], clone(form[0]).set_params(model=str(encoder)))
    return models


def candidates(
    models: Models,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    encoder: str | None = None,
) -> list[Candidate]:
    """Several models. The options go to the bare classifiers among them.

    `main_text` also reaches those that read all the fields, such as `best`.
    """
    found, own_recipe, options = [], [], as_settings(settings)
    for name, estimator in named_models(models).items():
        steps, unused = _steps(estimator), options
        entry, is_bare = entry_for(steps[-1][1]), takes_recipe(estimator)
        if is_bare:
            terms = PageVectorizer(weighting or usual_weighting(estimator), settings)
            # This refuses a wrong option now, when the model cannot get the blame.
            terms.tokenise([])
            steps = _behind("vectorize", terms, steps)
        elif entry and not _has(estimator, *_TABLE_READERS, *_TEXT_READERS):
            steps = _behind("vectorize", entry.features(), steps)
        if isinstance(steps[0][1], PageFeatures | FieldTerms):
            _check_width(name, steps)
            if options.main_text:
                steps[0] = (steps[0][0], clone(steps[0][1]).set_params(main_text=True))
                unused = options.but(main_text=False)
        if not is_bare and (weighting or unused != DEFAULT):
            own_recipe.append(name)
        forms = {given: Pipeline(form) for given, form in _forms(steps, is_bare)}
        found.append(Candidate(name, forms))
    if own_recipe:
        warn(f"the extraction options do not reach {listing(own_recipe)}, with a recipe of its own")
    return _with_encoder(found, encoder)


def _forms(steps: Steps, is_bare: bool) -> Iterator[tuple[str, Steps]]:
    """Each input that the estimator may take, the likeliest first, with the steps that give it.

    A bare estimator's steps come behind the vectorizer that was made for it.
    """
    first, rest = steps[0][1], steps[1:]
    if isinstance(first, PageVectorizer):
        if not _refuses_sparse(rest[0][1]):
            yield _SPARSE, steps
        # Tags can promise too much: `PCA(0.9)` has the sparse one, and refuses sparse rows.
        if not all(isinstance(part, SparseClassifier) for part in parts_of(rest)):
            yield _DENSE, [steps[0], *_behind("densify", FunctionTransformer(dense), rest)]
        if is_bare and _has_users_code(rest[0][1]):
            yield _TABLE, rest
            yield _TEXT, _behind("read", FunctionTransformer(_texts), rest)
    elif _has(steps, *_TABLE_READERS):
        yield _TABLE, steps
    else:
        if _has_users_code(first) and not isinstance(first, _TEXT_READERS):
            yield _TABLE, steps
        yield _TEXT, _behind("read", FunctionTransformer(_texts), steps)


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


def takes_recipe(model: ModelLike) -> bool:
    """Whether it is a bare classifier, which gets the vectorizer that the options describe."""
    (estimator,) = named_models([model]).values()
    entry = entry_for(_steps(estimator)[-1][1])
    reads_pages = _has(estimator, *_TABLE_READERS, *_TEXT_READERS)
    return not reads_pages and (entry is None or entry.weighting is not None)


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


def parts_of(value: Any) -> list[Any]:
    """An estimator and all those inside it, also those that a search would try."""
    if isinstance(value, Mapping | list | tuple):
        items = value.values() if isinstance(value, Mapping) else value
        return [part for item in items for part in parts_of(item)]
    if isinstance(value, type) or not hasattr(value, "fit"):
        return []
    return [value, *parts_of(value.get_params(deep=False) if hasattr(value, "get_params") else [])]


def fresh_copy(estimator: Any, seed: int, labels: np.ndarray, sites: np.ndarray) -> Any:
    """An unfitted copy for pages with these labels and sites.

    Each part or inner splitter without a `random_state` of its own has the seed, and a splitter
    that needs groups has the sites.
    """
    copy = clone(estimator, safe=False)
    for part in parts_of(copy):
        splitter: Any = getattr(part, "cv", None)
        for unseeded in (part, splitter):
            if getattr(unseeded, "random_state", 0) is None:
                unseeded.random_state = seed
        if get_routing_for_object(splitter).consumes("split", ["groups"]):
            owners = Kinship(labels, sites, np.arange(len(sites))).owners
            part.cv = list(part.cv.split(labels, labels, site_groups(owners)))
    return copy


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


def _steps(estimator: Any) -> Steps:
    # A subclass of Pipeline may run its steps in a way of its own.
    if type(estimator) is not Pipeline:
        return [("classify", estimator)]
    return [
        (f"{name}-{inner}" if type(step) is Pipeline else name, part)
        for name, step in estimator.steps
        if step not in (None, "passthrough")
        for inner, part in _steps(step)
    ]


def _behind(name: str, step: Any, steps: Steps) -> Steps:
    return [(f"{name}_" if name in dict(steps) else name, step), *steps]


def _has(estimator: Any, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in parts_of(estimator))


def _has_users_code(step: Any) -> bool:
    """Such code seldom has tags, so it does not say what it takes."""
    libraries = {type(part).__module__.partition(".")[0] for part in parts_of(step)}
    return _has(step, FunctionTransformer) or not libraries <= {"sklearn", "webkb_lab"}


def _refuses_sparse(step: Any) -> bool:
    """By its tags. Those of a search or a stack only guess at what is inside it."""
    is_plain = len(parts_of(step)) == 1 and not _has_users_code(step)
    return is_plain and not get_tags(step).input_tags.sparse


def _texts(pages: pd.DataFrame) -> list[str]:
    return [page_text(html) for html in text_column(pages, "html")]


def _check_width(name: str, steps: Steps) -> None:
    """A weight for each of two billion hashed columns would fill the memory."""
    (_, reader), (_, second), *_ = steps
    if is_linear(second) or isinstance(second, SparseClassifier):
        raise InputError(
            f"the model {name} cannot take the two billion columns of {type(reader).__name__}; "
            "use PageFeatures with lab.BlockWeights() after it, which keeps those in use"
        )
