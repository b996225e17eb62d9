"""Commands that run the open notebook, from whichever folder a terminal starts in."""

import os
import shlex
import shutil
import sysconfig
from pathlib import Path


def open_notebook(usual_name: str) -> Path:
    """Jupyter names the file to its kernel. Other programs only start the kernel beside it."""
    named = Path(os.environ.get("JPY_SESSION_NAME", ""))
    if named.suffix != ".ipynb":
        named = Path(usual_name)
    return named if named.is_absolute() else Path.cwd() / named.name


def command_line(command: str, notebook: Path) -> str:
    """It starts in the notebook's folder, so that the notebook's relative paths hold."""
    verb, _, options = command.partition(" ")
    # A terminal need not have this environment on its PATH.
    program = shutil.which("webkb-lab", path=sysconfig.get_path("scripts")) or "webkb-lab"
    words = [str(notebook.parent), program, "./" * notebook.name.startswith("-") + notebook.name]
    if os.name == "nt":
        folder, program, name = ("'" + word.replace("'", "''") + "'" for word in words)
        return f"cd -LiteralPath {folder}; & {program} {verb} {name} {options}"
    folder, program, name = map(shlex.quote, words)
    return f"cd {folder} && {program} {verb} {name} {options}"
