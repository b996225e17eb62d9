"""Where the real corpora are."""

import os
from pathlib import Path


def corpus_file(name: str) -> Path:
    return Path(os.environ["WEBKB_LAB_DATA"], name)
