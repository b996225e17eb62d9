"""From a classifier's margin to the chance that its answer is right (after Platt, 1999).

A curve is the slope and intercept of a logistic function of the margin.
"""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit, stdtrit

from webkb_lab.models.folds import FOLDS

LEAST_PAGES = 20
# How sure a cautious confidence is to be no higher than the true one.
_CAUTION = 0.9


def margins_of(leads: np.ndarray) -> np.ndarray:
    """The best score's lead is compressed, because Naive Bayes's can run into the hundreds."""
    return np.arcsinh(leads)


def fitted_curve(margins: np.ndarray, right: np.ndarray) -> np.ndarray:
    # Platt's softened targets keep a few pages, all of them right, from promising certainty.
    hits, misses = right.sum(), (~right).sum()
    targets, rows = np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2)), _rows(margins)

    def loss(curve: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ curve
        value = -np.sum(targets * log_expit(odds) + (1 - targets) * log_expit(-odds))
        return value, (expit(odds) - targets) @ rows

    # Between two classes that tie, the chance is a half at best.
    return minimize(loss, [0, 0], jac=True, bounds=[(0, None), (None, 0)]).x


def doubt_of(
    curve: np.ndarray, margins: np.ndarray, right: np.ndarray, units: np.ndarray
) -> np.ndarray:
    """The covariance of a curve that was fitted to these pages, scaled for caution.

    It is widened as far as the pages of one unit, such as a site, err together.
    """
    rows, count = _rows(margins), max(len(set(units)), 2)
    fitted = expit(rows @ curve)
    covariance = np.linalg.pinv((rows.T * fitted * (1 - fitted)) @ rows)
    errors = right - fitted
    together = (pd.Series(errors).groupby(units).sum() ** 2).sum() * count / (count - 1)
    widening = max(1, together / (errors @ errors))
    return covariance * widening * stdtrit(count - 1, _CAUTION) ** 2


def chances(curves: np.ndarray, margins: np.ndarray, doubt: np.ndarray | None = None) -> np.ndarray:
    """By one curve, or by one for each margin. With a doubt, these are the cautious chances."""
    rows = _rows(margins)
    odds = (rows * curves).sum(axis=1)
    if doubt is not None:
        odds -= np.sqrt(np.abs((rows @ doubt * rows).sum(axis=1)))
    return expit(odds)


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


def _rows(margins: np.ndarray) -> np.ndarray:
    return np.column_stack([margins, np.ones(len(margins))])
