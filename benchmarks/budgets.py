"""Wall time and peak memory of whole commands, each in a fresh process with nothing cached.

Their outputs are kept if BUDGETS_FOLDER names a folder.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import pandas as pd
import psutil

from webkb_lab import load
from webkb_lab.base import disk_cache

WEBKB_4 = "course,faculty,project,student"
COMMANDS = [
    "reproduce thesis --corpus webkb --out reports",
    "dataset webkb -o webkb.arff",
    "dataset webkb --thesis -o webkb.arff",
    "--help",
    "train webkb -o webkb.model",
    "predict webkb.model page.html",
    "evaluate webkb --model knn",
    *(
        f"evaluate webkb --classes {WEBKB_4} --thesis --protocol split:70 --model {model}"
        for model in ("naive-bayes", "naive-bayes-discretized", "c45")
    ),
    "reproduce claims classifiers features --corpus webkb --out reports",
]
SAMPLING_SECONDS = 0.05


def measure(command: str, folder: Path) -> dict[str, object]:
    """Memory is the resident size of the command and its children together."""
    start, peak = perf_counter(), 0
    arguments = [sys.executable, "-m", "webkb_lab", *command.split()]
    with (
        TemporaryDirectory() as cache,
        psutil.Popen(
            arguments,
            cwd=folder,
            stdout=subprocess.DEVNULL,
            env=os.environ
            | {disk_cache.VARIABLE: cache if "reproduce" in command else disk_cache.OFF},
        ) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            sleep(SAMPLING_SECONDS)
    if process.returncode:
        raise SystemExit(f"webkb-lab {command} failed")
    return {"command": command, "seconds": perf_counter() - start, "peak_mb": peak / 1e6}


def main() -> None:
    """Arguments narrow the run to the commands that contain one of them."""
    wanted = [line for line in COMMANDS if any(word in line for word in sys.argv[1:] or [""])]
    with TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("BUDGETS_FOLDER", scratch))
        (folder / "page.html").write_text(load("sample")["html"][0], encoding="utf-8")
        table = pd.DataFrame([measure(command, folder) for command in wanted])
    print(table.to_string(index=False, float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
