"""A notebook's parameters, and values for them: given as text, and written as code."""

import ast
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.corpus.load import NAMED

INJECTED = "injected-parameters"
# A study with this parameter is told where to keep the runs of a sweep of its own.
RUNS_FOLDER = "runs_folder"
_HEADING = "# Parameters of this run. They override the cell above, so change them here."
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def _has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def defaults_of(*notebooks: NotebookNode) -> dict[str, Any]:
    """The names set in the cells tagged `parameters`. A computed default counts as None."""
    # papermill.inspect_notebook misreads a default with `#` in it, and loses one with `=`.
    cells = [cell.source for one in notebooks for cell in one.cells if _has_tag(cell, "parameters")]
    try:
        statements = ast.parse("\n".join(map(TransformerManager().transform_cell, cells))).body
    except SyntaxError as error:
        raise InputError(f"the notebook's parameters cell is not Python: {error.msg}") from error
    defaults: dict[str, Any] = {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name), *_], value) | ast.AnnAssign(ast.Name(name), _, value):
                defaults[name] = None
                with suppress(ValueError):
                    defaults[name] = ast.literal_eval(value or "None")
    return defaults


def check_parameters(values: Mapping[str, Any], defaults: dict[str, Any]) -> None:
    """Refuse a name that the notebook lacks, and a value that cannot reach it."""
    for name, value in values.items():
        if not defaults:
            raise InputError("the notebook has no cell tagged `parameters`; add that tag to one")
        check_choice("parameter", name, defaults)
        source_of(value, name)


def parse_grid(options: Iterable[str], defaults: dict[str, Any]) -> dict[str, list[Any]]:
    """`NAME=A,B` options as lists of values, each of the type that the parameter's default has."""
    grid: dict[str, list[Any]] = {}
    for option in options:
        name, equals, values = (part.strip() for part in option.partition("="))
        if not equals or not _split_values(values):
            raise InputError(f"-p {option} has no values; write -p NAME=A,B")
        check_parameters({name: values}, defaults)
        for text in _split_values(values):
            grid.setdefault(name, []).append(_typed(name, text, defaults[name]))
    return grid


def parse_values(options: Iterable[str], defaults: dict[str, Any]) -> dict[str, Any]:
    """`NAME=A` options for one run. For a parameter that is a list, `NAME=A,B` is that list."""
    values = {}
    for name, given in parse_grid(options, defaults).items():
        if len(given) > 1 and not all(isinstance(value, list) for value in given):
            raise InputError(f"{name} takes one value here; quote it, write [A,B], or use sweep")
        values[name] = given[0] if len(given) == 1 else [item for one in given for item in one]
    return values


def _split_values(text: str) -> list[str]:
    """Split at commas outside brackets and quotes, so that `[1,2]` or `"a, b"` is one value."""
    values, depth = [""], 0
    for piece in re.findall(r"""(?<![^,\[({: ])(?:"[^"]*"|'[^']*')|.""", text, re.S):
        depth += (piece in ("[", "{", "(")) - (piece in ("]", "}", ")"))
        if piece == "," and depth <= 0:
            values.append("")
        else:
            values[-1] += piece
    return [value.strip() for value in values if value.strip()]


def _typed(name: str, text: str, default: Any) -> Any:
    """Any parameter takes None, and a single value takes text in quotes."""
    if text == "None":
        return None
    if re.fullmatch("\"[^\"]*\"|'[^']*'", text) and isinstance(default, str | int | float):
        return text[1:-1]
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        if text.lower() not in _BOOLEANS:
            raise InputError(f"{name} takes true or false, not {text!r}")
        return _BOOLEANS[text.lower()]
    value = _literal(text)
    if isinstance(default, int | float) and value is not None:
        if type(value) not in (int, float) or not math.isfinite(value):
            raise InputError(f"{name} takes a number, None or text in quotes, not {text!r}")
        return float(value) if isinstance(default, float) else value
    if isinstance(default, list | tuple) and not isinstance(value, list | tuple | dict | None):
        return [value]
    return value


def _literal(text: str) -> Any:
    """JSON or Python, in which a word inside a list or a tuple needs no quotes."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return parse(text)
    for brackets, kind in (("[]", list), ("()", tuple)):
        if text[0] + text[-1] == brackets:
            return kind(map(_literal, _split_values(text[1:-1])))
    if text[0] in "[({":
        raise InputError(f"cannot read the value {text}; close its brackets, and quote its keys")
    return text


def injected(notebook: NotebookNode, parameters: Mapping[str, Any]) -> NotebookNode:
    """The notebook with a cell that sets the parameters. papermill's own makes a tuple a string."""
    if not parameters:
        return notebook
    lines = [f"{name} = {source_of(value, name)}" for name, value in parameters.items()]
    imports = ["import pathlib"] if any("pathlib.Path(" in line for line in lines) else []
    cell = nbformat.v4.new_code_cell("\n".join([_HEADING, *imports, *lines]))
    cell.id, cell.metadata.tags = INJECTED, [INJECTED]
    cells = [cell for cell in notebook.cells if not _has_tag(cell, INJECTED)]
    last = max(n for n, cell in enumerate(cells) if _has_tag(cell, "parameters"))
    notebook.cells = [*cells[: last + 1], cell, *cells[last + 1 :]]
    return notebook


def rerunnable(notebook: NotebookNode, parameters: Mapping[str, Any], folder: Path) -> NotebookNode:
    """An executed notebook that finds its corpus from `folder`, and leaves the report's runs be."""
    kept = dict(parameters)
    corpus: Any = (defaults_of(notebook) | kept).get("corpus")
    is_path = isinstance(corpus, str | Path) and corpus not in NAMED and os.path.lexists(corpus)
    if is_path and not Path(corpus).is_absolute():
        try:
            moved = os.path.relpath(corpus, folder.resolve())
        except ValueError:  # On Windows, no relative path leads to another drive.
            moved = str(Path(corpus).resolve())
        kept["corpus"] = type(corpus)(f"./{moved}" if moved in NAMED else moved)
    if RUNS_FOLDER in parameters:
        kept[RUNS_FOLDER] = None
    return injected(notebook, kept)


def named_files(values: Iterable[Any]) -> Iterator[str | Path]:
    """The values, at any depth of lists, that may name a file which a run reads."""
    for value in values:
        if isinstance(value, list | tuple):
            yield from named_files(value)
        elif isinstance(value, str | Path):
            yield value


def source_of(value: Any, name: str = "") -> str:
    """Code that gives an equal value of the same type. A NumPy number becomes Python's."""
    value = value.item() if isinstance(value, np.generic) else value
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or kind in (bool, int, float, str, bytes, range):
        return repr(value)
    if isinstance(value, Path):
        return f"pathlib.Path({str(value)!r})"
    if kind is dict:
        pairs = (f"{source_of(k, name)}: {source_of(item, name)}" for k, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if kind in (list, tuple, set, frozenset):
        items = [source_of(item, name) for item in value]
        listed = f"[{', '.join(items if kind in (list, tuple) else sorted(items))}]"
        return listed if kind is list else f"{kind.__name__}({listed})"
    raise InputError(
        f"the parameter {name} cannot pass a {kind.__name__} to a notebook; give numbers, text, "
        "paths, or lists, tuples and dicts of them, and name an estimator as module:name"
    )
