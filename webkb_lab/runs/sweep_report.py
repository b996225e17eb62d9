"""A sweep's report: its answer, and its results by the swept parameters, as HTML and LaTeX."""

import base64
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from webkb_lab.base.latex import latex_text
from webkb_lab.base.templating import TEMPLATES
from webkb_lab.plots.sweep import sweep_figure
from webkb_lab.runs.report import Run
from webkb_lab.story import words

SEED, QUESTION = "seed", "question"
_NAMING = ("model", "classifier")
_SHARES = {"accuracy": "Accuracy (%)", "macro_f1": "Macro-F1 (%)"}
_TIMES = {"build_seconds": "Time to build (seconds)", "seconds": "Time (seconds)"}
_MOST_COLUMNS = _MOST_PANELS = 12
_MOST_MEASURES = _MOST_NAMED = 4


def sweep_report(
    results: pd.DataFrame,
    runs: list[Run],
    choices: Mapping[str, list[Any]],
    defaults: Mapping[str, Any],
    origin: str,
) -> tuple[str, str]:
    """`results` has each row that the `runs` recorded, with its parameters and its `notebook`."""
    grid, about = _Grid(results, choices), _about(results, runs)
    measures = [_Measure(grid, name) for name in grid.measures]
    fixed = {name: value for name, value in defaults.items() if value is not None}
    fixed |= {name: values[0] for name, values in choices.items()}
    html = TEMPLATES.get_template("sweep.html.j2").render(
        title=f"Sweep: {runs[0].title} ({origin})",
        notices=_distinct(notice for run in runs for notice in run.notices()),
        answers=list(measures[0].answer()) if measures else [],
        about=about,
        swept={name: list(map(_text, choices[name])) for name in grid.swept},
        fixed={name: _text(value) for name, value in fixed.items() if name not in grid.swept},
        seeds=grid.seeds,
        measures=measures,
        runs=runs,
        settings=grid.runs,
    )
    if not measures:
        return html, latex_text(grid.table.drop(columns="notebook"))
    spread = f", mean ± standard deviation over {grid.seeds} seeds" if grid.seeds else ""
    note = [measures[0].heading + spread]
    note += [f"{key}: {'; '.join(about[key])}" for key in ("Corpus", "Protocol") if key in about]
    latex = latex_text(measures[0].pivot(), ". ".join(note) + ".")
    return html, f"% It needs the package booktabs.\n{latex}"


def _about(results: pd.DataFrame, runs: list[Run]) -> dict[str, list[str]]:
    """What was tested on what, from what the runs said or else from what they recorded."""

    def said(name: str) -> list[str]:
        return _distinct((run.mark("provenance", "facts") or {}).get(name) for run in runs)

    def column(name: str) -> list[str]:
        return _distinct(results[name].dropna().map(str)) if name in results else []

    corpora = _distinct(run.mark("corpus", "text") for run in runs) or said("corpus")
    classifiers = said("classifier") or said("model")
    names = column("model") or column("classifier")
    facts = {
        "Corpus": corpora or column("corpus"),
        "Test pages": [] if corpora else [words.joined(column("pages"))],
        "Protocol": [
            name if words.protocol(name) == name else f"{name} ({words.protocol(name)})"
            for name in said("protocol") or column("protocol")
        ],
        "Each model is scored": column(QUESTION),
        "Classifier": classifiers,
        "Models compared": [] if names == classifiers else [words.joined(names)],
    }
    return {name: _first_few(values) for name, values in facts.items() if any(values)}


class _Grid:
    """The results as a `table` of texts and `measures`, and the part that each column plays.

    `series` tell the rows of one run apart, `varied` are the swept parameters but for the seed,
    and the values of `across`, which is one of those, head the columns of a pivot.
    """

    def __init__(self, results: pd.DataFrame, choices: Mapping[str, list[Any]]) -> None:
        self.swept = [name for name, values in choices.items() if len(values) > 1]
        numbers = [name for name in results.select_dtypes("number") if name not in choices]
        fractions = [name for name in numbers if results[name].dtype.kind == "f"]
        # Accuracy and time, or failing those any numbers that were recorded.
        scores = [name for name in fractions if name not in _TIMES] or numbers
        scores = ["accuracy"] if "accuracy" in numbers else scores[:_MOST_MEASURES]
        time = [name for name in _TIMES if name in numbers][:1]
        self.measures = list(dict.fromkeys(scores + time))

        self.table = results.copy()
        others = [name for name in results if name not in self.measures]
        for name in others:
            missing = "None" if name in self.swept else "–"
            self.table[name] = [_text(value, missing) for value in results[name].tolist()]
        self.runs = self.table.drop_duplicates("notebook")[[*self.swept, "notebook"]]
        self.questions = _distinct(self.table.get(QUESTION, []))
        recorded = [name for name in others if name not in (*self.swept, "notebook", QUESTION)]
        self.series = self._series(sorted(recorded, key=lambda name: name in fractions))
        self.varied = self._varied()
        self.across = self._across(choices)

        self.seeds = len(choices[SEED]) if SEED in self.swept else 0
        # With one fold a site, say, no seed moves a score, and ± 0.0 would pass for certainty.
        if self.seeds and self.measures:
            settings = self.table.groupby(self.joined([*self.varied, *self.series, *self.asked]))
            if settings[self.measures[0]].nunique().max() == 1:
                self.table, self.seeds = settings.head(1), 0

    @property
    def asked(self) -> list[str]:
        """Scores that answer different questions are kept apart, by this column."""
        return [QUESTION] if len(self.questions) > 1 else []

    def _series(self, columns: list[str]) -> list[str]:
        """The model's name, and each further column that tells more rows of a run apart."""
        found = [name for name in _NAMING if name in columns][:1]
        for name in columns:
            repeats = self.table.duplicated(["notebook", *found]).sum()
            if self.table.duplicated(["notebook", *found, name]).sum() < repeats:
                found.append(name)
        return found

    def _varied(self) -> list[str]:
        """A swept list of models would only repeat the series, and a swept model is one."""
        kept = list(self.swept)
        for name in ("models", "model"):
            rest = [*self.series, *self.asked, *(other for other in kept if other != name)]
            if name in kept and self.series and not self.table.duplicated(rest).any():
                kept.remove(name)
        if "model" in kept:
            self.series.insert(0, "model")
        return [name for name in kept if name not in ("model", SEED, QUESTION)]

    def _across(self, choices: Mapping[str, list[Any]]) -> str | None:
        """The last numeric parameter, or else the last, that leaves each row one question."""

        def fits(name: str) -> bool:
            answered = self.joined(self.asked).groupby(self.table[name]).nunique().min()
            return answered >= len(self.questions) and len(choices[name]) <= _MOST_COLUMNS

        def is_number(name: str) -> bool:
            return all(value is None or type(value) in (int, float) for value in choices[name])

        return max(filter(fits, self.varied[::-1]), key=is_number, default=None)

    def joined(self, names: list[str]) -> pd.Series:
        """Each row's values of those columns, as `model = svm, terms = 50`."""
        rows = self.table[names].to_numpy().tolist()
        texts = [", ".join(map("{} = {}".format, names, row)) for row in rows]
        return pd.Series(texts, self.table.index)


class _Measure:
    """One recorded number, such as accuracy: its table, its plot and its extremes."""

    def __init__(self, grid: _Grid, name: str) -> None:
        self.grid, self.name = grid, name
        self.values = grid.table[name].astype(float) * (100 if name in _SHARES else 1)
        self.label = (_SHARES | _TIMES).get(name, str(name))
        self.question = grid.questions[0] if len(grid.questions) == 1 and name not in _TIMES else ""
        self.heading = f"{self.label} {self.question}".strip()

    def _figure(self, seeds: pd.Series, unit: str = "") -> str:
        """The mean, and the standard deviation if there are several."""
        style = "{:.1f}" + unit if self.name in _SHARES else "{:.3g}"
        figures = [seeds.mean(), seeds.std()][: min(seeds.count(), 2)]
        return " ± ".join(map(style.format, figures)).replace("-", "−", 1) or "–"

    def pivot(self) -> pd.DataFrame:
        grid = self.grid
        down = [name for name in (*grid.varied, *grid.series, *grid.asked) if name != grid.across]
        headings = grid.joined([grid.across]) if grid.across else grid.joined([]) + "result"
        rows = []
        for _, part in grid.table.groupby(grid.joined(down), sort=False):
            values, own = self.values[part.index], headings[part.index]
            cells = {heading: self._figure(values[own == heading]) for heading in headings.unique()}
            rows.append(part[down].iloc[0].to_dict() | cells)
        return pd.DataFrame(rows)

    def plot(self) -> str:
        """As base64 PNG; empty if there would be too many panels or lines to read."""
        grid = self.grid
        x = grid.across or next(reversed([*grid.asked, *grid.varied]), "")
        panels = grid.joined([name for name in (*grid.asked, *grid.varied) if name != x])
        columns = {
            "panel": panels.str.removeprefix(f"{QUESTION} = "),
            "series": grid.table[grid.series].apply(_series_name, axis=1) if grid.series else "",
            "x": grid.table[x] if x else "",
        }
        points = self.values.to_frame("value").assign(**columns).dropna()
        if not 0 < points[["panel", "series"]].nunique().max() <= _MOST_PANELS:
            return ""
        title = f"{self.label.partition(' (')[0]} {self.question}".strip()
        title += f", by {x}" if x else ""
        title += ": mean and standard deviation over seeds" if grid.seeds else ""
        figure = sweep_figure(points, x, self.label, title, is_time=self.name in _TIMES)
        figure.savefig(buffer := io.BytesIO(), format="png")
        return base64.b64encode(buffer.getvalue()).decode()

    def answer(self) -> Iterator[str]:
        """The highest value for each question, and then the range of each model."""
        grid, table = self.grid, self.grid.table[self.values.notna()]
        for question in grid.questions or [""]:
            rows = table[table[QUESTION] == question] if question else table
            if rows.empty:
                continue
            what = f"{self.name.replace('_', ' ')} {question}".strip()
            lowest, highest = self._ends(rows, [*grid.series, *grid.varied])
            if highest == lowest:
                yield f"The {what} is {highest}."
                continue
            yield f"The highest {what} is {highest}. The lowest is {lowest}."
            models = rows.groupby(grid.joined(grid.series), sort=False)
            if 1 < len(models) <= _MOST_NAMED and rows[grid.varied].nunique().max() > 1:
                for model, own in models:
                    yield f"With {model}: {' to '.join(_distinct(self._ends(own, grid.varied)))}."

    def _ends(self, rows: pd.DataFrame, names: list[str]) -> Iterator[str]:
        """The lowest mean and the highest, each with the values of `names` that give it."""
        values, setting = self.values[rows.index], self.grid.joined(names)[rows.index]
        means = values.groupby(setting).transform("mean").round(9)
        for end in (means.min(), means.max()):
            tied, settings = rows[means == end], setting[means == end]
            figure = self._figure(values[setting == settings.iloc[0]], "%")
            # A rival that a parameter does not touch ties with itself, and is named without it.
            shared = self.grid.joined([name for name in names if tied[name].nunique() == 1])
            if (shared[rows.index] == shared[tied.index[0]]).sum() == len(tied):
                settings = shared[tied.index]
            where = "; ".join(_first_few(_distinct(settings)))
            yield f"{figure} ({where})" if where else figure


def _series_name(row: pd.Series) -> str:
    """`naive-bayes` with `discretized` true becomes `naive-bayes-discretized`, a model's name."""
    text = ""
    for name, value in row.items():
        if value == "true":
            text += f"-{name}"
        elif value != "false":
            text += f", {value}" if name in _NAMING or len(row) == 1 else f", {name} = {value}"
    return text.lstrip(", -")


def _text(value: Any, missing: str = "None") -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return missing
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _distinct(texts: Iterable[Any]) -> list[str]:
    """In their order, without repeats and empty ones."""
    return list(dict.fromkeys(filter(None, texts)))


def _first_few(texts: list[str]) -> list[str]:
    more = len(texts) - _MOST_NAMED
    return [*texts[:_MOST_NAMED], f"and {more} more"] if more > 0 else texts
