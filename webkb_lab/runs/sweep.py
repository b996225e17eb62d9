"""`sweep`: one papermill run for each combination of parameters, and one report of them all."""

import math
import re
import sys
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from webkb_lab.base.errors import InputError, warn
from webkb_lab.base.files import PathLike, check_output, make_folder, write_text, write_together
from webkb_lab.base.tables import csv_text
from webkb_lab.runs.execute import RunError, execute
from webkb_lab.runs.index import INDEX, check_index
from webkb_lab.runs.notebooks import bundled_notebooks, find_notebook, read_notebook
from webkb_lab.runs.parameters import check_parameters, defaults_of, named_files, source_of
from webkb_lab.runs.report import MOST_WARNINGS, Run
from webkb_lab.runs.resume import Records
from webkb_lab.runs.sweep_report import sweep_report

MAX_RUNS = 10_000
_RESULTS, _PARTIAL, _LATEX = "results.csv", "results.partial.csv", "results.tex"


def sweep(
    notebook: PathLike,
    grid: Mapping[str, Any],
    out: PathLike,
    jobs: int = 1,
    *,
    restart: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Run a notebook over a grid, `jobs` runs at a time, and gather what each one recorded.

    `grid` maps a parameter to its values. `out` gets each run as a notebook and as HTML,
    `results.csv` with all that was passed to `story.record`, and the report: `index.html` and
    `results.tex`. Until every run has succeeded, the table is in `results.partial.csv` instead.
    A failed run does not stop the others; a RunError at the end names it.

    A run that is already in `out` is not repeated, unless something that it depends on has
    changed or `restart` is set. `quiet` shows no progress.
    """
    path = find_notebook(notebook)
    source = read_notebook(path)
    choices = {name: _as_list(values) for name, values in grid.items()}
    check_parameters(choices, defaults_of(source))
    count = math.prod(map(len, choices.values()))
    if not 0 < count <= MAX_RUNS:
        raise InputError(f"the grid has {count:,} combinations; a sweep takes 1 to {MAX_RUNS:,}")
    if jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    folder = make_folder(out)
    for name in (_RESULTS, _PARTIAL, _LATEX):
        check_output(folder / name, *named_files(choices.values()))
    has_index = check_index(folder, "sweep")
    records, kept = Records(path, source.cells, folder), []

    def run_one(number: int, values: tuple[Any, ...]) -> tuple[Run, pd.DataFrame]:
        parameters = dict(zip(choices, values, strict=True))
        swept = [str(value) for name, value in parameters.items() if len(choices[name]) > 1]
        name = re.sub(r"[^\w.]+", "-", "-".join([path.stem, f"run{number}", *swept]))
        saved, code = folder / f"{name[:100].rstrip('-')}.ipynb", source_of(parameters)
        if not restart and records.is_current(saved, code):
            run = Run(read_notebook(saved))
            kept.append(saved)
        else:
            with records.recording(saved, code) as variables:
                run = execute(path, parameters, saved, **variables)
                links = {"All the runs": INDEX, "This notebook": saved.name}
                write_together(run.files(saved, links))
        return run, _results(run, parameters, choices).assign(notebook=saved.name)

    runs, tables, failures = [], [], []
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(run_one, *one) for one in enumerate(product(*choices.values()), 1)]
        for future in tqdm(futures, desc=path.stem, unit="run", disable=quiet):
            try:
                run, table = future.result()
            except RunError as error:
                failures.append(error)
            else:
                runs.append(run)
                tables.append(table)
                write_text(folder / _PARTIAL, csv_text(pd.concat(tables)))
    finally:
        pool.shutdown(cancel_futures=True)

    cautions = dict.fromkeys(caution for run in runs for caution in run.warnings())
    for caution in list(cautions)[:MOST_WARNINGS]:
        warn(caution)
    if kept and not quiet:
        said = f"kept {len(kept)} of {count} runs from before; --restart repeats them"
        print(said, file=sys.stderr)
    if failures:
        others = f"; the other results are in {folder / _PARTIAL}" if tables else ""
        raise RunError(f"{len(failures)} of {count} runs failed: {_in_brief(failures)}{others}")
    results = pd.concat(tables, ignore_index=True)
    origin = f"the bundled {path.name}" if path in bundled_notebooks() else path.name
    html, latex = sweep_report(results, runs, choices, defaults_of(source), origin)
    write_together({folder / _LATEX: latex} | ({folder / INDEX: html} if has_index else {}))
    (folder / _PARTIAL).replace(folder / _RESULTS)
    return results


def _in_brief(failures: list[RunError]) -> str:
    """The first run that failed for each of the first few causes."""
    by_cause: dict[str, str] = {}
    for failure in failures:
        by_cause.setdefault(str(failure.__cause__), str(failure))
    shown = list(by_cause.values())[:3]
    more = len(failures) - len(shown)
    return "; ".join(shown) + (f"; {more} more in *.failed.ipynb" if more else "")


def _results(run: Run, parameters: dict[str, Any], choices: dict[str, list[Any]]) -> pd.DataFrame:
    """One run's results, after its parameters. A run that records nothing still gets a row."""
    results = run.tables().get("results", pd.DataFrame())
    results = results if len(results) else pd.DataFrame(index=[0])
    given = {key: [value] * len(results) for key, value in parameters.items() if key not in results}
    table = pd.DataFrame(given, results.index).join(results)
    # Beside a None, pandas would turn 3 into 3.0.
    whole = [key for key in given if set(map(type, choices[key])) == {int, type(None)}]
    return table.astype(dict.fromkeys(whole, "Int64"))


def _as_list(values: Any) -> list[Any]:
    many = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    listed = list(values) if many else [values]
    return [value.item() if isinstance(value, np.generic) else value for value in listed]
