"""The result of an evaluation, and the scores that follow from its predictions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.evaluation import topic_scores
from webkb_lab.evaluation.intervals import site_interval, wilson_interval
from webkb_lab.features.spelling import ABSENT, usual_word
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.evidence import explanations
from webkb_lab.page.terms.settings import as_settings


def question_of(by_site: bool, suggested: bool) -> str:
    where = "sites that it has not seen" if by_site else "more pages of these same sites"
    return f"on {where}" + ", if they are as hard as those that were suggested" * suggested


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Scores are over all test predictions pooled, and are fractions.

    Attributes
    ----------
    predictions : one row for each test of a page: `page`, `site`, `fold`, `label`, `predicted`,
        and `confidence`, the chance that it is right, as learned from the other test pages.
    baseline : the accuracy of always answering the training pages' largest class.
    timings : seconds to `prepare` what all folds share, and to `fit` and `predict` over all folds.
    skipped : (page, reason) for each page of the corpus that could not be read.
    warnings : reasons to distrust the score.
    models, corpus : each fold's fitted model and the pages, if `keep_models` was asked for.
    hierarchy : whether the labels are paths in a tree. `accuracy` is then that of whole paths.
    by_site : whether whole sites were held out.
    unpooled : if sites were pooled, the evaluation of the same models page by page.
    units : for each prediction, a number that those share which were held out together.
    suggested : whether `suggest` chose test pages.
    """

    model: str
    protocol: str
    seed: int
    predictions: pd.DataFrame
    baseline: float
    timings: dict[str, float]
    skipped: list[tuple[str, str]]
    warnings: list[str]
    models: list[Pipeline] = field(default_factory=list)
    corpus: pd.DataFrame | None = None
    hierarchy: bool = False
    by_site: bool = False
    unpooled: "Evaluation | None" = None
    units: np.ndarray | None = None
    suggested: bool = False

    @property
    def question(self) -> str:
        """What the score is of, in words that can follow "the model's accuracy"."""
        return question_of(self.by_site, self.suggested)

    @property
    def pages(self) -> int:
        """The distinct test pages. Testing one again makes the score no surer."""
        return self.predictions["page"].nunique()

    @property
    def accuracy(self) -> float:
        return float(self._right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """Of 95%. By site, it widens where the sites are few or their pages err together."""
        by = "site" if self.by_site else "page"
        units = self.predictions[by].to_numpy() if self.units is None else self.units
        if self.by_site:
            return site_interval(self._right, units, self.pages)
        return wilson_interval(self.accuracy, len(set(units)))

    @property
    def macro_f1(self) -> float:
        return float(self.per_class["f1"].mean())

    @property
    def per_class(self) -> pd.DataFrame:
        scores = precision_recall_fscore_support(
            self.predictions["label"], self.predictions["predicted"],
            labels=self._classes, zero_division=0,
        )  # fmt: skip
        columns = dict(zip(["precision", "recall", "f1", "pages"], scores, strict=True))
        distinct = self.predictions.drop_duplicates("page")["label"].value_counts()
        columns["pages"] = distinct.reindex(self._classes, fill_value=0).to_numpy()
        return pd.DataFrame({"label": self._classes, **columns}).astype({"pages": int})

    @property
    def confusion(self) -> pd.DataFrame:
        """Rows are true labels and columns predictions."""
        counts = pd.crosstab(self.predictions["label"], self.predictions["predicted"])
        return counts.reindex(index=self._classes, columns=self._classes, fill_value=0)

    @property
    def levels(self) -> pd.DataFrame:
        """The `accuracy` down to each `level` of the tree, among the `pages` that reach it."""
        return topic_scores.level_scores(self.predictions)

    @property
    def nodes(self) -> pd.DataFrame:
        """The `pages` and `f1` of each `node` of the tree."""
        return topic_scores.node_scores(self.predictions)

    @property
    def top_accuracy(self) -> float:
        return float(self.levels["accuracy"].iloc[0])

    @property
    def hierarchical_f1(self) -> float:
        return topic_scores.hierarchical_f1(self.predictions)

    @property
    def summary(self) -> pd.DataFrame:
        """One row, to stack with those of other runs."""
        low, high = self.interval
        scores = {"accuracy": self.accuracy, "low": low, "high": high, "macro_f1": self.macro_f1}
        run = {"model": self.model, "protocol": self.protocol, "pages": self.pages}
        rest: dict[str, Any] = {"baseline": self.baseline, "seconds": sum(self.timings.values())}
        rest["question"] = self.question
        return pd.DataFrame([run | scores | self._tree_figures | self._unpooled_figures | rest])

    def page(self, name: str) -> pd.DataFrame:
        """One test page, as a corpus of one row."""
        if self.corpus is None:
            raise InputError("this evaluation kept no pages; run it with keep_models=True")
        if name not in self.predictions["page"].array:
            raise InputError(f"{name!r} is not a test page; `predictions` lists them")
        row = (self.corpus["page"] == name).argmax()
        return self.corpus.iloc[row : row + 1]

    def explain(
        self,
        name: str,
        *,
        by: str = "term",
        top: int | None = 10,
        fold: int | None = None,
        rest: bool = False,
    ) -> pd.DataFrame:
        """Why a test page's own fold classed it so, as `Model.explain` says it.

        For a mistake, `runner_up` is the true class, if the fold's training pages had it.
        `fold` chooses among the tests of a page that had several; by default it is the first.
        """
        if self.unpooled:
            raise InputError("a pooled label has no one page's reasons; use `unpooled.explain`")
        page = self.page(name)
        truths = self.predictions[self.predictions["page"] == name].set_index("fold")["label"]
        fold = truths.index[0] if fold is None else fold
        check_choice("fold of this page", fold, truths.index)
        model = self.models[fold - 1]
        table = explanations(model, page, by, top, truths[[fold]].iloc[0], rest)
        if by == "term" and isinstance(model[0], PageVectorizer):
            is_stem = (table["block"] == ABSENT) & as_settings(model[0].settings).stem
            table.loc[is_stem, "term"] = [
                usual_word(t, self.corpus) for t in table["term"][is_stem]
            ]
        return table

    def to_dict(self) -> dict[str, Any]:
        """Everything but the predictions, in types that JSON has."""
        return {
            "model": self.model,
            "protocol": self.protocol,
            "question": self.question,
            "seed": self.seed,
            "pages": self.pages,
            "accuracy": self.accuracy,
            "interval": list(self.interval),
            "macro_f1": self.macro_f1,
            **self._tree_figures,
            **self._unpooled_figures,
            **({"levels": self.levels.to_dict("records")} if self.hierarchy else {}),
            "baseline": self.baseline,
            "per_class": self.per_class.to_dict("records"),
            "confusion": self.confusion.to_dict("index"),
            "timings": self.timings,
            "skipped": len(self.skipped),
            "skipped_pages": [{"page": page, "reason": reason} for page, reason in self.skipped],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        low, high = self.interval
        skipped = f" ({len(self.skipped)} more were skipped)" if self.skipped else ""
        tests = f", tested {len(self._right):,} times in all" * (len(self._right) > self.pages)
        times = ", ".join(f"{step} {seconds:.1f} s" for step, seconds in self.timings.items())
        return "\n".join(
            [
                f"{self.model}, {self.protocol}: {self.pages:,} test pages{tests}{skipped}",
                f"accuracy  {self.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}) "
                + self.question
                + ", with each site pooled" * bool(self.unpooled),
                *(
                    f"unpooled  {value:.1%} {name.removeprefix('unpooled_').replace('_', ' ')}"
                    for name, value in self._unpooled_figures.items()
                ),
                f"macro-F1  {self.macro_f1:.1%}",
                f"baseline  {self.baseline:.1%} (always the largest class)",
                f"time      {times}",
                "",
                *self._details(),
            ]
        )

    def _details(self) -> list[str]:
        percent = {"index": False, "float_format": "{:.1%}".format}
        if not self.hierarchy:
            return [self.per_class.to_string(**percent), "", self.confusion.to_string()]
        tree = [
            f"{row.f1:6.1%} {row.pages:7,}  {'  ' * (row.level - 1)}{row.node.rpartition('/')[2]}"
            for row in self.nodes.itertuples()
        ]
        overall = f"hierarchical F1  {self.hierarchical_f1:.1%}"
        return [overall, self.levels.to_string(**percent), "", "    F1   pages  node", *tree]

    @property
    def _tree_figures(self) -> dict[str, float]:
        if not self.hierarchy:
            return {}
        return {"top_accuracy": self.top_accuracy, "hierarchical_f1": self.hierarchical_f1}

    @property
    def _unpooled_figures(self) -> dict[str, float]:
        names = ["accuracy", *["top_accuracy"] * self.hierarchy] if self.unpooled else []
        return {f"unpooled_{name}": getattr(self.unpooled, name) for name in names}

    @property
    def _right(self) -> pd.Series:
        return self.predictions["label"] == self.predictions["predicted"]

    @property
    def _classes(self) -> list[str]:
        return sorted({*self.predictions["label"], *self.predictions["predicted"]})
