"""The cells of a CSV file or a workbook, as text, however a person saved it."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from webkb_lab.base.errors import InputError, in_one_line
from webkb_lab.base.files import PathLike
from webkb_lab.page.decoding import decode_typed

SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
# The headings of each column, the likeliest first.
HEADINGS = {
    "file": ["file", "filename", "file name", "path", "file path", "page"],
    "url": ["url"],
    "label": "label labels class classes category categories type".split(),
}
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50
_LAST_LINE = "# the end"
_ZIP_OR_XLS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A column of ours, ended by another separator than the one before it: see `_unpacked`.
_PACKED_HEADER = re.compile(r'([,;])(?:label|headline|round|drawn|check|skipped)"?(?!\1)([,;])')
_PACKED_ROW = re.compile(
    r'(?s)[^\n]*(,)(?:round|drawn)\n.*,(?:\d+|suggested|random)"?(;)[^,\n]*$', re.M
)


@dataclass
class Sheet:
    """`start` is the place of the header among the rows. A CSV file's sheet has no `title`."""

    rows: list[list[str]]
    start: int = 0
    title: str = ""
    separator: str = ","

    @property
    def header(self) -> list[str]:
        return self.rows[self.start] if self.rows else []

    @property
    def lists_pages(self) -> bool:
        return _likeness(self.header) > 0

    def position(self, column: str) -> int | None:
        return _position(self.header, column)

    def column(self, name: str) -> list[str]:
        """A cell for each row under the header. All are empty if there is no such column."""
        return self.column_at(self.position(name))

    def column_at(self, at: int | None) -> list[str]:
        rows = self.rows[self.start + 1 :]
        return [row[at] if at is not None and at < len(row) else "" for row in rows]

    def put(self, row: int, column: str, text: str) -> None:
        """A column that it lacks is added after all the others."""
        if (at := self.position(column)) is None:
            at = max(map(len, self.rows[self.start :]))
            self.header.extend([*[""] * (at - len(self.header)), column])
        self.rows[row].extend([""] * (at + 1 - len(self.rows[row])))
        self.rows[row][at] = text


def content_of(path: PathLike) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def sheets_in(content: bytes, name: str) -> list[Sheet]:
    """Those that are most like a list of pages come first."""
    if content.startswith(_ZIP_OR_XLS):
        sheets = workbook_sheets(content, name)
    else:
        try:
            sheets = [_csv_sheet(decode_typed(content, name), name)]
        except csv.Error as error:
            raise InputError(f"{name} is not valid CSV ({error}); check its quotes") from error
    return sorted((_unpacked(s, name) for s in sheets), key=lambda sheet: -_likeness(sheet.header))


def heading(cell: str) -> str:
    return " ".join(cell.replace("_", " ").lower().split()).strip(" :*\ufeff")


def _position(header: list[str], column: str) -> int | None:
    names = list(map(heading, header))
    wanted = HEADINGS.get(column, [heading(column)])
    return next((names.index(name) for name in wanted if name in names), None)


def _likeness(cells: list[str]) -> int:
    """How much a row is like the header of a list of pages."""
    file, url, label = (_position(cells, column) is not None for column in HEADINGS)
    return file + url + 2 * label if file or url else 0


def _split(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [line]


def _best_split(line: str) -> tuple[list[str], str]:
    splits = [(_split(line, separator), separator) for separator in _SEPARATORS]
    return max(splits, key=lambda split: (_likeness(split[0]), len(split[0])))


def _header_place(rows: list[list[str]]) -> int:
    scores = [_likeness(_opened(row)) for row in rows[:_MOST_TITLE_ROWS]]
    return scores.index(max(scores)) if scores else 0


def _opened(row: list[str]) -> list[str]:
    """A header's cells, even if all stand in its first."""
    return max(row, _best_split(row[0])[0] if row else [], key=_likeness)


def _csv_sheet(text: str, name: str) -> Sheet:
    lines = io.StringIO(text, newline=None).readlines() or [""]
    splits = list(map(_best_split, islice(lines, _MOST_TITLE_ROWS)))
    start = _header_place([cells for cells, _ in splits])
    separator = splits[start][1]
    packed = _PACKED_HEADER.search(lines[start]) or _PACKED_ROW.match("".join(lines[start:]))
    separator = packed[2] if packed else separator
    titles = [_split(line, separator) for line in lines[:start]]
    # Strict reading refuses a space after a closing quote, which typed files have.
    # An open quotation mark would take the last line, and others before it, into its cell.
    ended = [*lines[start:-1], lines[-1].removesuffix("\n") + "\n", _LAST_LINE]
    rows = list(csv.reader(ended, delimiter=separator, skipinitialspace=not packed))
    for number, cells in enumerate(rows, start + 1):
        inner = [line for cell in cells for line in cell.split("\n")[1:]]
        if _LAST_LINE in inner or any(
            line.count(separator) >= len(rows[0]) - 1 > 1 for line in inner
        ):
            raise InputError(
                f"{name}, line {number} has a cell that takes in the rows below it; "
                "close its quotation mark"
            )
    # Excel puts quotes around a whole row that it showed in one cell.
    for cells in rows:
        if len(cells) == 1 and len(inner := _split(cells[0], separator)) == len(rows[0]) > 2:
            cells[:] = inner
    return Sheet([*titles, *rows[:-1]], start, separator=separator)


def _unpacked(sheet: Sheet, name: str) -> Sheet:
    """An Excel that expects another separator shows each row in column A. Labels then go in B."""
    header, inner = _best_split(sheet.header[0]) if sheet.header else ([], "")
    if len(header) < 2 or not _likeness(header):
        return sheet
    outer = ("," if inner == ";" else ";") if sheet.title else sheet.separator
    rows = []
    for row in sheet.rows[sheet.start :]:
        # Excel also cut the row at each of its own separators, as in a headline.
        joined = ((_split(outer.join(row[:end]), inner), end) for end in range(1, len(row) + 1))
        whole = (found for found in joined if len(found[0]) >= len(header))
        cells, end = next(whole, (_split("".join(row[:1]), inner), 1))
        rows.append([*cells, *[""] * (len(header) - len(cells)), *row[end:]])
    at, beside = _position(header, "label"), len(header)
    if at is not None and heading("".join(sheet.header[1:2])) in ("", *HEADINGS["label"]):
        del rows[0][beside : beside + 1]
        for number, row in enumerate(rows[1:], sheet.start + 2):
            typed = row.pop(beside).strip() if len(row) > beside else ""
            if typed and row[at].strip() not in ("", typed):
                raise InputError(
                    f"{name}, row {number} has both {row[at]!r} and {typed!r}; keep one"
                )
            row[at] = typed or row[at]
    return replace(sheet, rows=[*sheet.rows[: sheet.start], *rows])


def workbook_sheets(content: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        found = {
            about.name: _rows_of(book.get_sheet_by_name(about.name, load_merged_cells=True))
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet
        }
    except CalamineError as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({in_one_line(error)}); "
            "save it as .xlsx, without a password"
        ) from error
    return [Sheet(rows, _header_place(rows), title) for title, rows in found.items()] or [Sheet([])]


def _rows_of(sheet: Any) -> list[list[str]]:
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(cell_text, row)) for row in values]
    # A cell that is merged down a column speaks for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def cell_text(value: object) -> str:
    """Workbooks hold every number as a float, and so does pandas where one is missing."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
