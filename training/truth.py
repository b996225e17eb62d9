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
from webkb_lab.urls import bare_host

_WORD = re.compile(r"\w+")
_LEAST_F1 = {"headline": 0.9, "author": 0.8}


def with_truth(archive: Path, folder: str) -> pd.DataFrame:
    with TemporaryDirectory() as scratch, tarfile.open(archive) as tar:
        tar.extractall(scratch, filter="data")
        pages = lab.load(Path(scratch, folder), links=False)
        lines = Path(scratch, folder, "truth.jsonl").read_bytes().splitlines()
    truth = pd.DataFrame(map(json.loads, lines)).fillna("")
    return pages.merge(truth.rename(columns={"file": "page"}), on="page", validate="1:1")


def fold_of(site: str, folds: int) -> int:
    return crc32(bare_host(site).encode()) % folds


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_f1(text: str, truth: str) -> float:
    ours, theirs = Counter(words_of(text)), Counter(words_of(truth))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total()) if ours or theirs else 1


def is_right(field: str, value: str, truth: str) -> bool:
    return word_f1(value, truth) >= _LEAST_F1[field] if field in _LEAST_F1 else value == truth
