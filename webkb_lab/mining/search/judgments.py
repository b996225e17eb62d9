"""Relevance judgments in TREC's formats: a qrels file, and the queries that it numbers."""

import csv
import re
import unicodedata
from collections.abc import Callable
from itertools import islice

import pandas as pd

from webkb_lab.base.errors import InputError, listing, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.inputs import read_text

_TOPIC = re.compile(r"(?is)<num>\s*(?:Number:)?\s*([^\s<]+)(?:(?!<num>).)*?<title>([^<]*)")
_GRADE = re.compile(r"[-+]?[0-9]{1,9}(?:\.0*)?")
# Not the sign in `C#` or `#1`.
_COMMENT = re.compile(r"(?<=[\s,;])#(?!\d)")
_MOST_SIGNS = 20
_ID_HEADERS = {"id", "qid", "query", "query_id", "query-id", "queryid", "topic", "num"}


def read_judgments(qrels: PathLike, queries: PathLike) -> pd.DataFrame:
    """One row a judgment: the `query` itself, the `page` (its name or URL) and its `relevance`.

    `qrels` has lines of `QUERY-ID 0 PAGE RELEVANCE`. `queries` has lines of `QUERY-ID words`,
    or TREC's `<top>` blocks.
    """
    texts, judged = _queries(queries), _qrels(qrels)
    if not judged:
        raise InputError(f"{qrels} holds no judgments; give lines of QUERY-ID 0 PAGE RELEVANCE")
    unknown = list(dict.fromkeys(name for name, _ in judged if name not in texts))
    rows = [(texts[name], page, grade) for (name, page), grade in judged.items() if name in texts]
    if not rows:
        raise InputError(f"{queries} has none of the queries {listing(unknown)}; add their lines")
    if unknown:
        warn(f"{queries} lacks the queries {listing(unknown)}, so their judgments are left out")
    return pd.DataFrame(rows, columns=["query", "page", "relevance"])


def _qrels(path: PathLike) -> dict[tuple[str, str], int]:
    judged: dict[tuple[str, str], int] = {}
    for number, cells in _lines(read_text(path), _is_judgment):
        if not _is_judgment(cells):
            raise InputError(f"{path}, line {number} is not QUERY-ID 0 PAGE RELEVANCE; mend it")
        # A page's name may have spaces in it.
        page, grade = " ".join(cells[2:-1]), int(float(cells[-1]))
        if judged.setdefault((_id(cells[0]), page), grade) != grade:
            raise InputError(f"{path}, line {number} gives {page} a second relevance; keep one")
    return judged


def _is_judgment(cells: list[str]) -> bool:
    return len(cells) >= 4 and _GRADE.fullmatch(cells[-1]) is not None


def _queries(path: PathLike) -> dict[str, str]:
    text = read_text(path)
    texts: dict[str, str] = {}
    if topics := _TOPIC.findall(text):
        return {_id(name): " ".join(said.split()).removeprefix("Topic: ") for name, said in topics}
    for number, (name, *words) in _lines(text, lambda cells: len(cells) > 1):
        if not words:
            raise InputError(f"{path}, line {number} is not an id and then a query; mend it")
        query = " ".join(words)
        if texts.setdefault(_id(name), query) != query:
            raise InputError(f"{path}, line {number} uses the id {name} again; give it another")
    return texts


def _id(name: str) -> str:
    """TREC's topic 051 is 51 in its qrels. pandas may have written 51.0, and a person `51.`."""
    return unicodedata.normalize("NFKC", name).rstrip(":.)").removesuffix(".0").lstrip("0") or "0"


def _lines(text: str, is_whole: Callable[[list[str]], bool]) -> list[tuple[int, list[str]]]:
    """Each line's number and cells, without comments or a header.

    A comment starts at the first `#` that is outside quotes and leaves a whole line before it.
    """
    rows = []
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        starts = [line[: sign.start()] for sign in islice(_COMMENT.finditer(line), _MOST_SIGNS)]
        readings = (_cells(start) for start in starts if start.count('"') % 2 == 0)
        if (cells := next(filter(is_whole, readings), _cells(line))) and line[0] != "#":
            rows.append((number, cells))
    has_header = any(cells[0].lower() in _ID_HEADERS for _, cells in rows[:1])
    return rows[1:] if has_header else rows


def _cells(line: str) -> list[str]:
    """Spaces or CSV both serve."""
    if not (separator := re.match(r"[^\s,;]* *([,;\t])", line)):
        return line.split()
    rows = csv.reader([line[: csv.field_size_limit()]], delimiter=separator[1])
    return [cell.strip() for cell in next(rows) if cell.strip()]
