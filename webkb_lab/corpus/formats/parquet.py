"""A corpus stored as Parquet, with a format version: one file, or a folder of parts."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from webkb_lab.base.dtypes import as_pandas
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, atomic_path, write_text
from webkb_lab.base.inputs import note_read

FORMAT_VERSION = 1
PAGES_A_PART = 2000
# It is written last. Parquet readers pass over names that start with an underscore.
INDEX_NAME = "_webkb-lab.json"
_METADATA_KEY = b"webkb-lab"


class Part(NamedTuple):
    """One row group of a stored corpus: what one task works on."""

    path: Path
    group: int

    def read(self, columns: Iterable[str] | None = None) -> pd.DataFrame:
        """Those of the columns that it has; all for None."""
        with _reading(self.path), pq.ParquetFile(self.path) as file:
            names = file.schema_arrow.names
            wanted = None if columns is None else [name for name in columns if name in names]
            return as_pandas(file.read_row_group(self.group, wanted))


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet" or (path / INDEX_NAME).is_file()


def write_parquet(pages: pd.DataFrame, path: PathLike, is_part: bool = False) -> None:
    table = pa.Table.from_pandas(pages, preserve_index=False)
    stamp = {"format": FORMAT_VERSION, "invented": bool(pages.attrs.get("invented"))}
    stamp |= {"part": True} if is_part else {}
    table = table.replace_schema_metadata({_METADATA_KEY: json.dumps(stamp)})
    with atomic_path(path) as scratch:
        pq.write_table(table, scratch, PAGES_A_PART, compression="zstd", write_statistics=False)


def write_index(folder: Path, parts: Sequence[str]) -> None:
    """Declare a folder of parts complete."""
    write_text(folder / INDEX_NAME, json.dumps({"format": FORMAT_VERSION, "parts": parts}) + "\n")


def read_parquet(path: Path) -> pd.DataFrame:
    files = extracted_files(path)
    for file in files or [path]:
        note_read(file)
    with _reading(path):
        pages = as_pandas(pa.concat_tables(map(pq.read_table, files or [path])))
    pages.attrs |= {"skipped": [], "partial": []}
    if is_invented(files):
        pages.attrs["invented"] = True
    return pages


def is_invented(files: list[Path]) -> bool:
    return any(_stamp(file).get("invented") for file in files[:1])


def parts_of(files: Iterable[Path]) -> list[Part]:
    return [Part(file, n) for file in files for n in range(pq.read_metadata(file).num_row_groups)]


def extracted_files(path: Path) -> list[Path]:
    """The files of a corpus that `extract` wrote, in order; none if another program wrote it."""
    incomplete = InputError(f"{path} lacks some of its files; copy it whole, or extract it again")
    with _reading(path):
        if (path / INDEX_NAME).is_file():
            index = _checked(json.loads((path / INDEX_NAME).read_bytes()), path)
            files = [path / Path(name).name for name in index["parts"]]
            if not all(file.is_file() and _stamp(file) for file in files):
                raise incomplete
            return files
        if not path.is_dir():
            return [path] if _stamp(path) else []
        if any(_stamp(file).get("part") for file in path.glob("*.parquet")):
            raise incomplete
        return []


def _stamp(file: Path) -> dict[str, Any]:
    metadata = pq.read_schema(file).metadata or {}
    return _checked(json.loads(metadata.get(_METADATA_KEY, "{}")), file)


def _checked(stamp: dict[str, Any], path: Path) -> dict[str, Any]:
    if stamp.get("format", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer webkb-lab; upgrade to read it")
    return stamp


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(f"{path} is truncated or is not Parquet; extract it again") from error
