"""A corpus as a data set, or as a train and test pair; and those as sparse ARFF and as CSV."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from webkb_lab.base.errors import InputError, listing, warn
from webkb_lab.base.files import PathLike, atomic_path, check_extension
from webkb_lab.base.outputs import Kind
from webkb_lab.base.tables import NUMBER, spreadsheet_text
from webkb_lab.corpus.label_names import are_several
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.page.table import text_column
from webkb_lab.page.terms.settings import Extraction

# Terms are letters only, so none can have this name.
LABEL_COLUMN = "page_class"
_BARE = re.compile(r"[\w.\-]+")
_ARFF_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)
_PAGES_A_STEP = 100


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


def make_dataset(
    pages: pd.DataFrame,
    weighting: str = "tfidf",
    settings: Extraction | str = "default",
    progress: Callable[[float], None] | None = None,
) -> DataSet:
    """All the pages as one data set. `progress` is called with the share that is done."""
    vectorizer = PageVectorizer(weighting, settings)
    if progress:
        for start in range(0, len(pages), _PAGES_A_STEP):
            progress(start / len(pages))
            vectorizer.tokenise(pages.iloc[start : start + _PAGES_A_STEP])
        progress(1)
    vectorizer.fit(pages)
    return _data_set(vectorizer, pages, _classes(pages))


def make_dataset_pair(
    train: pd.DataFrame,
    test: pd.DataFrame,
    weighting: str = "tfidf",
    settings: Extraction | str = "default",
    corpus: pd.DataFrame | None = None,
) -> tuple[DataSet, DataSet]:
    """Two data sets with the same header, from the training vocabulary.

    Under the thesis recipe the vocabulary comes from both sides instead: from `corpus`, if they
    were split from one, so that the columns stand in its order.
    """
    both = pd.concat([train, test]) if corpus is None else corpus
    vectorizer = PageVectorizer(weighting, settings)
    vectorizer.fit(both if vectorizer.sees_all_pages else train)
    classes = _classes(both)
    return _data_set(vectorizer, train, classes), _data_set(vectorizer, test, classes)


def _classes(pages: pd.DataFrame) -> list[str]:
    if are_several(text_column(pages, "label")):
        raise InputError(
            "a data set has one class a page, and some pages have several; use evaluate or train"
        )
    return sorted(set(text_column(pages, "label")) - {""})


def _data_set(vectorizer: PageVectorizer, pages: pd.DataFrame, classes: list[str]) -> DataSet:
    labels = [label or None for label in text_column(pages, "label")]
    return DataSet(vectorizer.transform(pages), list(vectorizer.vocabulary_), labels, classes)


def check_data_set_path(path: PathLike) -> None:
    check_extension(path, (".arff", ".csv"))


def save_together(data_sets: dict[Path, DataSet]) -> None:
    """Write several data sets, replacing no file until all are complete."""
    with ExitStack() as stack:
        for path, data in data_sets.items():
            check_data_set_path(path)
            lines = _arff_lines(data) if path.suffix.lower() == ".arff" else _csv_lines(data)
            scratch = stack.enter_context(atomic_path(path, kind=Kind.DATA_SET))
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
    if misread or (data.classes and all(NUMBER.fullmatch(name) for name in data.classes)):
        names = listing([repr(name) for name in misread or data.classes])
        warn(f"WEKA's CSV reader will not take {names} as class names; write .arff for WEKA")
    yield ",".join([*map(_csv_cell, data.terms), LABEL_COLUMN])
    for cells, label in _rows(data):
        row = ["0"] * len(data.terms)
        for column, value in cells:
            row[column] = value
        yield ",".join([*row, "?" if label is None else _csv_cell(label)])
