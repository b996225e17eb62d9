"""Finding, reading and copying notebooks: the user's own, and the bundled ones."""

import glob
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, bundled, working_folders, write_together
from webkb_lab.story.marks import MARK


def find_notebook(name: PathLike) -> Path:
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
        raise InputError(
            f"there is no notebook {name}; give a path, or one of {', '.join(by_name)}"
        )
    nearby = sorted(Path().glob(f"[!.]*/{glob.escape(given.name)}"))
    remedy = f"did you mean {nearby[0]}?" if nearby else "give its path"
    if (short := short_name(given)) in by_name:
        remedy += f" (the bundled one is named {short})"
    raise InputError(f"there is no file {name}{f' in {Path.cwd()}' * (not given.root)}; {remedy}")


def short_name(path: Path) -> str:
    """Without the number that orders the notebooks."""
    return re.sub(r"^\d\d-(?=.)", "", path.stem)


def bundled_notebooks() -> list[Path]:
    return sorted(bundled("notebooks").glob("*.ipynb"))


@cache
def bundled_studies() -> dict[str, Path]:
    """The bundled notebooks whose metadata calls them a study, by name."""
    notebooks = bundled_notebooks()
    return {
        short_name(path): path for path in notebooks if facts_of(read_notebook(path)).get("study")
    }


def facts_of(notebook: NotebookNode) -> dict[str, Any]:
    """What the notebook's metadata tells this package."""
    facts = notebook.metadata.get(MARK)
    return facts if isinstance(facts, dict) else {}


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(
            f"{path} is damaged or is not a notebook; save it from JupyterLab"
        ) from error


def copy_notebooks(folder: PathLike) -> list[Path]:
    """Copy the notebooks to work in. A copy that has been edited is never replaced."""
    texts = {
        Path(folder) / path.name: path.read_text(encoding="utf-8") for path in bundled_notebooks()
    }
    for path, text in texts.items():
        if path.is_file() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs; name another folder, or move it away")
    write_together(texts)
    return list(texts)
