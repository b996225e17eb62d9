"""All that was learned, as plain arrays, and its file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from scipy import sparse

from webkb_lab.base.compiled import compiled

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Lexicon:
    """Linear scores of bags of tokens: `weights` has a row a token and a column a score."""

    tokens: np.ndarray
    weights: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {token: row for row, token in enumerate(self.tokens.tolist())}

    def counts(self, bags: Sequence[Sequence[str]]) -> sparse.csr_matrix:
        rows = np.fromiter(map(self._rows.get, chain.from_iterable(bags), repeat(-1)), np.int32)
        known = np.append(0, np.cumsum(rows >= 0))
        ends = known[np.cumsum([0, *map(len, bags)])]
        shape = (len(bags), len(self.tokens))
        return sparse.csr_matrix((np.ones(known[-1], np.float32), rows[rows >= 0], ends), shape)

    def scores(self, bags: Sequence[Sequence[str]]) -> np.ndarray:
        return self.counts(bags) @ self.weights


@dataclass(frozen=True)
class Forest:
    """Boosted trees. A row is a full binary tree, with node n's children at 2n+1 and 2n+2."""

    features: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    def chances(self, rows: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(rows, np.float32)
        return 1 / (1 + np.exp(-_sums(rows, self.features, self.thresholds, self.leaves)))


@compiled()
def _sums(
    rows: np.ndarray, features: np.ndarray, thresholds: np.ndarray, leaves: np.ndarray
) -> np.ndarray:
    sums, nodes = np.zeros(len(rows)), np.zeros(len(rows), np.uint32)
    inner = features.shape[1]
    for tree in range(len(leaves)):
        feature, threshold = features[tree], thresholds[tree]
        nodes[:] = 0
        # All rows take each step together, so the processor never waits for one.
        for _ in range(int(np.log2(inner + 1))):
            for row in range(len(rows)):
                node = nodes[row]
                nodes[row] = 2 * node + 1 + (rows[row, feature[node]] > threshold[node])
        for row in range(len(rows)):
            sums[row] += leaves[tree, nodes[row] - inner]
    return sums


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
