"""Notebook 12, from the README's `init notebooks` to the pages that are handed in."""

import re

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from tests.explorer.jupyterlab import jupyterlab, run_notebook

QUESTION = "on sites that it has not seen|on more pages of these same sites"


def text_of(path, part="body"):
    return BeautifulSoup(path.read_bytes(), "html.parser").select_one(part).get_text(" ")


@pytest.mark.browser
def test_the_printed_commands_run_the_open_notebook_in_jupyterlabs_terminal(
    cli, browser, tmp_path, monkeypatch
):
    folder = tmp_path / "my notebooks"
    cli("init", folder)
    copy = nbformat.read(folder / "12-your-own-study.ipynb", 4)
    edits = {
        "LogisticRegression(C=30,": "LogisticRegression(C=7,",
        'corpus = "sample"': 'corpus = "pages"',
        "terms=50,200,800 -p seed=1,2,3": "terms=5,9",
    }
    for cell in copy.cells:
        for old, new in edits.items():
            cell.source = cell.source.replace(old, new)
    nbformat.write(copy, folder / "it's mine.ipynb")
    for label, word in {"cats": "purr", "dogs": "bark"}.items():
        (folder / "pages" / label).mkdir(parents=True)
        for letter in "abcdefghij":
            page = f"<p>{word} " + " ".join(f"z{letter}{label}{end}" for end in "klmnop")
            (folder / "pages" / label / f"{letter}.html").write_text(page, encoding="utf-8")

    monkeypatch.setenv("SHELL", "bash")
    with jupyterlab(tmp_path) as address:
        page = browser.new_page()
        run_notebook(page, address("my notebooks/it's mine.ipynb"))
        printed = page.locator(".jp-OutputArea-output pre", has_text="webkb-lab")
        printed.nth(1).wait_for()
        commands = printed.all_inner_texts()
        page.evaluate("async () => { await jupyterapp.commands.execute('terminal:create-new') }")
        page.locator(".xterm").click()
        page.evaluate("""() => {
            window.said = ''
            jupyterapp.shell.currentWidget.content.session.messageReceived.connect(
                (_, message) => { window.said += message.content.join('') })
        }""")
        page.keyboard.insert_text("; cd /; ".join(commands) + "; echo ended $((6 * 7))")
        page.keyboard.press("Enter")
        page.wait_for_function("said.includes('ended 42')")

    top = text_of(folder / "sweep/index.html", ".findings")
    said = ["pages: 20 pages (cats 10, dogs 10)", "auto (up to 5 folds", "C=7", "accuracy on"]
    assert [text for text in said if text not in top] == []
    assert pd.read_csv(folder / "sweep/results.csv")["question"].str.match(QUESTION).all()
    assert re.search(QUESTION, (folder / "sweep/results.tex").read_text(encoding="utf-8"))

    report = folder / "report/it's mine.html"
    assert re.search(QUESTION, text_of(report, ".headline"))
    assert "score_func=chi_squared) → LogisticRegression(C=7" in text_of(report, ".findings")
    left = ["Change the", "Hand it in", "terminal", "\\n", " at 0x", str(tmp_path)]
    assert [text for text in left if text in text_of(report)] == []
