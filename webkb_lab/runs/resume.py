"""Telling whether a finished run of a sweep would come out the same today.

Beside each run lies a hidden record. The run's kernel adds a line of JSON for each file or folder
that it uses: the path, the kind of use, and the state that it found. Once the run is saved, a last
line holds a digest of its code, its parameters and the installed packages.
"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from webkb_lab.base import disk_cache
from webkb_lab.base.files import working_folders
from webkb_lab.base.memory_cache import digest
from webkb_lab.models.importing import INSTALLED

# The environment variable that names the record to a kernel.
RECORD = "WEBKB_LAB_RUN_RECORD"
_FILE, _NAMES, _TREE, _WRITTEN, _NETWORK = "file", "names", "tree", "written", "network"
_UNASKED_FOR = {"__pycache__", ".ipynb_checkpoints"}


def _state_of(path: Path, kind: str) -> str:
    """A digest of a file's content, a folder's names, or the sizes and times of all under it."""
    with suppress(OSError, ValueError):
        if kind == _NAMES:
            return digest(*sorted({one.name for one in path.iterdir()} - _UNASKED_FOR)).hex()
        if kind == _TREE and path.is_dir():
            files = {file: file.stat() for file in sorted(path.rglob("*")) if file.is_file()}
            return digest(*(f"{f} {s.st_size} {s.st_mtime_ns}" for f, s in files.items())).hex()
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha1").hexdigest()
    return "absent"


def _line(path: str, kind: str) -> str:
    # No state is ever empty, so a run that used the network is always repeated.
    state = "" if kind in (_WRITTEN, _NETWORK) else _state_of(Path(path), kind)
    return f"{json.dumps([path, kind, state])}\n"


class Records:
    """The records of one notebook's runs. A run's `parameters` are given as code."""

    def __init__(self, path: Path, cells: list[Any], out: Path) -> None:
        self._code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        self._out, self._state_of = out.resolve(), cache(_state_of)
        releases = sorted(one for at in INSTALLED for one in Path(at).glob("*.dist-info"))
        places = map(str, [path.resolve(), *working_folders(), *releases])
        self._fixed = digest(disk_cache.code_digest(), *places, *(cell.source for cell in cells))

    def is_current(self, run: Path, parameters: str) -> bool:
        """Whether the saved run is whole, and nothing that it depends on has changed."""
        try:
            *lines, last = self._record(run).read_text(encoding="utf-8").splitlines()
            read = [use for use in map(json.loads, lines) if use[1] != _WRITTEN]
        except (OSError, ValueError):
            return False
        return (
            last == digest(self._fixed, parameters).hex()
            and all(run.with_suffix(end).is_file() for end in (".ipynb", ".html"))
            and all(self._state_of(Path(path), kind) == state for path, kind, state in read)
        )

    @contextmanager
    def recording(self, run: Path, parameters: str) -> Iterator[dict[str, str]]:
        """Around the making and saving of a run. It yields the variables for the kernel."""
        record = self._record(run)
        record.unlink(missing_ok=True)
        yield {RECORD: str(record)}
        lines = record.read_text(encoding="utf-8").splitlines(keepends=True)
        seen = [Path(json.loads(line)[0]) for line in lines]
        # Another program, or a library that is not Python, may have read what the notebook names.
        for path in self._named(f"{self._code}\n{parameters}"):
            if not any(one.is_relative_to(path) for one in seen):
                lines.append(_line(str(path), _TREE))
        record.write_text("".join(lines) + digest(self._fixed, parameters).hex(), encoding="utf-8")
        # A sweep inside a run of another sweep hands on what it read.
        if RECORD in os.environ:
            with Path(os.environ[RECORD]).open("a", encoding="utf-8") as outer:
                outer.write("".join(lines))

    def _record(self, run: Path) -> Path:
        return self._out / f".{run.stem}.jsonl"

    def _named(self, code: str) -> Iterator[Path]:
        """The files and folders in quotes or on a shell line, but for those that hold the runs."""
        quoted = [text for _, text in re.findall(r"""(["'])(.*?)\1""", code)]
        for word in {*quoted, *" ".join(re.findall(r"(?m)(?:^|=)\s*[!%](.*)", code)).split()}:
            path = Path(os.path.abspath(os.path.expanduser(word)))  # noqa: PTH100, PTH111
            holds_runs = self._out.is_relative_to(path) or Path.cwd().is_relative_to(path)
            if os.path.lexists(path) and not holds_runs and path.suffix != ".ipynb":
                yield path


class Watcher:
    """The kernel's audit hook. It takes each state before the read, so a mid-run edit counts."""

    def __init__(self, record: Path) -> None:
        self._record = record.open("a", encoding="utf-8", buffering=1)
        shared = Path(os.environ[disk_cache.VARIABLE]).expanduser().absolute()
        self._seen = {str(shared)}
        self._ignored = (*INSTALLED, str(shared / "work-"), "/proc/", "/sys/", "/dev/")

    def start(self) -> None:
        import pyarrow.parquet as pq

        # Arrow opens files without telling Python.
        @wraps(read_table := pq.read_table)
        def noting(source: Any, *arguments: Any, **options: Any) -> Any:
            self._note(source, _TREE)
            return read_table(source, *arguments, **options)

        pq.read_table = noting
        sys.addaudithook(self._heard)

    def _heard(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            is_written = arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
            self._note(arguments[0], _WRITTEN if is_written else _FILE)
        elif event == "sqlite3.connect":
            self._note(arguments[0], _FILE)
        elif event == "os.rename":
            self._note(arguments[1], _WRITTEN)
        elif event in ("os.listdir", "os.scandir"):
            # Every import lists the working folder, and minds only the file that it then opens.
            if "importlib" not in sys._getframe(1).f_globals.get("__name__", ""):
                self._note(arguments[0] or ".", _NAMES)
        elif event == "tempfile.mkdtemp":
            self._ignored += (os.fsdecode(arguments[0]),)
        elif event == "socket.connect":
            self._note(_NETWORK, _NETWORK)

    def _note(self, name: Any, kind: str) -> None:
        if not isinstance(name, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100 (Path's keeps `..`)
        with suppress(ValueError):
            path = source_from_cache(path) if path.endswith(".pyc") else path
        if path not in self._seen and not f"{path}{os.sep}".startswith(self._ignored):
            self._seen.add(path)
            self._record.write(_line(path, kind))
