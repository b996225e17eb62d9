"""`reproduce`: run the studies, and write their reports."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from webkb_lab.corpus.load import load
from webkb_lab.corpus.select import labelled
from webkb_lab.errors import InputError, check_choice, check_seed
from webkb_lab.files import PathLike, make_folder, write_text, write_together
from webkb_lab.show.execute import execute, notebook_text
from webkb_lab.show.marks import recorded
from webkb_lab.show.parameters import bundled_notebooks, find_notebook, read_notebook
from webkb_lab.show.report import csv_name, index_html, report_html
from webkb_lab.show.sweep import sweep
from webkb_lab.study import thesis
from webkb_lab.text.export import csv_text

_NEED_CLASSES = ("thesis", "claims", "classifiers", "features", "hierarchy")
STUDIES = (*_NEED_CLASSES, "search", "records", "timeline")


def reproduce(
    studies: str | Iterable[str] = "thesis",
    corpus: PathLike = "sample",
    out: PathLike | None = None,
    seed: int = 1,
) -> Path:
    """Write each study's HTML, CSV and executed notebook to `out`, by default reports/CORPUS.

    Returns the path of its index.html, which links every study in that folder.
    """
    names = [studies] if isinstance(studies, str) else list(studies)
    for name in names:
        check_choice("study", name, [*STUDIES, "all"])
    names = list(STUDIES if "all" in names else dict.fromkeys(names))
    check_seed(seed)
    # A mistake in the corpus is reported here in a line, and not from inside a notebook.
    pages = load(corpus, links=False, hierarchy=names == ["hierarchy"])
    if set(names) & set(_NEED_CLASSES):
        labelled(pages)
    corpus = corpus if isinstance(corpus, str) else str(Path(corpus).resolve())
    folder = make_folder(out or Path("reports", pages.attrs["corpus"]))
    index = folder / "index.html"
    for name in names:
        parameters: dict[str, Any] = {"corpus": corpus, "seed": seed}
        if name == "thesis":
            parameters["tables"] = thesis_tables(corpus, seed, folder / "runs").to_dict("list")
        print(f"running the study {name}", file=sys.stderr)
        notebook = execute(find_notebook(name), parameters, folder / f"{name}.failed.ipynb")
        texts = {csv_name(name, key): csv_text(table) for key, table in recorded(notebook).items()}
        texts |= {f"{name}.html": report_html(notebook), f"{name}.ipynb": notebook_text(notebook)}
        write_together({folder / file: text for file, text in texts.items()})
        finished = {study: folder / f"{study}.ipynb" for study in STUDIES}
        present = {study: read_notebook(path) for study, path in finished.items() if path.exists()}
        write_text(index, index_html(present))
    return index


def thesis_tables(corpus: str, seed: int, out: PathLike) -> pd.DataFrame:
    """The six tables, from a sweep of the notebook that makes one."""
    grid = {
        "corpus": corpus,
        "representation": thesis.REPRESENTATIONS,
        "train_percent": thesis.TRAIN_PERCENTS,
        "seed": seed,
    }
    return sweep(find_notebook("table"), grid, out, jobs=min(2, os.cpu_count() or 1))[
        thesis.COLUMNS
    ]


def copy_notebooks(folder: PathLike) -> list[Path]:
    """Copy the notebooks to work in. A copy that has been edited is never replaced."""
    texts = {
        Path(folder) / path.name: path.read_text(encoding="utf-8") for path in bundled_notebooks()
    }
    for path, text in texts.items():
        if path.is_file() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs; name another folder, or move it away")
    write_together(texts)
    return list(texts)
