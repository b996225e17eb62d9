"""From a model's answer for each page to the table that a user gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy as np
import pandas as pd

from webkb_lab.base.errors import InputError, counted, warn
from webkb_lab.base.memory_cache import digest
from webkb_lab.models import review
from webkb_lab.models.calibration import Tests
from webkb_lab.models.pooling import pooled
from webkb_lab.page.fields import main_fields_of
from webkb_lab.page.table import each_text, text_column

_DETAILED = "page url headline published label predicted confidence review trained_on".split()
_WORKINGS = [*review.COLUMNS, "own_label", "taught_label"]
USUAL_ACCEPT = 0.95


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
    @property
    def tests(self) -> Tests | None: ...
    def site_confidence(self, scores: np.ndarray, cautious: bool = False) -> np.ndarray: ...


def fingerprints(pages: pd.DataFrame) -> np.ndarray:
    """A number for each page's source, which does not give the source away."""
    return np.frombuffer(b"".join(digest(html)[:8] for html in each_text(pages, "html")), "<u8")


def name_hashes(pages: pd.DataFrame) -> np.ndarray:
    return np.array([crc32(digest(name)) for name in text_column(pages, "page")], np.uint32)


def details_of(pages: pd.DataFrame) -> pd.DataFrame:
    fields = main_fields_of(pages)[["headline", "published"]]
    return fields.assign(url=text_column(pages, "url"), own_label=pages["label"])


def capped(confidence: np.ndarray, trust: np.ndarray, blind: np.ndarray | float) -> np.ndarray:
    """Without trust in a page's text, an answer has no more than the `blind` chance."""
    return np.minimum(confidence, trust + (1 - trust) * blind)


def finished(model: Judge, answers: Answers, asked: Asked) -> pd.DataFrame:
    table = _by_site(model, answers) if asked.pool_sites else answers.table
    if asked.level:
        heap = table.assign(site=answers.sites)
        table = table.assign(review=review.to_review(heap, asked.level, model.pages, model.tests))
    if not asked.details:
        return table.drop(columns=[*_WORKINGS, "trained_on"], errors="ignore")
    given = _given_labels(table, model.classes)
    table = table.drop(columns=_WORKINGS, errors="ignore").assign(
        label=given.fillna(table["label"]),
        predicted=table["label"],
        review=table["review"] & given.isna(),
    )
    return table[[*_DETAILED, *table.columns.difference(_DETAILED, sort=False)]]


def _given_labels(table: pd.DataFrame, classes: list[str]) -> pd.Series:
    """The pages' own, unless none is a class of this model; or else those that it was taught."""
    is_same_scheme = table["own_label"].isin(classes).any()
    own = table["own_label"].where(table["own_label"].notna() & is_same_scheme)
    return own.fillna(table["taught_label"]) if "taught_label" in table else own


def _by_site(model: Judge, answers: Answers) -> pd.DataFrame:
    table, sites, votes, weights = answers
    if alone := int((sites == "").sum()):
        warn(f"{counted(alone, 'page')} without a URL cannot be pooled, and are judged one by one")
    scores = pooled(votes, sites, weights)
    trust = pd.Series(weights).groupby(sites).transform("max").to_numpy()
    confidence = capped(model.site_confidence(scores), trust, 1 / len(model.classes))
    labels = np.array(model.classes, object)[scores.argmax(axis=1)]
    if "cautious" in table:
        cautious = model.site_confidence(scores, cautious=True)
        table = table.assign(cautious=table["cautious"].where(sites == "", cautious))
    return table.assign(
        label=table["label"].where(sites == "", labels),
        confidence=table["confidence"].where(sites == "", confidence),
        page_label=table["label"],
    )
