"""How long the explorer's page view takes to follow a control, with all of WebKB loaded."""

from collections.abc import Callable
from time import perf_counter

import numpy as np
import pandas as pd

import webkb_lab as lab

TURNS = 300


def timed(action: Callable[[], None]) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def main() -> None:
    panel = lab.explore("webkb").extraction
    options = panel.options
    pages = iter(np.random.default_rng(1).permutation(panel.number.max) + 1)
    actions: dict[str, Callable[[], None]] = {
        "another page": lambda: setattr(panel.number, "value", int(next(pages))),
        "another option": lambda: setattr(options.stem, "value", not options.stem.value),
    }
    seconds = pd.DataFrame(
        [{name: timed(action) for name, action in actions.items()} for _ in range(TURNS)]
    )
    print(seconds.quantile([0.5, 0.99, 1]).T.to_string(float_format="{:.3f} s".format))


if __name__ == "__main__":
    main()
