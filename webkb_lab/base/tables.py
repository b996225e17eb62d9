"""Tables as CSV, JSON and Excel workbooks, in which text stays text."""

import io
import json
import math
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from webkb_lab.base.errors import InputError, counted, warn
from webkb_lab.base.files import PathLike, atomic_path, check_extension, write_text
from webkb_lab.base.outputs import Kind, kind_with

TABLE_FORMATS = (".xlsx", ".csv", ".json", ".jsonl")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
MAX_CELL_LENGTH, MAX_ROWS, MAX_COLUMNS = 32_767, 1_048_576, 16_384
CUT_MARK = " […cut]"
# Excel keeps 15 digits of a number.
_LARGEST_EXACT = 10**15
_WIDEST_COLUMN = 60


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet shows and does not run: a formula gets a leading apostrophe."""
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if is_formula and not NUMBER.fullmatch(text) else text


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


def csv_for_people(table: pd.DataFrame) -> str:
    """Excel reads a file as UTF-8 only after a byte order mark. Plain ASCII needs none."""
    text = csv_text(table)
    return text if text.isascii() else f"\ufeff{text}"


def json_lines(table: pd.DataFrame) -> str:
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in records_of(table))


def json_of(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def records_of(table: pd.DataFrame) -> list[dict[str, object]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a workbook, CSV, JSON or JSON Lines, as the extension says."""
    extension, kind = check_extension(path, TABLE_FORMATS), kind_with(table.columns)
    if extension == ".xlsx":
        return save_workbook({"pages": table}, path, kind)
    writers = {".csv": csv_for_people, ".jsonl": json_lines}
    text = writers[extension](table) if extension in writers else json_of(records_of(table))
    write_text(path, text, kind=kind)


def save_workbook(
    tables: Mapping[str, pd.DataFrame], path: PathLike, kind: Kind | None = None
) -> None:
    """One sheet for each table, by its name."""
    from xlsxwriter import Workbook

    for table in tables.values():
        if len(table) >= MAX_ROWS or table.shape[1] > MAX_COLUMNS:
            raise InputError(
                f"a sheet holds {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns, and this table "
                f"has {len(table):,} and {table.shape[1]:,}; write .csv instead"
            )
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        cut = sum(_add_sheet(book, name, table) for name, table in tables.items())
    with atomic_path(path, kind=kind) as scratch:
        scratch.write_bytes(content.getvalue())
    if cut:
        warn(
            f"cut {counted(cut, 'text')} to the {MAX_CELL_LENGTH:,} characters that a cell holds, "
            f"with the mark{CUT_MARK}; write .csv or .json to keep them whole"
        )


def _add_sheet(book: Any, name: str, table: pd.DataFrame) -> int:
    """Returns the number of texts that were cut."""
    sheet, cut = book.add_worksheet(name), 0
    sheet.set_row(0, None, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    for column, (heading, values) in enumerate(table.items()):
        cells = [str(heading), *values.astype(object).where(values.notna(), "")]
        for row, value in enumerate(cells):
            is_exact = isinstance(value, int) and abs(value) < _LARGEST_EXACT
            if is_exact or (isinstance(value, float) and math.isfinite(value)):
                sheet.write(row, column, value)
            elif value != "":
                sheet.write_string(row, column, text := _fitting(str(value)))
                cut += text != str(value)
        widest = max(len(str(value)) for value in cells[:100])
        sheet.set_column(column, column, min(widest + 2, _WIDEST_COLUMN))
    return cut


def _fitting(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two characters."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL_LENGTH:
        return text
    return units[: 2 * (MAX_CELL_LENGTH - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
