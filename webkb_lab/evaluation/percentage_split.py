"""WEKA's percentage split, with Java's random numbers."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from webkb_lab.base.errors import InputError


class JavaRandom:
    """The linear congruential generator that `java.util.Random` is specified to be."""

    _MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, 2**48 - 1

    def __init__(self, seed: int) -> None:
        self._state = (int(seed) ^ self._MULTIPLIER) & self._MASK

    def next_int(self, bound: int) -> int:
        """Uniform from 0 up to, but not including, `bound`."""
        while True:
            self._state = (self._state * self._MULTIPLIER + self._INCREMENT) & self._MASK
            bits = self._state >> 17
            if bound & (bound - 1) == 0:
                return (bound * bits) >> 31
            # A draw from the last, incomplete run of `bound` numbers would be biased.
            if bits - bits % bound + bound <= 2**31:
                return bits % bound


class PercentageSplit(BaseCrossValidator):
    """One shuffled, unstratified split: the same rows as WEKA's `-split-percentage` and `-s`."""

    def __init__(self, percent: float = 66, seed: int = 1) -> None:
        if not isinstance(percent, Real) or not 0 < float(percent) < 100:
            raise InputError(f"the train percent must be above 0 and below 100, not {percent!r}")
        if percent < 1:
            raise InputError(f"{percent:g} is a share and no percent; write {100 * percent:g}")
        self.percent: float = percent
        self.seed: int = seed

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the training rows and the test rows, each in shuffled order."""
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        order, random = list(range(rows)), JavaRandom(self.seed)
        for last in range(rows - 1, 0, -1):
            other = random.next_int(last + 1)
            order[last], order[other] = order[other], order[last]
        # Java rounds halves up, where Python rounds them to even.
        cut = math.floor(rows * self.percent / 100 + 0.5)
        if not 0 < cut < rows:
            raise InputError(
                f"a {self.percent:g}% split of {rows} pages leaves one side empty; "
                "use more pages or a percent nearer 50"
            )
        yield np.array(order[:cut]), np.array(order[cut:])

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1
