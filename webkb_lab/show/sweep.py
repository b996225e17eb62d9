"""`sweep`: one papermill run for each combination of parameters, and one table of results."""

import math
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from webkb_lab.errors import InputError
from webkb_lab.files import PathLike, make_folder, write_text
from webkb_lab.show.execute import RunError, execute, save_notebook
from webkb_lab.show.marks import recorded
from webkb_lab.show.parameters import check_names, defaults_of, find_notebook, read_notebook
from webkb_lab.show.report import report_html
from webkb_lab.text.export import csv_text

MAX_RUNS = 10_000
RESULTS = "results.csv"
PARTIAL_RESULTS = "results.partial.csv"


def sweep(
    notebook: PathLike, grid: Mapping[str, Any], out: PathLike, jobs: int = 1
) -> pd.DataFrame:
    """Run a notebook over a grid, `jobs` runs at a time, and gather what each one recorded.

    `grid` maps a parameter to its values. `out` gets each run as a notebook and as HTML, and
    `results.csv` with all that was passed to `story.record`. Until every run has succeeded, that
    table is in `results.partial.csv` instead. A failed run does not stop the others; a RunError
    at the end names it.
    """
    path = find_notebook(notebook)
    check_names(grid, defaults_of(read_notebook(path)))
    choices = {name: _as_list(values) for name, values in grid.items()}
    count = math.prod(map(len, choices.values()))
    if not 0 < count <= MAX_RUNS:
        raise InputError(f"the grid has {count:,} combinations; a sweep takes 1 to {MAX_RUNS:,}")
    if jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    folder = make_folder(out)

    tables, failures = [], []
    pool = ThreadPoolExecutor(jobs)
    try:
        runs = []
        for number, values in enumerate(product(*choices.values()), start=1):
            parameters = dict(zip(choices, values, strict=True))
            varied = [str(parameters[name]) for name in choices if len(choices[name]) > 1]
            name = re.sub(r"[^\w.]+", "-", "-".join([path.stem, f"run{number}", *varied]))[:100]
            runs.append(pool.submit(_run, path, parameters, folder, name))
        for run in tqdm(runs, desc=path.stem, unit="run"):
            try:
                tables.append(run.result())
            except RunError as error:
                failures.append(str(error))
            else:
                write_text(folder / PARTIAL_RESULTS, csv_text(pd.concat(tables)))
    finally:
        pool.shutdown(cancel_futures=True)

    if failures:
        kept = f"; the other results are in {folder / PARTIAL_RESULTS}" if tables else ""
        others = f"; {len(failures) - 3} more are in *.failed.ipynb" if len(failures) > 3 else ""
        raise RunError(
            f"{len(failures)} of {count} runs failed: {'; '.join(failures[:3])}{others}{kept}"
        )
    (folder / PARTIAL_RESULTS).replace(folder / RESULTS)
    return pd.concat(tables, ignore_index=True)


def _run(path: Path, parameters: dict[str, Any], folder: Path, name: str) -> pd.DataFrame:
    """One run's results, after its parameters. A run that records nothing still gets a row."""
    executed = execute(path, parameters, folder / f"{name}.failed.ipynb")
    save_notebook(executed, folder / f"{name}.ipynb")
    write_text(folder / f"{name}.html", report_html(executed))
    results = recorded(executed).get("results", pd.DataFrame(index=[0]))
    given = {key: [value] * len(results) for key, value in parameters.items() if key not in results}
    return pd.DataFrame(given, results.index).join(results).assign(notebook=f"{name}.ipynb")


def _as_list(values: Any) -> list[Any]:
    many = isinstance(values, Iterable) and not isinstance(values, str)
    # papermill would write a NumPy number into the notebook as a string.
    return [
        value.item() if hasattr(value, "item") else value
        for value in (values if many else [values])
    ]
