"""Tables as LaTeX, in which text stays text."""

import re
from collections.abc import Iterable

import pandas as pd

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"−": "$-$", "–": "--", "±": r"$\pm$", "×": r"$\times$"}
)


def latex_text(table: pd.DataFrame, note: str = "") -> str:
    """A booktabs `tabular` of a table whose cells are already text. Figures align right."""

    def line(cells: Iterable[object]) -> str:
        texts = (" ".join(str(cell).split()).translate(_LATEX) for cell in cells)
        # After a line break, LaTeX would take a bracket or a star for an option of the break.
        return re.sub(r"^(?=[\[*])", "{}", " & ".join(texts)) + r" \\"

    is_figure = table.map(lambda cell: bool(re.match(r"[\d+−–<]", str(cell)))).all()
    columns = "".join("r" if figures else "l" for figures in is_figure)
    top = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(table.columns), r"\midrule"]
    rows = map(line, table.itertuples(index=False))
    under = [rf"\par {note.translate(_LATEX)}"] if note else []
    return "\n".join([*top, *rows, r"\bottomrule", r"\end{tabular}", *under, ""])
