"""The reports as a reader meets them: from the index, on a phone, and run again."""

from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from webkb_lab.runs.execute import RunError, execute
from webkb_lab.runs.index import top_index_html
from webkb_lab.runs.notebooks import find_notebook, read_notebook

REPORTS = Path(__file__).parents[2] / "reports"
COMMITTED = [
    path for corpus in ("webkb", "modern", "7sectors") for path in (REPORTS / corpus).glob("*.html")
]


def links_of(path):
    page = BeautifulSoup(path.read_bytes(), "html.parser")
    return {(path.parent / unquote(link["href"])).resolve() for link in page.select("a")}


def test_the_index_reaches_every_report_and_each_leads_back_and_to_its_data():
    index = REPORTS / "index.html"
    assert index.read_text(encoding="utf-8") == top_index_html(REPORTS)
    assert {path.resolve() for path in COMMITTED} <= links_of(index)
    for path in COMMITTED:
        links = links_of(path)
        assert index.resolve() in links and all(link.is_file() for link in links)
        if path.stem != "index":
            assert {path.with_suffix(end).resolve() for end in (".csv", ".ipynb")} <= links
    assert (REPORTS / "webkb/classifiers.html").resolve() in links_of(REPORTS / "webkb/claims.html")


@pytest.mark.parametrize("path", [p for p in COMMITTED if p.stem != "index"], ids=lambda p: p.stem)
def test_a_committed_report_was_made_by_todays_notebook(path):
    def cells(notebook):
        own = read_notebook(notebook).cells
        return [c.source for c in own if "injected-parameters" not in c.metadata.get("tags", [])]

    assert cells(path.with_suffix(".ipynb")) == cells(find_notebook(path.stem))


@pytest.mark.browser
def test_on_a_phone_no_page_pans_and_a_plot_can_be_enlarged(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    for path in [REPORTS / "index.html", *COMMITTED]:
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
        assert not [word for word in page.locator("th, h2").all_inner_texts() if "_" in word]
        for image in page.locator("img").all():
            assert image.get_attribute("alt").startswith("Plot: ")
    page.goto((REPORTS / "index.html").as_uri())
    page.get_by_role("link", name="Do the thesis's results repeat?").click()
    plot = page.locator("img").first
    for is_enlarged in (True, False):
        plot.click(position={"x": 50, "y": 50})
        assert (plot.bounding_box()["width"] > 800) == is_enlarged
    page.get_by_role("link", name="All reports").click()
    assert page.title() == "webkb-lab reports"
    page.close()


def test_a_linked_notebook_reruns_from_its_folder_and_a_doubt_reaches_the_reader(
    cli, notebook, write, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    corpus = write({"a/1.html": "<p>one", "b/2.html": "<p>two"}).name
    path = notebook(
        "corpus = 'sample'\ntrain_percent = 70\nruns_folder = None",
        "import pandas as pd, webkb_lab as lab\nlab.story.begin(lab.load(corpus))",
        "import warnings\nwarnings.warn(f'{train_percent} is odd', lab.LabWarning)",
        "lab.story.record(pd.DataFrame({'n': [1]}))",
    )
    ran = cli("reproduce", path, "--corpus", corpus, "-p", "train_percent=0.8")
    folder = tmp_path / "reports" / corpus
    page = BeautifulSoup((folder / "n.html").read_bytes(), "html.parser")
    assert "0.8 is odd" in ran.err and "0.8 is odd" in page.select_one(".notice").text
    assert (folder / "n.html").resolve() in links_of(folder.parent / "index.html")
    saved = read_notebook(folder / "n.ipynb")
    assert "recorded" not in str([cell.outputs for cell in saved.cells])
    assert "runs_folder = None" in saved.cells[1].source

    monkeypatch.chdir(folder)
    assert "2 pages" in str(execute(folder / "n.ipynb", {}, folder / "again.ipynb").notebook)
    with pytest.raises(RunError, match="gone does not exist"):
        execute(folder / "n.ipynb", {"corpus": "gone"}, folder / "again.ipynb")
    outputs = [
        o for c in read_notebook(folder / "again.failed.ipynb").cells for o in c.get("outputs", [])
    ]
    (shown,) = next(output.traceback for output in outputs if output.output_type == "error")
    assert shown.startswith("error: gone does not exist")


def test_tables_of_another_seed_are_not_shown_under_this_one(run_cells):
    def table(seed):
        return run_cells(find_notebook("table"), seed=seed).tables["results"]

    first, second = table(1), table(2)
    assert first["accuracy"].tolist() != second["accuracy"].tolist()
    run = run_cells(find_notebook("thesis"), tables=first.to_dict("list"), seed=2, draws=1)
    pd.testing.assert_series_equal(run.tables["results"]["accuracy"], second["accuracy"])
