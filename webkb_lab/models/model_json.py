"""Fitted estimators as plain JSON values and arrays, and back.

Only the package's own classes are stored, so a file does not depend on scikit-learn's version.
The names of these classes and of their attributes are part of the model format.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError
from webkb_lab.features.discretizer import Discretizer
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.best.block_weights import BlockWeights
from webkb_lab.models.best.ratio_svm import RatioSVM
from webkb_lab.models.calibration import Calibration, Tests
from webkb_lab.models.catalogue import MODELS
from webkb_lab.models.hierarchy.hierarchical_svm import Node
from webkb_lab.models.hierarchy.topic_weights import TopicWeights
from webkb_lab.models.linear_weights import LinearWeights, is_linear, is_selector, linear_weights
from webkb_lab.models.weka.decision_tree import Tree
from webkb_lab.page.terms.settings import Extraction

# What a model is made of, beside the classifiers and features of the catalogue.
_PARTS = (
    BlockWeights, Calibration, Discretizer, Extraction, LinearWeights, Node, PageVectorizer,
    RatioSVM, Tests, TopicWeights, Tree,
)  # fmt: skip
_STEPS = (BlockWeights, Discretizer)
# What `set_output` leaves behind. A saved model passes matrices between its steps.
_OF_TABLES = ("_sklearn_output_config", "feature_names_in_")


def stored_classes() -> dict[str, type]:
    made = [make() for entry in MODELS.values() for make in (entry.classifier, entry.features)]
    ours = [type(one) for one in made if type(one).__module__.startswith("webkb_lab.")]
    return {kind.__name__: kind for kind in (*_PARTS, *ours)}


def check_saveable(name: str, pipeline: Pipeline) -> None:
    """Refuse a pipeline, fitted or not, that a model file could hold only as code."""
    *before, last = (step for _, step in pipeline.steps)
    stored = stored_classes().values()
    while is_linear(last) and before and is_selector(before[-1]):
        before.pop()
    obstacles = [] if type(last) in stored or is_linear(last) else [last]
    obstacles += [step for step in before[:1] if type(step) not in stored]
    obstacles += [step for step in before[1:] if type(step) not in _STEPS]
    if obstacles or not before:
        raise InputError(
            f"the model {name} cannot be saved: a model file holds no code, so no "
            f"{type((obstacles or [last])[0]).__name__}; use a linear classifier over the "
            "package's vectorizers, or evaluate this one without saving it"
        )


def stored_steps(name: str, fitted: Pipeline) -> list[tuple[str, Any]]:
    """The steps, with someone else's linear classifier, and any selection before it, as weights."""
    check_saveable(name, fitted)
    *steps, (last_name, last) = fitted.steps
    if type(last) in stored_classes().values() and not is_selector(steps[-1][1]):
        return fitted.steps
    weights = linear_weights(last)
    while is_selector(steps[-1][1]):
        weights.coef_ = steps.pop()[1].inverse_transform(weights.coef_)
    return [*steps, (last_name, weights)]


def encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """A value that JSON can hold. Numeric arrays go to `arrays`, and leave their number."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value).__module__.startswith("webkb_lab.") and type(value) in stored_classes().values():
        state = value._asdict() if hasattr(value, "_asdict") else vars(value)
        kept = {key: item for key, item in state.items() if key not in _OF_TABLES}
        return {"object": [type(value).__name__, encoded(kept, arrays)]}
    if isinstance(value, list | tuple):
        return [encoded(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"dict": {key: encoded(item, arrays) for key, item in value.items()}}
    if isinstance(value, frozenset):
        return {"set": sorted(value)}
    if isinstance(value, sparse.csr_matrix):
        return {"sparse": encoded([value.data, value.indices, value.indptr, value.shape], arrays)}
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "OU":
            return {"strings": value.tolist()}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    raise InputError(f"a model file cannot hold a {type(value).__name__}; use a name in MODELS")


def decoded(value: Any, arrays: list[np.ndarray]) -> Any:
    match value:
        case {"object": [name, state]}:
            return _rebuilt(name, decoded(state, arrays))
        case {"dict": dict(items)}:
            return {key: decoded(item, arrays) for key, item in items.items()}
        case {"set": items}:
            return frozenset(items)
        case {"sparse": parts}:
            *stored, shape = decoded(parts, arrays)
            return sparse.csr_matrix(tuple(stored), tuple(shape))
        case {"strings": items}:
            return np.array(items, dtype=object)
        case {"array": number}:
            return arrays[number]
        case list():
            return [decoded(item, arrays) for item in value]
    return value


def _rebuilt(name: str, state: dict[str, Any]) -> Any:
    if (kind := stored_classes().get(name)) is None:
        raise InputError(f"the model uses {name!r}, from a newer webkb-lab; upgrade to use it")
    if not issubclass(kind, BaseEstimator):
        return kind(**state)
    # A parameter that is newer than the file gets its class's value for it, or else its default.
    estimator = kind()
    newer = {key: getattr(kind, key) for key in vars(estimator) if hasattr(kind, key)}
    vars(estimator).update(newer | state)
    return estimator
