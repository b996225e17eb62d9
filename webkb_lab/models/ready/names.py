"""Classes from their names or descriptions alone."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.preprocessing import normalize

from webkb_lab.base.errors import InputError, warn
from webkb_lab.corpus.label_names import tidy_path
from webkb_lab.corpus.select import sites_of
from webkb_lab.features.encoder import MINILM, vectors_of
from webkb_lab.models.calibration import capped
from webkb_lab.models.predictions import Answers, Asked, Predictor, details_of
from webkb_lab.page.table import pages_of

Classes: TypeAlias = Iterable[str] | Mapping[str, str] | None
_SHARPNESS = 20
# In a site's decision, a page with fewer characters than this counts for less.
_FULL_TEXT = 1_000


class Names(Predictor):
    """Each page gets the class whose words mean most nearly what its title and main text mean.

    A class is `name`, `name: description`, or an item of a dict. A name may be a path, `a/b`.
    """

    pages = 0

    def __init__(self, classes: Classes, encoder: str = MINILM) -> None:
        self._encoder = encoder
        self._described = described = _described(classes)
        paths = [re.sub(r"[._-]+", " ", tidy_path(name)).split("/") for name in described]
        leaves = [text or path[-1] for path, text in zip(paths, described.values(), strict=True)]
        wholes = [
            ", ".join([leaf, *path[-2::-1]]) for leaf, path in zip(leaves, paths, strict=True)
        ]
        tops = [path[0] for path in paths]
        sums = vectors_of(leaves, encoder) + vectors_of(wholes, encoder)
        sums += vectors_of(tops, encoder) / 2
        # What all the names share says nothing of which one fits.
        self._vectors = normalize(normalize(sums) - normalize(sums).mean(axis=0))
        warn(
            "names suits topics, such as sport or banking, and not kinds of page, such as forum or "
            "shop; without labels its confidences are only rough"
        )

    @property
    def classes(self) -> list[str]:
        return list(self._described)

    def answers(self, corpus: pd.DataFrame, asked: Asked) -> Answers:
        if asked.explain:
            raise InputError("names reads whole texts, so it cannot say which terms decided")
        read = [(page.parts.title, page.main.main_text) for page in pages_of(corpus)]
        texts = [f"{title} {main}" for title, main in read]
        scores = _SHARPNESS * vectors_of(texts, self._encoder) @ self._vectors.T
        sizes = np.array([len(main) for _, main in read])
        table = corpus[["page"]].assign(
            label=np.array(self.classes, object)[scores.argmax(axis=1)],
            confidence=capped(self.site_confidence(scores), np.sign(sizes), 1 / len(self.classes)),
            trained_on=False,
            cautious=0.0,
            status=[page.main.status for page in pages_of(corpus)],
        )
        table = table.join(details_of(corpus)) if asked.details else table
        return Answers(table, sites_of(corpus), scores, np.minimum(sizes / _FULL_TEXT, 1))

    def site_confidence(self, scores: np.ndarray, cautious: bool = False) -> np.ndarray:
        return softmax(scores.astype(float), axis=1).max(axis=1)


def _described(classes: Classes) -> dict[str, str]:
    if isinstance(classes, Mapping):
        pairs = [(str(name), str(text)) for name, text in classes.items()]
    else:
        given = (
            classes.split(",") if isinstance(classes, str) else [] if classes is None else classes
        )
        pairs = [(name, text) for name, _, text in (str(one).partition(":") for one in given)]
    described = {name.strip(): text.strip() for name, text in pairs}
    distinct = {name.casefold() for name in described}
    if len(distinct) < max(2, len(pairs)) or not all(map(tidy_path, described)):
        raise InputError(
            "names needs two classes or more, each named once, such as --classes sport,politics"
        )
    return described
