"""Remembering work done on a page, so that folds and sweeps share it."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

Result = TypeVar("Result")
_MOST_WORDS = 500_000


def digest(*texts: str | bytes) -> bytes:
    """A short key that changes whenever any of the texts does."""
    state = hashlib.sha1(usedforsecurity=False)
    for text in texts:
        encoded = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
        state.update(len(encoded).to_bytes(8))
        state.update(encoded)
    return state.digest()


class WordTable(dict[str, str]):
    """A function of words, computed once for each. It is twice as quick as `lru_cache`."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, word: str) -> str:
        if len(self) >= _MOST_WORDS:
            self.clear()
        found = self[word] = self._function(word)
        return found


class Memo(Generic[Result]):
    """Results by key, the least recently used dropped once their sizes pass `capacity`.

    A key holds a digest of all that the result depends on, so no entry can go stale.
    """

    def __init__(self, size: Callable[[Result], int], capacity: int) -> None:
        self._lock = threading.Lock()
        # A result that is larger than all the room is kept alone.
        self._results: LRUCache[Hashable, Result]
        self._results = LRUCache(capacity, lambda result: min(size(result), capacity))

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if (result := self.peek(key)) is None:
            self.keep(key, result := compute())
        return result

    def peek(self, key: Hashable) -> Result | None:
        with self._lock:
            return self._results.get(key)

    def keep(self, key: Hashable, result: Result) -> None:
        with self._lock:
            self._results[key] = result

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
