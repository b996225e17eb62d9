import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import webkb_lab as lab
from tests.labelling.texts import invented_texts
from webkb_lab.base.files import bundled
from webkb_lab.runs.notebooks import bundled_notebooks, bundled_studies

# One worker runs the studies once for all of these.
pytestmark = pytest.mark.xdist_group("reports")
CELL = ["representation", "train_percent", "classifier", "discretized"]
STUDIES = list(bundled_studies())
REPORTS = ["index", *STUDIES]


def test_thesis_csv_has_the_18_cells_spelt_as_published(sample_reports):
    ours = pd.read_csv(sample_reports / "thesis.csv", dtype=str)
    published = pd.read_csv(bundled("data/published.csv"), dtype=str)
    assert list(ours) == [*CELL, "attributes", "accuracy", "build_seconds"]
    assert ours[CELL].equals(published[CELL])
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


@pytest.mark.parametrize(
    "name", sorted(set(STUDIES) - {"search", "records", "timeline", "content-analysis"})
)
def test_a_headline_and_each_plot_of_accuracy_say_which_question_they_answer(sample_reports, name):
    page = BeautifulSoup((sample_reports / f"{name}.html").read_bytes(), "html.parser")
    plots = [image["alt"] for image in page.select("img") if "ccuracy" in image["alt"]]
    # The rows of these name their own.
    plots = [] if name in ("hierarchy", "boilerplate") else plots
    for text in (page.select_one(".headline").text, *plots):
        assert "on sites that it has not seen" in text or "on more pages of these same" in text


def test_other_corpora_get_no_published_figures(sample_reports):
    notebook = nbformat.read(sample_reports / "thesis.ipynb", 4)
    assert "Table 5.1" not in str([cell.get("outputs") for cell in notebook.cells])


@pytest.mark.parametrize("path", bundled_notebooks(), ids=lambda path: path.name)
def test_each_notebook_is_clean_and_runs(path, run_cells, sample_reports):
    cells = nbformat.read(path, 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    name = path.stem.partition("-")[2]
    if name in STUDIES:
        assert f'href="{name}.html"' in (sample_reports / "index.html").read_text(encoding="utf-8")
    else:
        assert "checksum" in run_cells(path).text or name == "explorer"


def test_init_copies_the_notebooks_and_never_replaces_an_edit(cli, tmp_path):
    assert cli("init", tmp_path).status == cli("init", tmp_path).status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        path.name for path in bundled_notebooks()
    ]
    (tmp_path / "02-table.ipynb").write_text("mine", encoding="utf-8")
    assert cli("init", tmp_path).status == 2
    assert (tmp_path / "02-table.ipynb").read_text(encoding="utf-8") == "mine"


def test_a_styled_figure_does_not_hide_the_later_ones(sample_reports):
    assert (sample_reports / "labels.html").read_text(encoding="utf-8").count("<img") == 2


def test_content_analysis_takes_a_users_coders_and_a_class_of_one_text(run_cells, tmp_path):
    texts = invented_texts(120)
    texts.drop(columns="label").to_csv(tmp_path / "texts.csv", index=False)
    coded = texts[["id", "label"]].assign(drawn="random").sample(60, random_state=1)
    coded.loc[coded.index[0], "label"] = "rare"
    for name in ("ann.csv", "bo.csv"):
        coded.to_csv(tmp_path / name, index=False)
    notebook = bundled("notebooks/15-content-analysis.ipynb")
    ran = run_cells(notebook, corpus="texts.csv", coders=["ann.csv", "bo.csv"], by="year")
    assert ran.names["shares"]["label"].tolist() == ["HI", "NA", "OP", "rare"]
    assert "2 coders reached a Krippendorff's alpha of 1.00" in ran.text
