"""The real WEKA, as the reference for tests and the peer in benchmarks."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
JAVA = ["java", "-Xmx8g", "-Dfile.encoding=UTF-8", "-cp", str(JAR)]
COMMANDS = {
    "naive-bayes": ["weka.classifiers.bayes.NaiveBayes"],
    "naive-bayes-discretized": ["weka.classifiers.bayes.NaiveBayes", "-D"],
    "c45": ["weka.classifiers.trees.J48"],
}


def is_installed() -> bool:
    return JAR.is_file() and shutil.which("javac") is not None


def run_class(*arguments: str | Path) -> str:
    """What one of WEKA's own command-line programs prints."""
    command = [*JAVA, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@dataclass(frozen=True)
class Answer:
    seconds: float
    probabilities: np.ndarray
    tree: str


class Weka:
    """One running JVM that fits and predicts on request.

    `dense` has it unpack sparse rows first, which changes no prediction.
    """

    def __init__(self, dense: bool = False) -> None:
        self._options = ["dense"] if dense else []

    def __enter__(self) -> Self:
        self._process = subprocess.Popen(
            [*JAVA, str(Path(__file__).with_name("WekaRunner.java")), *self._options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __exit__(self, *error: object) -> None:
        self._process.communicate()

    def run(self, file: Path, model: str, percent: float, seed: int = 1, *options: str) -> Answer:
        assert self._process.stdin and self._process.stdout
        job = [str(file), str(percent), str(seed), *COMMANDS[model], *options]
        print(*job, sep="\t", file=self._process.stdin, flush=True)
        lines = []
        while (line := self._process.stdout.readline()) != "END\n":
            if not line:
                raise RuntimeError(f"WEKA stopped on {job}")
            lines.append(line.rstrip("\n"))
        rows = [json.loads(line) for line in lines if line.startswith("[")]
        tree = [line for line in lines if " <= " in line or " > " in line or line.startswith(": ")]
        return Answer(float(lines[0]), np.array(rows), "\n".join(tree))
