"""Tables of records as HTML, CSV, JSON and a workbook."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from webkb_lab.base.files import PathLike, check_extension, write_text
from webkb_lab.base.notes import notes_json, notes_table
from webkb_lab.base.outputs import Kind
from webkb_lab.base.tables import csv_for_people, save_workbook
from webkb_lab.base.templating import TEMPLATES


def records_csv(tables: Sequence[pd.DataFrame]) -> str:
    """A CSV file has room for one table: the first."""
    return csv_for_people(tables[0]) if tables else ""


def records_json(tables: Sequence[pd.DataFrame]) -> str:
    parts = [part | {"notes": notes_json(part["notes"])} for part in map(_parts, tables)]
    return json.dumps({"tables": parts}, ensure_ascii=False, default=str) + "\n"


def records_html(tables: Sequence[pd.DataFrame], plain: Sequence[pd.DataFrame] = ()) -> str:
    """`plain` are the same lists with the page's own text, to fold away below the tidy ones."""
    folded = [
        None if tidy.attrs["recipe"].headers else _parts(table)
        for tidy, table in zip(tables, plain, strict=False)
    ]
    template = TEMPLATES.get_template("records.html.j2")
    return template.render(title="Data records", tables=list(map(_parts, tables)), folded=folded)


def _parts(table: pd.DataFrame) -> dict[str, Any]:
    types = table.attrs.get("types", {})
    return {
        "columns": list(table.columns),
        "types": [types.get(name, "text") for name in table.columns],
        "rows": table.astype(object).where(table.notna(), None).to_numpy().tolist(),
        "pages": table.attrs.get("pages", {}),
        "notes": table.attrs.get("notes", []),
    }


def _sheets(tables: Sequence[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    sheets = {f"table {number}": table for number, table in enumerate(tables, 1)}
    notes = {name: notes_table(table.attrs.get("notes", [])) for name, table in sheets.items()}
    noted = [own.assign(table=name) for name, own in notes.items() if len(own)]
    return sheets | ({"notes": pd.concat(noted)} if noted else {})


_TEXTS = {".html": records_html, ".csv": records_csv, ".json": records_json}
RECORD_FORMATS = (".xlsx", *_TEXTS)


def save_records(tables: Sequence[pd.DataFrame] | pd.DataFrame, path: PathLike) -> None:
    """Write what `find_records` gave as HTML, JSON or a workbook, or its first table as CSV."""
    tables = [tables] if isinstance(tables, pd.DataFrame) else tables
    if (extension := check_extension(path, RECORD_FORMATS)) == ".xlsx":
        return save_workbook(_sheets(tables), path, Kind.TABLE)
    write_text(path, _TEXTS[extension](tables), kind=Kind.TABLE)
