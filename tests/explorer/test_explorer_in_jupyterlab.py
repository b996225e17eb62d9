import re

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests.explorer.jupyterlab import jupyterlab, run_notebook
from webkb_lab.runs.notebooks import copy_notebooks

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("jupyterlab")]
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def lab_server(tmp_path_factory):
    with jupyterlab(tmp_path_factory.getbasetemp()) as address:
        yield address


@pytest.fixture
def page(browser, lab_server, tmp_path):
    copy_notebooks(tmp_path)
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    run_notebook(page, lab_server(f"{tmp_path.name}/00-explorer.ipynb") + "&reset")
    yield page
    page.close()


def tab(page, name):
    page.locator(".wk .lm-TabBar-tab", has_text=name).click()


def press(page, name):
    page.locator(".wk").get_by_role("button", name=name, exact=True).click()


def test_from_the_sample_to_a_mistake_and_a_file(page, tmp_path):
    panel = page.locator(".wk")
    expect(panel).to_contain_text("sample: 300 pages chosen")
    panel.get_by_label("Pages of each class").fill("20")
    page.keyboard.press("Enter")
    expect(panel).not_to_contain_text("300 pages chosen")
    press(page, "sample")
    expect(panel).to_contain_text("sample: 300 pages chosen")

    tab(page, "Extraction")
    stems = page.locator(".wk-terms").inner_text()
    panel.get_by_label("Stem words").uncheck()
    expect(page.locator(".wk-terms")).not_to_have_text(stems)

    tab(page, "Evaluate")
    panel.get_by_label("Model").select_option("Naive Bayes")
    press(page, "Evaluate")
    expect(page.locator(".wk-accuracy")).to_have_text([re.compile(r"\d\d\.\d%")])
    cell = page.locator(".wk-matrix button[title$=' as student']:enabled:not(.wk-picked)").first
    true = cell.get_attribute("title").split()[0]
    assert true != "student"
    cell.click()
    expect(page.locator(".wk-page-name:visible .wk-chip")).to_have_text(true)
    expect(page.locator(".wk-reasons:visible th").last).to_have_text("for student")

    tab(page, "Data set")
    press(page, "Save ARFF")
    expect(panel).to_contain_text("Saved pages.arff")
    assert (tmp_path / "pages.arff").read_text(encoding="utf-8").count("\n{") == 300

    tab(page, "Take it away")
    expect(page.locator(".wk-code").last).to_contain_text("--model naive-bayes --no-stem")


def test_a_pages_scripts_never_run_and_its_links_never_load(page, write, server):
    trap = f"<script>window.ran = 1</script><img src={server.url}/a onerror='window.ran = 1'>"
    html = (
        f"<title>{trap}</title>{trap}<link rel=stylesheet href={server.url}/b>"
        f"<iframe src={server.url}/c></iframe></pre>{trap.replace('<', '&lt;')} marker"
    )
    label = "<img src=x onerror=window.ran=1>"
    folder = write({f"{name}/{n}.html": html for name in (label, "b") for n in range(5)})
    panel = page.locator(".wk")
    panel.get_by_placeholder("A name, a path or a URL").fill("missing")
    press(page, "Load")
    expect(page.locator(".wk-error:visible")).to_contain_text("missing does not exist")
    panel.get_by_placeholder("A name, a path or a URL").fill(folder.name)
    press(page, "Load")
    expect(panel).to_contain_text("10 pages chosen")
    tab(page, "Extraction")
    expect(page.locator(".wk-source")).to_contain_text("<script>window.ran = 1</script>")
    tab(page, "Evaluate")
    press(page, "Evaluate")
    expect(page.locator(".wk-matrix")).to_contain_text(label)
    tab(page, "Classify")
    with page.expect_file_chooser() as chooser:
        panel.get_by_role("button", name="Upload a page").click()
    chooser.value.set_files(folder / "b" / "0.html")
    expect(page.locator(".wk-answer")).to_contain_text("confidence")
    assert page.evaluate("window.ran") is None
    assert panel.locator("script, img, iframe, link, a").count() == 0
    assert server.requests == []


def test_labelling_by_click_and_key_survives_a_dead_kernel(page, tmp_path):
    panel = page.locator(".wk")

    def start():
        tab(page, "Label")
        panel.get_by_label("Ignore the pages' own labels").check()
        press(page, "Start or resume")

    def labelled(count):
        expect(page.locator(".wk-counts")).to_contain_text(f"{count} of 300 pages")

    start()
    for count, name in enumerate(["<b>cats", "dogs"], start=1):
        panel.get_by_placeholder("A new class").fill(name)
        press(page, "Add the class and label")
        labelled(count)
    expect(page.locator(".wk-guess")).to_contain_text("The model guesses")
    press(page, "[1] <b>cats")
    labelled(3)
    panel.get_by_placeholder("Click here to use keys").press_sequentially("2s 11", delay=30)
    labelled(7)
    page.keyboard.press("u")
    labelled(6)
    press(page, "[u] Undo")
    labelled(5)
    saved = pd.read_csv(tmp_path / "sample-labels.csv")
    assert saved["label"][:4].tolist() == ["<b>cats", "dogs", "<b>cats", "dogs"]
    assert saved["skipped"].count() == 1

    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.evaluate("() => jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    start()
    labelled(5)
    press(page, "Label the rest and save")
    expect(panel).to_contain_text("Saved sample-labelled.xlsx: 300 pages, 295 to review")
    assert pd.read_excel(tmp_path / "sample-labelled.xlsx")["trained_on"].sum() == 5


def test_dollar_signs_in_a_table_are_not_typeset(browser, lab_server, tmp_path):
    show = "story.table(pd.DataFrame({'offer': ['Save $2 on orders over $50']}))"
    cells = [f"import pandas as pd; from webkb_lab import story; {show}", "display(HTML('$x^2$'))"]
    cells[1] = f"from IPython.display import HTML; {cells[1]}"
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "offers.ipynb")
    page = browser.new_page()
    run_notebook(page, lab_server(f"{tmp_path.name}/offers.ipynb") + "&reset")
    expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(1)
    expect(page.locator(".jp-OutputArea td")).to_have_text("Save $2 on orders over $50")
    page.close()
