"""Tables whose column `text` holds the documents themselves, as CSV, a workbook or JSON Lines."""

import json
from pathlib import Path

import pandas as pd

from webkb_lab.base.errors import InputError
from webkb_lab.base.inputs import as_text
from webkb_lab.base.sheets import HEADINGS, Sheet, heading, is_sheet, sheets_in
from webkb_lab.corpus.formats.manifest import check_one_label_column, sound_labels, unguarded
from webkb_lab.corpus.formats.pieces import read_list
from webkb_lab.corpus.label_names import tidy_label

_KNOWN = {name: name for name in ("id", "page", "text", "label", "url", "drawn")} | {
    "labels": "label"
}
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})(?:\.0)?"


def table_of_texts(path: Path) -> pd.DataFrame | None:
    """None for any other file. A table whose `file`s are there is a manifest."""
    suffix = path.suffix.lower()
    if not path.is_file() or not (is_sheet(path) or suffix == ".jsonl"):
        return None
    content = read_list(path.name, path)
    if suffix == ".jsonl":
        return _json_lines(as_text(content), path.name)
    every = sheets_in(content, path.name)
    sheets = [one for one in every if one.position("text") is not None]
    names = {heading(name) for one in every for name in one.header}
    if not sheets and names and names.isdisjoint([*HEADINGS["file"], "url"]):
        raise InputError(
            f"{path.name} has no `text`, `file` or `url` column; add a header such as "
            "id,label,text or file,url,label"
        )
    if not sheets or any(
        name and (path.parent / name[:200]).is_file() for name in sheets[0].column("file")[:50]
    ):
        return None
    if sheets[1:]:
        raise InputError(f"{path.name} has texts in several sheets; keep them in one")
    return _from_sheet(sheets[0], path.name)


def _from_sheet(sheet: Sheet, name: str) -> pd.DataFrame:
    rows = {
        at: row for at, row in enumerate(sheet.rows) if at > sheet.start and "".join(row).strip()
    }
    places = [f"{'row' if sheet.title else 'record'} {at + 1}" for at in rows]
    for place, row in zip(places, rows.values(), strict=True):
        if not sheet.title and "".join(row[len(sheet.header) :]).strip():
            raise InputError(
                f"{name}, {place} has more cells than the header; quote any {sheet.separator!r}"
            )
    check_one_label_column(sheet, name)
    names = [_KNOWN.get(heading(own), own.strip()) for own in sheet.header]
    cells = ([*map(unguarded, row), *[""] * len(names)][: len(names)] for row in rows.values())
    table = pd.DataFrame(cells, columns=names, dtype=object)
    table = table.loc[:, [bool(heading(own)) for own in names]]
    if [*table].count("label") == 1:
        table["label"] = sound_labels([*map(tidy_label, table["label"])], places, name)
    others = [
        own
        for own in table
        if own not in ("id", "page", "text", "label") and [*table].count(own) == 1
    ]
    return table.assign(**{own: typed(table[own]) for own in others})


def typed(cells: pd.Series) -> pd.Series:
    """Whole numbers such as years become numbers, and blanks missing. `007` stays text."""
    cells = cells.mask(cells == "")
    is_whole = cells.count() and cells.dropna().str.fullmatch(_WHOLE).all()
    return pd.to_numeric(cells).astype("Int64") if is_whole else cells


def _json_lines(text: str, name: str) -> pd.DataFrame:
    rows = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            rows += [{**json.loads(line)}] if line.strip() else []
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{name}, line {number} is no JSON object; mend it") from error
    return pd.DataFrame(rows, dtype=object).infer_objects()
