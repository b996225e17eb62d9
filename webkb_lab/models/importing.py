"""`module:name`: an object from a user's own Python file, or from an installed package."""

import importlib
import os
import site
import sys
import sysconfig
import time
from contextlib import suppress
from functools import reduce
from importlib.util import cache_from_source, find_spec
from inspect import getattr_static
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from webkb_lab.base.errors import InputError, in_one_line
from webkb_lab.base.files import working_folders
from webkb_lab.base.inputs import note_read

# Where the code lies that is not the user's own.
INSTALLED = (
    *site.getsitepackages(),
    site.getusersitepackages(),
    sysconfig.get_path("stdlib"),
    f"{Path(__file__).parents[1]}{os.sep}",
)
_LOADED: dict[Path, ModuleType] = {}
# The user's files, as they were when they were last seen, and when that was.
_SOURCES: dict[Path, bytes | None] = {}
_looked_at = time.time()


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
    paths = [(folder / _file_name(name)).resolve() for folder in folders]
    found = {text: path for path in paths[::-1] if (text := _source(path)) is not None}
    if len(found) > 1:
        both = " and ".join(map(str, found.values()))
        raise InputError(f"{both} differ; rename one, or put its whole path before the colon")
    path = next(iter(found.values()), None)
    folders = [path.parent, *folders] if path else folders
    # They go last, so that a user's `random.py` cannot stand in for a library's.
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
    _forget_if_edited(folders)
    importlib.invalidate_caches()
    try:
        if path:
            return _executed(path)
        if name == _file_name(name) or os.sep in name:
            raise ModuleNotFoundError(name=name)
        return importlib.import_module(name)
    finally:
        _SOURCES.update({file: _source(file) for file in _own_modules(folders).values()})


def _source(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes()
    return None


def _own_modules(folders: list[Path]) -> dict[str, Path]:
    """The imported modules whose files lie in those folders, but not in an environment there."""
    starts = tuple(f"{folder}{os.sep}" for folder in folders)
    # A plain look at an attribute would import a lazy module.
    files = {n: str(getattr_static(one, "__file__", "")) for n, one in sys.modules.copy().items()}
    return {
        name: Path(file)
        for name, file in files.items()
        if file.startswith(starts) and not file.startswith(INSTALLED) and name != "__main__"
    }


def _forget_if_edited(folders: list[Path]) -> None:
    """After an edit to one, all the user's modules are run again, also in an open notebook."""
    global _looked_at
    own = _own_modules(folders)
    # A file that is new here was imported by a cell, or by a function when it was called.
    edited = [
        file
        for file in {*own.values(), *_LOADED}
        if (_SOURCES[file] != _source(file) if file in _SOURCES else _time_of(file) > _looked_at)
    ]
    _looked_at = time.time()
    for file in edited:
        # Python would trust it after an edit that kept the size, within the same second.
        with suppress(OSError):
            Path(cache_from_source(str(file))).unlink()
    if edited:
        for name in {*own, *(module.__name__ for module in _LOADED.values())}:
            sys.modules.pop(name, None)
        _LOADED.clear()


def _time_of(file: Path) -> float:
    return file.stat().st_mtime if file.exists() else 0


def _executed(path: Path) -> ModuleType:
    note_read(path)
    if path not in _LOADED:
        name = path.stem if _is_free_for(path) else f"webkb_lab_own_{len(_LOADED)}"
        module = sys.modules.setdefault(name, ModuleType(name))
        module.__file__, _SOURCES[path] = str(path), (source := path.read_bytes())
        exec(compile(source, path, "exec"), vars(module))
        _LOADED[path] = module
    return _LOADED[path]


def _is_free_for(path: Path) -> bool:
    """Whether a plain `import` of the file's name gives this file, as worker processes need."""
    if path.stem in sys.modules:
        origin = getattr(sys.modules[path.stem], "__file__", None)
    else:
        origin = getattr(path.stem.isidentifier() and find_spec(path.stem), "origin", None)
    return origin is not None and Path(origin).resolve() == path
