from itertools import product

import pandas as pd
from bs4 import BeautifulSoup

from webkb_lab.runs.sweep_report import sweep_report


def rows_of(html):
    table = BeautifulSoup(html, "html.parser").table
    return [[cell.text for cell in row.select("th, td")] for row in table.select("tr")]


def test_results_are_pivoted_with_the_spread_over_seeds():
    choices = {"percent": [60, 70], "seed": [1, 2, 3], "corpus": ["<b>pages"]}
    spreads = {"c45": 1, "<b>_x": 2}
    results = pd.DataFrame(
        {"percent": percent, "seed": seed, "model": model, "attributes": 5, "seconds": 2.0,
         "accuracy": (percent + seed * spread) / 100, "notebook": f"{percent}-{seed}.ipynb"}
        for percent, seed, (model, spread) in product([60, 70], [1, 2, 3], spreads.items())
    )  # fmt: skip
    html, latex = sweep_report(results, choices, "Title", [])
    assert rows_of(html) == [
        ["model", "percent = 60", "percent = 70"],
        ["c45", "62.0 ± 1.0", "72.0 ± 1.0"],
        ["<b>_x", "64.0 ± 2.0", "74.0 ± 2.0"],
    ]
    assert r"$<$b$>$\_x & 64.0 $\pm$ 2.0 & 74.0 $\pm$ 2.0 \\" in latex
    assert html.count("<img") == 2 and 'href="70-3.html"' in html and "<b>pages" not in html


def test_any_recorded_number_is_reported_and_rows_are_never_merged():
    results = pd.DataFrame(
        {"size": [1, 1, 2, 2], "part": list("abab"), "loss": [-0.5, 1.5, 2.5, None],
         "notebook": ["1.ipynb", "1.ipynb", "2.ipynb", "2.ipynb"]}
    )  # fmt: skip
    html, _ = sweep_report(results, {"size": [1, 2]}, "Title", [])
    assert rows_of(html) == [
        ["part", "size = 1", "size = 2"],
        ["a", "−0.5", "2.5"],
        ["b", "1.5", "–"],
    ]
