"""Labelling in rounds, in a manifest that the package adds to and a person fills in."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, atomic_path, check_extension
from webkb_lab.base.inputs import content_of
from webkb_lab.base.sheet_writing import as_csv, blank_workbook, into_workbook
from webkb_lab.base.sheets import Sheet, heading
from webkb_lab.base.tables import MAX_CELL_LENGTH, spreadsheet_text
from webkb_lab.base.urls import is_web_url
from webkb_lab.corpus.formats.file_names import MANIFEST_NAMES
from webkb_lab.corpus.formats.manifest import (
    OWN_COLUMNS,
    is_predicted,
    manifest_sheet,
    rows_in,
    unguarded,
)
from webkb_lab.corpus.labels import (
    Labeller,
    in_a_cell,
    relative,
    root_of,
    rows_of_pages,
    warn_of_strays,
    with_rows,
)
from webkb_lab.corpus.load import Source, load, path_of
from webkb_lab.corpus.select import as_heap
from webkb_lab.labelling.suggestions import suggest
from webkb_lab.page.plain import is_plain
from webkb_lab.page.table import main_fields_of


def check_label_file(path: PathLike, corpus: Source) -> None:
    check_extension(path, [".csv", ".xlsx"])
    path, folder = Path(path).expanduser().resolve(), path_of(corpus)
    is_inside = folder is not None and path.is_relative_to(folder.resolve())
    if is_inside and path.name.lower() in MANIFEST_NAMES and not path.exists():
        raise InputError(
            f"a {path.name} inside {corpus} would hide the pages that it does not list; "
            "put it beside that folder"
        )


def _naming_cells(page: pd.Series, root: Path | None, folder: Path) -> dict[str, str]:
    """What a manifest in that folder says to lead to the page."""
    known = page.filter(["url", "fetched"]).dropna()
    cells = {"file": in_a_cell(page["page"]), **known[known != ""]}
    if root and root != folder.resolve() and ("fetched" in cells or not is_web_url(page["page"])):
        cells["inside"] = relative(root, folder.resolve())
    return cells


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
        sheet, ours = self._sheet, (*OWN_COLUMNS, "label")
        others = (at for at, name in enumerate(sheet.header) if heading(name) not in ours)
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
                cells = {**_naming_cells(named, self._root(), self.path.parent), **cells}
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


def next_round(
    corpus: Source, labels: Path | None, n: int, seed: int, random: bool
) -> pd.DataFrame:
    """The rows of a manifest in the working folder."""
    pages = load(corpus)
    pages = Labeller(labels).labelled(pages, may_be_blank=True) if labels else as_heap(pages)
    rows = pd.DataFrame(
        _naming_cells(pages.iloc[at], root_of(pages), Path()) | cells
        for at, cells in _asked(pages, n, seed, [], random).items()
    )
    return rows.reindex(
        columns=list(
            dict.fromkeys(["file", "url", "label", *rows.filter(["headline", "text"]), *rows])
        )
    )


def add_round(
    corpus: Source, labels: Path | None, n: int, seed: int, output: Path, random: bool
) -> tuple[int, int]:
    """Gives the number of pages added, and of labels so far.

    The output's own labels are read and kept, unless the labels are in another file. A page of an
    earlier round that was left blank is not asked for again.
    """
    check_label_file(output, corpus)
    pages = load(corpus)
    file = LabelFile(output, pages)
    if labels is not None and labels.resolve() != output.resolve():
        pages = Labeller(labels).labelled(pages, may_be_blank=True)
        file.start_anew(pages["label"])
    else:
        pages = file.labelled() if labels or file.column("label").count() else as_heap(pages)
    rounds = file.column("round")
    skip = pages["page"][rounds.notna() | file.column("skipped").notna()].tolist()
    rows, number = _asked(pages, n, seed, skip, random), str(rounds.nunique() + 1)
    file.update({at: {**cells, "round": number} for at, cells in rows.items()})
    return len(rows), int(pages["label"].count())


def _asked(
    pages: pd.DataFrame, n: int, seed: int, skip: list[str], random: bool
) -> dict[int, dict[str, str]]:
    """A page is shown by its headline. A plain text has no file to open, so it is there whole."""
    chosen = suggest(pages, n, seed, skip=skip, random=random)
    column, field = (
        ("text", "main_text") if chosen["html"].map(is_plain).all() else ["headline"] * 2
    )
    # An Excel that separates by semicolons would cut the row at one.
    texts = main_fields_of(chosen)[field].str.replace(";", ",").str.split().str.join(" ")
    drawn = "random" if random else "suggested"
    return {
        at: {column: text[: MAX_CELL_LENGTH // 2], "drawn": drawn} for at, text in texts.items()
    }
