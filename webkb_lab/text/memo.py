"""Remembering work done on a page, so that folds and sweeps share it."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Result = TypeVar("Result")


def digest(*texts: str) -> bytes:
    """A short key that changes whenever any of the texts does."""
    state = hashlib.sha1(usedforsecurity=False)
    for text in texts:
        encoded = text.encode("utf-8", "surrogatepass")
        state.update(len(encoded).to_bytes(8) + encoded)
    return state.digest()


class Memo(Generic[Result]):
    """Results by key, the least recently used dropped once their sizes pass `capacity`.

    A key holds a digest of all that the result depends on, so no entry can go stale.
    """

    def __init__(self, size: Callable[[Result], int], capacity: int) -> None:
        self._results: OrderedDict[Hashable, Result] = OrderedDict()
        self._size, self._capacity, self._used = size, capacity, 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = compute()
        with self._lock:
            if key not in self._results:
                self._results[key] = result
                self._used += self._size(result)
            while self._used > self._capacity:
                self._used -= self._size(self._results.popitem(last=False)[1])
        return result

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
            self._used = 0
