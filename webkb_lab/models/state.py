"""Fitted estimators as plain JSON values and arrays, and back.

Only the package's own classes are stored, so a file does not depend on scikit-learn's version.
The names of these classes and of their attributes are part of the model format.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from webkb_lab.errors import InputError
from webkb_lab.models.block_weights import BlockWeights
from webkb_lab.models.c45 import C45
from webkb_lab.models.calibration import Calibration
from webkb_lab.models.centroid import Centroid
from webkb_lab.models.field_svm import FieldSVM
from webkb_lab.models.hierarchical_svm import HierarchicalSVM, Node
from webkb_lab.models.multinomial import MultinomialBayes
from webkb_lab.models.naive_bayes import NaiveBayes
from webkb_lab.models.neighbours import Neighbours
from webkb_lab.models.ratio_svm import RatioSVM
from webkb_lab.models.svm import LinearSVM
from webkb_lab.models.topic_weights import TopicWeights
from webkb_lab.models.tree import Tree
from webkb_lab.models.winnow import Winnow
from webkb_lab.text.features import PageFeatures
from webkb_lab.text.field_terms import FieldTerms
from webkb_lab.text.settings import Extraction
from webkb_lab.text.vectorizer import PageVectorizer

_CLASSES: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        BlockWeights, C45, Calibration, Centroid, Extraction, FieldSVM, FieldTerms,
        HierarchicalSVM, LinearSVM, MultinomialBayes, NaiveBayes, Neighbours, Node, PageFeatures,
        PageVectorizer, RatioSVM, TopicWeights, Tree, Winnow,
    )
}  # fmt: skip


def encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """A value that JSON can hold. Numeric arrays go to `arrays`, and leave their number."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if _CLASSES.get(type(value).__name__) is type(value):
        state = value._asdict() if hasattr(value, "_asdict") else vars(value)
        return {"object": [type(value).__name__, encoded(state, arrays)]}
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
    if name not in _CLASSES:
        raise InputError(f"the model uses {name!r}, from a newer webkb-lab; upgrade to use it")
    if not issubclass(_CLASSES[name], BaseEstimator):
        return _CLASSES[name](**state)
    # A parameter that was added after the file was written keeps its default.
    estimator = _CLASSES[name]()
    vars(estimator).update(state)
    return estimator
