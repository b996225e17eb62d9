"""Tables of records as HTML, CSV and JSON."""

import json
from collections.abc import Sequence

import pandas as pd

from webkb_lab.export.templating import TEMPLATES
from webkb_lab.files import PathLike, check_extension, write_text
from webkb_lab.tables import csv_text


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


RECORD_FORMATS = {".html": records_html, ".csv": records_csv, ".json": records_json}


def save_records(tables: Sequence[pd.DataFrame] | pd.DataFrame, path: PathLike) -> None:
    """Write what `find_records` gave as HTML or JSON, or its first table as CSV."""
    tables = [tables] if isinstance(tables, pd.DataFrame) else tables
    write_text(path, RECORD_FORMATS[check_extension(path, RECORD_FORMATS)](tables))
