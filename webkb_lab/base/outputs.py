"""What a file holds, so that an output replaces only an earlier one of its own kind.

The content tells, because earlier releases and other machines leave no record. Only a label that
was corrected in a text editor leaves no trace there, so the checksums of tables are also noted.
"""

import hashlib
import io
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
from webkb_lab.base.inputs import PathLike, as_text
from webkb_lab.base.sheets import csv_header, heading, lists_pages, position_in, workbook_sheets


class Kind(StrEnum):
    LABELS = "a person's labels"
    EDITED = "a table that was edited, or saved by another program"
    FOREIGN = "a file that webkb-lab did not write"
    PREDICTIONS = "predictions"
    GROUPS = "groups of pages"
    DOUBTS = "doubts of labels"
    SHARES = "shares of classes"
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


# The header of each kind of table, with commas between its names.
_HEADERS = {
    Kind.DATA_SET: r"(.*,)?page_class",
    Kind.PREDICTIONS: r"(?!.*,confirmed)page,(.*,)?label,(.*,)?(confidence|predicted)(,.*)?",
    Kind.GROUPS: r"page,group,name,typical",
    Kind.DOUBTS: r"page,label,suggested,doubt",
    Kind.SHARES: r"(.*,)?label,share,low,high",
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
_LONGEST_ROW = 100_000_000


def check_kind(target: PathLike, kind: Kind | None) -> None:
    """Refuse to replace a person's work, or anything but a file of this `kind`, if one is given."""
    suffix = Path(target).suffix.lower()
    kind = _ONLY_KIND.get(suffix, kind)
    held = kind_of(target) if kind or suffix in (".xlsx", *_TEXT_TABLES) else None
    if held in (Kind.LABELS, Kind.EDITED) or (kind and held not in (kind, None)):
        raise InputError(
            f"writing {target} would replace {held}; name another file, or delete that one first"
        )


def kind_of(path: PathLike) -> Kind | None:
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
    except (OSError, ValueError, LookupError, RecursionError, zipfile.BadZipFile):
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
    with path.open("rb") as file:
        text = as_text(file.read(_LONGEST_ROW))
    is_csv, first_line = path.suffix.lower() == ".csv", text.partition("\n")[0]
    has_rows = re.search(r"\S\s*[\r\n]\s*\S", text) if is_csv else text.strip() != "[]"
    if not has_rows:
        return None
    if is_csv:
        _, header, _ = csv_header(io.StringIO(text, newline=None))
        kind = kind_with(first_line.rstrip().split(","))
    else:
        header = list(json.JSONDecoder().raw_decode(text, text.index("{"))[0])
        kind = kind_with(header)
    is_untouched, was_written = (os.access(note, os.F_OK) for note in _notes_on(path))
    if is_untouched:
        return kind
    # Spreadsheets save so, and webkb-lab does not.
    is_resaved = "\r" in first_line or (is_csv and first_line.count(";") > first_line.count(","))
    if kind in (Kind.PREDICTIONS, Kind.GROUPS, Kind.FIELDS) and (was_written or is_resaved):
        return Kind.EDITED
    if _heads_labels(header) and kind == Kind.TABLE:
        return Kind.LABELS
    return Kind.FOREIGN if is_resaved or (kind == Kind.TABLE and not is_csv) else kind


def _of_workbook(path: Path) -> Kind:
    with zipfile.ZipFile(path) as book, book.open("xl/worksheets/sheet1.xml") as cells:
        # XlsxWriter's number, and the bold first row of `save_workbook`.
        is_ours = b'rupBuild="4505"' in book.read("xl/workbook.xml")
        is_ours &= bool(re.search(rb'<row r="1"[^>]* customFormat|<sheetData/>', cells.read(10**6)))
    sheet = workbook_sheets(path.read_bytes(), path.name, most_rows=1)[0]
    if is_ours and (sheet.title == "table 1" or not sheet.header):
        return Kind.TABLE
    if (kind := kind_with(sheet.header)) == Kind.TABLE and _heads_labels(sheet.header):
        return Kind.LABELS
    return kind if is_ours else Kind.EDITED


def _heads_labels(header: list[str]) -> bool:
    # Records of several pages end with their source, and may well have a `Type`.
    names = header[:-1] if len(header) > 2 and heading(header[-1]) == "page" else header
    return lists_pages(names) and position_in(names, "label") is not None
