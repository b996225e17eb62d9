"""A manifest that the package adds to, and that a person edits in between."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, atomic_path, check_extension
from webkb_lab.base.inputs import content_of
from webkb_lab.base.sheets import Sheet, heading
from webkb_lab.base.tables import spreadsheet_text
from webkb_lab.base.urls import is_web_url
from webkb_lab.corpus.formats.file_names import MANIFEST_NAMES
from webkb_lab.corpus.formats.manifest import (
    OWN_COLUMNS,
    is_predicted,
    manifest_sheet,
    rows_in,
    unguarded,
)
from webkb_lab.corpus.formats.sheet_writing import as_csv, blank_workbook, into_workbook
from webkb_lab.corpus.labels import (
    in_a_cell,
    relative,
    root_of,
    rows_of_pages,
    warn_of_strays,
    with_rows,
)
from webkb_lab.corpus.load import Source, path_of


def check_label_file(path: PathLike, corpus: Source) -> None:
    check_extension(path, [".csv", ".xlsx"])
    path, folder = Path(path).expanduser().resolve(), path_of(corpus)
    is_inside = folder is not None and path.is_relative_to(folder.resolve())
    if is_inside and path.name.lower() in MANIFEST_NAMES and not path.exists():
        raise InputError(
            f"a {path.name} inside {corpus} would hide the pages that it does not list; "
            "put it beside that folder"
        )


def naming_cells(page: pd.Series, root: Path | None, folder: Path) -> dict[str, str]:
    """What a manifest in that folder says to lead to the page."""
    name, url, fetched = (page.fillna("").get(key, "") for key in ("page", "url", "fetched"))
    cells = {
        key: text for key, text in [("file", name), ("url", url), ("fetched", fetched)] if text
    }
    if root and root != folder.resolve() and (fetched or not is_web_url(name)):
        cells["inside"] = relative(root, folder.resolve())
    return cells | {"file": in_a_cell(cells["file"])}


class LabelFile:
    """The file as it is now. Saving changes nothing in it but the cells that are set.

    `places` has each page's place among the file's rows, or None.
    """

    def __init__(self, path: PathLike, pages: pd.DataFrame) -> None:
        self.path, self._pages = Path(path).expanduser(), pages
        self._content = content_of(self.path) if self.path.exists() else b""
        if self._content.removeprefix(BOM_UTF8).strip():
            self._sheet = manifest_sheet(self._content, self.path.name)
        else:
            title = "pages" if self.path.suffix.lower() == ".xlsx" else ""
            self._sheet, self._content = Sheet([["file", "url", "label"]], title=title), b""
        if is_predicted(self._sheet):
            raise InputError(
                f"{self.path} holds a model's answers; keep labels in another file, "
                "and give this one as --labels"
            )
        self._read()
        warn_of_strays(list(self._rows.values()), self._found, self.path)

    def _read(self) -> None:
        self._rows = rows_in(self._sheet, self.path.name)
        self._found = rows_of_pages(list(self._rows.values()), self._pages, self.path)
        places = {row.place: at for at, row in self._rows.items()}
        self.places = [places[row.place] if row else None for row in self._found]

    def labelled(self) -> pd.DataFrame:
        """The pages as `load` gives them with this file for their labels."""
        return with_rows(self._pages, self._found, self.path)

    def column(self, name: str) -> pd.Series:
        """What it says of each page, and missing where it says nothing."""
        if name in ("label", "drawn"):
            said = [row and getattr(row, name) for row in self._found]
        else:
            cells = dict(enumerate(self._sheet.column(name), self._sheet.start + 1))
            said = [at and (unguarded(cells[at]) or None) for at in self.places]
        return pd.Series(said, self._pages.index, TEXT_DTYPE)

    def start_anew(self, kept_elsewhere: pd.Series) -> None:
        """Forget the rows, unless that would lose something that a person wrote."""
        is_same = self.column("label") == kept_elsewhere
        copied = {row for row, same in zip(self._found, is_same, strict=True) if same}
        if any(row.label and row not in copied for row in self._rows.values()):
            raise InputError(f"{self.path} has labels of its own; name another output")
        sheet = self._sheet
        others = (
            at
            for at, name in enumerate(sheet.header)
            if heading(name) not in (*OWN_COLUMNS, "label")
        )
        if not any(cell for at in others for cell in sheet.column_at(at)):
            del sheet.rows[sheet.start + 1 :]
            self._read()

    def update(self, changes: Mapping[int, Mapping[str, str]]) -> None:
        """Set some cells of the pages at these positions, and save."""
        sheet = self._sheet
        while not any(sheet.rows[-1]):
            sheet.rows.pop()
        for page, cells in changes.items():
            if (at := self.places[page]) is None:
                at = len(sheet.rows)
                sheet.rows.append([])
                named = self._pages.filter(["page", "url", "fetched"]).iloc[page]
                cells = {**naming_cells(named, self._root(), self.path.parent), **cells}
            for name, text in cells.items():
                sheet.put(at, name, text if sheet.title else spreadsheet_text(text))
        # What could not be read again is not saved.
        self._read()
        if sheet.title:
            content = into_workbook(sheet, self._content or blank_workbook(sheet), self.path.name)
        else:
            content = as_csv(sheet)
        with atomic_path(self.path, updating=True) as scratch:
            scratch.write_bytes(content)
        self._content = content

    def _root(self) -> Path | None:
        """None if the file names its pages from the corpus's folder, as new rows then do too."""
        root, folder = root_of(self._pages), self.path.parent.resolve()
        names = zip(self._found, self._pages["page"], strict=True)
        own = (row for row, name in names if row and row.file == name and not row.inside)
        return None if root != folder and any(own) else root
