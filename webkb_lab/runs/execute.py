"""Running one notebook through papermill."""

import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from papermill.engines import NBClientEngine
from papermill.iorw import load_notebook_node

from webkb_lab.base import disk_cache
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import NOTEBOOK_FOLDERS, cache_folder, write_text
from webkb_lab.runs.notebooks import read_notebook
from webkb_lab.runs.parameters import INJECTED, injected, rerunnable
from webkb_lab.runs.report import Run

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_START = "--IPKernelApp.code_to_run=__import__('webkb_lab.runs.kernel')"
# A RunError says all that papermill would log, in one line.
logging.getLogger("papermill").addHandler(logging.NullHandler())


class RunError(InputError):
    """A notebook that stopped. Its message names the parameters, and its cause the cell."""


def execute(path: Path, parameters: Mapping[str, Any], saved: Path, **variables: str) -> Run:
    """Run a notebook that is to be `saved` under that name. A failed one is saved beside it."""
    notebook = load_notebook_node(injected(read_notebook(path), parameters))
    notebook.metadata["kernelspec"] = nbformat.from_dict(_KERNEL)
    kernel = _own_kernel(path.resolve().parent, variables)
    try:
        # Unlike `papermill.execute_notebook`, it fills in this very notebook, up to any error.
        NBClientEngine.execute_notebook(
            notebook, _KERNEL["name"], progress_bar=False, kernel_manager_class=kernel
        )
    except DeadKernelError:
        last = [cell for cell in notebook.cells if cell.metadata.papermill.start_time][-1]
        reason = "the kernel died, perhaps for lack of memory"
        last.outputs.append(nbformat.v4.new_output("error", ename="RunError", evalue=reason))
    failed_copy = saved.with_suffix(".failed.ipynb")
    cells = [cell for cell in notebook.cells if INJECTED not in cell.metadata.tags]
    for number, cell in enumerate(cells, start=1):
        if reason := _failure(cell):
            write_text(failed_copy, nbformat.writes(notebook) + "\n")
            values = ", ".join(f"{name}={str(value)[:80]}" for name, value in parameters.items())
            raise RunError(
                f"{path.name} with {values or 'its default parameters'} failed in cell {number} "
                f"({cell.source.strip().splitlines()[0][:60]}): {reason}; see {failed_copy}"
            ) from InputError(f"cell {number}: {reason}")
    failed_copy.unlink(missing_ok=True)
    return Run(rerunnable(notebook, parameters, saved.parent))


def _failure(cell: nbformat.NotebookNode) -> str:
    """Why the cell failed, in a line. Empty if it did not."""
    for output in cell.get("outputs", []):
        if output.get("ename") == "SystemExit":
            return "it called exit, so the notebook did not finish"
        if output.output_type == "error":
            kind = "" if output.ename in ("InputError", "RunError") else f"{output.ename}: "
            return " ".join(f"{kind}{output.evalue}".split())
    # A wrong %magic, for one, only prints its complaint.
    return "IPython refused it" if cell.metadata.papermill.exception else ""


def _own_kernel(folder: Path, variables: Mapping[str, str]) -> type[AsyncKernelManager]:
    """This very interpreter, whatever kernels are installed or named in the notebook."""
    launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL", _START]
    environment = {
        # Figures must land in the notebook even where the shell has chosen another backend.
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        disk_cache.VARIABLE: os.environ.get(disk_cache.VARIABLE) or str(cache_folder()),
        NOTEBOOK_FOLDERS: os.pathsep.join([str(folder), os.environ.get(NOTEBOOK_FOLDERS, "")]),
        **variables,
    }
    # The kernel reads `$name` in a value as another variable.
    environment = {name: value.replace("$", "$$") for name, value in environment.items()}

    class OwnKernel(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=[sys.executable, *launch], env=environment, **_KERNEL)

    return OwnKernel
