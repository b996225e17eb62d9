"""Telling whether a finished run of a sweep would come out the same today."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from webkb_lab.base.disk_cache import code_digest
from webkb_lab.base.files import working_folders, write_text
from webkb_lab.base.memory_cache import digest
from webkb_lab.models.importing import INSTALLED
from webkb_lab.runs.notebooks import read_notebook
from webkb_lab.runs.opened import LOG, TREE, WRITTEN, state_of
from webkb_lab.runs.parameters import source_of


class Inputs:
    """What a notebook's runs depend on: its cells, its parameters, the libraries and all it read.

    Each run's record of those is a hidden file beside it.
    """

    def __init__(self, path: Path, out: Path) -> None:
        cells = read_notebook(path).cells
        self._code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        self._out, self._state_of = out.resolve(), cache(state_of)
        releases = sorted(one for at in INSTALLED for one in Path(at).glob("*.dist-info"))
        places = map(str, [path.resolve(), *working_folders(), *releases])
        self._fixed = digest(code_digest(), *places, *(cell.source for cell in cells)).hex()

    def key(self, parameters: Mapping[str, Any]) -> str:
        return digest(self._fixed, source_of(dict(parameters), "")).hex()

    def stamp(self, run: Path, parameters: Mapping[str, Any], log: Path) -> None:
        """Mark a saved run as finished. `log` is what its kernel noted."""
        noted = [json.loads(line) for line in log.read_bytes().splitlines()]
        # Another program, or a library that is not Python, may have read what the notebook names.
        unseen = [
            [path, TREE, state_of(Path(path), TREE)]
            for path in self._named(parameters)
            if not any(f"{seen}{os.sep}".startswith(f"{path}{os.sep}") for seen, *_ in noted)
        ]
        read = [entry for entry in noted + unseen if entry[1] != WRITTEN]
        write_text(record_of(run), json.dumps({"key": self.key(parameters), "read": read}))
        # A sweep inside a run of another sweep hands on what it read.
        if outer_log := os.environ.get(LOG):
            with Path(outer_log).open("a", encoding="utf-8") as file:
                file.write("".join(f"{json.dumps(entry)}\n" for entry in read))

    def finished(self, run: Path, key: str) -> NotebookNode | None:
        """The saved run, if it is whole and nothing that it depends on has changed."""
        try:
            record = json.loads(record_of(run).read_bytes())
            same = record["key"] == key and run.with_suffix(".html").is_file()
            same = same and all(
                self._state_of(Path(path), kind) == state for path, kind, state in record["read"]
            )
            return read_notebook(run) if same else None
        except (OSError, ValueError):
            return None

    def _named(self, parameters: Mapping[str, Any]) -> Iterator[str]:
        """The files and folders in quotes or on a shell line, but for those that hold the runs."""
        code = f"{self._code}\n{source_of(dict(parameters), '')}"
        quoted = [text for _, text in re.findall(r"""(["'])(.*?)\1""", code)]
        for word in {*quoted, *" ".join(re.findall(r"(?m)(?:^|=)\s*[!%](.*)", code)).split()}:
            path = Path(os.path.abspath(os.path.expanduser(word)))  # noqa: PTH100, PTH111
            holds_runs = self._out.is_relative_to(path) or Path.cwd().is_relative_to(path)
            if os.path.lexists(path) and not holds_runs and path.suffix != ".ipynb":
                yield str(path)


def record_of(run: Path) -> Path:
    return run.with_name(f".{run.stem}.json")
