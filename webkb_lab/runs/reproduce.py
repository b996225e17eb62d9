"""`reproduce`: run studies, the bundled ones or the user's own, and write their reports."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from webkb_lab.base.errors import InputError, check_choice, check_seed, warn
from webkb_lab.base.files import PathLike, check_output, make_folder, write_together
from webkb_lab.base.tables import csv_text
from webkb_lab.corpus.load import NAMED, corpus_name, load
from webkb_lab.corpus.select import labelled
from webkb_lab.runs.execute import execute, notebook_text
from webkb_lab.runs.index import check_index, data_links, finished, index_links, write_indexes
from webkb_lab.runs.notebooks import (
    bundled_studies,
    facts_of,
    find_notebook,
    read_notebook,
    short_name,
)
from webkb_lab.runs.parameters import RUNS_FOLDER, check_names, defaults_of, named_files, source_of
from webkb_lab.runs.report import csv_name, report_html
from webkb_lab.story.marks import recorded, warnings_of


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
    paths = study_paths(studies)
    given = dict(parameters or {})
    if corpus is not None:
        given["corpus"] = corpus if isinstance(corpus, str) else str(Path(corpus).resolve())
    if seed is not None:
        check_seed(seed)
        given["seed"] = seed
    notebooks = {name: read_notebook(path) for name, path in paths.items()}
    defaults = {name: defaults_of(notebook) for name, notebook in notebooks.items()}
    for name, value in given.items():
        check_names([name], {key: None for own in defaults.values() for key in own})
        source_of(value, name)
    first = given.get("corpus") or next(iter(defaults.values())).get("corpus")
    if "corpus" in given:
        _check_corpus(given["corpus"], list(notebooks.values()))
    folder = Path(out or Path("reports", corpus_name(first) if first else next(iter(paths))))
    for name in paths:
        for end in ("ipynb", "html", "csv"):
            check_output(folder / f"{name}.{end}", *paths.values(), *named_files(given.values()))
    folder = make_folder(folder)
    has_index = check_index(folder, "study")

    for name, path in paths.items():
        own = {RUNS_FOLDER: str(folder / "runs")} | given
        own = {key: value for key, value in own.items() if key in defaults[name]}
        print(f"running the study {name}", file=sys.stderr)
        notebook = execute(path, own, folder / f"{name}.failed.ipynb")
        texts = {csv_name(name, key): csv_text(table) for key, table in recorded(notebook).items()}
        links = [*index_links(folder, notebook, has_index), *data_links(name, notebook)]
        html = report_html(notebook, links, neighbours={*paths, *finished(folder)})
        texts |= {f"{name}.html": html, f"{name}.ipynb": notebook_text(notebook)}
        write_together({folder / file: text for file, text in texts.items()})
        if has_index:
            write_indexes(folder)
        for caution in warnings_of(notebook):
            warn(caution)
    return folder / ("index.html" if has_index else f"{name}.html")


def study_paths(studies: PathLike | Iterable[PathLike]) -> dict[str, Path]:
    """Each notebook by the name that its report gets."""
    bundled = bundled_studies()
    paths: dict[str, Path] = {}
    for study in [studies] if isinstance(studies, str | os.PathLike) else studies:
        if study in (*bundled, "all"):
            found = list(bundled.values()) if study == "all" else [bundled[str(study)]]
        else:
            try:
                found = [find_notebook(study)]
            except InputError:
                if not str(study).endswith(".ipynb"):
                    check_choice("study", str(study), [*bundled, "all", "a notebook's path"])
                raise
        for path in found:
            if (
                not paths.setdefault(name := short_name(path), path).samefile(path)
                or name == "index"
            ):
                raise InputError(f"two reports would both be {name}.html; rename {path}")
    if not paths:
        raise InputError("no study is named; give one, or all")
    return paths


def _check_corpus(corpus: str, notebooks: list[NotebookNode]) -> None:
    """A mistake in the corpus is reported here in a line, and not from inside a notebook."""
    needs = {facts_of(notebook).get("needs") for notebook in notebooks} - {None}
    if needs and corpus not in NAMED:
        pages = load(corpus, links=False, hierarchy="classes" not in needs and "tree" in needs)
        if needs != {"pages"}:
            labelled(pages)
