"""`reproduce`: run studies, the bundled ones or the user's own, and write their reports."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from webkb_lab.base.errors import check_seed, warn
from webkb_lab.base.files import PathLike, check_output, make_folder, write_together
from webkb_lab.base.tables import csv_text
from webkb_lab.corpus.load import NAMED, corpus_name, load
from webkb_lab.corpus.select import labelled
from webkb_lab.runs.execute import execute
from webkb_lab.runs.index import INDEX, check_index, finished, link_to_top, write_indexes
from webkb_lab.runs.notebooks import fact_of, read_notebook, study_paths
from webkb_lab.runs.parameters import RUNS_FOLDER, check_parameters, defaults_of, named_files


def reproduce(
    studies: PathLike | Iterable[PathLike] = "thesis",
    corpus: PathLike | None = None,
    out: PathLike | None = None,
    seed: int | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> Path:
    """Write each study's HTML, CSV and executed notebook to `out`, by default reports/CORPUS.

    A study is a bundled one's name, "all", or a notebook's path. It keeps its own corpus, seed and
    other `parameters` unless they are given. Returns the path of the folder's index.html.
    """
    paths = study_paths([studies] if isinstance(studies, str | os.PathLike) else studies)
    given = dict(parameters or {})
    if corpus is not None:
        given["corpus"] = corpus if isinstance(corpus, str) else str(Path(corpus).resolve())
    if seed is not None:
        check_seed(seed)
        given["seed"] = seed
    notebooks = list(map(read_notebook, paths.values()))
    check_parameters(given, defaults_of(*notebooks))
    if "corpus" in given:
        _check_corpus(given["corpus"], {fact_of(notebook, "needs") for notebook in notebooks})
    first = given.get("corpus") or defaults_of(notebooks[0]).get("corpus")
    folder = Path(out or Path("reports", corpus_name(first) if first else next(iter(paths))))
    for name in paths:
        for end in ("ipynb", "html", "csv"):
            check_output(folder / f"{name}.{end}", *paths.values(), *named_files(given.values()))
    folder = make_folder(folder)
    has_index = check_index(folder, "study")

    given = {RUNS_FOLDER: str(folder / "runs")} | given
    for (name, path), notebook in zip(paths.items(), notebooks, strict=True):
        print(f"running the study {name}", file=sys.stderr)
        saved, known = folder / f"{name}.ipynb", defaults_of(notebook)
        run = execute(path, {key: value for key, value in given.items() if key in known}, saved)
        texts = {folder / file: csv_text(table) for file, table in run.csv_files(name).items()}
        links = {file.name: file.name for file in (*texts, saved)}
        if has_index:
            top = link_to_top(folder, bool(run.html("notice")))
            links = top | {"This corpus's reports": INDEX} | links
        write_together(texts | run.files(saved, links, neighbours={*paths, *finished(folder)}))
        if has_index:
            write_indexes(folder)
        for caution in run.warnings():
            warn(caution)
    return folder / (INDEX if has_index else f"{name}.html")


def _check_corpus(corpus: str, needs: set[str | None]) -> None:
    """A mistake in the corpus is reported here in a line, and not from inside a notebook."""
    if any(needs) and corpus not in NAMED:
        pages = load(corpus, links=False, hierarchy="classes" not in needs and "tree" in needs)
        if needs & {"classes", "tree"}:
            labelled(pages)
