"""A corpus stored as Parquet, with a format version."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from webkb_lab.errors import InputError
from webkb_lab.files import PathLike, atomic_path

FORMAT_VERSION = 1
_METADATA_KEY = b"webkb-lab"


def write_parquet(pages: pd.DataFrame, path: PathLike) -> None:
    table = pa.Table.from_pandas(pages, preserve_index=False)
    stamp = {"format": FORMAT_VERSION, "invented": bool(pages.attrs.get("invented"))}
    table = table.replace_schema_metadata({_METADATA_KEY: json.dumps(stamp)})
    with atomic_path(path) as scratch:
        pq.write_table(table, scratch, compression="zstd")


def read_parquet(path: Path) -> pd.DataFrame:
    """The stored table. A file that another program wrote is read as any DataFrame is."""
    try:
        table = pq.read_table(path)
        stamp = json.loads((table.schema.metadata or {}).get(_METADATA_KEY, "{}"))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path} is truncated or is not Parquet; extract it again") from error
    if stamp.get("format", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer webkb-lab; upgrade to read it")
    pages = table.to_pandas()
    if stamp.get("invented"):
        pages.attrs["invented"] = True
    return pages
