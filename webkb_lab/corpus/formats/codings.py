"""Several coders' files of labels as one table. It needs no corpus."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from webkb_lab.base.errors import InputError
from webkb_lab.corpus.formats.manifest import is_predicted, manifest_sheet, rows_in, unguarded
from webkb_lab.corpus.formats.pieces import read_list

# What leads to a page or shows it, and how it was chosen.
SHOWN = ["url", "inside", "fetched", "headline", "text", "drawn"]
_NOTES = re.compile(r"(?i)\b(?:note|comment|remark|memo|notiz|komment|nota|coment)")


def read_codings(paths: Sequence[Path]) -> pd.DataFrame:
    """`page`, `coder`, `label`, `note` and `SHOWN`. A file without a coder is named for one."""
    if len({path.expanduser().resolve() for path in paths}) < len(paths):
        raise InputError("a file is named twice, and would agree with itself; name each once")
    are_distinct, rows = len({path.stem for path in paths}) == len(paths), []
    for path in paths:
        sheet = manifest_sheet(read_list(str(path), path.expanduser()), path.name)
        if sheet.position("label") is None or is_predicted(sheet):
            raise InputError(f"{path} has no column `label` with a person's labels")
        if paths[1:] and sum(name.startswith("by ") for name in sheet.header) > 1:
            raise InputError(f"{path} settles differences, and is no coder; give it as --settled")
        notes = list(filter(_NOTES.search, sheet.header))
        cells = sheet.cells("file", "coder", *SHOWN, *notes)
        own = path.stem if are_distinct else str(path)
        for at, row in rows_in(sheet, path.name).items():
            coder = cells[at]["coder"] if sheet.position("coder") is not None else own
            shown = {name: unguarded(cells[at][name]) for name in SHOWN}
            page = row.file or cells[at]["file"].strip() or row.url
            note = "\n".join(unguarded(cells[at][name]) for name in notes if cells[at][name])
            rows.append(shown | {"page": page, "coder": coder, "label": row.label, "note": note})
    return pd.DataFrame(rows, columns=["page", "coder", "label", "note", *SHOWN], dtype=object)
