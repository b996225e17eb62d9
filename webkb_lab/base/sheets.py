"""The cells of a CSV file or a workbook, as text, however a person saved it."""

import csv
import io
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from webkb_lab.base.errors import InputError, in_one_line
from webkb_lab.base.inputs import as_text, content_of

_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
# The headings of each column, the likeliest first.
HEADINGS = {
    "file": ["file", "filename", "file name", "path", "file path", "page"],
    "url": ["url"],
    "label": "label labels class classes category categories type".split(),
}
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS, _LONGEST_HEADER = 50, 10_000
_LAST_LINE = "# the end"
_ZIP_OR_XLS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# An Excel that expects another separator than the file's shows each row in column A. Once it has
# saved the file, that other separator follows a column of ours: in the header, or only in the rows.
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

    def position(self, column: str) -> int | None:
        return position_in(self.header, column)

    def column(self, name: str) -> list[str]:
        """A cell for each row under the header. All are empty if there is no such column."""
        return self.column_at(self.position(name))

    def column_at(self, at: int | None) -> list[str]:
        rows = self.rows[self.start + 1 :]
        return [row[at] if at is not None and at < len(row) else "" for row in rows]

    def cells(self, *columns: str) -> dict[int, dict[str, str]]:
        """For the place of each row under the header, its cell in each of these columns."""
        rows = enumerate(zip(*map(self.column, columns), strict=True), self.start + 1)
        return {at: dict(zip(columns, row, strict=True)) for at, row in rows}

    def put(self, row: int, column: str, text: str) -> None:
        """A column that it lacks is added after all the others."""
        if (at := self.position(column)) is None:
            at = max(map(len, self.rows[self.start :]))
            self.header.extend([*[""] * (at - len(self.header)), column])
        self.rows[row].extend([""] * (at + 1 - len(self.rows[row])))
        self.rows[row][at] = text


def is_sheet(path: Path) -> bool:
    """Excel's "Unicode Text" is a `.txt` with tabs, which only its header tells from a page."""
    if path.suffix.lower() != ".txt" or not path.is_file():
        return path.suffix.lower() in _SHEETS
    header = as_text(content_of(path, _LONGEST_HEADER)).partition("\n")[0]
    return "\t" in header and _likeness(_split(header, "\t")) > 0


def sheets_in(content: bytes, name: str) -> list[Sheet]:
    """Those that are most like a list of pages come first."""
    is_workbook = content.startswith(_ZIP_OR_XLS)
    sheets = workbook_sheets(content, name) if is_workbook else [_csv_sheet(content, name)]
    return sorted((_unpacked(s, name) for s in sheets), key=lambda sheet: -_likeness(sheet.header))


def heading(cell: str) -> str:
    return " ".join(cell.replace("_", " ").lower().split()).strip(" :*\ufeff")


def position_in(header: list[str], column: str) -> int | None:
    names = list(map(heading, header))
    wanted = HEADINGS.get(column, [heading(column)])
    # An `id` names a text. Beside a URL alone, it is only a row's number.
    if column == "file" and ("url" not in names or "text" in names):
        wanted = [*wanted, "id"] if "text" not in names else ["id", *wanted]
    return next((names.index(name) for name in wanted if name in names), None)


def lists_pages(header: list[str]) -> bool:
    return any(position_in(header, column) is not None for column in ("file", "url"))


def csv_header(lines: Iterable[str]) -> tuple[int, list[str], str]:
    """The place, the cells and the separator of the line that is most like a header."""
    splits = [(at, *_best_split(line)) for at, line in enumerate(islice(lines, _MOST_TITLE_ROWS))]
    return max(splits, key=lambda split: _row_likeness(split[1]))


def _likeness(cells: list[str]) -> int:
    """How much a row is like the header of a list of pages or texts."""
    file, url, label = (position_in(cells, column) is not None for column in HEADINGS)
    named = file + url + (position_in(cells, "text") is not None)
    return named and named + 2 * label


def _row_likeness(row: list[str]) -> int:
    """The same, even if all of a header stands in its first cell."""
    return max(_likeness(row), _likeness(_best_split(row[0])[0])) if row else 0


def _split(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [line]


def _best_split(line: str) -> tuple[list[str], str]:
    splits = [(_split(line, separator), separator) for separator in _SEPARATORS]
    return max(splits, key=lambda split: (_likeness(split[0]), len(split[0])))


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        return bool(list(csv.reader(lines, delimiter=separator, strict=True)))
    except csv.Error:
        return False


def _csv_sheet(content: bytes, name: str) -> Sheet:
    lines = io.StringIO(as_text(content), newline=None).readlines() or [""]
    start, _, separator = csv_header(lines)
    packed = _PACKED_HEADER.search(lines[start]) or _PACKED_ROW.match("".join(lines[start:]))
    separator = packed[2] if packed else separator
    titles = [_split(line, separator) for line in lines[:start]]
    # Strict reading refuses a space after a closing quote, which typed files have.
    # An open quotation mark would take the last line, and others before it, into its cell.
    ended = [*lines[start:-1], lines[-1].removesuffix("\n") + "\n", _LAST_LINE]
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    try:
        rows = list(csv.reader(ended, delimiter=separator, skipinitialspace=not packed))
    except csv.Error as error:
        raise InputError(f"{name} is not valid CSV ({error}); check its quotes") from error
    has_texts = position_in(rows[0], "text") is not None
    least = max(len(rows[0]) - 1, 1) if has_texts or len(rows[0]) > 2 else math.inf
    may_have_lines = has_texts and _is_well_quoted(ended, separator)
    for number, cells in enumerate(rows, start + 1):
        inner = [line for cell in cells for line in cell.split("\n")[1:]]
        holds_a_row = any(line.count(separator) >= least for line in inner)
        if _LAST_LINE in inner or (holds_a_row and not may_have_lines):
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
    if len(header) < 2 or not lists_pages(header):
        return sheet
    outer = ("," if inner == ";" else ";") if sheet.title else sheet.separator
    rows = []
    for row in sheet.rows[sheet.start :]:
        # Excel also cut the row at each of its own separators, as in a headline.
        joined = ((_split(outer.join(row[:end]), inner), end) for end in range(1, len(row) + 1))
        whole = (found for found in joined if len(found[0]) >= len(header))
        cells, end = next(whole, (_split("".join(row[:1]), inner), 1))
        rows.append([*cells, *[""] * (len(header) - len(cells)), *row[end:]])
    at, beside = position_in(header, "label"), len(header)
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


def workbook_sheets(content: bytes, name: str, most_rows: int | None = None) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [tab.name for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        tabs = (book.get_sheet_by_name(title, load_merged_cells=True) for title in titles)
        return [_workbook_sheet(tab, most_rows) for tab in tabs] or [Sheet([])]
    except CalamineError as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({in_one_line(error)}); "
            "save it as .xlsx, without a password"
        ) from error


def _workbook_sheet(tab: Any, most_rows: int | None) -> Sheet:
    values = tab.to_python(skip_empty_area=False, preserve_errors=True, nrows=most_rows)
    rows = [list(map(cell_text, row)) for row in values]
    # A cell that is merged down a column speaks for each of its rows.
    for (top, left), (bottom, _) in tab.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    scores = list(map(_row_likeness, rows[:_MOST_TITLE_ROWS])) or [0]
    return Sheet(rows, scores.index(max(scores)), tab.name)


def cell_text(value: object) -> str:
    """Workbooks hold every number as a float, and so does pandas where one is missing."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
