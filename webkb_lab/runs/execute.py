"""Running one notebook through papermill, and reading what it recorded."""

import logging
import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from webkb_lab.base import disk_cache
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import NOTEBOOK_FOLDERS, cache_folder, write_text
from webkb_lab.runs.notebooks import read_notebook
from webkb_lab.runs.parameters import INJECTED, injected, rerunnable

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_START = "__import__('webkb_lab.runs.kernel_start')"
# A RunError says all that papermill would log, in one line.
logging.getLogger("papermill").addHandler(logging.NullHandler())


class RunError(InputError):
    """A notebook that stopped at a cell. The message names the parameters and the cell."""


class _Exited(Exception):
    pass


def _own_kernel(folder: Path, variables: Mapping[str, str]) -> type[AsyncKernelManager]:
    """This very interpreter, whatever kernels are installed or named in the notebook."""
    launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL"]
    environment = {
        # Figures must land in the notebook even where the shell has chosen another backend.
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        disk_cache.VARIABLE: os.environ.get(disk_cache.VARIABLE) or str(cache_folder()),
        NOTEBOOK_FOLDERS: os.pathsep.join([str(folder), os.environ.get(NOTEBOOK_FOLDERS, "")]),
        **variables,
    }
    # The kernel reads `$name` in a value as another variable.
    environment = {name: value.replace("$", "$$") for name, value in environment.items()}
    argv = [sys.executable, *launch, f"--IPKernelApp.code_to_run={_START}"]

    class OwnKernel(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=argv, env=environment, **_KERNEL)

    return OwnKernel


def execute(
    path: Path, parameters: Mapping[str, Any], failed_copy: Path, **variables: str
) -> NotebookNode:
    """The executed notebook. One that fails is saved as `failed_copy`, up to its error.

    It is made ready to be saved in that copy's folder, and run again from there.
    """
    notebook = injected(read_notebook(path), parameters)
    notebook.metadata["kernelspec"] = nbformat.from_dict(_KERNEL)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "run.ipynb")
        nbformat.write(notebook, scratch)
        try:
            executed = papermill.execute_notebook(
                str(scratch),
                str(scratch),
                progress_bar=False,
                kernel_manager_class=_own_kernel(path.resolve().parent, variables),
            )
            _check_no_exit(executed)
        except (papermill.PapermillExecutionError, DeadKernelError, _Exited) as error:
            failed = read_notebook(scratch)
            save_notebook(failed, failed_copy)
            raise RunError(
                f"{path.name} with {describe(parameters)} failed in {_failure(failed, error)}; "
                f"see {failed_copy}"
            ) from error
    failed_copy.unlink(missing_ok=True)
    return rerunnable(executed, parameters, failed_copy.parent)


def _check_no_exit(notebook: NotebookNode) -> None:
    """papermill takes `sys.exit()` for a success, and skips the remaining cells."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    if any(output.get("ename") == "SystemExit" for output in outputs):
        raise _Exited


def describe(parameters: Mapping[str, Any]) -> str:
    shown = (f"{name}={str(value)[:80]}" for name, value in parameters.items())
    return ", ".join(shown) or "its default parameters"


def _failure(notebook: NotebookNode, error: Exception) -> str:
    """The cell by its place in the notebook as the user saved it, its first line, and the error."""
    added = {INJECTED, "papermill-error-cell-tag"}
    cells = [cell for cell in notebook.cells if not added & set(cell.metadata.get("tags", []))]
    reason = "the kernel died, perhaps for lack of memory"
    if isinstance(error, _Exited):
        reason = "it called exit, so the notebook did not finish"
    if isinstance(error, papermill.PapermillExecutionError):
        kind = "" if error.ename in ("InputError", "RunError") else f"{error.ename}: "
        reason = " ".join(f"{kind}{error.evalue}".split())
    for number, cell in reversed(list(enumerate(cells, start=1))):
        if cell.metadata.get("papermill", {}).get("start_time"):
            return f"cell {number} ({cell.source.strip().splitlines()[0][:60]}): {reason}"
    return f"a cell: {reason}"


def notebook_text(notebook: NotebookNode) -> str:
    """The notebook as it is saved, without the scratch paths that papermill notes in it."""
    for name in ("input_path", "output_path"):
        notebook.metadata.get("papermill", {}).pop(name, None)
    return nbformat.writes(notebook) + "\n"


def save_notebook(notebook: NotebookNode, path: Path) -> None:
    write_text(path, notebook_text(notebook))
