"""The weights that turn a page's search features into its score, and how they are learned."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.base.files import PathLike, write_text
from webkb_lab.base.inputs import read_text
from webkb_lab.base.outputs import Kind, kind_of
from webkb_lab.page.table import FIELDS

FEATURES = [*FIELDS, "pagerank"]
# Set by hand: a match in a name for the page is worth about as much as one in its text.
DEFAULT_WEIGHTS = dict(zip(FEATURES, [0.5, 1, 0.3, 0.2, 1, 0.7, 0.05], strict=True))
FORMAT, FORMAT_VERSION = "webkb-lab ranker", 1
# Turns a difference of scores into the log-odds that the pair is in the right order.
_SHARPNESS = 8
# The default weights count for as much as a few queries, so that one judgment cannot upset them.
_PRIOR = 1.0


@dataclass(frozen=True)
class Ranker:
    """A weight for BM25 on each of the six fields, and for the logarithm of PageRank."""

    weights: Mapping[str, float] = field(default_factory=DEFAULT_WEIGHTS.copy)

    def __post_init__(self) -> None:
        for name, weight in self.weights.items():
            check_choice("search feature", name, FEATURES)
            if not isinstance(weight, int | float) or not np.isfinite(weight):
                raise InputError(f"the weight of {name} must be a number, not {weight!r}")

    @property
    def vector(self) -> np.ndarray:
        return np.array([self.weights.get(name, 0) for name in FEATURES], float)

    def save(self, path: PathLike) -> None:
        stored = {"format": FORMAT, "version": FORMAT_VERSION, "weights": dict(self.weights)}
        text = json.dumps(stored, indent=2) + "\n"
        write_text(path, text, updating=kind_of(path) == Kind.RANKER, kind=Kind.RANKER)


def load_ranker(path: PathLike) -> Ranker:
    """The ranker in a file that `Ranker.save` wrote."""
    text = read_text(path)
    try:
        stored = json.loads(text)
        is_newer, weights = stored["version"] > FORMAT_VERSION, dict(stored["weights"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is not a ranker; make one with webkb-lab ranker") from error
    if is_newer:
        raise InputError(f"{path} was written by a newer webkb-lab; upgrade to use it")
    return Ranker(weights)


def fit_ranker(queries: Iterable[np.ndarray]) -> Ranker:
    """Pairwise logistic regression, with no weight below zero.

    Each query gives rows of a better page's features minus a worse one's, and counts once.
    """
    found = [pairs for pairs in queries if len(pairs)]
    if not found:
        raise InputError(
            "the judgments give nothing to learn from: no relevant page has a word of its query "
            "and a less relevant rival; check the queries, and judge more of them"
        )
    leads = _SHARPNESS * np.concatenate(found)
    shares = np.concatenate([np.full(len(pairs), 1 / len(pairs)) for pairs in found])
    start = Ranker().vector

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, moved = leads @ weights, weights - start
        value = _PRIOR * moved @ moved - shares @ log_expit(odds)
        return value, 2 * _PRIOR * moved - (shares * expit(-odds)) @ leads

    weights = minimize(loss, start, jac=True, bounds=[(0, None)] * len(start)).x
    return Ranker(dict(zip(FEATURES, weights.round(4).tolist(), strict=True)))
