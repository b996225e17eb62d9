"""Extraction on workers, into a folder of Parquet parts that appears only once it is whole."""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, check_extension, check_writable, scratch_folder
from webkb_lab.base.inputs import ReplacesInput, claim_output
from webkb_lab.cluster.exchange import KeyFilter
from webkb_lab.cluster.linking import Linking, part_name
from webkb_lab.cluster.reading import Corpus, read_columns, stage
from webkb_lab.cluster.workers import Workers
from webkb_lab.corpus.formats.parquet import INDEX_NAME, write_index
from webkb_lab.corpus.label_names import with_usual_spellings
from webkb_lab.corpus.labels import Labeller
from webkb_lab.corpus.load import Source, path_of

# A bucket's links are in one worker's memory at once; more buckets mean more, smaller reads.
_PARTS_A_BUCKET = 12


def check_target(target: PathLike, source: Source) -> None:
    """Only an earlier output is ever replaced, and never one that holds the input."""
    check_extension(target, [".parquet"])
    path, given = Path(target).expanduser().resolve(), path_of(source)
    if given and given.resolve().is_relative_to(path):
        raise ReplacesInput(target)
    check_writable(path.with_name(f"{path.name}.part") if path.is_dir() else path)
    is_ours = (path / INDEX_NAME).is_file()
    for entry in path.iterdir() if path.is_dir() else ():
        if not (is_ours and (entry.name == INDEX_NAME or entry.match("part-*.parquet"))):
            raise InputError(f"the folder {target} holds {entry.name}; name another output")


def extract(
    workers: Workers, source: Source, target: PathLike, labels: PathLike | None, main: bool = False
) -> int:
    """Returns the number of pages."""
    check_target(target, source)
    labeller = Labeller(Path(labels)) if labels else None
    with scratch_folder(target) as folder:
        workers.check_sees(folder)
        corpus = stage(workers, source, folder / "staged")
        kept = [(p.path, r) for p, r in zip(corpus.parts, corpus.kept, strict=True) if r.any()]
        parts = [(number, *part) for number, part in enumerate(kept)]
        count = min(len(parts), max(2 * workers.count, math.ceil(len(parts) / _PARTS_A_BUCKET)))
        decided = _names_and_labels(corpus, labeller, path_of(source))
        unused = [*corpus.unused_columns, *(["topic", "drawn"] if labeller else [])]
        job = Linking(folder, len(parts), count, unused, corpus.invented, main)
        known = KeyFilter.of(np.concatenate([part.keys for part in corpus.parts]))
        job.known_keys.write_bytes(known.flags)

        workers.map("parsing", job.dissect, parts)
        buckets = [(bucket,) for bucket in range(count)]
        workers.map("grouping links", job.gather, buckets)
        workers.map("mapping sites", job.place, buckets)
        workers.map("writing", job.assemble, [(*part, decided.loc[part[0]]) for part in parts])

        # A worker that died midway may have left a scratch file.
        for leftover in job.output.glob(".*"):
            leftover.unlink()
        write_index(job.output, [part_name(number) for number in range(len(parts))])
        _replace(Path(target).expanduser().resolve(), job.output, folder / "replaced")
    return int(sum(rows.sum() for _, rows in kept))


def _names_and_labels(
    corpus: Corpus, labeller: Labeller | None, source: Path | None
) -> pd.DataFrame:
    """The columns that depend on all the pages, indexed by part and row."""
    wanted = ["page", "label", *(["url", "folder", "fetched", "drawn"] if labeller else [])]
    wanted = [name for name in wanted if name not in corpus.unused_columns]
    tables = []
    for part, rows, renamed in zip(corpus.parts, corpus.kept, corpus.renamed, strict=True):
        if rows.any():
            table = read_columns(part.path, wanted)
            table.loc[list(renamed), "page"] = list(renamed.values())
            tables.append(table[rows])
    pages = pd.concat(tables, keys=range(len(tables)))
    pages.attrs["source"] = source and str(source.absolute())
    pages = with_usual_spellings(labeller.labelled(pages) if labeller else pages)
    return pages.filter(["page", "label", "drawn"])


def _replace(target: Path, fresh: Path, aside: Path) -> None:
    """A folder cannot be renamed over another, so the old one steps aside first."""
    claim_output(target)
    try:
        if target.exists():
            target.rename(aside)
        fresh.rename(target)
    finally:
        if aside.exists() and not target.exists():
            aside.rename(target)
