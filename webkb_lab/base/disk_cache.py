"""Work on pages kept on disk, so that separate runs share it.

The disk is used where `WEBKB_LAB_CACHE` names a folder, as in the runs of `sweep` and `reproduce`.
The file's name holds a digest of the code that fills it, and a key one of the page and settings,
so nothing in it can go stale. It only saves time: any failure counts as a miss.

This is not diskcache, which would unpickle whatever it found in a shared folder.
"""

import hashlib
import os
import sqlite3
import struct
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from itertools import compress
from pathlib import Path
from time import perf_counter
from typing import Generic, TypeVar
from zlib import crc32

from webkb_lab.base.memory_cache import Memo

VARIABLE = "WEBKB_LAB_CACHE"
OFF = "off"
MAX_BYTES = 2_000_000_000
_LIBRARIES = ("beautifulsoup4", "pystemmer", "regex", "turbohtml")
_SELECT = "SELECT value, crc FROM work WHERE key = ?"
_SECONDS = struct.Struct("<d")
_spared = 0.0
Result = TypeVar("Result")
Item = TypeVar("Item")


def uncached_clock() -> float:
    """Seconds that also pass for what a `Store` looks up, by as many as that first took."""
    return perf_counter() + _spared


class Store(Generic[Result]):
    """A `Memo` of each page's features, which it also keeps on disk, as the bytes of `pack`."""

    def __init__(
        self,
        size: Callable[[Result], int],
        capacity: int,
        pack: Callable[[Result], bytes],
        unpack: Callable[[bytes], Result],
    ) -> None:
        self.memo: Memo[tuple[Result, float]] = Memo(lambda entry: size(entry[0]), capacity)
        self._pack, self._unpack = pack, unpack

    def get_all(
        self,
        keys: Sequence[bytes],
        items: Iterable[Item],
        compute: Callable[[Iterable[Item]], Iterable[Result]],
    ) -> list[Result]:
        """`compute` gets the items whose keys are new, and gives their results in that order."""
        global _spared
        found = {key: entry for key in keys if (entry := self.memo.peek(key))}
        for key, kept in _read([key for key in keys if key not in found]):
            found[key] = self._unpack(kept[_SECONDS.size :]), _SECONDS.unpack_from(kept)[0]
        _spared += sum(seconds for _, seconds in found.values())
        if any(is_new := [key not in found for key in keys]):
            start = perf_counter()
            new = dict(zip(compress(keys, is_new), compute(compress(items, is_new)), strict=True))
            seconds = (perf_counter() - start) / len(new)
            found |= {key: (result, seconds) for key, result in new.items()}
            _write((key, _SECONDS.pack(seconds) + self._pack(new[key])) for key in new)
        for key, entry in found.items():
            self.memo.keep(key, entry)
        return [found[key][0] for key in keys]


def _is_on() -> bool:
    return os.environ.get(VARIABLE, "") not in ("", OFF)


def _read(keys: Sequence[bytes]) -> Iterator[tuple[bytes, bytes]]:
    if keys and _is_on():
        with suppress(sqlite3.Error, OSError), _database() as database:
            for key in keys:
                for value, crc in database.execute(_SELECT, (key,)):
                    if isinstance(value, bytes) and crc32(key + value) == crc:
                        yield key, value


def _write(values: Iterable[tuple[bytes, bytes]]) -> None:
    rows = ((key, value, crc32(key + value)) for key, value in values)
    if _is_on():
        with suppress(sqlite3.Error, OSError), _database() as database, database:
            database.executemany("INSERT OR REPLACE INTO work VALUES (?, ?, ?)", rows)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    folder = Path(os.environ[VARIABLE]).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"work-{code_digest()}.sqlite"
    for file in folder.glob(f"work-{'[0-9a-f]' * 16}.sqlite"):
        if file != path or file.stat().st_size > MAX_BYTES:
            file.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS work (key BLOB PRIMARY KEY, value BLOB, crc)")
        yield database


@cache
def code_digest() -> str:
    state = hashlib.sha256(" ".join([sys.version, *map(version, _LIBRARIES)]).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        state.update(source.read_bytes())
    return state.hexdigest()[:16]
