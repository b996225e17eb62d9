"""`compare`: several models on the same folds, and the differences between them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from html import escape
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from webkb_lab.base.errors import check_choice, counted, warn
from webkb_lab.base.files import PathLike, atomic_path, check_extension, write_text
from webkb_lab.base.latex import latex_text
from webkb_lab.base.outputs import Kind
from webkb_lab.base.tables import csv_for_people, json_of, records_of
from webkb_lab.corpus.load import Source
from webkb_lab.evaluation.evaluate import divided, scored
from webkb_lab.evaluation.intervals import Estimate, gaps, holm, paired_gain
from webkb_lab.evaluation.leaks import cautions
from webkb_lab.evaluation.protocols import Division, Protocol
from webkb_lab.evaluation.scores import Evaluation, micro_f1
from webkb_lab.evaluation.trials import Bench, Trial
from webkb_lab.models.as_pipeline import Models, candidates
from webkb_lab.page.terms.settings import Extraction

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".tex", ".csv", ".json", ".png", ".svg", ".pdf")
ONE_SPLIT = "One split gives the differences no interval or p-value; use auto or auto:5x3."


def compare(
    pages: Source,
    models: Models,
    protocol: Protocol = "auto",
    *,
    classes: Iterable[str] | None = None,
    links: bool = True,
    seed: int = 1,
    weighting: str | None = None,
    settings: Extraction | str = "default",
    hierarchy: bool = False,
    quiet: bool = False,
    progress: Callable[[float], None] = lambda share: None,
    encoder: str | None = None,
) -> "Comparison":
    """Score several models on the same folds. The other arguments are those of `evaluate`.

    Parameters
    ----------
    models : a list of names or estimators, or a dict of a name to each model. Where pipelines
        begin with the same steps, those are fitted once in each fold.
    weighting, settings : for the bare classifiers among them.
    quiet : leave the cautions in the result's `warnings`, and do not issue them.
    """
    found = candidates(models, weighting, settings, encoder)
    division = divided(found, pages, protocol, classes, links, seed, hierarchy)
    found = [model.for_labels(division.labels, hierarchy) for model in found]
    bench = Bench(division, keep_models=False, pool_sites=False)
    result = Comparison(division, bench.run(found, progress))
    for note in [] if quiet else result.warnings:
        warn(note)
    return result


class Comparison:
    """Made by `compare`. Accuracies and gains are fractions, and intervals are of 95%.

    `question` says what the scores are of, such as "on sites that it has not seen".
    """

    def __init__(self, division: Division, trials: dict[str, list[Trial]]) -> None:
        self._division, self._trials, self.question = division, trials, division.question

    @cached_property
    def warnings(self) -> list[str]:
        """Reasons to distrust the scores."""
        return list(cautions(self._division))

    @cached_property
    def evaluations(self) -> dict[str, Evaluation]:
        """What `evaluate` would give for each model."""
        trials = self._trials.items()
        return {name: scored(name, self._division, own, self.warnings) for name, own in trials}

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row a model, over all test pages. `seconds` is for its features and all folds."""
        table = pd.concat([one.summary for one in self.evaluations.values()], ignore_index=True)
        return table.drop(columns=["protocol", "pages", "baseline"])

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row for each `model` and `split`, with its sizes, `accuracy` and times."""
        labels, rows = self._division.labels, []
        for name, trials in self._trials.items():
            for split, (train, test) in enumerate(self._division.folds, start=1):
                trial = trials[split - 1]
                predicted = trial.answers["predicted"].to_numpy()
                row = {"model": name, "split": split, "train": len(train), "test": len(test)}
                row |= {"features": trial.features, "accuracy": np.mean(predicted == labels[test])}
                if self._division.several:
                    row["micro_f1"] = micro_f1(labels[test], predicted)
                if self._division.hierarchy:
                    row["top_accuracy"] = np.mean(_top(predicted) == _top(labels[test]))
                rows.append(row | {"build_seconds": trial.build, "predict_seconds": trial.predict})
        return pd.DataFrame(rows).assign(question=self.question)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each pair's `gain`, first less second, averaged over the folds. With several labels a
        page it is in micro-F1, and else in accuracy.

        The interval and the two-sided `p_value` are Nadeau and Bengio's, for that pair alone.
        `p_holm` allows for all the pairs of the table.
        """
        of = "micro_f1" if self._division.several else "accuracy"
        rows = [
            (a, b, *self.gain(a, b, of), gaps(self._of(a), self._of(b), of).p_value())
            for a, b in combinations(self._trials, 2)
        ]
        table = pd.DataFrame(rows, columns=["first", "second", "gain", "low", "high", "p_value"])
        return table.assign(p_holm=holm(table["p_value"].to_numpy(float)))

    def gain(self, first: str, second: str, of: str = "accuracy", comparisons: int = 1) -> Estimate:
        """First less second. With `comparisons`, that many such intervals hold together."""
        return paired_gain(self._of(first), self._of(second), of, comparisons)

    def plot(self) -> "Figure":
        """Each model's accuracy, and its paired difference from the most accurate."""
        from webkb_lab.plots.scores import comparison_figure

        leader = self.scores["model"][self.scores["accuracy"].idxmax()]
        gains = [self.gain(name, leader) for name in self._trials]
        behind = pd.DataFrame(gains, list(self._trials), ["gain", "low", "high"]).drop(leader)
        return comparison_figure(self.scores, behind, leader, self.question, self._about)

    def to_latex(self) -> str:
        """The scores and the differences as two `tabular`s, which need the package booktabs."""
        note = f"{self._about}."
        return "\n".join(latex_text(table, note) for table in self._for_people())

    def to_dict(self) -> dict[str, Any]:
        """In types that JSON has."""
        first = next(iter(self.evaluations.values())).to_dict()
        shared = "protocol question seed pages baseline skipped skipped_pages warnings".split()
        tables = {"scores": records_of(self.scores), "differences": records_of(self.differences)}
        return tables | {key: first[key] for key in shared}

    def save(self, path: PathLike) -> None:
        """LaTeX, the scores as CSV, everything as JSON, or the plot, as the extension says."""
        texts = {
            ".tex": self.to_latex,
            ".csv": lambda: csv_for_people(self.scores),
            ".json": lambda: json_of(self.to_dict()),
        }
        if (extension := check_extension(path, FORMATS)) in texts:
            return write_text(path, texts[extension](), kind=Kind.SCORES)
        with atomic_path(path) as scratch:
            self.plot().savefig(scratch, format=extension[1:], dpi=200)

    def __repr__(self) -> str:
        tables = [table.to_string(index=False) for table in self._for_people()]
        return "\n\n".join([self._about, *tables, *self._notes])

    def _repr_html_(self) -> str:
        tables = [table.to_html(index=False, border=0) for table in self._for_people()]
        about, *notes = (f"<p>{escape(text)}</p>" for text in (self._about, *self._notes))
        return "".join([about, *(f'<div class="table">{html}</div>' for html in tables), *notes])

    @property
    def _about(self) -> str:
        first, folds = next(iter(self.evaluations.values())), len(self._division.folds)
        skipped = f", {counted(len(first.skipped), 'page')} skipped" if first.skipped else ""
        return (
            f"Each model's accuracy {self.question}: "
            f"{counted(first.pages, 'test page')} in {counted(folds, 'fold')} ({first.protocol})"
            f"{skipped}; always answering the largest training class scores {first.baseline:.1%}"
        )

    @property
    def _notes(self) -> list[str]:
        return [ONE_SPLIT] if len(self._division.folds) == 1 < len(self._trials) else []

    def _of(self, model: str) -> pd.DataFrame:
        check_choice("model", model, self._trials)
        return self.runs[self.runs["model"] == model]

    def _for_people(self) -> list[pd.DataFrame]:
        scores, pairs, several = self.scores, self.differences, self._division.several
        of_scores = {
            "Model": scores["model"],
            "Accuracy (%)": _points(scores["accuracy"]),
            "95% interval": _span(scores),
            **({"Micro-F1 (%)": _points(scores["micro_f1"])} if several else {}),
            "Macro-F1 (%)": _points(scores["macro_f1"]),
            "Seconds": scores["seconds"].map("{:.2f}".format),
        }
        of_pairs = {
            "First": pairs["first"],
            "Second": pairs["second"],
            "Gain in micro-F1" if several else "Gain (points)": _points(pairs["gain"], "+"),
            "95% interval": _span(pairs, "+"),
            "p": pairs["p_value"].map(_p_text),
            "p (Holm)": pairs["p_holm"].map(_p_text),
        }
        return [pd.DataFrame(of_scores), *([pd.DataFrame(of_pairs)] if len(pairs) else [])]


def _top(paths: np.ndarray) -> np.ndarray:
    return np.array([path.partition("/")[0] for path in paths])


def _points(shares: pd.Series, sign: str = "") -> list[str]:
    return [f"{100 * share:{sign}z.1f}".replace("-", "−") for share in shares]


def _span(table: pd.DataFrame, sign: str = "") -> list[str]:
    ends = zip(_points(table["low"], sign), _points(table["high"], sign), strict=True)
    return ["–" if "nan" in low else f"{low} to {high}" for low, high in ends]


def _p_text(p: float) -> str:
    return "–" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
