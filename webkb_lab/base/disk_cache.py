"""Work on pages kept on disk, so that separate runs share it.

It is on where `WEBKB_LAB_CACHE` names a folder, as it does in the runs of `sweep` and `reproduce`.
The file's name holds a digest of the code that fills it, and a key one of the page and settings,
so nothing in it can go stale. It only saves time: any failure counts as a miss.

This is not diskcache, which would unpickle whatever it found in a shared folder.
"""

import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from zlib import crc32

VARIABLE = "WEBKB_LAB_CACHE"
OFF = "off"
MAX_BYTES = 2_000_000_000
_LIBRARIES = ("beautifulsoup4", "pystemmer", "regex", "turbohtml")


def is_on() -> bool:
    return os.environ.get(VARIABLE, "") not in ("", OFF)


def read(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found = {}
    with suppress(sqlite3.Error, OSError), _database() as database:
        for key in keys:
            row = database.execute("SELECT value, crc FROM work WHERE key = ?", (key,)).fetchone()
            if row and isinstance(row[0], bytes) and crc32(key + row[0]) == row[1]:
                found[key] = row[0]
    return found


def write(values: Mapping[bytes, bytes]) -> None:
    rows = ((key, value, crc32(key + value)) for key, value in values.items())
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
