"""A notebook's parameters, and values for them given as text."""

import ast
import json
import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from webkb_lab.errors import InputError, check_choice
from webkb_lab.files import PathLike, bundled

_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def find_notebook(name: PathLike) -> Path:
    """A notebook's path, or a bundled notebook by its name, such as `table` or `02-table.ipynb`."""
    path = Path(name)
    if path.is_file():
        return path
    shipped = {path.stem.partition("-")[2]: path for path in bundled_notebooks()}
    for short, candidate in shipped.items():
        if str(name) in (short, candidate.stem, candidate.name):
            return candidate
    raise InputError(f"there is no notebook {name}; give a path, or one of {', '.join(shipped)}")


def bundled_notebooks() -> list[Path]:
    return sorted(bundled("notebooks").glob("*.ipynb"))


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(
            f"{path} is damaged or is not a notebook; save it from JupyterLab"
        ) from error


def defaults_of(notebook: NotebookNode) -> dict[str, Any]:
    """The names set in the cell tagged `parameters`. A computed default counts as None."""
    from IPython.core.inputtransformer2 import TransformerManager

    defaults: dict[str, Any] = {}
    for cell in notebook.cells:
        if "parameters" not in cell.metadata.get("tags", []):
            continue
        try:
            statements = ast.parse(TransformerManager().transform_cell(cell.source)).body
        except SyntaxError as error:
            raise InputError(
                f"the notebook's parameters cell is not Python: {error.msg}"
            ) from error
        for statement in statements:
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                target = (
                    statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
                )
                if isinstance(target, ast.Name):
                    defaults[target.id] = None
                    with suppress(ValueError):
                        defaults[target.id] = ast.literal_eval(statement.value)
    return defaults


def check_names(names: Iterable[str], defaults: dict[str, Any]) -> None:
    for name in names:
        if not defaults:
            raise InputError("the notebook has no cell tagged `parameters`; add that tag to one")
        check_choice("parameter", name, defaults)


def parse_grid(options: Iterable[str], defaults: dict[str, Any]) -> dict[str, list[Any]]:
    """`NAME=A,B` options as lists of values, each of the type that the parameter's default has."""
    grid: dict[str, list[Any]] = {}
    for option in options:
        name, equals, values = (part.strip() for part in option.partition("="))
        if not equals or not values:
            raise InputError(f"-p {option} has no values; write -p NAME=A,B")
        check_names([name], defaults)
        grid.setdefault(name, []).extend(
            _typed(name, text, defaults[name]) for text in _split_values(values)
        )
    return grid


def _split_values(text: str) -> list[str]:
    """Split at commas outside brackets, so that a list such as `[1,2]` is one value."""
    values, depth = [""], 0
    for character in text:
        depth += (character in "[{") - (character in "]}")
        if character == "," and depth <= 0:
            values.append("")
        else:
            values[-1] += character
    return [value.strip() for value in values if value.strip()]


def _typed(name: str, text: str, default: Any) -> Any:
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        if text.lower() not in _BOOLEANS:
            raise InputError(f"{name} takes true or false, not {text!r}")
        return _BOOLEANS[text.lower()]
    value = _literal(text)
    if isinstance(default, int | float):
        if type(value) not in (int, float) or not math.isfinite(value):
            raise InputError(f"{name} takes a number, not {text!r}")
        return float(value) if isinstance(default, float) else value
    if isinstance(default, list | tuple) and not isinstance(value, list):
        return [value]
    return value


def _literal(text: str) -> Any:
    if text.startswith("[") and text.endswith("]"):
        return [_literal(item) for item in _split_values(text[1:-1])]
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError):
            return parse(text)
    return text
