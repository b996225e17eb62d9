"""Extraction, training and prediction on Dask, with WebKB replicated under new host names.

Arguments are the numbers of pages to extract; a million needs about 10 GB of disk.
"""

import io
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd
import psutil
from warcio.warcwriter import WARCWriter

import webkb_lab as lab

SIZES = [10_000, 100_000]
TRAINING_SIZE = 100_000
PAGES_A_SHARD = 2500
_HOST = re.compile(r"(?<=://)(?:www\.)?", re.IGNORECASE)


@cache
def originals() -> list[tuple[str, str, str]]:
    """Shuffled, so that every shard has all classes and links cross between shards."""
    pages = lab.load("webkb", links=False).dropna(subset="url")
    pages = pages[~pages["url"].str.replace(_HOST, "", regex=True).duplicated()]
    pages = pages[pages["url"].str.startswith("http")].sample(frac=1, random_state=1)
    return list(pages[["url", "html", "label"]].itertuples(index=False, name=None))


def replica(number: int) -> tuple[str, str, str]:
    """The comment makes each copy a new page, so that no work on another copy is reused."""
    copy, position = divmod(number, len(originals()))
    url, html, label = originals()[position]
    return _HOST.sub(f"c{copy}.", url, 1), _HOST.sub(f"c{copy}.", html) + f"<!--{copy}-->", label


def write_shard(folder: Path, size: int, start: int) -> list[tuple[str, str]]:
    labels = []
    with (folder / f"{start:09}.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for url, html, label in map(replica, range(start, min(size, start + PAGES_A_SHARD))):
            content = io.BytesIO(html.encode())
            kind = "text/html; charset=utf-8"
            writer.write_record(
                writer.create_warc_record(url, "resource", content, warc_content_type=kind)
            )
            labels.append((url, label))
    return labels


def replicate(folder: Path, size: int) -> None:
    (folder / "shards").mkdir()
    with ProcessPoolExecutor() as pool:
        shards = pool.map(
            partial(write_shard, folder / "shards", size), range(0, size, PAGES_A_SHARD)
        )
        labels = pd.DataFrame([row for shard in shards for row in shard], columns=["url", "label"])
    labels.to_csv(folder / "labels.csv", index=False)


def measured(work: Callable[[], object]) -> dict[str, float]:
    """Seconds, and the peak resident size of the largest worker and of this process."""
    worker = own = 0
    with ThreadPoolExecutor() as pool:
        start, run = perf_counter(), pool.submit(work)
        while wait([run], 0.2).not_done:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                worker = max(worker, *(child.memory_info().rss for child in children))
                own = max(own, psutil.Process().memory_info().rss)
        run.result()
    return {"seconds": perf_counter() - start, "worker_gb": worker / 1e9, "client_gb": own / 1e9}


def runs(folder: Path, size: int) -> Iterator[tuple[str, int, dict[str, float]]]:
    """Each gets fresh workers, whose start is not timed."""
    extracted = folder / "pages.parquet"
    for workers in (1, 2) if size <= TRAINING_SIZE else (2,):
        with lab.Cluster(f"local:{workers}") as cluster:
            yield (
                "extract",
                workers,
                measured(partial(cluster.extract, folder / "shards", extracted)),
            )
    if size != TRAINING_SIZE:
        return
    with lab.Cluster("local:2") as cluster:

        def train() -> None:
            model = cluster.train(extracted, "hierarchical-svm", labels=folder / "labels.csv")
            model.save(folder / "model")

        yield "train", 2, measured(train)
    with lab.Cluster("local:2") as cluster:
        yield "predict", 2, measured(partial(cluster.predict, folder / "model", extracted))


def main() -> None:
    print("work      pages workers seconds pages/s worker_gb client_gb")
    for size in list(map(int, sys.argv[1:])) or SIZES:
        with TemporaryDirectory() as name:
            replicate(Path(name), size)
            for work, workers, found in runs(Path(name), size):
                seconds, worker, client = found.values()
                rates = f"{seconds:7.1f} {size / seconds:7.0f} {worker:9.2f} {client:9.2f}"
                print(f"{work:7} {size:7} {workers:7} {rates}", flush=True)


if __name__ == "__main__":
    main()
