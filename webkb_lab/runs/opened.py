"""Noting, inside the kernel of a run, each file and folder that it reads, and the state of it."""

import hashlib
import json
import os
import sys
from contextlib import suppress
from functools import wraps
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from webkb_lab.base import disk_cache
from webkb_lab.base.memory_cache import digest
from webkb_lab.models.importing import INSTALLED

# Names the file that gets a line of JSON for each: its path, its kind and its state.
LOG = "WEBKB_LAB_OPENED_LOG"
FILE, NAMES, TREE, WRITTEN, NETWORK = "file", "names", "tree", "written", "network"
_UNASKED_FOR = {"__pycache__", ".ipynb_checkpoints"}


def state_of(path: Path, kind: str) -> str:
    """A digest of a file's content, a folder's names, or the sizes and times of all under it."""
    with suppress(OSError, ValueError):
        if kind == NAMES:
            return digest(*sorted({one.name for one in path.iterdir()} - _UNASKED_FOR)).hex()
        if kind == TREE and path.is_dir():
            files = {file: file.stat() for file in sorted(path.rglob("*")) if file.is_file()}
            return digest(*(f"{f} {s.st_size} {s.st_mtime_ns}" for f, s in files.items())).hex()
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha1").hexdigest()
    return "absent"


class Watcher:
    """An audit hook. It takes each state before the read, so that an edit in mid-run counts."""

    def __init__(self, log: Path) -> None:
        self._log = log.open("a", encoding="utf-8", buffering=1)
        cache = Path(os.environ[disk_cache.VARIABLE]).expanduser().absolute()
        self._seen = {str(cache)}
        self._ignored = (*INSTALLED, str(cache / "work-"), "/proc/", "/sys/", "/dev/")

    def start(self) -> None:
        import pyarrow.parquet as pq

        # Arrow opens files without telling Python.
        @wraps(read_table := pq.read_table)
        def noting(source: Any, *arguments: Any, **options: Any) -> Any:
            self._note(source, TREE)
            return read_table(source, *arguments, **options)

        pq.read_table = noting
        sys.addaudithook(self._heard)

    def _heard(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            is_written = arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
            self._note(arguments[0], WRITTEN if is_written else FILE)
        elif event == "sqlite3.connect":
            self._note(arguments[0], FILE)
        elif event == "os.rename":
            self._note(arguments[1], WRITTEN)
        elif event in ("os.listdir", "os.scandir"):
            # Every import lists the working folder, and minds only the file that it then opens.
            if "importlib" not in sys._getframe(1).f_globals.get("__name__", ""):
                self._note(arguments[0] or ".", NAMES)
        elif event == "tempfile.mkdtemp":
            self._ignored += (os.fsdecode(arguments[0]),)
        elif event == "socket.connect":
            self._note(NETWORK, NETWORK)

    def _note(self, name: Any, kind: str) -> None:
        if not isinstance(name, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100 (Path's keeps `..`)
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = source_from_cache(path)
        if path not in self._seen and not f"{path}{os.sep}".startswith(self._ignored):
            self._seen.add(path)
            state = "" if kind in (WRITTEN, NETWORK) else state_of(Path(path), kind)
            self._log.write(f"{json.dumps([path, kind, state])}\n")
