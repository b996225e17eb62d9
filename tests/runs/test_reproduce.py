from unittest.mock import ANY

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.naive_bayes import GaussianNB

import webkb_lab as lab
from webkb_lab.compat import thesis
from webkb_lab.files import bundled
from webkb_lab.runs.notebooks import bundled_notebooks, bundled_studies

# One worker runs the studies once for all of these.
pytestmark = pytest.mark.xdist_group("reports")
STUDIES = list(bundled_studies())
REPORTS = ["index", *STUDIES]


def test_thesis_csv_has_the_18_cells_spelt_as_published(sample_reports):
    ours = pd.read_csv(sample_reports / "thesis.csv", dtype=str)
    published = pd.read_csv(bundled("data/published.csv"), dtype=str)
    assert list(ours) == thesis.COLUMNS
    assert ours[thesis.CELL].equals(published[thesis.CELL])
    accuracy = ours["accuracy"].astype(float)
    assert 0.3 < accuracy.min() < accuracy.max() - 0.1 < 0.88
    assert pd.read_csv(sample_reports / "draws.csv").groupby("draw").size().tolist() == [18] * 20


def test_evaluate_repeats_a_cell(sample_reports):
    cell = pd.read_csv(sample_reports / "thesis.csv").iloc[-1]
    result = lab.evaluate("sample", "c45", "split:70", weighting="binary", settings="thesis")
    assert result.accuracy == pytest.approx(cell["accuracy"])


@pytest.mark.browser
@pytest.mark.parametrize("name", REPORTS)
def test_a_report_is_complete_offline_and_opens_with_the_notice(sample_reports, browser, name):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    address = (sample_reports / f"{name}.html").as_uri()
    page.goto(address)
    assert requests == [address]
    assert page.locator("script, link, [src]:not([src^='data:'])").count() == 0
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert all(widths)
    assert widths or name == "index"
    text = page.inner_text("body")
    assert text.startswith("The pages in this report are invented")
    assert "import webkb_lab" not in text
    if name != "index":
        assert page.locator("h2").first.inner_text() == "Findings"
        assert "scikit-learn" in text


def test_other_corpora_get_no_published_figures(sample_reports):
    notebook = nbformat.read(sample_reports / "thesis.ipynb", 4)
    assert "Table 5.1" not in str([cell.get("outputs") for cell in notebook.cells])


@pytest.mark.parametrize("path", bundled_notebooks(), ids=lambda path: path.name)
def test_each_notebook_is_clean_and_runs(path, tmp_path, sample_reports):
    cells = nbformat.read(path, 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    name = path.stem.partition("-")[2]
    if name in STUDIES:
        assert f'href="{name}.html"' in (sample_reports / "index.html").read_text(encoding="utf-8")
    else:
        assert len(lab.sweep(path, {}, tmp_path)) > 0


def test_init_copies_the_notebooks_and_never_replaces_an_edit(cli, tmp_path):
    assert cli("init", tmp_path).status == cli("init", tmp_path).status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        path.name for path in bundled_notebooks()
    ]
    (tmp_path / "02-table.ipynb").write_text("mine", encoding="utf-8")
    assert cli("init", tmp_path).status == 2
    assert (tmp_path / "02-table.ipynb").read_text(encoding="utf-8") == "mine"


def test_a_student_adds_a_classifier_beside_a_copy_and_finds_it_in_the_report(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    cli("init", "nb")
    module = "from sklearn.naive_bayes import GaussianNB\nmy_bayes = GaussianNB()"
    (tmp_path / "nb/mine.py").write_text(module, encoding="utf-8")
    grid = ["models=[c45,mine:my_bayes]", "train_percent=50,80", "representation=tfidf,binary"]
    options = [word for option in grid for word in ("-p", option)]
    assert cli("sweep", "nb/02-table.ipynb", *options, "--jobs", 2, "--out", "out").status == 0

    mine = pd.read_csv("out/results.csv").query("classifier == 'mine:my_bayes' and not discretized")
    assert len(mine) == 4
    alone = lab.evaluate("sample", GaussianNB(), "split:80", weighting="binary", settings="thesis")
    assert mine["accuracy"].iloc[-1] == pytest.approx(alone.accuracy)
    page = BeautifulSoup((tmp_path / "out/index.html").read_bytes(), "html.parser")
    rows = [[cell.text for cell in row.select("td")] for row in page.table.select("tr")]
    assert ["binary", "mine:my_bayes", "false", ANY, f"{100 * alone.accuracy:.1f}"] in rows
    assert all((tmp_path / "out" / link["href"]).is_file() for link in page.select("a"))
    assert r"mine:my\_bayes" in (tmp_path / "out/results.tex").read_text(encoding="utf-8")


def test_a_notebook_by_its_path_keeps_its_own_settings(cli, notebook, tmp_path):
    path = notebook("corpus = 'own'\nseed = 7\nsizes = [1]", "print('ran', corpus, seed, sizes)")
    assert cli("reproduce", path, "-p", "sizes=2,3", "--out", tmp_path / "out").status == 0
    assert "ran own 7 [2, 3]" in (tmp_path / "out/n.html").read_text(encoding="utf-8")
    assert 'href="n.html"' in (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert "would replace an input" in cli("reproduce", path, "--out", tmp_path).err
    assert "unknown parameter 'size'" in cli("reproduce", path, "-p", "size=1").err
    assert "did you mean 'claims'" in cli("reproduce", "clams").err
