"""Pages to stemmed tf-idf, beside BeautifulSoup, NLTK and scikit-learn glued together.

The pages are bytes in memory, or WebKB unpacked in a folder, which we read with default arguments.
Each turn is a fresh process. Pages of two words warm it up, so that imports and the start of
workers and of the compiler are not timed.
"""

import os
import pickle
import re
import subprocess
import sys
import tarfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd
from bs4 import BeautifulSoup
from nltk.stem.porter import PorterStemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from training.corpora import corpus_file
from webkb_lab import PageVectorizer, load
from webkb_lab.base import disk_cache
from webkb_lab.corpus.document import Document
from webkb_lab.corpus.formats.folder import tar_pieces
from webkb_lab.corpus.formats.pieces import documents_in
from webkb_lab.page.terms.settings import FUNCTION_WORDS

CORPORA = ("webkb-data.gtar.gz", "modern.tar.xz")
ROUNDS = 3
_WORD = re.compile(r"[^\W\d_]{2,}")
_WARM_UP = [b"<p>warming up%d</p>" % number * 1000 for number in range(64)]

Pages = list[bytes] | Path
Work = Callable[[Pages], Any]


def glued(pages: Pages, remember_stems: bool = False) -> Any:
    stem = cache(PorterStemmer().stem) if remember_stems else PorterStemmer().stem

    def terms(page: bytes) -> list[str]:
        soup = BeautifulSoup(page, "lxml")
        for element in soup(["script", "style"]):
            element.extract()
        words = _WORD.findall(soup.get_text(" ").lower())
        return [stem(word) for word in words if word not in FUNCTION_WORDS]

    if isinstance(pages, Path):
        pages = [path.read_bytes() for path in sorted(pages.rglob("*")) if path.is_file()]
    return TfidfVectorizer(analyzer=list).fit_transform(map(terms, pages))


def ours(pages: Pages, cores: int = 1) -> Any:
    is_folder = isinstance(pages, Path)
    table = load(pages) if is_folder else load(pd.DataFrame({"html": pages}), links=False)
    return PageVectorizer(n_jobs=cores).fit_transform(table)


CONTESTANTS: dict[str, Work] = {
    "peer": glued,
    "peer, each word stemmed once": partial(glued, remember_stems=True),
    "webkb-lab": ours,
    "webkb-lab, two cores": partial(ours, cores=2),
}


def take_turn(contestant: str) -> None:
    pages, work = pickle.load(sys.stdin.buffer), CONTESTANTS[contestant]
    work(_WARM_UP)
    start = perf_counter()
    matrix = work(pages)
    print(perf_counter() - start, matrix.shape[1])


def in_fresh_process(contestant: str, pages: Pages) -> list[float]:
    """The seconds, and the number of terms."""
    command = [sys.executable, "-m", "benchmarks.text", contestant]
    environment = os.environ | {disk_cache.VARIABLE: disk_cache.OFF}
    answer = subprocess.check_output(command, input=pickle.dumps(pages), env=environment)
    return list(map(float, answer.split()))


def race(title: str, pages: Pages, contestants: list[str]) -> None:
    # Ours run on both sides of each turn of the peer, so that a slow spell slows both.
    own = [name for name in contestants if "peer" not in name]
    turns = [*own, "peer", own[0]] * ROUNDS
    turns += [name for name in contestants if name not in turns]
    results = [in_fresh_process(contestant, pages) for contestant in turns]
    table = pd.DataFrame(results, turns, ["seconds", "terms"]).groupby(level=0).median()
    table["times_faster"] = table["seconds"]["peer"] / table["seconds"]
    print(title, table.to_string(float_format="{:.1f}".format), sep="\n", flush=True)


def main() -> None:
    with TemporaryDirectory() as folder, tarfile.open(corpus_file(CORPORA[0])) as archive:
        archive.extractall(folder, filter="data")
        race("WebKB in a folder", Path(folder, "webkb"), ["peer", "webkb-lab"])
    for name in CORPORA:
        found = documents_in(tar_pieces(corpus_file(name)))
        contents = (page.content for page in found if isinstance(page, Document))
        pages = [content for content in contents if isinstance(content, bytes)]
        size = sum(map(len, pages)) / 1e6
        race(f"{name}: {len(pages):,} pages, {size:.0f} MB in memory", pages, list(CONTESTANTS))


if __name__ == "__main__":
    take_turn(sys.argv[1]) if sys.argv[1:] else main()
