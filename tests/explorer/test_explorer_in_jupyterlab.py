import os
import re
import zipfile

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
    expect(page.locator(".wk-question:visible")).to_contain_text(f"not {true}, the true class")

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
    send(page, "Upload a page", folder / "b" / "0.html")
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
    assert (
        pd.read_excel(tmp_path / "sample-labelled.xlsx", engine="openpyxl")["trained_on"].sum() == 5
    )


def test_a_key_does_what_the_screen_says_wherever_the_focus_is(page, tmp_path):
    panel, given, cells = page.locator(".wk"), [], cell_types(page)
    box, guess = panel.get_by_placeholder("Click here to use keys"), page.locator(".wk-guess span")

    def labelled(name):
        given.append(name)
        expect(page.locator(".wk-counts")).to_contain_text(f"{len(given)} of 300 pages")
        assert pd.read_csv(tmp_path / "sample-labels.csv")["label"].dropna().tolist() == given

    tab(page, "Label")
    panel.get_by_label("Ignore the pages' own labels").press("Space")
    panel.get_by_role("button", name="Start or resume").press("Space")
    expect(box).to_be_visible()
    for name in ("1 us", "dogs"):
        panel.get_by_placeholder("A new class").press_sequentially(f"{name}\n")
        labelled(name)
    differed = False
    while not differed:
        for digit, name in enumerate(("1 us", "dogs"), start=1):
            press(page, f"[{digit}] {name}")
            labelled(name)
            shown = guess.inner_text()
            page.keyboard.press("Space")
            labelled(shown)
            differed |= shown != name
    box.fill("s2")
    for move in ("Home", "ArrowRight", "Control+a"):
        box.press(move), page.keyboard.press("1")
        labelled("1 us")
    page.locator(".wk-reading").click()
    page.keyboard.press("2")
    labelled("dogs")
    # Keys that come faster than the pages all count, and one that is held counts once.
    page.keyboard.type("21" * 4)
    given += ["dogs", "1 us"] * 4
    page.keyboard.down("2"), page.keyboard.down("2"), page.keyboard.up("2")
    page.keyboard.press("1")
    given.append("dogs")
    labelled("1 us")
    assert cell_types(page) == cells
    page.keyboard.type("1212" * 6)
    expect(page.locator(".wk-estimate")).to_contain_text(re.compile(r"about \d+% of the rest"))


def cell_types(page):
    cells = "jupyterapp.shell.currentWidget.content.widgets"
    return page.evaluate(f"{cells}.map(cell => cell.model.type)")


def send(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.locator(".wk").get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def test_uploads_keys_and_double_clicks(page, tmp_path):
    panel, error = page.locator(".wk"), page.locator(".wk-error:visible")
    for name, megabytes in (("large.zip", 14), ("small.zip", 0)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("a/picture.png", os.urandom(megabytes * 10**6))
            for n in range(12):
                archive.writestr(f"{'ab'[n % 2]}/{n}.html", f"<p>{['fox', 'hen'][n % 2]} {n}")
    send(page, "Upload an archive", tmp_path / "large.zip")
    expect(error).to_contain_text("large.zip has 14.0 MB")
    send(page, "Upload an archive", tmp_path / "small.zip")
    expect(panel).to_contain_text("small.zip: 12 pages chosen")
    source = panel.get_by_placeholder("A name, a path or a URL")
    expect(source).to_have_value(re.compile(r"small\.zip$"))
    source.fill("")
    source.press_sequentially("00-explorer.ipynb\n")
    expect(error).to_contain_text("00-explorer.ipynb is neither a web page")
    expect(panel).to_contain_text("small.zip: 12 pages chosen")
    source.fill("large.zip")
    source.press("Enter")
    expect(panel).to_contain_text("large.zip: 12 pages chosen")
    expect(error).to_have_count(0)

    tab(page, "Data set")
    panel.get_by_role("button", name="Save CSV").press("b")
    tab(page, "Extraction")
    panel.get_by_role("button", name="Next").dblclick()
    panel.get_by_label("Stem words").uncheck()
    expect(page.locator(".wk-steps")).not_to_contain_text("stem")
    expect(panel.get_by_label("Page", exact=True).first).to_have_value("2")
    panel.get_by_placeholder("Find pages").press_sequentially("b/\n")
    panel.get_by_label("6 found").select_option("b/9.html")
    expect(page.locator(".wk-page-name:visible")).to_contain_text("b/9.html")

    tab(page, "Evaluate")
    cells, model = cell_types(page), panel.get_by_label("Model")
    model.press("m")
    expect(model).to_have_value("Multinomial Naive Bayes")
    panel.get_by_role("button", name="Evaluate", exact=True).dblclick()
    expect(page.locator(".wk-accuracy")).to_have_count(1)
    model.press("b")
    expect(model).to_have_value(re.compile("Best"))
    panel.get_by_label("Seed").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".wk-runs")).to_contain_text("seed 2")
    expect(page.locator(".wk-accuracy")).to_have_count(2)
    assert cell_types(page) == cells == ["markdown", "code", "code", "markdown"]

    tab(page, "Take it away")
    panel.get_by_label("Repeat").select_option(index=1)
    expect(page.locator(".wk-code").first).to_contain_text("multinomial-nb")
    tab(page, "Data set")
    panel.get_by_label("File name").fill("typed")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("Saved typed.arff")
    expect(panel).to_contain_text("weighted as “tf-idf”")
    # Outside the explorer, the shortcuts still work.
    page.locator(".jp-CodeCell .jp-InputPrompt").first.click()
    page.keyboard.press("b")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(5)


def notebook_of(browser, lab_server, folder, *cells):
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "own.ipynb")
    page = browser.new_page()
    run_notebook(page, lab_server(f"{folder.name}/own.ipynb") + "&reset")
    return page


def test_the_timelines_boxes(browser, lab_server, tmp_path, write, server):
    rows = "<tr><th>Cup<th>Year<tr><td>First<td>2003<tr><td>Second<td>2007<tr><td>Third<td>2009"
    html = f"<title>Cups</title><p>Told by &lt;b&gt;Ann.<table>{rows}</table><a href=more>More</a>"
    write({"cups.html": html})
    server.routes["/"] = (200, {}, html.encode())
    page = notebook_of(browser, lab_server, tmp_path, "import webkb_lab as l; l.explore_timeline()")
    panel, frame = page.locator(".wk"), page.frame_locator(".wk-frame")
    panel.get_by_label("URL or corpus").fill("pages")
    page.keyboard.press("Enter")
    frame.locator(".source").first.click()
    expect(frame.locator(".saved:visible")).to_contain_text("Told by <b>Ann.")
    expect(frame.locator("a")).to_have_count(0)

    panel.get_by_label("URL or corpus").fill(server.url)
    panel.get_by_label("Pages to crawl").fill("1")
    panel.get_by_role("button", name="Draw the timeline").dblclick()
    expect(page.locator(".wk-warning")).to_contain_text("the timeline is partial")
    panel.get_by_role("button", name="Save").dblclick()
    expect(panel).to_contain_text("Saved timeline.html")
    panel.get_by_label("URL or corpus").fill("nowhere")
    page.keyboard.press("Enter")
    expect(page.locator(".wk-error")).to_contain_text("nowhere does not exist")
    expect(page.locator(".wk-frame")).to_have_count(0)
    assert server.requests == ["/robots.txt", "/"]
    page.close()


def test_dollar_signs_in_a_table_are_not_typeset(browser, lab_server, tmp_path):
    show = "story.table(pd.DataFrame({'offer': ['Save $2 on orders over $50']}))"
    cells = [f"import pandas as pd; from webkb_lab import story; {show}", "display(HTML('$x^2$'))"]
    cells[1] = f"from IPython.display import HTML; {cells[1]}"
    page = notebook_of(browser, lab_server, tmp_path, *cells)
    expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(1)
    expect(page.locator(".jp-OutputArea td")).to_have_text("Save $2 on orders over $50")
    page.close()
