"""The estimators and splitters inside a model, and a copy of it that is ready to be fitted."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.metadata_routing import get_routing_for_object

from webkb_lab.corpus.duplicates import first_equal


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
            groups = np.where(sites == "", np.arange(len(sites)), first_equal(sites))
            part.cv = list(part.cv.split(labels, labels, groups))
    return copy
