"""The commands that run notebooks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.cli.options import CORPUS_HELP
from webkb_lab.cli.output import write_table


def reproduce(
    studies: Annotated[
        list[str] | None, Argument(help="Studies, all, or notebooks' paths [default: thesis].")
    ] = None,
    corpus: Annotated[str | None, Option(help=CORPUS_HELP)] = None,
    out: Annotated[
        Path | None, Option(help="The folder to write [default: reports/CORPUS].")
    ] = None,
    seed: Annotated[int | None, Option(help="The seed of the random splits.")] = None,
    parameter: Annotated[
        list[str] | None,
        Option("-p", "--parameter", metavar="NAME=A", help="Set one of the notebook's parameters."),
    ] = None,
) -> None:
    """Run studies, and write their HTML reports, tables and notebooks."""
    from webkb_lab.runs.notebooks import read_notebook, study_paths
    from webkb_lab.runs.parameters import defaults_of, parse_values

    notebooks = map(read_notebook, study_paths(studies or ["thesis"]).values())
    values = parse_values(parameter or [], defaults_of(*notebooks))
    print(lab.reproduce(studies or "thesis", corpus, out, seed, values))


def sweep(
    notebook: Annotated[str, Argument(help="A notebook's path, or a bundled one such as `table`.")],
    out: Annotated[Path, Option(help="The folder for the runs, results.csv and index.html.")],
    parameter: Annotated[
        list[str] | None, Option("-p", "--parameter", metavar="NAME=A,B", help="Values to try.")
    ] = None,
    jobs: Annotated[int, Option(help="How many runs go at a time.")] = 1,
    restart: Annotated[bool, Option("--restart", help="Repeat the finished runs too.")] = False,
) -> None:
    """Run a notebook once for each combination of parameters, and report the results."""
    from webkb_lab.runs.notebooks import find_notebook, read_notebook
    from webkb_lab.runs.parameters import defaults_of, parse_grid

    grid = parse_grid(parameter or [], defaults_of(read_notebook(find_notebook(notebook))))
    write_table(lab.sweep(notebook, grid, out, jobs, restart=restart), None)


def init(folder: Annotated[Path, Argument(help="Where to put them.")]) -> None:
    """Copy the notebooks into a folder to work in."""
    from webkb_lab.runs.notebooks import copy_notebooks

    print(*copy_notebooks(folder), sep="\n")
