"""Record extraction: its scores beside pandas.read_html, its options, and how its time grows."""

import io
import json
import subprocess
import sys
import tarfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd

import webkb_lab as lab
from training.corpora import corpus_file
from webkb_lab.base.inputs import read_text

Extractor = Callable[[str], list[pd.DataFrame]]
CHANGES: list[dict[str, Any]] = [
    {},
    *({"threshold": value} for value in (0.4, 0.5, 0.7, 0.8, 0.9)),
    *({"max_nodes": value} for value in (1, 3, 20)),
    {"content_similarity": False},
    {"ignore_formatting": True},
]
VAST_SPANS = [
    f"<table><tr><td rowspan=5000>{'word ' * 20_000}<td>a" + "<tr><td>2001 b" * 4000,
    "<table><tr>" + "<td rowspan=5000>x" * 999 + "<tr><td>2001" * 4900,
]


@contextmanager
def gold_pages() -> Iterator[list[Path]]:
    """The pages of records.tar.gz, each with its records in a JSON file beside it."""
    with TemporaryDirectory() as folder, tarfile.open(corpus_file("records.tar.gz")) as archive:
        archive.extractall(folder, filter="data")
        yield sorted(Path(folder).glob("*/*.html"))


def pandas_tables(html: str) -> list[pd.DataFrame]:
    try:
        return sorted(pd.read_html(io.StringIO(html), flavor="lxml"), key=len, reverse=True)
    except ValueError:
        return []


def scores(pages: list[Path], extract: Extractor) -> dict[str, float]:
    """As judged by the script that comes with the pages."""
    scorer, seconds = corpus_file("../tools/score_records.py"), 0.0
    with TemporaryDirectory() as folder:
        for page in pages:
            html, start = read_text(page), perf_counter()
            tables = extract(html)
            seconds += perf_counter() - start
            found = [{"rows": json.loads(table.to_json(orient="values"))} for table in tables]
            Path(folder, f"{page.stem}.json").write_text(json.dumps({"tables": found}), "utf-8")
        printed = subprocess.check_output([sys.executable, scorer, pages[0].parent, folder])
    pairs = (pair.split("=") for pair in printed.decode().splitlines()[-1].split()[1:])
    return {name: float(value) for name, value in pairs} | {"seconds": seconds / len(pages)}


def seconds_for(html: str, tidy: bool = False) -> float:
    start = perf_counter()
    with suppress(lab.InputError):
        lab.find_records(html, tidy=tidy)
    return perf_counter() - start


def long_page(layout: str, count: int) -> str:
    row = {
        "table": '<tr><td><a href="/{n}">Item {n}</a><td>{note}<td>${n}.50</tr>',
        "ul": '<li><h3><a href="/{n}">Item {n}</a></h3>{note}<b class="price">${n}.50</b></li>',
    }[layout]
    notes = ["", "<p>In stock</p>", "<p>Only <i>two</i> left</p>"]
    return f"<{layout}>" + "".join(row.format(n=n, note=notes[n % 3]) for n in range(count))


def main() -> None:
    warnings.simplefilter("ignore", lab.LabWarning)
    seconds_for(long_page("ul", 10))  # warms up
    with gold_pages() as pages:
        rows = {"pandas.read_html": scores(pages, pandas_tables)}
        for change in CHANGES:
            rows[str(change or "the defaults")] = scores(pages, partial(lab.find_records, **change))
    print(pd.DataFrame(rows).T.round(3).to_string())
    for layout, tidy in product(("table", "ul"), (False, True)):
        small, large = (seconds_for(long_page(layout, count), tidy) for count in (1000, 10_000))
        print(f"<{layout}>, {tidy=}: 1,000 records {small:.2f} s, 10,000 records {large:.2f} s")
    print("vast spans:", *(f"{seconds_for(html):.2f} s" for html in VAST_SPANS))
    times = lab.load(corpus_file("modern.tar.xz"), links=False)["html"].map(seconds_for)
    print(f"modern: {len(times)} pages, mean {times.mean():.2f} s, slowest {times.max():.2f} s")


if __name__ == "__main__":
    main()
