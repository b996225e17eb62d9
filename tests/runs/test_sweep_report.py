from itertools import product

import nbformat
import pandas as pd
from bs4 import BeautifulSoup

from webkb_lab.runs.report import Run
from webkb_lab.runs.sweep_report import sweep_report


def report(results, choices, **defaults):
    runs = [Run(nbformat.v4.new_notebook())] * results["notebook"].nunique()
    return sweep_report(results, runs, choices, defaults, "n.ipynb")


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
    html, latex = report(results, choices)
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
    html, _ = report(results, {"size": [1, 2]})
    assert rows_of(html) == [
        ["part", "size = 1", "size = 2"],
        ["a", "−0.5", "2.5"],
        ["b", "1.5", "–"],
    ]


NEW, SAME = "on sites that it has not seen", "on more pages of these same sites"


def test_the_answer_names_the_best_setting_and_not_one_that_makes_no_difference():
    results = pd.DataFrame(
        {"terms": terms, "model": model, "accuracy": accuracy, "question": NEW,
         "protocol": "auto", "pages": 90, "notebook": f"{terms}.ipynb"}
        for terms, own in {50: 0.6, 800: 0.9}.items()
        for model, accuracy in {"mine": own, "svm": 0.5}.items()
    )  # fmt: skip
    defaults = {"corpus": "pages", "terms": 5}
    html, latex = report(results, {"terms": [50, 800]}, **defaults)
    top = BeautifulSoup(html, "html.parser").select_one(".findings").get_text(" ", strip=True)
    said = [
        f"The highest accuracy {NEW} is 90.0% (model = mine, terms = 800).",
        "The lowest is 50.0% (model = svm).",
        "With model = mine: 60.0% (terms = 50) to 90.0% (terms = 800).",
        "With model = svm: 50.0%.",
        *(
            "Test pages 90",
            "Protocol auto (up to 5 folds",
            "mine and svm",
            "Fixed corpus = pages Data",
        ),
    ]
    assert [text for text in said if text not in top] == []
    assert f"Accuracy (\\%) {NEW}. Protocol: auto" in latex


def test_scores_that_answer_different_questions_are_kept_apart():
    results = pd.DataFrame(
        {"protocol": ["cv", "by-site"], "accuracy": [0.96, 0.4], "question": [SAME, NEW],
         "notebook": ["1.ipynb", "2.ipynb"]}
    )  # fmt: skip
    choices = {"protocol": ["cv", "by-site"]}
    html, latex = report(results, choices)
    assert rows_of(html)[1:] == [["cv", SAME, "96.0"], ["by-site", NEW, "40.0"]]
    assert f"The accuracy {NEW} is 40.0%" in html and f"{NEW} & 40.0" in latex


def test_seeds_that_change_nothing_do_not_pass_for_certainty():
    results = pd.DataFrame({"seed": [1, 2], "accuracy": 0.8, "notebook": ["1.ipynb", "2.ipynb"]})
    html, latex = report(results, {"seed": [1, 2]})
    assert "Every seed gave the same" in html and "±" not in html and "pm$" not in latex
