"""Data sets as sparse ARFF and as CSV, with the class last; tables as CSV."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.errors import listing, warn
from webkb_lab.files import PathLike, atomic_path, check_extension, write_text

# Terms are letters only, so none can have this name.
LABEL_COLUMN = "page_class"

_BARE = re.compile(r"[\w.\-]+")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_ARFF_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


@dataclass(frozen=True)
class DataSet:
    """Term weights with their names and labels. A page without a label has None."""

    matrix: sparse.csr_matrix
    terms: Sequence[str]
    labels: Sequence[str | None]
    classes: Sequence[str]

    def top_terms(self, count: int = 10) -> pd.DataFrame:
        """For each `label`, the terms whose share of its pages most exceeds that of the others."""
        present, labels = self.matrix.astype(bool).astype(float), np.array(self.labels, object)
        rows = []
        for label in self.classes:
            inside = labels == label
            lead = (inside / max(inside.sum(), 1) - ~inside / max((~inside).sum(), 1)) @ present
            best = np.argsort(-lead, kind="stable")[:count]
            rows += [(label, self.terms[term], lead[term]) for term in best if lead[term] > 0]
        return pd.DataFrame(rows, columns=["label", "term", "lead"])

    def save(self, path: PathLike) -> None:
        """Write ARFF or CSV, as the extension says."""
        save_together({Path(path): self})


def check_data_set_path(path: PathLike) -> None:
    check_extension(path, (".arff", ".csv"))


def save_together(data_sets: dict[Path, DataSet]) -> None:
    """Write several data sets, replacing no file until all are complete."""
    with ExitStack() as stack:
        for path, data in data_sets.items():
            check_data_set_path(path)
            lines = _arff_lines(data) if path.suffix.lower() == ".arff" else _csv_lines(data)
            scratch = stack.enter_context(atomic_path(path))
            with scratch.open("w", encoding="utf-8", newline="") as file:
                file.writelines(f"{line}\n" for line in lines)


def _rows(data: DataSet) -> Iterator[tuple[list[tuple[int, str]], str | None]]:
    """Each page's cells in ascending order, with numbers that read back exactly, and its label."""
    matrix = sparse.csr_matrix(data.matrix, dtype=float).sorted_indices()
    for start, end, label in zip(matrix.indptr[:-1], matrix.indptr[1:], data.labels, strict=True):
        values = (repr(value).removesuffix(".0") for value in matrix.data[start:end].tolist())
        yield list(zip(matrix.indices[start:end].tolist(), values, strict=True)), label


def _arff_name(name: str) -> str:
    bare = name.isascii() and _BARE.fullmatch(name)
    return name if bare else f"'{name.translate(_ARFF_ESCAPES)}'"


def _arff_lines(data: DataSet) -> Iterator[str]:
    yield "@relation pages\n"
    for term in data.terms:
        yield f"@attribute {_arff_name(term)} numeric"
    # WEKA needs a class value to declare even when no page has a label.
    classes = ",".join(map(_arff_name, data.classes or ["unlabelled"]))
    yield f"@attribute {LABEL_COLUMN} {{{classes}}}\n\n@data"
    for cells, label in _rows(data):
        cells.append((len(data.terms), "?" if label is None else _arff_name(label)))
        yield f"{{{','.join(f'{column} {value}' for column, value in cells)}}}"


def _csv_cell(text: str) -> str:
    # WEKA also reads meaning into spaces, apostrophes and percent signs, so quote generously.
    text = spreadsheet_text(text)
    return text if _BARE.fullmatch(text) else '"{}"'.format(text.replace('"', '""'))


def _csv_lines(data: DataSet) -> Iterator[str]:
    misread = [name for name in data.classes if re.search(r'["\\\n\r]|^\?$', name)]
    if misread or (data.classes and all(_NUMBER.fullmatch(name) for name in data.classes)):
        names = listing([repr(name) for name in misread or data.classes])
        warn(f"WEKA's CSV reader will not take {names} as class names; write .arff for WEKA")
    yield ",".join([*map(_csv_cell, data.terms), LABEL_COLUMN])
    for cells, label in _rows(data):
        row = ["0"] * len(data.terms)
        for column, value in cells:
            row[column] = value
        yield ",".join([*row, "?" if label is None else _csv_cell(label)])


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet shows and does not run: a formula gets a leading apostrophe."""
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if is_formula and not _NUMBER.fullmatch(text) else text


def csv_text(table: pd.DataFrame) -> str:
    """A table as CSV, with booleans as `true` and `false`, and no cell that is a formula."""

    def cell(value: object) -> object:
        if isinstance(value, bool):
            return str(value).lower()
        return spreadsheet_text(value) if isinstance(value, str) else value

    safe = table.copy()
    for name in safe.select_dtypes(exclude="number"):
        safe[name] = safe[name].astype(object).map(cell)
    # The writer quotes a cell with a carriage return only if its own lines end in one.
    pieces = safe.rename(columns=cell).to_csv(index=False, lineterminator="\r\n").split('"')
    pieces[::2] = [unquoted.replace("\r\n", "\n") for unquoted in pieces[::2]]
    return '"'.join(pieces)


def json_lines(table: pd.DataFrame) -> str:
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in _records(table))


def json_text(table: pd.DataFrame) -> str:
    return json.dumps(_records(table), ensure_ascii=False, indent=2) + "\n"


def _records(table: pd.DataFrame) -> list[dict[str, object]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


TABLE_FORMATS = {".csv": csv_text, ".json": json_text, ".jsonl": json_lines}


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write CSV, JSON or JSON Lines, as the extension says."""
    write_text(path, TABLE_FORMATS[check_extension(path, TABLE_FORMATS)](table))
