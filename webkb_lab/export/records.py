"""Tables of records as HTML, CSV, JSON and a workbook."""

import json
from collections.abc import Sequence

import pandas as pd

from webkb_lab.export.templating import TEMPLATES
from webkb_lab.files import PathLike, check_extension, write_text
from webkb_lab.tables import csv_text
from webkb_lab.workbooks import save_workbook


def records_csv(tables: Sequence[pd.DataFrame]) -> str:
    """A CSV file has room for one table: the first."""
    return csv_text(tables[0]) if tables else ""


def records_json(tables: Sequence[pd.DataFrame]) -> str:
    return json.dumps({"tables": list(map(_parts, tables))}, ensure_ascii=False) + "\n"


def records_html(tables: Sequence[pd.DataFrame]) -> str:
    template = TEMPLATES.get_template("records.html.j2")
    return template.render(title="Data records", tables=list(map(_parts, tables)))


def _parts(table: pd.DataFrame) -> dict[str, object]:
    types = table.attrs.get("types", {})
    return {
        "columns": list(table.columns),
        "types": [types.get(name, "text") for name in table.columns],
        "rows": table.to_numpy().tolist(),
    }


_TEXTS = {".html": records_html, ".csv": records_csv, ".json": records_json}
RECORD_FORMATS = (".xlsx", *_TEXTS)


def save_records(tables: Sequence[pd.DataFrame] | pd.DataFrame, path: PathLike) -> None:
    """Write what `find_records` gave as HTML, JSON or a workbook, or its first table as CSV."""
    tables = [tables] if isinstance(tables, pd.DataFrame) else tables
    if (extension := check_extension(path, RECORD_FORMATS)) == ".xlsx":
        return save_workbook({f"table {n}": table for n, table in enumerate(tables, 1)}, path)
    write_text(path, _TEXTS[extension](tables))
