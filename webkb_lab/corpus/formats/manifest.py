"""Lists of pages that people write: CSV manifests and text files of URLs."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from webkb_lab.corpus.formats.opening import clean_name
from webkb_lab.errors import InputError
from webkb_lab.urls import is_web_url

_COLUMNS = {
    **dict.fromkeys(["file", "filename", "file name", "file_name", "path", "page"], "file"),
    **dict.fromkeys(["url"], "url"),
    **dict.fromkeys(["label", "class", "category"], "label"),
}
_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
_LAST_LINE = "# the end"
# What keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"^'(?=[-=+@])")


@dataclass(frozen=True)
class Listed:
    """One row of a manifest. It has a file, a URL or both."""

    file: str | None
    url: str | None
    label: str | None


def listed(file: str, url: str, label: str) -> Listed:
    file, url, label = (_GUARD.sub("", cell.strip()) for cell in (file, url, label))
    if is_web_url(file):
        file, url = "", url or file
    if url and "://" not in url and not url.startswith("/"):
        url = f"http://{url}"
    return Listed(
        clean_name(file.replace("\\", "/")) if file else None,
        url or None,
        unicodedata.normalize("NFC", label) or None,
    )


def parse_manifest(text: str, name: str) -> list[Listed]:
    """The rows under the first line that names a `file` or a `url` column."""
    try:
        return without_repeats(_rows(text, name), name)
    except csv.Error as error:
        raise InputError(f"{name} is not valid CSV ({error}); check its quotation marks") from error


def _rows(text: str, name: str) -> Iterator[Listed]:
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter = find_header(lines, name)
    # Strict reading refuses a space after a closing quote, which typed files have.
    # An open quotation mark would take the last line, and others before it, into its cell.
    reader = csv.reader(
        [*lines[start:], "\n", _LAST_LINE], delimiter=delimiter, skipinitialspace=True
    )
    header = next(reader)
    positions = column_positions(header)
    for cells in reader:
        where = f"{name}, line {start + reader.line_num}"
        inner = [line for cell in cells for line in cell.split("\n")[1:]]
        if _LAST_LINE in inner or any(
            line.count(delimiter) >= len(header) - 1 > 1 for line in inner
        ):
            raise InputError(
                f"{name} has a cell that takes in the rows below it, in the row of "
                f"{cells[0][:40]!r}; close its quotation mark"
            )
        if _is_blank(cells) or cells == header or (len(cells) == 1 and cells[0].startswith("# ")):
            continue
        if not _is_blank(cells[len(header) :]):
            raise InputError(f"{where} has more cells than the header; quote any {delimiter!r}")
        cells += [""] * (len(header) - len(cells))
        values = [
            cells[positions[key]] if key in positions else "" for key in ("file", "url", "label")
        ]
        if any("\n" in value.strip() or value.endswith("\n") for value in values):
            raise InputError(f"{where} ends a cell of several lines; close its quotation mark")
        row = listed(*values)
        if not row.file and not row.url:
            raise InputError(f"{where} has neither a file nor a URL; fill it in or delete it")
        yield row


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def column_positions(header: list[str]) -> dict[str, int]:
    """Where each known column stands. A column's own name wins over its other names."""
    names = [cell.strip().lower() for cell in header]
    positions: dict[str, int] = {}
    for alias, column in _COLUMNS.items():
        if alias in names:
            positions.setdefault(column, names.index(alias))
    return positions


def find_header(lines: list[str], name: str) -> tuple[int, str]:
    """Its line's number, and the delimiter."""
    candidates = [
        (len(positions), -number, -_DELIMITERS.index(delimiter), delimiter)
        for number, line in enumerate(islice(lines, _MAX_TITLE_ROWS))
        for delimiter in _DELIMITERS
        for cells in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        if (positions := column_positions(cells)).keys() & {"file", "url"}
    ]
    if not candidates:
        raise InputError(
            f"{name} has no `file` or `url` column; add a header such as file,url,label"
        )
    _, number, _, delimiter = max(candidates)
    return -number, delimiter


def without_repeats(rows: Iterable[Listed], name: str) -> list[Listed]:
    labels: dict[tuple[str | None, str | None], str | None] = {}
    for row in rows:
        earlier = labels.get((row.file, row.url))
        if earlier and row.label and earlier != row.label:
            raise InputError(
                f"{name} labels {row.file or row.url} both {earlier!r} and {row.label!r}; keep one"
            )
        labels[row.file, row.url] = earlier or row.label
    if not labels:
        raise InputError(f"{name} lists no pages; add a row for each under its header")
    return [Listed(file, url, label) for (file, url), label in labels.items()]


def parse_url_list(text: str, name: str) -> list[str]:
    """One URL a line. Blank lines and those that start with `#` are passed over."""
    lines = [line.strip().strip("\"'") for line in text.splitlines()]
    urls = list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    if not any(map(is_web_url, urls)):
        raise InputError(f"{name} holds no URL; give one a line, starting with http:// or https://")
    return urls
