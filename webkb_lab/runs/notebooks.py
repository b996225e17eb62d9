"""Finding, reading and copying notebooks: the user's own, and the bundled ones."""

import glob
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.base.files import PathLike, bundled, working_folders, write_together
from webkb_lab.story.outputs import MARK


def find_notebook(name: PathLike, kind: str = "notebook") -> Path:
    """A path; `table` for a bundled notebook; `02-table` for the user's copy, or else that one."""
    by_name = {short_name(path): path for path in bundled_notebooks()}
    if isinstance(name, str) and name in by_name:
        return by_name[name]
    given = Path(name).expanduser()
    paths = [folder / f"{given}{end}" for folder in working_folders() for end in ("", ".ipynb")]
    paths += [path for path in by_name.values() if path.stem == name]
    if found := next(filter(os.path.isfile, paths), None):
        return found
    if given.suffix.lower() != ".ipynb":
        check_choice(kind, str(name), [*by_name, "a notebook's path"])
    nearby = sorted(Path().glob(f"[!.]*/{glob.escape(given.name)}"))
    remedy = f"did you mean {nearby[0]}?" if nearby else "give its path"
    if (short := short_name(given)) in by_name:
        remedy += f" (the bundled one is named {short})"
    where = "" if given.root else f" in {Path.cwd()}"
    raise InputError(f"there is no file {name}{where}; {remedy}")


def study_paths(studies: Iterable[PathLike]) -> dict[str, Path]:
    """Each notebook by the name that its report gets. `all` stands for the bundled studies."""
    paths: dict[str, Path] = {}
    for study in studies:
        found = bundled_studies().values() if study == "all" else [find_notebook(study, "study")]
        for path in found:
            name = short_name(path)
            if name == "index" or not paths.setdefault(name, path).samefile(path):
                raise InputError(f"two reports would both be {name}.html; rename {path}")
    if not paths:
        raise InputError("no study is named; give one, or all")
    return paths


def short_name(path: Path) -> str:
    """Without the number that orders the notebooks."""
    return re.sub(r"^\d\d-(?=.)", "", path.stem)


def bundled_notebooks() -> list[Path]:
    return sorted(bundled("notebooks").glob("*.ipynb"))


@cache
def bundled_studies() -> dict[str, Path]:
    """The bundled notebooks whose metadata calls them a study, by name."""
    paths = bundled_notebooks()
    return {short_name(path): path for path in paths if fact_of(read_notebook(path), "study")}


def fact_of(notebook: NotebookNode, name: str) -> Any:
    """What the notebook's metadata tells this package, or None."""
    facts = notebook.metadata.get(MARK)
    return facts.get(name) if isinstance(facts, dict) else None


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        message = f"{path} is damaged or is not a notebook; save it from JupyterLab"
        raise InputError(message) from error


def copy_notebooks(folder: PathLike) -> list[Path]:
    """Copy the notebooks to work in. A copy that has been edited is never replaced."""
    texts = {Path(folder, path.name): path.read_text("utf-8") for path in bundled_notebooks()}
    for path, text in texts.items():
        if path.is_file() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs; name another folder, or move it away")
    write_together(texts)
    return list(texts)
