"""`module:name`: an object from a user's own Python file, or from an installed package."""

import importlib
import os
import sys
from functools import reduce
from importlib.util import find_spec
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from webkb_lab.errors import InputError, in_one_line, warn
from webkb_lab.files import working_folders
from webkb_lab.inputs import note_read

_LOADED: dict[Path, tuple[bytes, ModuleType]] = {}


def import_named(spec: str) -> Any:
    """The object itself, or what it returns if it is a class or a function."""
    module_name, _, name = (part.strip() for part in spec.rpartition(":"))
    if not module_name or not name:
        raise InputError(f"cannot import {spec}: write module:name, as in mine:classifier")
    try:
        found: Any = reduce(getattr, name.split("."), _module(module_name))
        is_recipe = isinstance(found, type) or (callable(found) and not hasattr(found, "fit"))
        return found() if is_recipe else found
    except (Exception, SystemExit) as error:
        missing = error.name or "" if isinstance(error, ModuleNotFoundError) else ""
        if missing and f"{module_name}.".startswith(f"{missing}."):
            raise InputError(
                f"cannot import {spec}: there is no {_file_name(module_name)} in the "
                "working folder or beside the notebook, and no such package"
            ) from None
        lines = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
        where = f" ({Path(lines[0].filename).name}, line {lines[0].lineno})" if lines else ""
        raise InputError(f"cannot import {spec}: {in_one_line(error)}{where}") from error


def _file_name(module: str) -> str:
    return module if module.lower().endswith(".py") else f"{module}.py"


def _module(name: str) -> ModuleType:
    folders = working_folders()
    paths = [folder / _file_name(name) for folder in folders]
    found = [path.resolve() for path in paths if path.is_file()]
    path = found[0] if found else None
    if path and len({file.read_bytes() for file in found}) > 1:
        warn(f"using the {path.name} beside the notebook, not the other one in the working folder")
    # They go last, so that a user's `random.py` cannot stand in for a library's.
    beside = [path.parent] if path else []
    sys.path += [str(folder) for folder in (*beside, *folders) if str(folder) not in sys.path]
    importlib.invalidate_caches()
    if path:
        return _executed(path)
    if name == _file_name(name) or os.sep in name:
        raise ModuleNotFoundError(name=name)
    return importlib.import_module(name)


def _executed(path: Path) -> ModuleType:
    """A file is run again when it has changed, so that an edit takes effect in an open notebook."""
    note_read(path)
    source = path.read_bytes()
    if path in _LOADED and _LOADED[path][0] == source:
        return _LOADED[path][1]
    name = path.stem if _is_free_for(path) else f"webkb_lab_own_{len(_LOADED)}"
    module = sys.modules.setdefault(name, ModuleType(name))
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    _LOADED[path] = source, module
    return module


def _is_free_for(path: Path) -> bool:
    """Whether a plain `import` of the file's name gives this file, as worker processes need."""
    if path.stem in sys.modules:
        origin = getattr(sys.modules[path.stem], "__file__", None)
    else:
        origin = getattr(path.stem.isidentifier() and find_spec(path.stem), "origin", None)
    return origin is not None and Path(origin).resolve() == path
