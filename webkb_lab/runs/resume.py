"""Telling whether a finished run of a sweep would come out the same today."""

import hashlib
import json
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from threading import Lock
from typing import Any

from nbformat import NotebookNode

from webkb_lab.corpus.load import NAMED, checksum, load, path_of
from webkb_lab.disk_cache import code_digest
from webkb_lab.errors import InputError
from webkb_lab.files import working_folders
from webkb_lab.memory_cache import digest
from webkb_lab.runs.notebooks import facts_of, read_notebook
from webkb_lab.runs.parameters import defaults_of, source_of
from webkb_lab.story.marks import MARK


class Inputs:
    """What a notebook's runs depend on.

    That is its cells and parameters, this package, the Python files beside it and in the working
    folder, the files and notebooks that its parameters name, and every corpus that it loads.
    """

    def __init__(self, path: Path, out: Path) -> None:
        notebook = read_notebook(path)
        self._defaults, self._out = defaults_of(notebook), out.resolve()
        self._folders = [path.parent, *working_folders()]
        modules = sorted({file for folder in self._folders for file in folder.glob("*.py")})
        cells = [cell.source for cell in notebook.cells]
        self._fixed = digest(code_digest(), *cells, *map(self._state, modules)).hex()
        self._checksums: dict[str, str] = {}
        self._lock = Lock()

    def key(self, parameters: Mapping[str, Any]) -> str:
        values = self._defaults | dict(parameters)
        named = [self._state(path) for path in self._paths_in(list(values.values()))]
        return digest(self._fixed, source_of(dict(parameters), ""), *named).hex()

    def stamp(self, executed: NotebookNode, key: str, sources_log: Path) -> None:
        lines = sources_log.read_text(encoding="utf-8").splitlines()
        sources = [json.loads(line) for line in dict.fromkeys(lines)]
        noted = [
            {"checksum": self._checksum(one)} | one if "file" in one else one for one in sources
        ]
        executed.metadata[MARK] = facts_of(executed) | {"inputs": key, "sources": noted}

    def finished(self, run: Path, key: str) -> NotebookNode | None:
        """The saved run, if it is whole and nothing that it depends on has changed."""
        try:
            notebook = read_notebook(run)
        except InputError:
            return None
        facts = facts_of(notebook)
        same = facts.get("inputs") == key and run.with_suffix(".html").is_file()
        same = same and all(self._checksum(one) == one["checksum"] for one in facts["sources"])
        return notebook if same else None

    def _checksum(self, source: Mapping[str, str]) -> str:
        if "file" in source:
            return self._state(Path(source["file"]))
        with self._lock, warnings.catch_warnings(action="ignore"):
            if (name := source["corpus"]) not in self._checksums:
                try:
                    self._checksums[name] = checksum(load(name, links=False))
                except InputError:
                    self._checksums[name] = "unreadable"
            return self._checksums[name]

    def _paths_in(self, value: Any) -> Iterator[Path]:
        if isinstance(value, list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                yield from self._paths_in(item)
        elif isinstance(value, str | Path) and value not in NAMED and Path(value).name:
            module = str(value).rpartition(":")[0].removesuffix(".py")
            names = [value, *([f"{module}.py", module.partition(".")[0]] if module else [])]
            paths = [path_of(value), *(path_of(at / n) for at in self._folders for n in names)]
            yield from sorted({path.resolve() for path in paths if path})

    def _state(self, path: Path) -> str:
        """A digest of a file's content, or of the names, sizes and times of a folder's files."""
        try:
            if path.suffix == ".ipynb":
                return digest(*(cell.source for cell in read_notebook(path).cells)).hex()
            if path.is_file():
                with path.open("rb") as file:
                    return hashlib.file_digest(file, "sha1").hexdigest()
            files = [
                f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}"
                for file in sorted(path.rglob("*"))
                if file.is_file() and file.suffix != ".pyc" and self._out not in file.parents
            ]
        except (OSError, InputError):
            return "unreadable"
        return digest(*files).hex()
