"""What a file holds, so that an output replaces only an earlier one of its own kind.

The content tells, because earlier releases and other machines leave no record. Only a label that
was corrected in a text editor leaves no trace there, so the checksums of tables are also noted.
"""

import csv
import hashlib
import json
import mmap
import os
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from webkb_lab.base.errors import InputError


class Kind(StrEnum):
    LABELS = "a person's labels"
    EDITED = "a table that was edited, or saved by another program"
    FOREIGN = "a file that webkb-lab did not write"
    PREDICTIONS = "predictions"
    GROUPS = "groups of pages"
    FIELDS = "extracted pages"
    MATCHES = "search results"
    SCORES = "a comparison of models"
    TIMELINE = "a timeline"
    DATA_SET = "a data set"
    TABLE = "a table of records or other data"
    MODEL = "a model"
    RANKER = "a ranker"
    RECIPE = "a recipe"
    FIGURE = "a figure"


_HEADERS = {
    Kind.DATA_SET: r"(.*,)?page_class",
    Kind.PREDICTIONS: r"(?!.*,confirmed)page,(.*,)?label,(.*,)?(confidence|predicted)(,.*)?",
    Kind.GROUPS: r"page,group,name,typical",
    Kind.FIELDS: r"page,label,url,title,description,keywords,body,.*",
    Kind.MATCHES: r"page,score,title",
    Kind.SCORES: r"model,(.*,)?macro_f1,.*",
    Kind.TIMELINE: r"period,year,(.*,)?page,url(,.*)?",
}
# The extensions that a mark counts in, the mark, and what it shows.
_MARKS = [
    ("", rb"(?s)\APK.{28}model\.json", Kind.MODEL),
    ("", rb'\A[^\0]{0,99999}?"format":\s*"webkb-lab ranker"', Kind.RANKER),
    ("", rb'\A[^\0]{0,99999}?"format":\s*"webkb-lab recipe"', Kind.RECIPE),
    (".json", rb'\A{"tables": \[', Kind.TABLE),
    (".json", rb'\n  "periods": \[', Kind.TIMELINE),
    (".json", rb'\n  "differences": \[', Kind.SCORES),
    (".html", rb'(?s)content="webkb-lab">.*?<title>Data records', Kind.TABLE),
    (".html", rb'(?s)content="webkb-lab">.*?<title>Timeline', Kind.TIMELINE),
    (".tex", rb"(?s)\A(?!.*\n\\(sub)?section|.*\\begin{document}).*?\\begin{tabular", Kind.SCORES),
    (".arff", rb"\A@relation pages\n", Kind.DATA_SET),
    (".parquet", rb"webkb-lab", Kind.FIELDS),
    (".png .svg .pdf", rb"Matplotlib", Kind.FIGURE),
]
_ONLY_KIND = {".parquet": Kind.FIELDS} | dict.fromkeys([".png", ".svg", ".pdf"], Kind.FIGURE)
_TEXT_TABLES = (".csv", ".json", ".jsonl")
_PAGE_HEADING = re.compile(r"file( ?name| path)?|path|page|url")
_LABEL_HEADING = re.compile(r"labels?|class(es)?|categor(y|ies)|type")
_MOST_TITLE_ROWS, _LONGEST_ROW = 50, 100_000_000


def check_kind(target: str | os.PathLike[str], kind: Kind | None) -> None:
    """Refuse to replace a person's work, or anything but a file of this `kind`, if one is given."""
    suffix = Path(target).suffix.lower()
    kind = _ONLY_KIND.get(suffix, kind)
    held = kind_of(target) if kind or suffix in (".xlsx", *_TEXT_TABLES) else None
    if held in (Kind.LABELS, Kind.EDITED) or (kind and held not in (kind, None)):
        raise InputError(
            f"writing {target} would replace {held}; name another file, or delete that one first"
        )


def kind_of(path: str | os.PathLike[str]) -> Kind | None:
    """None if there is nothing to lose."""
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    try:
        if not (path.is_file() and path.stat().st_size):
            return None
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            for suffixes, mark, kind in _MARKS:
                if (not suffixes or suffix in suffixes.split()) and re.search(mark, data):
                    return kind
        if suffix == ".xlsx":
            return _of_workbook(path)
        return _of_text_table(path) if suffix in _TEXT_TABLES else Kind.FOREIGN
    except (OSError, ValueError, LookupError, RecursionError, csv.Error, zipfile.BadZipFile):
        return Kind.FOREIGN


def kind_with(columns: Iterable[object]) -> Kind:
    """That of a table that webkb-lab writes with these columns."""
    header = ",".join(map(str, columns))
    return next((kind for kind, own in _HEADERS.items() if re.fullmatch(own, header)), Kind.TABLE)


def note_written(path: Path) -> None:
    if path.suffix.lower() in _TEXT_TABLES:
        with suppress(OSError, RuntimeError):
            for note in _notes_on(path):
                note.parent.mkdir(parents=True, exist_ok=True)
                note.touch()


def _notes_on(path: Path) -> list[Path]:
    """Two empty files, which say that this content was written, and that this path was."""
    from platformdirs import user_state_path

    with path.open("rb") as file:
        sums = [hashlib.file_digest(file, "sha256"), hashlib.sha256(os.fsencode(path.resolve()))]
    return [user_state_path("webkb-lab", False) / "written" / own.hexdigest() for own in sums]


def _of_text_table(path: Path) -> Kind | None:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        start = file.read(_LONGEST_ROW).replace("\0", "")
    lines = start.split("\n", _MOST_TITLE_ROWS)[:_MOST_TITLE_ROWS]
    is_csv = path.suffix.lower() == ".csv"
    if is_csv:
        if not re.search(r"\S\s*[\r\n]\s*\S", start):
            return None
        rows = [re.split(r"[,;\t|\r]", line) for line in lines]
        kind = kind_with(lines[0].rstrip().split(","))
    elif start.strip() == "[]":
        return None
    else:
        rows = [list(json.JSONDecoder().raw_decode(start, start.index("{"))[0])]
        kind = kind_with(rows[0])
    is_untouched, was_written = (os.access(note, os.F_OK) for note in _notes_on(path))
    if is_untouched:
        return kind
    # Spreadsheets save so, and webkb-lab does not.
    is_resaved = "\r" in lines[0] or (is_csv and lines[0].count(";") > lines[0].count(","))
    if kind in (Kind.PREDICTIONS, Kind.GROUPS, Kind.FIELDS) and (was_written or is_resaved):
        return Kind.EDITED
    if kind == Kind.TABLE and any(map(_heads_labels, rows)):
        return Kind.LABELS
    return Kind.FOREIGN if is_resaved or (kind == Kind.TABLE and not is_csv) else kind


def _of_workbook(path: Path) -> Kind | None:
    from python_calamine import CalamineError, load_workbook

    with zipfile.ZipFile(path) as book, book.open("xl/worksheets/sheet1.xml") as sheet:
        # XlsxWriter's number, and the bold first row of `save_workbook`.
        is_ours = b'rupBuild="4505"' in book.read("xl/workbook.xml")
        is_ours &= bool(re.search(rb'<row r="1"[^>]* customFormat|<sheetData/>', sheet.read(10**6)))
    try:
        with load_workbook(path) as cells:
            name = cells.sheet_names[0]
            rows = cells.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=1)
    except CalamineError:
        return Kind.FOREIGN
    header = [str(cell) for row in rows for cell in row]
    if is_ours and (name == "table 1" or not header):
        return Kind.TABLE
    if (kind := kind_with(header)) == Kind.TABLE and _heads_labels(header):
        return Kind.LABELS
    return kind if is_ours else Kind.EDITED


def _heads_labels(cells: list[str]) -> bool:
    names = [cell.replace("_", " ").strip(' "*:\ufffd').lower() for cell in cells]
    # Records of several pages end with their source, and may well have a `Type`.
    names = names[:-1] if len(names) > 2 and names[-1] == "page" else names
    return all(any(map(own.fullmatch, names)) for own in (_PAGE_HEADING, _LABEL_HEADING))
