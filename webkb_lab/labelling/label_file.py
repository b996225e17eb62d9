"""A manifest that the package adds to, and that a person edits in between."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from webkb_lab.corpus.formats.manifest import column_positions, find_header, listed, parse_manifest
from webkb_lab.corpus.labels import in_a_cell, rows_of_pages, warn_of_strays
from webkb_lab.corpus.load import Source, path_of
from webkb_lab.dtypes import TEXT_DTYPE
from webkb_lab.errors import InputError
from webkb_lab.files import PathLike, check_extension, write_text
from webkb_lab.tables import spreadsheet_text
from webkb_lab.text.decoding import read_text
from webkb_lab.text.pages import text_column

_KEYS = ("file", "url", "label")


def check_label_file(path: PathLike, corpus: Source) -> None:
    check_extension(path, [".csv"])
    path, folder = Path(path).expanduser().resolve(), path_of(corpus)
    is_inside = folder is not None and path.is_relative_to(folder.resolve())
    if is_inside and path.name.lower() == "labels.csv" and not path.exists():
        raise InputError(
            f"a labels.csv inside {corpus} would hide the pages that it does not list; "
            "put it beside that folder"
        )


class LabelFile:
    """The file as it is now. Saving keeps its title rows, separator, order and other columns."""

    def __init__(self, path: PathLike, pages: pd.DataFrame) -> None:
        self.path, self._pages = Path(path).expanduser(), pages
        self._top, self._delimiter, self._header = "", ",", list(_KEYS)
        self._rows: list[list[str]] = []
        if self.path.exists() and (text := read_text(self.path)).strip():
            lines = io.StringIO(text, newline=None).readlines()
            start, self._delimiter = find_header(lines, self.path.name)
            if "".join(lines[start + 1 :]).strip():
                parse_manifest(text, self.path.name)
            self._top = "".join(lines[:start]).replace("\n", "\r\n")
            self._header, *self._rows = csv.reader(
                lines[start:], delimiter=self._delimiter, skipinitialspace=True
            )
        self._listed = [listed(*(self._cell(row, key) for key in _KEYS)) for row in self._rows]
        self.places = rows_of_pages(self._listed, pages)
        warn_of_strays(self._listed, self.places, self.path)

    def column(self, name: str) -> pd.Series:
        """What it says of each page, and missing where it says nothing."""
        cells = [listed("", "", self._cell(row, name)).label for row in self._rows]
        said = [None if at is None else cells[at] for at in self.places]
        return pd.Series(said, self._pages.index, TEXT_DTYPE)

    def start_anew(self, kept_elsewhere: pd.Series) -> None:
        """Forget the rows, unless that would lose a label."""
        copied = {
            at
            for at, same in zip(self.places, self.column("label") == kept_elsewhere, strict=True)
            if same
        }
        if any(row.label and at not in copied for at, row in enumerate(self._listed)):
            raise InputError(f"{self.path} has labels of its own; name another output")
        self._rows, self._listed, self.places = [], [], [None] * len(self.places)

    def update(self, changes: Mapping[int, Mapping[str, str]]) -> None:
        """Set some cells of the pages at these positions, and save."""
        names, urls = (text_column(self._pages, name) for name in ("page", "url"))
        for page, cells in changes.items():
            if (at := self.places[page]) is None:
                at = self.places[page] = len(self._rows)
                self._rows.append([])
                cells = {"file": in_a_cell(names[page]), "url": urls[page], **cells}
            for name, text in cells.items():
                if self._position(name) is None:
                    self._header.append(name)
                row, position = self._rows[at], self._position(name) or 0
                row += [""] * (len(self._header) - len(row))
                row[position] = spreadsheet_text(text)
        table = io.StringIO()
        csv.writer(table, delimiter=self._delimiter).writerows([self._header, *self._rows])
        # Without the mark, Excel would not read it as UTF-8.
        write_text(self.path, f"\ufeff{self._top}{table.getvalue()}", updating=True)

    def _position(self, name: str) -> int | None:
        own = {cell.strip().lower(): at for at, cell in enumerate(self._header)}
        return (column_positions(self._header) if name in _KEYS else own).get(name)

    def _cell(self, row: list[str], name: str) -> str:
        at = self._position(name)
        return row[at] if at is not None and at < len(row) else ""
