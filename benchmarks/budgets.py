"""Wall time and peak memory of whole commands, each in a fresh process."""

import subprocess
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import pandas as pd
import psutil

COMMANDS = [
    "reproduce thesis --corpus webkb --out reports",
    "dataset webkb -o webkb.arff",
    "dataset webkb --thesis -o webkb.arff",
    "train webkb -o webkb.model",
    "evaluate webkb --model knn",
    "reproduce claims classifiers features --corpus webkb --out reports",
]
SAMPLING_SECONDS = 0.02


def measure(command: str, folder: str) -> dict[str, object]:
    """Memory is the resident size of the command and its children together."""
    start, peak = perf_counter(), 0
    arguments = [sys.executable, "-m", "webkb_lab", *command.split()]
    with psutil.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL) as process:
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
    with TemporaryDirectory() as folder:
        table = pd.DataFrame([measure(command, folder) for command in wanted])
    print(table.to_string(index=False, float_format="{:.1f}".format))


if __name__ == "__main__":
    main()
