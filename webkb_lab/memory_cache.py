"""Remembering work done on a page, so that folds and sweeps share it."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from webkb_lab import disk_cache
from webkb_lab.batches import batches

Result = TypeVar("Result")
Job = tuple[bytes, Callable[[], Result]]
_JOBS_A_BATCH = 64


def digest(*texts: str) -> bytes:
    """A short key that changes whenever any of the texts does."""
    state = hashlib.sha1(usedforsecurity=False)
    for text in texts:
        encoded = text.encode("utf-8", "surrogatepass")
        state.update(len(encoded).to_bytes(8))
        state.update(encoded)
    return state.digest()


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
        self._results: LRUCache[Hashable, Result] = LRUCache(capacity, size)

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if (result := self.peek(key)) is not None:
            return result
        result = compute()
        # A result that is larger than the whole capacity is not kept.
        with self._lock, suppress(ValueError):
            self._results[key] = result
        return result

    def peek(self, key: Hashable) -> Result | None:
        with self._lock:
            return self._results.get(key)

    def get_all(self, jobs: Iterable[Job[Result]]) -> list[Result]:
        """The result of each (key, computation), shared with other runs if the store is on."""
        return list(chain.from_iterable(map(self._get_batch, batches(jobs, _JOBS_A_BATCH))))

    def _get_batch(self, jobs: list[Job[Result]]) -> list[Result]:
        missing = [key for key, _ in jobs if key not in self._results]
        if not (missing and self._codec and disk_cache.is_on()):
            return [self.get(key, compute) for key, compute in jobs]
        stored = disk_cache.read(missing)
        results = {
            key: self.get(
                key, partial(self._codec.unpack, stored[key]) if key in stored else compute
            )
            for key, compute in jobs
        }
        disk_cache.write(
            {key: self._codec.pack(results[key]) for key in missing if key not in stored}
        )
        return [results[key] for key, _ in jobs]

    def __len__(self) -> int:
        return len(self._results)

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
