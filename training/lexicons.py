"""The linear scores of elements' names, of blocks' opening words, and of a page's kind."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from training.examples import Example
from training.fitting import common_tokens, ridge
from webkb_lab.page.main.weights import Lexicon

KINDS = [("article",), ("forum",), ("product",), ("collection", "listing"), ("service",)]


def vocabularies(examples: Sequence[Example]) -> dict[str, Lexicon]:
    sites, pages = [one.site for one in examples], [one.page for one in examples]
    return {
        "names": common_tokens(sites, (page.name_bags for page in pages), least=5),
        "texts": common_tokens(sites, (page.text_bags for page in pages), least=12),
        "kinds": common_tokens(sites, ([page.page_bag] for page in pages), least=8),
    }


def weighted(lexicons: dict[str, Lexicon], examples: Sequence[Example]) -> dict[str, Lexicon]:
    fits = {"names": _of_names, "texts": _of_texts, "kinds": _of_kinds}
    return {
        name: replace(lexicon, weights=np.column_stack(fits[name](lexicon, examples)))
        for name, lexicon in lexicons.items()
    }


def _of_names(lexicon: Lexicon, examples: Sequence[Example]) -> list[np.ndarray]:
    examples = [one for one in examples if one.is_known.all()]
    rows = lexicon.counts([bag for one in examples for bag in one.page.name_bags])
    targets, weights = np.concatenate([_name_targets(one) for one in examples], axis=2)
    return [ridge(rows, y, weight, alpha=10) for y, weight in zip(targets, weights, strict=True)]


def _name_targets(example: Example) -> np.ndarray:
    """For each name: is it main text, is it cut out of the main text, and does it hold it all?"""
    page, words = example.page, example.words + 1
    size, main = page.nesting.totals(np.column_stack([words, words * example.shares])).T
    share, fit = main / np.maximum(size, 1), 2 * main / (size + main[0] + 1e-9)
    weight = np.sqrt(np.minimum(size / (main[0] + 100), 1))
    questions = [
        (share - 0.5, weight),
        (share - 1, weight * (share[page.nesting.up] > 0.5)),
        (fit, weight * (size > 0.2 * main[0])),
    ]
    totals = np.array([np.bincount(page.name, weights) for _, weights in questions])
    sums = np.array([np.bincount(page.name, y * weights) for y, weights in questions])
    # However often a page repeats a name, it has one vote.
    return np.array([sums / (totals + 1e-9), np.minimum(totals, 1)])


def _of_texts(lexicon: Lexicon, examples: Sequence[Example]) -> list[np.ndarray]:
    """The second score counts known words, which tells a page in another language."""
    rows = _scaled(lexicon, [bag for one in examples for bag in one.page.text_bags])
    shares = np.concatenate([one.shares for one in examples])
    weights = np.sqrt(np.concatenate([one.block_weights() for one in examples]))
    return [ridge(rows, shares - 0.5, weights, alpha=3), np.char.isalpha(lexicon.tokens)]


def _of_kinds(lexicon: Lexicon, examples: Sequence[Example]) -> list[np.ndarray]:
    examples = [one for one in examples if isinstance(one.truth["published"], str)]
    rows = _scaled(lexicon, [one.page.page_bag for one in examples])
    answers = [[one.truth["label"] in kind for one in examples] for kind in KINDS]
    answers.append([bool(one.truth["published"]) for one in examples])
    return [ridge(rows, y - y.mean(), np.ones(len(y)), alpha=1) for y in np.array(answers, float)]


def _scaled(lexicon: Lexicon, bags: Sequence[Sequence[str]]) -> sparse.csr_matrix:
    return sparse.diags([(len(bag) + 1e-9) ** -0.5 for bag in bags]) @ lexicon.counts(bags)
