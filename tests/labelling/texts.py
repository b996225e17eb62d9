"""Invented texts whose words give their codes away."""

import numpy as np
import pandas as pd

WORDS = {
    "HI": "first stir then fold press gently until smooth step tool",
    "NA": "yesterday arrived police said morning crowd left town mayor spoke",
    "OP": "think awful lovely believe honestly should never prefer worst feel",
}
FILLING = [f"{a}{b}{c}" for a in "bdfgklmp" for b in "aeiou" for c in ("n", "rt", "sk", "x")]


def invented_texts(count, several=True):
    random, rows = np.random.default_rng(1), []
    for number in range(count):
        size = 1 + (several and random.random() < 0.25)
        codes = sorted(random.choice(list(WORDS), size, False, [0.2, 0.55, 0.25]))
        words = [word for code in codes for word in random.choice(WORDS[code].split(), 6)]
        text = " ".join(random.permutation([*words, *random.choice(FILLING, 15)]))
        rows.append((f"{number:03}", 2020 + number % 2, ";".join(codes), f"{text}."))
    return pd.DataFrame(rows, columns=["id", "year", "label", "text"])
