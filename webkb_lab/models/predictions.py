"""From a model's answer for each page to the table that a user gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from webkb_lab.errors import InputError, counted, warn
from webkb_lab.memory_cache import digest
from webkb_lab.models.pooling import pooled
from webkb_lab.text.fields import main_fields_of
from webkb_lab.text.pages import each_text, text_column

_DETAILED = ["page", "url", "headline", "published", "label", "confidence", "review", "trained_on"]
USUAL_ACCEPT = 0.95
# With no mistake in n tries, the rate of mistakes may still be 3 / n.
_RULE_OF_THREE = 3


@dataclass(frozen=True)
class Asked:
    """The options of `predict` that shape its table."""

    explain: bool = False
    pool_sites: bool = False
    accept: float | None = None
    details: bool = False

    def __post_init__(self) -> None:
        accept = self.accept
        if accept is not None and not (isinstance(accept, Real) and 0 < accept < 1):
            raise InputError(
                f"accept must be a share between 0 and 1, such as 0.95, not {accept!r}"
            )
        if self.explain and self.pool_sites:
            raise InputError("a pooled label has no one page's reasons; explain or pool, not both")

    @property
    def level(self) -> float | None:
        """The details always say what to review."""
        return self.accept or (USUAL_ACCEPT if self.details else None)


class Answers(NamedTuple):
    """A row a page, before the decisions that need all the pages.

    `weights` say how far a page's text can be trusted, from 0 to 1.
    """

    table: pd.DataFrame
    sites: np.ndarray
    votes: np.ndarray
    weights: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Answers"]) -> "Answers":
        tables, *others = zip(*parts, strict=True)
        return cls(pd.concat(tables, ignore_index=True), *map(np.concatenate, others))


class Judge(Protocol):
    @property
    def classes(self) -> list[str]: ...
    @property
    def pages(self) -> int: ...
    def site_confidence(self, scores: np.ndarray) -> np.ndarray: ...


def fingerprints(pages: pd.DataFrame) -> np.ndarray:
    """A number for each page's source, which does not give the source away."""
    return np.frombuffer(b"".join(digest(html)[:8] for html in each_text(pages, "html")), "<u8")


def details_of(pages: pd.DataFrame) -> pd.DataFrame:
    return main_fields_of(pages)[["headline", "published"]].assign(url=text_column(pages, "url"))


def capped(confidence: np.ndarray, trust: np.ndarray, classes: int) -> np.ndarray:
    """Without trust in a page's text, an answer is no better than a guess."""
    return np.minimum(confidence, trust + (1 - trust) / classes)


def finished(model: Judge, answers: Answers, asked: Asked) -> pd.DataFrame:
    table = _by_site(model, answers) if asked.pool_sites else answers.table
    if asked.level:
        table = table.assign(review=to_review(table, asked.level, model.pages))
    if not asked.details:
        return table.drop(columns="trained_on", errors="ignore")
    return table[[*_DETAILED, *table.columns.difference(_DETAILED, sort=False)]]


def _by_site(model: Judge, answers: Answers) -> pd.DataFrame:
    table, sites, votes, weights = answers
    if alone := int((sites == "").sum()):
        warn(f"{counted(alone, 'page')} without a URL cannot be pooled, and are judged one by one")
    scores = pooled(votes, sites, weights)
    trust = pd.Series(weights).groupby(sites).transform("max").to_numpy()
    confidence = capped(model.site_confidence(scores), trust, len(model.classes))
    labels = np.array(model.classes, object)[scores.argmax(axis=1)]
    return table.assign(
        label=table["label"].where(sites == "", labels),
        confidence=table["confidence"].where(sites == "", confidence),
        page_label=table["label"],
    )


def to_review(table: pd.DataFrame, level: float, labels: int) -> np.ndarray:
    """All but the surest pages, as many as have a mean confidence of `level`.

    Pages that the model was trained on are no test of it, so they do not raise that mean.
    """
    if labels < (needed := round(_RULE_OF_THREE / (1 - level))):
        warn(
            f"with {counted(labels, 'label')} it cannot be known which pages are {100 * level:g}% "
            f"right, so all are marked for review; that takes {needed:,} labels or more"
        )
        return np.ones(len(table), bool)
    confidence = table["confidence"].to_numpy()
    is_new = ~table["trained_on"].fillna(False).to_numpy(bool)
    values, counts = np.unique(-confidence[is_new], return_counts=True)
    means = np.cumsum(-values * counts) / np.cumsum(counts)
    # However sure the others are, a page that is as likely wrong as right needs a look.
    return confidence < np.min(-values[(means >= level) & (-values > 0.5)], initial=level)
