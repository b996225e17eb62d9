"""Which of a page's blocks its true main text came from."""

from collections import Counter

import numpy as np

from training.truth import words_of

_SHINGLE = 4


def main_shares(texts: list[str], truth: str) -> np.ndarray:
    """The share of each block's words that are in the true text. Each true word counts once."""
    blocks, true_words = list(map(words_of, texts)), words_of(truth)
    sizes = np.array(list(map(len, blocks)))
    phrases = set(_shingles(true_words))
    starts = [phrase in phrases for phrase in _shingles([w for block in blocks for w in block])]
    covered = np.convolve([*starts, *[False] * _SHINGLE], np.ones(_SHINGLE))[: sizes.sum()] > 0
    owners = np.repeat(np.arange(len(blocks)), sizes)
    evidence = np.bincount(owners, covered, len(blocks)) / np.maximum(sizes, 1)
    lines = {tuple(words_of(line)) for line in truth.splitlines()}
    is_line = np.array([bool(block) and tuple(block) in lines for block in blocks])
    evidence = np.maximum(evidence, 0.9 * is_line)
    # Of two copies, the true one is that among other true text.
    window = np.ones(9)
    around = np.convolve(evidence * sizes, window)[4:-4] / (np.convolve(sizes, window)[4:-4] + 1)
    left, shares = Counter(true_words), np.zeros(len(blocks))
    for at in np.argsort(-np.round(evidence + around, 1), kind="stable"):
        if evidence[at] >= 0.3:
            found = Counter(blocks[at]) & left
            if found.total() >= 0.3 * sizes[at]:
                left.subtract(found)
                shares[at] = found.total() / sizes[at]
    return shares


def snippet_shares(
    texts: list[str], styles: np.ndarray, needed: list[str], barred: list[str]
) -> np.ndarray:
    """1 or 0 for blocks in the style of one with a snippet, and NaN where that says nothing."""
    joined = ["".join(words_of(text)) for text in texts]

    def having(snippets: list[str]) -> np.ndarray:
        wanted = ["".join(words_of(snippet)) for snippet in snippets]
        return np.array([any(snippet in text for snippet in wanted) for text in joined])

    inside, outside = having(needed), having(barred)
    like_inside, like_outside = (
        np.isin(styles, styles[own]) for own in (inside, outside & ~inside)
    )
    is_between = np.maximum.accumulate(inside) & np.maximum.accumulate(inside[::-1])[::-1]
    shares = np.where(like_inside & is_between, 1, np.where(like_outside & ~like_inside, 0, np.nan))
    return np.where(inside, 1, np.where(outside, 0, shares))


def _shingles(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[at:] for at in range(_SHINGLE)), strict=False))
