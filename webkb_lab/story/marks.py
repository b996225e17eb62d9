"""Finding the outputs that `story` marked in an executed notebook."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from webkb_lab.base.errors import WARNING_MARK

# Every notebook imports this module, and nbformat takes seconds to import.
if TYPE_CHECKING:
    from nbformat import NotebookNode

MARK = "webkb_lab"


def role_of(output: NotebookNode) -> str | None:
    return output.get("metadata", {}).get(MARK, {}).get("role")


def marked(notebook: NotebookNode, role: str) -> Iterator[NotebookNode]:
    """The outputs that `story` gave this role."""
    for cell in notebook.cells:
        yield from (output for output in cell.get("outputs", []) if role_of(output) == role)


def recorded(notebook: NotebookNode) -> dict[str, pd.DataFrame]:
    """The tables that the notebook passed to `record`, by name."""
    tables: dict[str, list[pd.DataFrame]] = {}
    for output in marked(notebook, "data"):
        marks = output.metadata[MARK]
        tables.setdefault(marks["name"], []).append(pd.DataFrame(**json.loads(marks["data"])))
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}


def warnings_of(notebook: NotebookNode) -> list[str]:
    """What the notebook's cells warned of, each once."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    lines = "".join(output.text for output in outputs if output.get("name") == "stderr").split("\n")
    found = (line.removeprefix(WARNING_MARK) for line in lines if line.startswith(WARNING_MARK))
    return list(dict.fromkeys(found))
