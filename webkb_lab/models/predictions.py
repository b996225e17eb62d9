"""From a model's answer for each page to the table that a user gets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from webkb_lab.base.errors import InputError, counted, warn
from webkb_lab.corpus.label_names import code_counts
from webkb_lab.corpus.load import Source, load
from webkb_lab.models import review
from webkb_lab.models.answers import pooled
from webkb_lab.models.calibration import capped
from webkb_lab.page.plain import is_plain
from webkb_lab.page.table import main_fields_of, text_column

_DETAILED = "page url headline published label predicted confidence review trained_on".split()
_WORKINGS = [*review.COLUMNS, "own_label", "taught_label"]
USUAL_ACCEPT = 0.95
_OPENING = 500
ONE_FOR_A_SITE = "pooling gives a whole site one label, so it needs one label a page"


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


class Predictor(ABC):
    """What has `classes`, and has learned them from so many labelled `pages`."""

    pages: int

    @property
    @abstractmethod
    def classes(self) -> list[str]: ...

    @abstractmethod
    def answers(self, corpus: pd.DataFrame, asked: Asked) -> Answers:
        """The part of `predict` that takes each page by itself, so that workers can share it."""

    @abstractmethod
    def site_confidence(self, scores: np.ndarray, cautious: bool = False) -> np.ndarray:
        """The chance that the best of a whole site's scores is right."""

    def predict(
        self,
        pages: Source,
        *,
        links: bool = True,
        explain: bool = False,
        pool_sites: bool = False,
        accept: float | None = None,
        details: bool = False,
    ) -> pd.DataFrame:
        """`page`, `label`, and `confidence`: the estimated chance that the label is right.

        Parameters
        ----------
        explain : add the `runner_up`, and the `fields` and `terms` that most favour the label.
        pool_sites : give all the pages of a host one label, and keep their own as `page_label`.
        accept : add `review`, so that at least this share of the pages without it are right.
        details : add `url`, `headline`, `published`, `review`, `trained_on` and `status`. A label
            that a person gave then stands, and the model's is beside it in `predicted`.
        """
        asked, corpus = Asked(explain, pool_sites, accept, details), self._corpus(pages, links)
        table = self.finished(self.answers(corpus, asked), asked)
        table.attrs["skipped"] = corpus.attrs["skipped"]
        return table

    def finished(self, answers: Answers, asked: Asked) -> pd.DataFrame:
        """The part of `predict` that needs all the pages."""
        table = self._by_site(answers) if asked.pool_sites else answers.table
        if asked.level:
            heap = table.assign(site=answers.sites)
            table = table.assign(review=review.to_review(heap, asked.level, self.pages))
        if not asked.details:
            return table.drop(columns=[*_WORKINGS, "trained_on", "status"], errors="ignore")
        # The pages' own labels stand, unless none is a class here; or else those that were taught.
        own = table["own_label"]
        is_known = own.isin(self.classes).any() or code_counts(own).index.isin(self.classes).any()
        given = own.where(own.notna() & is_known)
        given = given.fillna(table["taught_label"]) if "taught_label" in table else given
        table = table.drop(columns=_WORKINGS, errors="ignore").assign(
            label=given.fillna(table["label"]),
            predicted=table["label"],
            review=table["review"] & given.isna(),
        )
        return table[[*_DETAILED, *table.columns.difference(_DETAILED, sort=False)]]

    def _corpus(self, pages: Source, links: bool) -> pd.DataFrame:
        return load(pages, links=False)

    def _by_site(self, answers: Answers) -> pd.DataFrame:
        table, sites, votes, weights = answers
        if count := int((sites == "").sum()):
            alone = counted(count, "page")
            warn(f"{alone} without a URL cannot be pooled, and are judged one by one")
        scores = pooled(votes, sites, weights)
        trust = pd.Series(weights).groupby(sites).transform("max").to_numpy()
        of_sites = {
            "label": np.array(self.classes, object)[scores.argmax(axis=1)],
            "confidence": capped(self.site_confidence(scores), trust, 1 / len(self.classes)),
            "cautious": self.site_confidence(scores, cautious=True),
        }
        table = table.assign(page_label=table["label"])
        for column in of_sites.keys() & set(table):
            table[column] = table[column].where(sites == "", of_sites[column])
        return table


def details_of(pages: pd.DataFrame) -> pd.DataFrame:
    """A plain text has no headline, and is shown by its opening."""
    main = main_fields_of(pages)
    openings = main["main_text"].str[:_OPENING].str.replace("\n", " ")
    headlines = main["headline"].mask(pages["html"].map(is_plain).astype(bool), openings)
    fields = main[["headline", "published"]].assign(headline=headlines)
    return fields.assign(url=text_column(pages, "url"), own_label=pages["label"])
