"""Telling pages from the other files that lie beside a notebook."""

import re
from pathlib import Path

import webkb_lab as lab

_READ_AS_NAMED = frozenset(
    ".html .htm .xhtml .shtml .mhtml .mht .csv .tsv .txt .urls .warc .wacz .zip .tar .gz .tgz "
    ".bz2 .xz .parquet".split()
)
_START_BYTES = 4096
# Saved headers, or markup that is no drawing or feed. A notebook has its tags inside of JSON.
_STARTS_AS_A_PAGE = re.compile(
    rb"HTTP/\d|(?:[\w-]+:.*\n)*?(?:content-type|mime-version):"
    rb"|(?:\xef\xbb\xbf)?\s*(?=<)(?s:.*?)<(?:!doctype html|html|head|body|div|p|h\d|table|[uo]l)\b",
    re.IGNORECASE,
)


def check_pages(source: str | Path) -> None:
    """`load` takes any text file as one page, so a wrong choice would pass unnoticed."""
    try:
        path = Path(source).expanduser()
        if not path.is_file() or path.suffix.lower() in _READ_AS_NAMED or "^^" in path.name:
            return
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
    except (OSError, RuntimeError):
        return
    # `load` judges binary files itself.
    if b"\0" not in start and not _STARTS_AS_A_PAGE.match(start):
        raise lab.InputError(
            f"{path.name} is neither a web page nor a collection of pages; "
            "choose an .html file, a folder, an archive or a labels.csv"
        )
