"""Tables as CSV, JSON and workbooks, in which text stays text."""

import json
import re

import pandas as pd

from webkb_lab.base.files import PathLike, check_extension, write_text
from webkb_lab.base.outputs import kind_with
from webkb_lab.base.workbooks import save_workbook

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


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


def json_text(table: pd.DataFrame) -> str:
    return json_of(records_of(table))


def json_of(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def records_of(table: pd.DataFrame) -> list[dict[str, object]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


_TEXTS = {".csv": csv_for_people, ".json": json_text, ".jsonl": json_lines}
TABLE_FORMATS = (".xlsx", *_TEXTS)


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a workbook, CSV, JSON or JSON Lines, as the extension says."""
    kind = kind_with(table.columns)
    if (extension := check_extension(path, TABLE_FORMATS)) == ".xlsx":
        return save_workbook({"pages": table}, path, kind)
    write_text(path, _TEXTS[extension](table), kind=kind)
