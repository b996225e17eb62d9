"""The commands that run notebooks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.cli.options import CORPUS_HELP, Seed
from webkb_lab.cli.output import write_table


def reproduce(
    studies: Annotated[
        list[str] | None, Argument(help="Studies to run, or all [default: thesis].")
    ] = None,
    corpus: Annotated[str, Option(help=CORPUS_HELP)] = "sample",
    out: Annotated[
        Path | None, Option(help="The folder to write [default: reports/CORPUS].")
    ] = None,
    seed: Seed = 1,
) -> None:
    """Run studies, and write their HTML reports, tables and notebooks."""
    print(lab.reproduce(studies or "thesis", corpus, out, seed))


def sweep(
    notebook: Annotated[str, Argument(help="A notebook's path, or a bundled one such as `table`.")],
    out: Annotated[Path, Option(help="The folder for the runs and results.csv.")],
    parameter: Annotated[
        list[str] | None, Option("-p", "--parameter", metavar="NAME=A,B", help="Values to try.")
    ] = None,
    jobs: Annotated[int, Option(help="How many runs go at a time.")] = 1,
) -> None:
    """Run a notebook once for each combination of parameters, and gather the results."""
    from webkb_lab.show.parameters import defaults_of, find_notebook, parse_grid, read_notebook

    grid = parse_grid(parameter or [], defaults_of(read_notebook(find_notebook(notebook))))
    write_table(lab.sweep(notebook, grid, out, jobs), None)


def init(folder: Annotated[Path, Argument(help="Where to put them.")]) -> None:
    """Copy the notebooks into a folder to work in."""
    from webkb_lab.show.reproduce import copy_notebooks

    print(*copy_notebooks(folder), sep="\n")
