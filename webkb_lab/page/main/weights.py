"""All that was learned, and its file."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from webkb_lab.page.main.learned import Forest, Lexicon

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Weights:
    """Lexicons score elements' names, blocks' openings and a page's kind.

    `first` gives each block a chance of being main text, and `second` gives it again, knowing the
    first chances of all. `fields` weigh the candidates for headline, author and date.
    """

    lexicons: dict[str, Lexicon]
    forests: dict[str, Forest]

    def save(self, path: Path, credit: str) -> None:
        parts = (self.lexicons | self.forests).items()
        arrays = {f"{name}.{key}": a for name, part in parts for key, a in asdict(part).items()}
        np.savez_compressed(path, credit=credit, **arrays)


@cache
def shipped_weights() -> Weights:
    parts: dict[str, dict[str, np.ndarray]] = {}
    with np.load(FILE) as arrays:
        for key in arrays.keys() - {"credit"}:
            name, _, array = key.partition(".")
            parts.setdefault(name, {})[array] = arrays[key]
    return Weights(
        {name: Lexicon(**part) for name, part in parts.items() if "tokens" in part},
        {name: Forest(**part) for name, part in parts.items() if "leaves" in part},
    )
