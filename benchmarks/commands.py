"""Three commands as a user types them, each taking turns with a yardstick.

`predict` on one page runs beside the bare import of its libraries. `train` and the cluster's
`extract` run beside the first release, which is taken from this clone's history. Arguments choose
among `predict`, `train` and `extract`.
"""

import subprocess
import sys
from pathlib import Path
from shutil import unpack_archive
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd

from benchmarks.budgets import measure
from benchmarks.cluster import replicate
from webkb_lab import load

RELEASE = "853e0ef"
SHORT_TURNS = 15
CLUSTER_PAGES = 100_000


def seconds_of(arguments: list[str], folder: Path) -> float:
    start = perf_counter()
    subprocess.check_output([sys.executable, *arguments], cwd=folder)
    return perf_counter() - start


def predict_beside_imports(folder: Path) -> None:
    measure("train webkb -o webkb.model", folder)
    (folder / "page.html").write_text(load("webkb", links=False)["html"][0], encoding="utf-8")
    ours = ["-m", "webkb_lab", "predict", "webkb.model", "page.html"]
    bare = ["-c", "import pandas, sklearn.svm"]
    turns = [(seconds_of(ours, folder), seconds_of(bare, folder)) for _ in range(SHORT_TURNS)]
    own, imports = map(median, zip(*turns, strict=True))
    print(f"predict {own:.2f} s, imports {imports:.2f} s: {own / imports:.2f} times as long")


def beside_release(command: str, folder: Path, turns: int) -> None:
    places = {"release": folder / "release", "today": folder}
    runs = [
        {"code": name} | measure(command, place)
        for _ in range(turns)
        for name, place in places.items()
    ]
    table = pd.DataFrame(runs).groupby("code")[["seconds", "peak_mb"]].median()
    table["times_faster"] = table["seconds"]["release"] / table["seconds"]
    print(command, table.to_string(float_format="{:.2f}".format), sep="\n", flush=True)


def main() -> None:
    wanted = sys.argv[1:] or ["predict", "train", "extract"]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        archive = folder / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, RELEASE, "webkb_lab"], check=True)
        unpack_archive(archive, folder / "release")
        # Each compiles its inner loops once, before it is timed.
        for place in (folder, folder / "release"):
            measure("train webkb-600 -o warm.model", place)
        if "predict" in wanted:
            predict_beside_imports(folder)
        if "train" in wanted:
            beside_release("train webkb -o webkb.model", folder, turns=3)
        if "extract" in wanted:
            replicate(folder, CLUSTER_PAGES)
            command = f"extract {folder / 'shards'} -o pages.parquet --scheduler local:2"
            beside_release(command, folder, turns=1)


if __name__ == "__main__":
    main()
