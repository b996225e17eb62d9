"""`sweep`: one papermill run for each combination of parameters, and one report of them all."""

import math
import re
import sys
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from nbformat import NotebookNode
from tqdm import tqdm

from webkb_lab.base.errors import InputError, warn
from webkb_lab.base.files import PathLike, check_output, make_folder, write_text, write_together
from webkb_lab.base.tables import csv_text
from webkb_lab.runs.execute import RunError, execute, notebook_text
from webkb_lab.runs.index import check_index
from webkb_lab.runs.notebooks import bundled_notebooks, find_notebook, read_notebook
from webkb_lab.runs.opened import LOG
from webkb_lab.runs.parameters import check_names, defaults_of, named_files, source_of
from webkb_lab.runs.report import Link, notices_of, report_html, title_of
from webkb_lab.runs.resume import Inputs, record_of
from webkb_lab.runs.sweep_report import sweep_report
from webkb_lab.runs.sweep_summary import facts_of_run
from webkb_lab.story.marks import recorded, warnings_of

MAX_RUNS = 10_000
RESULTS = "results.csv"
PARTIAL_RESULTS = "results.partial.csv"
_MOST_CAUTIONS = 10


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
    check_names(grid, defaults_of(source))
    choices = {name: _as_list(values) for name, values in grid.items()}
    count = math.prod(map(len, choices.values()))
    if not 0 < count <= MAX_RUNS:
        raise InputError(f"the grid has {count:,} combinations; a sweep takes 1 to {MAX_RUNS:,}")
    if jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    for name, values in choices.items():
        source_of(values, name)
    folder = make_folder(out)
    for name in (RESULTS, PARTIAL_RESULTS, "results.tex"):
        check_output(folder / name, *named_files(choices.values()))
    has_index = check_index(folder, "sweep")
    swept = [name for name in choices if len(choices[name]) > 1]
    inputs = Inputs(path, folder)

    def run(number: int, parameters: dict[str, Any]) -> tuple[pd.DataFrame, NotebookNode, bool]:
        words = [path.stem, f"run{number}", *(str(parameters[name]) for name in swept)]
        name = re.sub(r"[^\w.]+", "-", "-".join(words))[:100].rstrip("-")
        saved, key = folder / f"{name}.ipynb", inputs.key(parameters)
        earlier = None if restart else inputs.finished(saved, key)
        executed = earlier or _executed(path, parameters, saved, inputs)
        table = _results(executed, parameters).assign(notebook=saved.name)
        return table, executed, earlier is not None

    tables, failures, reused = [], [], 0
    notices: list[str] = []
    cautions: dict[str, None] = {}
    facts: dict[str, dict[str, str]] = {}
    pool = ThreadPoolExecutor(jobs)
    try:
        runs = [
            pool.submit(run, number, dict(zip(choices, values, strict=True)))
            for number, values in enumerate(product(*choices.values()), start=1)
        ]
        for future in tqdm(runs, desc=path.stem, unit="run", disable=quiet):
            try:
                table, executed, was_done = future.result()
            except RunError as error:
                failures.append(error)
            else:
                tables.append(table)
                facts |= dict.fromkeys(table["notebook"], facts_of_run(executed))
                notices, reused = notices + notices_of(executed), reused + was_done
                cautions |= dict.fromkeys(warnings_of(executed))
                write_text(folder / PARTIAL_RESULTS, csv_text(pd.concat(tables)))
    finally:
        pool.shutdown(cancel_futures=True)

    for caution in list(cautions)[:_MOST_CAUTIONS]:
        warn(caution)
    if reused and not quiet:
        print(f"kept {reused} of {count} runs from before; --restart repeats them", file=sys.stderr)
    if failures:
        kept = f"; the other results are in {folder / PARTIAL_RESULTS}" if tables else ""
        raise RunError(f"{len(failures)} of {count} runs failed: {_in_brief(failures)}{kept}")
    results = pd.concat(tables, ignore_index=True)
    title = f"{title_of(source)} ({'the bundled ' * (path in bundled_notebooks())}{path.name})"
    notices = list(dict.fromkeys(notices))
    html, latex = sweep_report(results, choices, title, notices, facts, defaults_of(source))
    write_together(
        {folder / "results.tex": latex, **({folder / "index.html": html} if has_index else {})}
    )
    (folder / PARTIAL_RESULTS).replace(folder / RESULTS)
    return results


def _in_brief(failures: list[RunError]) -> str:
    """The first run that failed for each of the first few causes."""
    by_cause: dict[str, RunError] = {}
    for failure in failures:
        by_cause.setdefault(str(failure.__cause__), failure)
    shown = list(by_cause.values())[:3]
    more = len(failures) - len(shown)
    return "; ".join([*map(str, shown), *[f"{more} more in *.failed.ipynb"] * (more > 0)])


def _executed(path: Path, parameters: dict[str, Any], saved: Path, inputs: Inputs) -> NotebookNode:
    record_of(saved).unlink(missing_ok=True)
    with TemporaryDirectory() as scratch:
        (log := Path(scratch, "opened")).touch()
        executed = execute(path, parameters, saved.with_suffix(".failed.ipynb"), **{LOG: str(log)})
        links = [Link("All the runs", "index.html"), Link("This notebook", saved.name)]
        html = report_html(executed, links)
        write_together({saved.with_suffix(".html"): html, saved: notebook_text(executed)})
        inputs.stamp(saved, parameters, log)
    return executed


def _results(executed: NotebookNode, parameters: dict[str, Any]) -> pd.DataFrame:
    """One run's results, after its parameters. A run that records nothing still gets a row."""
    results = recorded(executed).get("results", pd.DataFrame())
    results = results if len(results) else pd.DataFrame(index=[0])
    given = {key: [value] * len(results) for key, value in parameters.items() if key not in results}
    return pd.DataFrame(given, results.index).join(results)


def _as_list(values: Any) -> list[Any]:
    many = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    listed = list(values) if many else [values]
    return [value.item() if isinstance(value, np.generic) else value for value in listed]
