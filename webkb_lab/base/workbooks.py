"""Tables as an Excel workbook, in which text stays text."""

import io
import math
from collections.abc import Mapping

import pandas as pd

from webkb_lab.base.errors import InputError, counted, warn
from webkb_lab.base.files import PathLike, atomic_path
from webkb_lab.base.outputs import Kind

MAX_CELL_LENGTH, MAX_ROWS, MAX_COLUMNS = 32_767, 1_048_576, 16_384
CUT_MARK = " […cut]"
# Excel keeps 15 digits of a number.
_LARGEST_EXACT = 10**15
_WIDEST_COLUMN = 60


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
    cut = 0
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.set_row(0, None, bold)
            sheet.freeze_panes(1, 0)
            for column, (heading, values) in enumerate(table.items()):
                cells = [str(heading), *values.astype(object).where(values.notna(), "")]
                for row, value in enumerate(cells):
                    if isinstance(value, bool):
                        sheet.write_boolean(row, column, value)
                    elif _is_exact_number(value):
                        sheet.write_number(row, column, value)
                    elif value != "":
                        text = _fitting(str(value))
                        cut += text != str(value)
                        sheet.write_string(row, column, text)
                widest = max(len(str(value)) for value in cells[:100])
                sheet.set_column(column, column, min(widest + 2, _WIDEST_COLUMN))
    with atomic_path(path, kind=kind) as scratch:
        scratch.write_bytes(content.getvalue())
    if cut:
        warn(
            f"cut {counted(cut, 'text')} to the {MAX_CELL_LENGTH:,} characters that a cell holds, "
            f"with the mark{CUT_MARK}; write .csv or .json to keep them whole"
        )


def _is_exact_number(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _LARGEST_EXACT


def _fitting(text: str) -> str:
    """Excel counts in UTF-16, where an emoji is two characters."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL_LENGTH:
        return text
    return units[: 2 * (MAX_CELL_LENGTH - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
