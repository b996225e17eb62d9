"""Fitting a lexicon or a forest with scikit-learn, and keeping only its arrays."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import Ridge

from webkb_lab.page.main.weights import Forest, Lexicon


def common_tokens(
    sites: Sequence[str], pages: Iterable[Iterable[Iterable[str]]], least: int
) -> Lexicon:
    """An unweighted lexicon of the tokens that at least so many sites use."""
    used: dict[str, set[str]] = {}
    for site, bags in zip(sites, pages, strict=True):
        used.setdefault(site, set()).update(*bags)
    counts = Counter(token for tokens in used.values() for token in tokens)
    tokens = sorted(t for t, count in counts.items() if count >= least and len(t) <= 30)
    return Lexicon(np.array(tokens), np.empty((len(tokens), 0)))


def ridge(rows: sparse.csr_matrix, y: np.ndarray, weights: np.ndarray, alpha: float) -> np.ndarray:
    """Without an intercept, so that unknown tokens say nothing."""
    used = weights > 0
    model = Ridge(alpha, fit_intercept=False, solver="sparse_cg", tol=1e-3)
    return model.fit(rows[used], y[used], weights[used]).coef_.astype(np.float32)


def boosted(rows: np.ndarray, y: np.ndarray, seed: int, **options: float) -> Forest:
    model = HistGradientBoostingClassifier(
        early_stopping=False, l2_regularization=10, random_state=seed, **options
    )
    model.fit(rows, y)
    inner = 2**model.max_depth - 1
    shape = (model.n_iter_, inner)
    features, thresholds = np.zeros(shape, np.uint16), np.full(shape, np.inf, np.float32)
    leaves = np.zeros((model.n_iter_, inner + 1), np.float32)
    for tree, (predictor,) in enumerate(model._predictors):
        waiting = [(0, 0)]
        for number, place in waiting:
            node = predictor.nodes[number]
            if node["is_leaf"]:
                while place < inner:
                    place = 2 * place + 1
                leaves[tree, place - inner] = node["value"]
            else:
                features[tree, place] = node["feature_idx"]
                thresholds[tree, place] = _rounded_down(node["num_threshold"])
                waiting += [(node["left"], 2 * place + 1), (node["right"], 2 * place + 2)]
    leaves[0] += model._baseline_prediction.item()
    forest = Forest(features, thresholds, leaves)
    if not np.allclose(
        forest.chances(rows[:999]), model.predict_proba(rows[:999])[:, 1], atol=1e-4
    ):
        raise RuntimeError("this scikit-learn stores its trees in another way")
    return forest


def _rounded_down(value: float) -> np.float32:
    near = np.float32(value)
    return np.nextafter(near, np.float32(-np.inf)) if near > value else near
