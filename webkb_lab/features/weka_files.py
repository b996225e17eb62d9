"""Data sets as sparse ARFF and as CSV, with the class last."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from scipy import sparse

from webkb_lab.base.errors import listing, warn
from webkb_lab.base.files import PathLike, atomic_path, check_extension
from webkb_lab.base.outputs import Kind
from webkb_lab.base.tables import NUMBER, spreadsheet_text

if TYPE_CHECKING:
    from webkb_lab.features.dataset import DataSet

# Terms are letters only, so none can have this name.
LABEL_COLUMN = "page_class"

_BARE = re.compile(r"[\w.\-]+")
_ARFF_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)


def check_data_set_path(path: PathLike) -> None:
    check_extension(path, (".arff", ".csv"))


def save_together(data_sets: dict[Path, "DataSet"]) -> None:
    """Write several data sets, replacing no file until all are complete."""
    with ExitStack() as stack:
        for path, data in data_sets.items():
            check_data_set_path(path)
            lines = _arff_lines(data) if path.suffix.lower() == ".arff" else _csv_lines(data)
            scratch = stack.enter_context(atomic_path(path, kind=Kind.DATA_SET))
            with scratch.open("w", encoding="utf-8", newline="") as file:
                file.writelines(f"{line}\n" for line in lines)


def _rows(data: "DataSet") -> Iterator[tuple[list[tuple[int, str]], str | None]]:
    """Each page's cells in ascending order, with numbers that read back exactly, and its label."""
    matrix = sparse.csr_matrix(data.matrix, dtype=float).sorted_indices()
    for start, end, label in zip(matrix.indptr[:-1], matrix.indptr[1:], data.labels, strict=True):
        values = (repr(value).removesuffix(".0") for value in matrix.data[start:end].tolist())
        yield list(zip(matrix.indices[start:end].tolist(), values, strict=True)), label


def _arff_name(name: str) -> str:
    bare = name.isascii() and _BARE.fullmatch(name)
    return name if bare else f"'{name.translate(_ARFF_ESCAPES)}'"


def _arff_lines(data: "DataSet") -> Iterator[str]:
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


def _csv_lines(data: "DataSet") -> Iterator[str]:
    misread = [name for name in data.classes if re.search(r'["\\\n\r]|^\?$', name)]
    if misread or (data.classes and all(NUMBER.fullmatch(name) for name in data.classes)):
        names = listing([repr(name) for name in misread or data.classes])
        warn(f"WEKA's CSV reader will not take {names} as class names; write .arff for WEKA")
    yield ",".join([*map(_csv_cell, data.terms), LABEL_COLUMN])
    for cells, label in _rows(data):
        row = ["0"] * len(data.terms)
        for column, value in cells:
            row[column] = value
        yield ",".join([*row, "?" if label is None else _csv_cell(label)])
