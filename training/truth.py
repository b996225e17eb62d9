"""The pages of a corpus that has a `truth.jsonl`, and how an answer is held against that truth."""

import json
import re
import tarfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import pandas as pd

import webkb_lab as lab
from training.corpora import corpus_file
from webkb_lab.base.urls import bare_host

# Each Chinese, Japanese or Thai character counts as a word.
_WORD = re.compile(r"[^\W\u0e00-\u0e7f\u3040-\u9fff]+|\w")
CORPORA = {name: name for name in ("maintext", "worldnews")}
CORPORA |= {name: f"othertext/{name}" for name in ("news", "mixed")}
_LEAST_F1 = {"headline": 0.9, "author": 0.8}


def with_truth(archive: Path, folder: str) -> pd.DataFrame:
    with TemporaryDirectory() as scratch, tarfile.open(archive) as tar:
        tar.extractall(scratch, filter="data")
        pages = lab.load(Path(scratch, folder), links=False)
        lines = Path(scratch, folder, "truth.jsonl").read_bytes().splitlines()
    truth = pd.DataFrame(map(json.loads, lines)).fillna("")
    return pages.merge(truth.rename(columns={"file": "page"}), on="page", validate="1:1")


def all_with_truth() -> pd.DataFrame:
    """Every corpus, named in `corpus`. What one does not say of its pages is missing."""
    parts = (
        with_truth(corpus_file(f"{folder.partition('/')[0]}.tar.xz"), folder).assign(corpus=name)
        for name, folder in CORPORA.items()
    )
    pages = pd.concat(parts, ignore_index=True)
    return pages.assign(label=pages["label"].fillna("article"))


def fold_of(site: str, folds: int) -> int:
    return crc32(bare_host(site).encode()) % folds


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_f1(text: str, truth: str) -> float:
    ours, theirs = Counter(words_of(text)), Counter(words_of(truth))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total()) if ours or theirs else 1


def is_right(field: str, value: str, truth: str) -> bool:
    return word_f1(value, truth) >= _LEAST_F1[field] if field in _LEAST_F1 else value == truth


def snippet_f1(pages: pd.DataFrame) -> float:
    """Each page's `text` must have the snippets `with`, and lack those `without`."""
    hits = wanted = unwanted = 0
    for text, needed, barred in pages[["text", "with", "without"]].itertuples(index=False):
        joined = "".join(words_of(text))
        hits += sum("".join(words_of(snippet)) in joined for snippet in needed)
        unwanted += sum("".join(words_of(snippet)) in joined for snippet in barred)
        wanted += len(needed)
    return 2 * hits / (wanted + hits + unwanted)
