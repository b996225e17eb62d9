"""Remembering work done on a page, so that folds and sweeps share it."""

import hashlib
import struct
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from webkb_lab.base import disk_cache
from webkb_lab.base.batches import batches

Result = TypeVar("Result")
Job = tuple[bytes, Callable[[], Result]]
Finish = Callable[[list[Any]], list[Result]]
_MOST_WORDS = 500_000
_SECONDS = struct.Struct("<d")
_spared = 0.0


def uncached_clock() -> float:
    """Seconds that also pass for what `get_all` looks up, by as many as it first took."""
    return perf_counter() + _spared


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
        self._results: LRUCache[Hashable, tuple[Result, float]]
        self._results = LRUCache(capacity, lambda entry: size(entry[0]))

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if (result := self.peek(key)) is None:
            self._keep({key: ((result := compute()), 0.0)})
        return result

    def peek(self, key: Hashable) -> Result | None:
        with self._lock:
            return self._results.get(key, (None,))[0]

    def get_all(
        self, jobs: Iterable[Job[Any]], finish: Finish[Result] = list, at_once: int = 64
    ) -> list[Result]:
        """The result of each (key, computation), shared with other runs if the store is on.

        `finish` makes results of what several computations gave, where that is quicker at once.
        """
        found = (self._get_batch(batch, finish) for batch in batches(jobs, at_once))
        return list(chain.from_iterable(found))

    def _get_batch(self, jobs: list[Job[Any]], finish: Finish[Result]) -> list[Result]:
        global _spared
        with self._lock:
            known = {key: found for key, _ in jobs if (found := self._results.get(key))}
        missing = {key: compute for key, compute in jobs if key not in known}
        codec = self._codec if missing and disk_cache.is_on() else None
        new = {}
        if codec:
            for key, kept in disk_cache.read([*missing]).items():
                new[key] = codec.unpack(kept[_SECONDS.size :]), _SECONDS.unpack_from(kept)[0]
        _spared += sum(seconds for _, seconds in (known | new).values())
        if left := [key for key in missing if key not in new]:
            start = perf_counter()
            results = dict(zip(left, finish([missing[key]() for key in left]), strict=True))
            seconds = (perf_counter() - start) / len(left)
            new |= {key: (result, seconds) for key, result in results.items()}
            if codec:
                cost = _SECONDS.pack(seconds)
                disk_cache.write({key: cost + codec.pack(results[key]) for key in left})
        self._keep(new)
        return [(new.get(key) or known[key])[0] for key, _ in jobs]

    def _keep(self, results: Mapping[Any, tuple[Result, float]]) -> None:
        with self._lock:
            for key, result in results.items():
                if self._results.getsizeof(result) <= self._results.maxsize:
                    self._results[key] = result

    def __len__(self) -> int:
        return len(self._results)

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
