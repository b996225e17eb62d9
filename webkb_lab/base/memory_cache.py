"""Remembering work done on a page, so that folds and sweeps share it."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from webkb_lab.base import disk_cache

Result = TypeVar("Result")
Item = TypeVar("Item")
_MOST_WORDS = 500_000


def digest(*texts: str | bytes | memoryview) -> bytes:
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


class Codec(NamedTuple):
    """How a result becomes bytes for the store on disk, and comes back."""

    pack: Callable[[Any], bytes]
    unpack: Callable[[bytes], Any]


class Memo(Generic[Result]):
    """Results by key, the least recently used dropped once their sizes pass `capacity`.

    A key holds a digest of all that the result depends on, so no entry can go stale.
    """

    def __init__(
        self, size: Callable[[Result], int], capacity: int, codec: Codec | None = None
    ) -> None:
        self._codec, self._lock = codec, threading.Lock()
        # A result that is larger than all the room is kept alone.
        self._results: LRUCache[Hashable, Result]
        self._results = LRUCache(capacity, lambda result: min(size(result), capacity))

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if (result := self.peek(key)) is None:
            result = compute()
            with self._lock:
                self._results[key] = result
        return result

    def peek(self, key: Hashable) -> Result | None:
        with self._lock:
            return self._results.get(key)

    def get_all(
        self,
        keys: Sequence[bytes],
        items: Iterable[Item],
        compute: Callable[[Iterable[Item]], Iterable[Result]],
    ) -> list[Result]:
        """Each item's result, shared with other runs if the store on disk is on.

        `compute` gets the items whose keys are new, and gives their results in that order.
        """
        found = {key: result for key in keys if (result := self.peek(key)) is not None}
        codec = self._codec if disk_cache.is_on() else None
        if codec and (missing := [key for key in keys if key not in found]):
            found |= {key: codec.unpack(kept) for key, kept in disk_cache.read(missing).items()}
        if any(is_new := [key not in found for key in keys]):
            new = dict(zip(compress(keys, is_new), compute(compress(items, is_new)), strict=True))
            if codec:
                disk_cache.write({key: codec.pack(result) for key, result in new.items()})
            found |= new
        with self._lock:
            self._results.update(found.items())
        return [found[key] for key in keys]

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
