"""DragPushing (Tan et al., 2005): mend class prototypes by the training pages that they get wrong.

The paper's exact update rules were not available, so these follow its idea: add a misclassified
page to its own class's sum, and take it from the predicted class's, down to zero at most.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled
from webkb_lab.base.errors import InputError


def refined(
    rows: sparse.csr_matrix,
    targets: np.ndarray,
    sums: np.ndarray,
    scores: Callable[[np.ndarray], np.ndarray],
    rounds: int,
    step: float,
    smoothing: float = 0.0,
) -> np.ndarray:
    """The sums of the round with the fewest training errors, which may be the unrefined ones.

    `scores` gives the rows' class scores under some sums. Within a round, pages are judged by
    multinomial Naive Bayes with that `smoothing`, or by cosine without any.
    """
    if rounds < 0 or not step > 0:
        raise InputError(f"rounds must be 0 or more and step above 0, not {rounds} and {step}")
    if rounds == 0:
        return sums
    best, least = sums, np.sum(scores(sums).argmax(axis=1) != targets)
    priors = np.log(np.bincount(targets))
    # Pages usually come class by class, and the last class would have the last word.
    random = np.random.default_rng(0)
    for _ in range(rounds):
        if least == 0:
            break
        sums, order = sums.copy(), random.permutation(len(targets))
        _round(rows.indptr, rows.indices, rows.data, targets, order, sums, priors, step, smoothing)
        if (errors := np.sum(scores(sums).argmax(axis=1) != targets)) < least:
            best, least = sums, errors
    return best


@compiled()
def _round(
    row_starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    sums: np.ndarray,
    priors: np.ndarray,
    step: float,
    smoothing: float,
) -> None:
    totals = sums.sum(axis=1) + smoothing * sums.shape[1]
    squares = (sums * sums).sum(axis=1)
    for row in order:
        entries = range(row_starts[row], row_starts[row + 1])
        scores = priors.copy() if smoothing else np.zeros(len(sums))
        for c in range(len(sums)):
            length = np.sqrt(max(squares[c], 1e-300))
            for at in entries:
                held = sums[c, columns[at]]
                weight = np.log((held + smoothing) / totals[c]) if smoothing else held / length
                scores[c] += values[at] * weight
        right, predicted = int(targets[row]), int(scores.argmax())
        if predicted == right:
            continue
        for at in entries:
            for c, change in ((right, step * values[at]), (predicted, -step * values[at])):
                old = sums[c, columns[at]]
                new = max(old + change, 0.0) if old >= 0 and values[at] > 0 else old + change
                sums[c, columns[at]] = new
                totals[c] += new - old
                squares[c] += new * new - old * old
