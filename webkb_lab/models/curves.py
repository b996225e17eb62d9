"""From a classifier's margin to the chance that its answer is right (after Platt, 1999).

A curve is the slope and intercept of a logistic function of the margin.
"""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, stdtrit

from webkb_lab.models.folds import FOLDS

LEAST_PAGES = 20
# How sure a cautious confidence is to be no higher than the true one.
_CAUTION = 0.9


def margins_of(leads: np.ndarray) -> np.ndarray:
    """The best score's lead is compressed, because Naive Bayes's can run into the hundreds."""
    return np.arcsinh(leads)


def fitted_curve(margins: np.ndarray, right: np.ndarray) -> np.ndarray:
    rows, targets = _rows(margins), _targets(right)

    def loss(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _losses(rows @ curve, targets), (expit(rows @ curve) - targets) @ rows

    # Between two classes that tie, the chance is a half at best.
    return minimize(loss, [0, 0], jac=True, bounds=[(0, None), (None, 0)]).x


def cautious_curves(
    curve: np.ndarray, margins: np.ndarray, right: np.ndarray, units: np.ndarray
) -> np.ndarray:
    """For some intercepts, the flattest curve that these pages do not rule out by its likelihood.

    They rule out less where the pages of one unit, such as a site, err together.
    """
    rows, targets, count = _rows(margins), _targets(right), max(len(set(units)), 2)
    fitted = expit(rows @ curve)
    together = (pd.Series(right - fitted).groupby(units).sum() ** 2).sum() * count / (count - 1)
    widening = max(1, together / (fitted @ (1 - fitted)))
    most = _losses(rows @ curve, targets) + widening * stdtrit(count - 1, _CAUTION) ** 2 / 2
    slopes, curves = curve[0] * np.linspace(0, 2, 201), [curve]
    for intercept in np.unique(np.minimum(curve[1] + np.linspace(-1, 1, 21), 0)):
        is_plausible = _losses(np.outer(slopes, margins) + intercept, targets) <= most
        curves += [np.array([slope, intercept]) for slope in slopes[is_plausible][:1]]
    return np.array(curves)


def chances(curves: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """By one curve, or by one for each margin."""
    return expit((_rows(margins) * curves).sum(axis=1))


def least_chances(curves: np.ndarray, margins: np.ndarray) -> np.ndarray:
    return expit((_rows(margins) @ curves.T).min(axis=1))


def with_enough(*choices: np.ndarray) -> np.ndarray:
    """The first choice of pages that has enough for a curve, or else the last."""
    return next((rows for rows in choices if rows.sum() >= LEAST_PAGES), choices[-1])


def cross_fitted(tests: pd.DataFrame, units: np.ndarray) -> np.ndarray:
    """Each test's confidence, by a curve that is fitted to the tests of other units."""
    margins, views = margins_of(tests["lead"].to_numpy()), tests["view"].to_numpy()
    right, parts = (tests["label"] == tests["predicted"]).to_numpy(), pd.factorize(units)[0] % FOLDS
    confidence = np.empty(len(tests))
    for part, view in set(zip(parts, views, strict=True)):
        used = with_enough((parts != part) & (views == view), parts != part)
        own = (parts == part) & (views == view)
        confidence[own] = chances(fitted_curve(margins[used], right[used]), margins[own])
    return confidence


def _targets(right: np.ndarray) -> np.ndarray:
    """Platt's softened ones keep a few pages, all of them right, from promising certainty."""
    hits, misses = right.sum(), (~right).sum()
    return np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))


def _losses(odds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.sum(np.logaddexp(0, odds) - targets * odds, axis=-1)


def _rows(margins: np.ndarray) -> np.ndarray:
    return np.column_stack([margins, np.ones(len(margins))])
