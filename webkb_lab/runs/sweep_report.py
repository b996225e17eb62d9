"""A sweep's results, pivoted by the swept parameters, as HTML and as LaTeX."""

import base64
import io
from collections.abc import Mapping
from typing import Any

import pandas as pd

from webkb_lab.export.templating import TEMPLATES
from webkb_lab.latex import latex_text
from webkb_lab.plots.sweep import sweep_figure

SEED = "seed"
_NAMING = ("model", "classifier")
_SHARES = {"accuracy": "Accuracy (%)", "macro_f1": "Macro-F1 (%)"}
_TIMES = {"build_seconds": "Time to build (seconds)", "seconds": "Time (seconds)"}
_MOST_COLUMNS = _MOST_PANELS = 12
_MOST_MEASURES = 4


def sweep_report(
    results: pd.DataFrame, choices: Mapping[str, list[Any]], title: str, notices: list[str]
) -> tuple[str, str]:
    """`results` has a row for each that a run recorded, with its parameters and `notebook`."""
    swept = [name for name, values in choices.items() if len(values) > 1]
    measures = _measures(results, choices)
    others = [name for name in results if name not in measures]
    table = results.assign(**{name: _as_text(results[name]) for name in others})
    series = _series(table, [name for name in others if name not in (*swept, "notebook")], results)
    varied = _varied(table, swept, series, choices)
    across = next((name for name in varied[::-1] if len(choices[name]) <= _MOST_COLUMNS), None)
    across = next(
        (
            name
            for name in varied[::-1]
            if _is_number(choices[name]) and len(choices[name]) <= _MOST_COLUMNS
        ),
        across,
    )
    down = [*(name for name in varied if name != across), *series]

    sections = []
    for measure, label in measures.items():
        shown = table.assign(
            value=table[measure].astype(float) * (100 if measure in _SHARES else 1)
        )
        pivot = _pivot(shown, down, across, "{:.1f}" if measure in _SHARES else "{:.3g}")
        sections.append(
            {
                "label": label,
                "pivot": pivot,
                "plot": _plot(shown, varied, across, series, label, measure in _TIMES),
            }
        )
    runs = table.drop_duplicates("notebook")[[*swept, "notebook"]]
    html = TEMPLATES.get_template("sweep.html.j2").render(
        title=f"Sweep: {title}",
        notices=notices,
        swept={name: _as_text(pd.Series(choices[name], dtype=object)) for name in swept},
        fixed={name: _text(values[0]) for name, values in choices.items() if name not in swept},
        seeds=len(choices[SEED]) if SEED in swept else 0,
        sections=sections,
        runs=runs,
    )
    if not sections:
        return html, latex_text(table.drop(columns="notebook"))
    spread = (
        f", mean and standard deviation over {len(choices[SEED])} seeds" if SEED in swept else ""
    )
    label = " ".join(sections[0]["label"].split())
    return (
        html,
        f"% {label}{spread}. It needs the package booktabs.\n{latex_text(sections[0]['pivot'])}",
    )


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


def _pivot(table: pd.DataFrame, down: list[str], across: str | None, style: str) -> pd.DataFrame:
    def cell(values: pd.Series) -> str:
        figures = [values.mean(), values.std()][: min(values.count(), 2)]
        return " ± ".join(map(style.format, figures)).replace("-", "−", 1) if figures else "–"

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
    is_time: bool,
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
    sweep_figure(points, x or "", label, is_time).savefig(buffer := io.BytesIO(), format="png")
    return base64.b64encode(buffer.getvalue()).decode()


def _joined(table: pd.DataFrame, columns: list[str], named: bool) -> list[str]:
    """`naive-bayes` with `discretized` true becomes `naive-bayes-discretized`, a model's name."""

    def part(name: str, value: str) -> str:
        if not named and value in ("true", "false"):
            return f"-{name}" * (value == "true")
        return (
            f", {value}"
            if name in _NAMING or (not named and len(columns) == 1)
            else f", {name} = {value}"
        )

    rows = table[columns].to_numpy().tolist()
    return ["".join(map(part, columns, row)).lstrip(", -") for row in rows]


def _is_number(values: list[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _as_text(column: pd.Series) -> list[str]:
    return [_text(value) for value in column.astype(object)]


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return "–" if pd.isna(value) else f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
