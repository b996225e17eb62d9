"""The result of an evaluation, and the scores that follow from its predictions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.corpus.label_names import lineage, membership, nodes_of
from webkb_lab.features.spelling import ABSENT, usual_word
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.evidence import explanations
from webkb_lab.page.terms.settings import as_settings


def micro_f1(labels: Iterable[str], predicted: Iterable[str]) -> float:
    """F1 over all pairs of a page and a class. With one label a page, it is the accuracy."""
    true, said = np.split(membership([*labels, *predicted])[1], 2)
    return float(2 * (true & said).sum() / (true.sum() + said.sum()))


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Scores are over all test predictions pooled, and are fractions.

    Attributes
    ----------
    question : what the score is of, such as "on sites that it has not seen".
    predictions : one row for each test of a page: `page`, `site`, `fold`, `label`, `predicted`,
        and `confidence`, the chance that it is right, as learned from the other test pages.
    interval : of 95%. By site, it widens where the sites are few or their pages err together.
    baseline : the accuracy of always answering the training pages' largest class.
    timings : seconds to `prepare` by reading the pages, and to `fit` and `predict` over all folds.
    skipped : (page, reason) for each page of the corpus that could not be read.
    warnings : reasons to distrust the score.
    models, corpus : each fold's fitted model and the pages, if `keep_models` was asked for.
    hierarchy : whether the labels are paths in a tree. `accuracy` is then that of whole paths.
    several : whether a page may have several labels. `accuracy` is then that of whole sets.
    unpooled : if sites were pooled, the evaluation of the same models page by page.
    """

    model: str
    protocol: str
    question: str
    seed: int
    predictions: pd.DataFrame
    interval: tuple[float, float]
    baseline: float
    timings: dict[str, float]
    skipped: list[tuple[str, str]]
    warnings: list[str]
    models: list[Pipeline]
    corpus: pd.DataFrame | None
    hierarchy: bool
    several: bool = False
    unpooled: "Evaluation | None" = None

    @property
    def pages(self) -> int:
        """The distinct test pages. Testing one again makes the score no surer."""
        return self.predictions["page"].nunique()

    @property
    def accuracy(self) -> float:
        return float((self.predictions["label"] == self.predictions["predicted"]).mean())

    @property
    def micro_f1(self) -> float:
        return micro_f1(self.predictions["label"], self.predictions["predicted"])

    @property
    def macro_f1(self) -> float:
        return float(self.per_class["f1"].mean())

    @property
    def per_class(self) -> pd.DataFrame:
        classes, has = membership([*self.predictions["label"], *self.predictions["predicted"]])
        true, said = np.split(has, 2)
        right, table = (true & said).sum(axis=0), pd.DataFrame({"label": list(classes)})
        return table.assign(
            precision=right / np.maximum(said.sum(axis=0), 1),
            recall=right / np.maximum(true.sum(axis=0), 1),
            f1=2 * right / has.sum(axis=0),
            pages=true[~self.predictions["page"].duplicated()].sum(axis=0),
        )

    @property
    def confusion(self) -> pd.DataFrame:
        """Rows are true labels and columns predictions."""
        counts = pd.crosstab(self.predictions["label"], self.predictions["predicted"])
        classes = sorted({*counts.index, *counts.columns})
        return counts.reindex(index=classes, columns=classes, fill_value=0)

    @property
    def nodes(self) -> pd.DataFrame:
        """The `pages` and `f1` of each `node` of the tree, which counts all the pages under it.

        `tests`, `predicted` and `right` count a page as often as it was tested.
        """
        pairs = self.predictions[["label", "predicted"]].map(lineage).to_numpy()
        firsts = pairs[~self.predictions["page"].duplicated(), 0]
        counts = {
            "pages": Counter(node for label in firsts for node in label),
            "tests": Counter(node for label, _ in pairs for node in label),
            "predicted": Counter(node for _, said in pairs for node in said),
            "right": Counter(node for label, said in pairs for node in label if node in said),
        }
        nodes = nodes_of(counts["tests"] | counts["predicted"])
        rows = [(n, n.count("/") + 1, *(each[n] for each in counts.values())) for n in nodes]
        table = pd.DataFrame(rows, columns=["node", "level", *counts])
        return table.assign(f1=2 * table["right"] / (table["tests"] + table["predicted"]))

    @property
    def levels(self) -> pd.DataFrame:
        """The `accuracy` down to each `level` of the tree, among the `pages` that reach it."""
        sums = self.nodes.groupby("level")[["pages", "tests", "right"]].sum().query("pages > 0")
        return sums[["pages"]].assign(accuracy=sums["right"] / sums["tests"]).reset_index()

    @property
    def top_accuracy(self) -> float:
        return float(self.levels["accuracy"].iloc[0])

    @property
    def hierarchical_f1(self) -> float:
        """F1 over all the nodes on true and predicted paths: a near miss earns part of a point."""
        sums = self.nodes[["tests", "predicted", "right"]].sum()
        return float(2 * sums["right"] / (sums["tests"] + sums["predicted"]))

    @property
    def summary(self) -> pd.DataFrame:
        """One row, to stack with those of other runs."""
        row = {"model": self.model, "protocol": self.protocol, "pages": self.pages}
        row |= {"accuracy": self.accuracy, "low": self.interval[0], "high": self.interval[1]}
        row |= {**self._other_scores(), "seconds": sum(self.timings.values())}
        return pd.DataFrame([row]).assign(question=self.question)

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
            stems = table["term"][is_stem]
            table.loc[is_stem, "term"] = [usual_word(stem, self.corpus) for stem in stems]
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
            **self._other_scores(),
            **({"levels": self.levels.to_dict("records")} if self.hierarchy else {}),
            "per_class": self.per_class.to_dict("records"),
            **({} if self.several else {"confusion": self.confusion.to_dict("index")}),
            "timings": self.timings,
            "skipped": len(self.skipped),
            "skipped_pages": [{"page": page, "reason": reason} for page, reason in self.skipped],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        low, high = self.interval
        title = f"{self.model}, {self.protocol}: {self.pages:,} test pages"
        if len(self.predictions) > self.pages:
            title += f", tested {len(self.predictions):,} times in all"
        if self.skipped:
            title += f" ({len(self.skipped)} more were skipped)"
        accuracy = f"{self.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}) {self.question}"
        if self.unpooled:
            accuracy += f", with each site pooled\nunpooled  {self.unpooled.accuracy:.1%} accuracy"
        if self.unpooled and self.hierarchy:
            accuracy += f"\nunpooled  {self.unpooled.top_accuracy:.1%} top accuracy"
        if self.several:
            accuracy += f", for all of a page's labels at once\nmicro-F1  {self.micro_f1:.1%}"
        times = ", ".join(f"{step} {seconds:.1f} s" for step, seconds in self.timings.items())
        return (
            f"{title}\naccuracy  {accuracy}\nmacro-F1  {self.macro_f1:.1%}\n"
            f"baseline  {self.baseline:.1%} (always the largest class)\ntime      {times}\n\n"
        ) + "\n".join(self._details())

    def _details(self) -> list[str]:
        percent = {"index": False, "float_format": "{:.1%}".format}
        if self.several:
            return [self.per_class.to_string(**percent)]
        if not self.hierarchy:
            return [self.per_class.to_string(**percent), "", self.confusion.to_string()]
        tree = [
            f"{row.f1:6.1%} {row.pages:7,}  {'  ' * (row.level - 1)}{row.node.rpartition('/')[2]}"
            for row in self.nodes.itertuples()
        ]
        overall = f"hierarchical F1  {self.hierarchical_f1:.1%}"
        return [overall, self.levels.to_string(**percent), "", "    F1   pages  node", *tree]

    def _other_scores(self) -> dict[str, float]:
        """Those beside the accuracy that apply."""
        scores = ({"micro_f1": self.micro_f1} if self.several else {}) | {"macro_f1": self.macro_f1}
        if self.hierarchy:
            scores |= {"top_accuracy": self.top_accuracy, "hierarchical_f1": self.hierarchical_f1}
        if self.unpooled:
            scores["unpooled_accuracy"] = self.unpooled.accuracy
        if self.unpooled and self.hierarchy:
            scores["unpooled_top_accuracy"] = self.unpooled.top_accuracy
        return scores | {"baseline": self.baseline}
