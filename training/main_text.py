"""Rebuild the weights of `extract_main` from all the corpora: `python -m training.main_text`."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from training.examples import Example, examples_of
from training.fitting import boosted
from training.lexicons import vocabularies, weighted
from training.truth import all_with_truth, fold_of, is_right
from webkb_lab.page.main.facts.clues import Evidence
from webkb_lab.page.main.nesting import Columns, as_rows
from webkb_lab.page.main.reading import FIELDS
from webkb_lab.page.main.scored_columns import chance_columns, lexical_columns
from webkb_lab.page.main.weights import FILE, Forest, Weights

CREDIT = (
    "Learned from the Web Content Extraction Benchmark (Murrough Foley, CC BY 4.0), the test "
    "articles of Fundus (flairNLP, MIT), Scrapinghub's article extraction benchmark (MIT) and "
    "trafilatura's evaluation set (Adrien Barbaresi and contributors, Apache 2.0)"
)
SEED = 1
INNER_FOLDS = 3
_WEIGHT_OF_A_DRAW = 0.03
_OF_BLOCKS = {"max_depth": 6, "max_leaf_nodes": 40, "min_samples_leaf": 100, "max_features": 0.2}
_FIRST = _OF_BLOCKS | {"max_iter": 100, "learning_rate": 0.12}
_SECOND = _OF_BLOCKS | {"max_iter": 200, "learning_rate": 0.06}
_OF_FIELDS = {"max_depth": 4, "max_iter": 200, "learning_rate": 0.05, "max_features": 0.3}


def fit(examples: Sequence[Example], seed: int = SEED) -> Weights:
    """Each stage learns from scores that the stage before gave to sites it had not seen."""
    random = np.random.default_rng(seed)
    shortened = filter(None, (one.shortened(random) for one in examples if not one.is_copy))
    everything = [one.estranged(random) for one in [*examples, *shortened]]
    folds = np.array([fold_of(one.site, INNER_FOLDS) for one in everything])
    draws = [_drawn(one.block_weights(), random) for one in everything]

    def forest(columns: list[Columns], used: np.ndarray, options: dict[str, float]) -> Forest:
        rows = [as_rows(columns[at])[draws[at]] for at in np.flatnonzero(used)]
        y = [everything[at].shares[draws[at]] > 0.5 for at in np.flatnonzero(used)]
        return boosted(np.vstack(rows), np.concatenate(y), seed, **options)

    tokens, all_folds = vocabularies(examples), np.ones(len(folds), bool)
    inner = [weighted(tokens, [*compress(examples, folds != k)]) for k in range(INNER_FOLDS)]
    columns = [
        one.page.columns | lexical_columns(one.page, inner[fold])
        for one, fold in zip(everything, folds, strict=True)
    ]
    firsts = [forest(columns, folds != k, _FIRST) for k in range(INNER_FOLDS)]
    forests = {"first": forest(columns, all_folds, _FIRST)}
    for one, own, fold in zip(everything, columns, folds, strict=True):
        own |= chance_columns(one.page, firsts[fold].chances(as_rows(own)))
    forests["second"] = forest(columns, all_folds, _SECOND)
    forests |= {name: _of_field(name, examples, columns, seed) for name in FIELDS}
    return Weights(weighted(tokens, examples), forests)


def _drawn(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Blocks repeated by their weights. Given the weights, scikit-learn takes thrice as long."""
    times = weights / _WEIGHT_OF_A_DRAW + random.random(len(weights))
    return np.repeat(np.arange(len(weights)), times.astype(int))


def _of_field(name: str, examples: Sequence[Example], columns: list[Columns], seed: int) -> Forest:
    rows, y = [], []
    for one, own in zip(examples, columns, strict=False):
        if isinstance(one.truth[name], str) and not one.is_copy:
            values, table = FIELDS[name].candidates(Evidence(one.page, own, one.truth["url"]))
            rows += list(table) * one.weight
            y += [is_right(name, value, one.truth[name]) for value in values] * one.weight
    return boosted(np.array(rows), np.array(y), seed, **_OF_FIELDS)


if __name__ == "__main__":
    fit(list(examples_of(all_with_truth(), SEED))).save(FILE, CREDIT)
    print(f"{FILE.name}: {FILE.stat().st_size / 1e6:.2f} MB")
