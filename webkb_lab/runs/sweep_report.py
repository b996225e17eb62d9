"""A sweep's results, pivoted by the swept parameters, as HTML and as LaTeX."""

import base64
import io
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from webkb_lab.base.latex import latex_text
from webkb_lab.base.templating import TEMPLATES
from webkb_lab.plots.sweep import sweep_figure
from webkb_lab.runs.sweep_summary import about, answer

SEED, QUESTION = "seed", "question"
_NAMING = ("model", "classifier")
_SHARES = {"accuracy": "Accuracy (%)", "macro_f1": "Macro-F1 (%)"}
_TIMES = {"build_seconds": "Time to build (seconds)", "seconds": "Time (seconds)"}
_MOST_COLUMNS = _MOST_PANELS = 12
_MOST_MEASURES = 4


def sweep_report(
    results: pd.DataFrame,
    choices: Mapping[str, list[Any]],
    title: str,
    notices: list[str],
    facts: Mapping[str, Mapping[str, str]],
    defaults: Mapping[str, Any],
) -> tuple[str, str]:
    """`results` has a row for each that a run recorded, with its parameters and `notebook`.

    `facts` has what each of those notebooks said of itself, and `defaults` their own parameters.
    """
    swept = [name for name, values in choices.items() if len(values) > 1]
    measures = _measures(results, choices)
    others = [name for name in results if name not in measures]
    table = results.assign(**{name: _as_text(results[name], name in swept) for name in others})
    runs = table.drop_duplicates("notebook")[[*swept, "notebook"]]
    questions = list(dict.fromkeys(table.get(QUESTION, [])))
    apart = [name for name in others if name not in (*swept, "notebook", QUESTION)]
    series = _series(table, [*apart, *[QUESTION] * (len(questions) > 1)], results)
    varied = _varied(table, swept, series, choices)
    asked = [QUESTION] * (len(questions) > 1 and QUESTION not in series)
    across = _across(table, varied, choices)
    down = [*(name for name in varied if name != across), *series, *asked]

    seeds = len(choices[SEED]) if SEED in swept else 0
    # With one fold for each site, say, no seed moves a score, and ± 0.0 would pass for certainty.
    if seeds and measures:
        setting = table.assign(all="").groupby(["all", *varied, *series])
        if setting[next(iter(measures))].nunique().max() == 1:
            table, seeds = setting.head(1), 0
    sections = []
    answers: list[str] = []
    for measure, label in measures.items():
        is_share, is_time = measure in _SHARES, measure in _TIMES
        shown = table.assign(value=table[measure].astype(float) * (100 if is_share else 1))
        figure = partial(_figure, style="{:.1f}" if is_share else "{:.3g}")
        question = questions[0] if len(questions) == 1 and not is_time else ""
        sections.append(
            {
                "label": f"{label} {question}".strip(),
                "pivot": _pivot(shown, down, across, figure),
                "plot": _plot(shown, [*asked, *varied], across, series, label, is_time, question),
            }
        )
        if not answers:
            in_words = partial(figure, unit="%" * is_share)
            models = [name for name in series if name != QUESTION]
            answers = list(answer(shown, measure.replace("_", " "), models, varied, in_words))
    fixed = {name: value for name, value in defaults.items() if value is not None}
    fixed |= {name: values[0] for name, values in choices.items()}
    tested = about(results, facts)
    html = TEMPLATES.get_template("sweep.html.j2").render(
        title=f"Sweep: {title}",
        notices=notices,
        answers=answers,
        about=tested,
        facts=facts,
        swept={name: list(map(_text, choices[name])) for name in swept},
        fixed={name: _text(value) for name, value in fixed.items() if name not in swept},
        seeds=seeds,
        sections=sections,
        runs=runs,
    )
    if not sections:
        return html, latex_text(table.drop(columns="notebook"))
    note = [sections[0]["label"] + f", mean ± standard deviation over {seeds} seeds" * bool(seeds)]
    note += [f"{key}: {'; '.join(tested[key])}" for key in ("Corpus", "Protocol") if key in tested]
    latex = latex_text(sections[0]["pivot"], ". ".join(note) + ".")
    return html, f"% It needs the package booktabs.\n{latex}"


def _across(table: pd.DataFrame, varied: list[str], choices: Mapping[str, list[Any]]) -> str | None:
    """The parameter whose values head the columns. The scores in a row answer one question."""

    def fits(name: str) -> bool:
        keeps_question = QUESTION not in table or (
            table.groupby(name)[QUESTION].nunique().min() == table[QUESTION].nunique()
        )
        return keeps_question and len(choices[name]) <= _MOST_COLUMNS

    def is_number(name: str) -> bool:
        return all(value is None or type(value) in (int, float) for value in choices[name])

    return max(filter(fits, varied[::-1]), key=is_number, default=None)


def _measures(results: pd.DataFrame, parameters: Mapping[str, Any]) -> dict[str, str]:
    """Accuracy and time with their labels, or failing those any numbers that were recorded."""
    numbers = [name for name in results.select_dtypes("number") if name not in parameters]
    time = [name for name in _TIMES if name in numbers][:1]
    fractions = [name for name in numbers if results[name].dtype.kind == "f" and name not in _TIMES]
    scores = ["accuracy"] if "accuracy" in numbers else (fractions or numbers)[:_MOST_MEASURES]
    return {name: (_SHARES | _TIMES).get(name, str(name)) for name in (*scores, *time)}


def _series(table: pd.DataFrame, columns: list[str], results: pd.DataFrame) -> list[str]:
    """The columns that tell the rows of one run apart, led by the model's name."""
    found = [name for name in _NAMING if name in columns][:1]
    for name in sorted(columns, key=lambda name: results[name].dtype.kind == "f"):
        repeats = table.duplicated(["notebook", *found]).sum()
        if table.duplicated(["notebook", *found, name]).sum() < repeats:
            found.append(name)
    return found


def _varied(
    table: pd.DataFrame, swept: list[str], series: list[str], choices: Mapping[str, list[Any]]
) -> list[str]:
    """The swept parameters, but for the seed, and for a list of models that `series` repeats."""
    kept = list(swept)
    for name in swept:
        rest = [*series, *(other for other in kept if other != name)]
        if name in ("models", "model") and series and not table.duplicated(rest).any():
            kept.remove(name)
    if "model" in kept:
        series.insert(0, kept.pop(kept.index("model")))
    return [name for name in kept if name != SEED]


def _figure(values: pd.Series, style: str, unit: str = "") -> str:
    figures = [values.mean(), values.std()][: min(values.count(), 2)]
    texts = [style.format(figure) + unit for figure in figures]
    return " ± ".join(texts).replace("-", "−", 1) or "–"


def _pivot(
    table: pd.DataFrame, down: list[str], across: str | None, cell: Callable[[pd.Series], str]
) -> pd.DataFrame:
    rows = table.groupby(down, sort=False) if down else [((), table)]
    headings = {value: f"{across} = {value}" for value in table[across]} if across else {}
    return pd.DataFrame(
        dict(zip(down, key, strict=True))
        | {
            heading: cell(part["value"][part[across] == value])
            for value, heading in headings.items()
        }
        | ({} if across else {"result": cell(part["value"])})
        for key, part in rows
    )


def _plot(
    table: pd.DataFrame, varied: list[str], across: str | None, series: list[str], label: str,
    is_time: bool, question: str,
) -> str:  # fmt: skip
    """As base64 PNG; empty if there would be too many panels or lines to read."""
    x = across or next(iter(varied[-1:]), None)
    points = pd.DataFrame(
        {
            "panel": _joined(table, [name for name in varied if name != x], named=True),
            "series": _joined(table, series, named=False),
            "x": table[x] if x else "",
            "value": table["value"],
        }
    ).dropna()
    if points.empty or max(points["panel"].nunique(), points["series"].nunique()) > _MOST_PANELS:
        return ""
    figure = sweep_figure(points, x or "", label, is_time, question)
    figure.savefig(buffer := io.BytesIO(), format="png")
    return base64.b64encode(buffer.getvalue()).decode()


def _joined(table: pd.DataFrame, columns: list[str], named: bool) -> list[str]:
    """`naive-bayes` with `discretized` true becomes `naive-bayes-discretized`, a model's name."""

    def part(name: str, value: str) -> str:
        if not named and value in ("true", "false"):
            return f"-{name}" * (value == "true")
        return (
            f", {value}"
            if name in (*_NAMING, QUESTION) or (not named and len(columns) == 1)
            else f", {name} = {value}"
        )

    rows = table[columns].to_numpy().tolist()
    return ["".join(map(part, columns, row)).lstrip(", -") for row in rows]


def _as_text(column: pd.Series, is_swept: bool) -> list[str]:
    """Among numbers, pandas has turned a parameter's None into NaN."""
    values = column.astype(object)
    return list(map(_text, values.where(values.notna(), None) if is_swept else values))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return "–" if pd.isna(value) else f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
