"""What commands print."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from webkb_lab.base.files import check_extension, check_output
from webkb_lab.base.outputs import Kind


def check_table_output(
    output: Path | None, *inputs: Path | str | None, kind: Kind | None = None
) -> None:
    """Refuse an output that cannot be written, before the work."""
    from webkb_lab.base.tables import TABLE_FORMATS

    if output:
        check_extension(output, TABLE_FORMATS)
        check_output(output, *inputs, kind=kind)


def write_table(table: Any, output: Path | None) -> None:
    from webkb_lab.base.tables import csv_text, save_table

    if output:
        save_table(table, output)
    else:
        print(csv_text(table), end="")


def print_line(kind: str, message: object) -> None:
    """One line, whatever line breaks or terminal codes a file name brought into it."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(message))
    print(f"{kind}: {line}", file=sys.stderr)


def print_notes(notes: Iterable[Any]) -> None:
    """Those that were not given as warnings already."""
    for note in notes:
        if not note.is_warning:
            print_line("note", note)
