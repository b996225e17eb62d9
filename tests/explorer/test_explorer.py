import ast
import io
import re
import subprocess
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import ipywidgets as ui
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import webkb_lab as lab
from tests.labelling.texts import invented_texts
from webkb_lab import explorer as package


@pytest.fixture
def explorer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lab.explore()


def click(widget, text):
    if isinstance(widget, ui.Button) and widget.description == text:
        widget.click()
    for child in getattr(widget, "children", ()):
        click(child, text)


def send(upload, name, content):
    about = {"type": "", "size": len(content), "last_modified": datetime(2020, 1, 1, tzinfo=UTC)}
    upload.value = [{"name": name, "content": memoryview(content), **about}]


def run_commands(commands, cli):
    """A real shell splits the commands into arguments, and this process runs them."""
    echo = r"""webkb_lab() { printf '%s\0' "$@"; printf '\1'; }"""
    script = re.sub("(?m)^webkb-lab", "webkb_lab", commands)
    for line in subprocess.check_output(["sh", "-ec", f"{echo}\n{script}"]).split(b"\0\1")[:-1]:
        assert cli(*line.decode().split("\0")).status == 0


def terms(explorer):
    return re.search(r'wk-terms"><div>(.*?)<', explorer.extraction.steps.value)[1].split()


def with_best(explorer):
    explorer.evaluation.links.value = False
    explorer.evaluation.protocol.value = "by-site"
    explorer.extraction.options.stem.value = False


def with_best_on_the_main_text(explorer):
    with_best(explorer)
    explorer.pages.per_class.value = 20
    explorer.extraction.options.main_text.value = True


def with_every_option(explorer):
    options, evaluation = explorer.extraction.options, explorer.evaluation
    explorer.pages.classes.children[0].value = False
    explorer.pages.per_class.value = 25
    options.preset.value, options.page_percent.value, options.min_length.value = "thesis", 70, 3
    options.stop_list.value, options.own_words.value = "my own list", "Course, the; café $(x)"
    options.stem.value, options.weighting.value, options.duplicates.value = (
        False,
        "counts",
        "remove",
    )
    evaluation.model.value, evaluation.protocol.value = "naive-bayes", "split"
    evaluation.percent.value, evaluation.seed.value = 60, 7


def with_an_upload_of_odd_names(explorer):
    names = {"course": 'it\'s, "new"', "student": "-$(touch x)", "project": "<b>"}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for page in explorer.session.pages.query("label in @names").itertuples():
            archive.writestr(f"{names[page.label]}/{page.Index}.html", page.html)
    send(explorer.pages.file, "my pages; ls.zip", content.getvalue())
    explorer.pages.classes.children[1].value = False
    explorer.evaluation.model.value = "c45"


@pytest.mark.parametrize(
    "choose",
    [with_best, with_best_on_the_main_text, with_every_option, with_an_upload_of_odd_names],
)
def test_the_code_and_the_commands_give_the_same_score(explorer, choose, cli):
    choose(explorer)
    click(explorer, "Evaluate")
    shown = explorer.evaluation.runs[-1].result
    names = {}
    exec(explorer.code, names)
    pd.testing.assert_frame_equal(names["result"].predictions, shown.predictions)
    run_commands(f"{explorer.commands} --predictions p.json", cli)
    assert pd.read_json("p.json")["predicted"].tolist() == shown.predictions["predicted"].tolist()
    explorer.dataset.name.value = "shown"
    click(explorer, "Save ARFF")
    assert Path("shown.arff").read_bytes() == Path("pages.arff").read_bytes()
    assert not Path("x").exists()


def test_each_option_changes_the_terms(explorer):
    explorer.pages.load(pd.DataFrame({"html": ["<p>The foxes ran and the foxes hid"]}))
    options = explorer.extraction.options
    assert terms(explorer) == ["fox", "ran", "fox", "hid"]
    options.stem.value, options.weighting.value = False, "binary"
    assert terms(explorer) == ["foxes", "ran", "hid"]
    options.stop_list.value = "my own list"
    send(options.own_file, "words.txt", "Ran\r\nhid".encode("utf-16"))
    assert terms(explorer) == ["the", "foxes", "and"]
    options.page_percent.value = 40
    assert terms(explorer) == ["the", "foxes"]
    options.preset.value = "thesis"
    assert terms(explorer) == ["fox"]


@pytest.mark.parametrize("model", [name for name in lab.MODELS if name != "encoder"])
def test_a_mistake_is_explained_by_the_model_that_made_it(explorer, model):
    explorer.pages.per_class.value = 20
    explorer.evaluation.model.value = model
    click(explorer, "Evaluate")
    mistakes = explorer.evaluation.mistakes
    true, predicted = mistakes.cell.value
    assert true != predicted
    assert set(mistakes.result.explain(mistakes.page.label)["label"]) <= {predicted}
    assert mistakes.page.label in mistakes.fields.value
    assert f"Why {predicted}, and not {true}, the true class?" in mistakes.reasons.value
    mistakes.buttons[true, true].click()
    assert len(mistakes.page.options) == mistakes.result.confusion.loc[true, true]
    assert "the runner-up?" in mistakes.reasons.value


def test_the_classes_of_several_labels_are_their_codes(tmp_path):
    invented_texts(60).to_csv(tmp_path / "texts.csv", index=False)
    explorer = lab.explore(str(tmp_path / "texts.csv"))
    toggles = explorer.pages.classes.children
    assert [toggle.description for toggle in toggles] == ["HI", "NA", "OP"]
    toggles[0].value = False
    click(explorer, "Evaluate")
    assert set(explorer.evaluation.runs[0].result.predictions["label"]) == {"NA", "NA;OP", "OP"}


def test_mistakes_are_sentences_and_lose_nothing(explorer, dead_url):
    for source in ("no-such-folder", "", dead_url):
        explorer.pages.load(source)
        assert "wk-error" in explorer.pages.status.text.value
        assert len(explorer.session.pages) == 300
    for toggle in explorer.pages.classes.children:
        toggle.value = False
    click(explorer, "Evaluate")
    assert "no class is chosen" in explorer.evaluation.status.text.value
    explorer.pages.classes.children[0].value = True
    click(explorer, "Evaluate")
    assert "only one class" in explorer.evaluation.status.text.value
    Path("pages.csv").write_text("mine", encoding="utf-8")
    click(explorer, "Save CSV")
    assert Path("pages.csv").read_text(encoding="utf-8") == "mine"
    explorer.pages.classes.children[1].value = True
    click(explorer, "Evaluate")
    assert len(explorer.results) == 1
    assert "wk-error" not in explorer.evaluation.status.text.value


def test_a_data_set_is_never_saved_under_newer_options(explorer):
    click(explorer, "Build the data set")
    assert explorer.dataset.status.bar.value == 1
    explorer.pages.per_class.value = 2
    click(explorer, "Save CSV")
    assert set(pd.read_csv("pages.csv")["page_class"].value_counts()) == {2}


def test_a_new_page_comes_by_url_by_file_or_pasted(explorer, server):
    page = explorer.session.pages.query("label == 'course'")["html"].iloc[0]
    server.routes["/"] = (200, {}, page.encode())
    panel = explorer.classify
    panel.address.value, panel.pasted.value = server.url, page
    for act in (
        lambda: click(panel, "Classify address"),
        lambda: click(panel, "Classify pasted"),
        lambda: send(panel.file, "page.html", page.encode()),
    ):
        panel.answer.value = ""
        act()
        assert 'wk-chip">course<' in panel.answer.value


def test_it_uses_public_names_only():
    FOR_SHOWING = (
        "webkb_lab.explorer",
        "webkb_lab.labelling",
        "webkb_lab.corpus.label_names",
        "webkb_lab.plots",
        "webkb_lab.story",
        "webkb_lab.base.templating",
    )
    for path in Path(package.__file__).parent.glob("*.py"):
        if path.stem == "timeline_app":
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("webkb_lab"):
                assert node.module.startswith(FOR_SHOWING), path
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "lab":
                assert node.attr in lab.__all__, path


def test_a_users_own_models_are_scored_and_applied(module):
    module("from sklearn.tree import DecisionTreeClassifier as Tree")
    explorer = lab.explore("sample", {"logistic": LogisticRegression()})
    panel = explorer.evaluation
    panel.protocol.value = "split"
    click(panel, "Evaluate")
    assert "wk-reasons" in panel.mistakes.reasons.value
    panel.add_models("mine:Tree")
    click(panel, "Evaluate")
    assert explorer.results["model"].tolist() == ["logistic", "mine:Tree"]
    assert (
        explorer.results["accuracy"][0]
        == lab.evaluate("sample", LogisticRegression(), "split:70").accuracy
    )
    assert "No reasons are shown" in panel.mistakes.reasons.value
    assert "--model mine:Tree" in explorer.commands
    explorer.classify.pasted.value = "homework and exams"
    click(explorer, "Classify pasted")
    assert "mine:Tree says" in explorer.classify.answer.value
    panel.add_models("mine:Bush")
    assert "cannot import mine:Bush" in panel.status.text.value


def test_a_page_shows_its_kept_and_dropped_blocks_as_text(explorer):
    story = "<p>Type &lt;script&gt; to begin, and then wait for the kettle to boil again. " * 5
    html = f"<nav><a href=/a>Home</a></nav><article>{story}</article>"
    explorer.pages.load(pd.DataFrame({"html": [html]}))
    shown = explorer.extraction.blocks.value
    assert "1 dropped: Home" in shown and "Type &lt;script&gt; to" in shown
    assert "home" in terms(explorer)
    explorer.extraction.options.main_text.value = True
    assert "home" not in terms(explorer)


def test_each_test_of_a_page_under_repeated_folds_has_its_own_reasons(explorer):
    explorer.pages.per_class.value = 10
    explorer.evaluation.model.value, explorer.evaluation.protocol.value = "c45", "cv:5x3"
    click(explorer, "Evaluate")
    mistakes = explorer.evaluation.mistakes
    for _, (true, predicted) in mistakes.cell.options[:4]:
        mistakes.cell.value = true, predicted
        for index in range(len(mistakes.page.options)):
            mistakes.page.index = index
            assert mistakes.page.index == index
            assert f"Why {predicted}, and not {true}," in mistakes.reasons.value


def test_an_earlier_runs_code_repeats_it_and_replaces_nothing(explorer, cli):
    with_every_option(explorer)
    click(explorer, "Evaluate")
    first = explorer.evaluation.runs[0].result.predictions
    explorer.evaluation.model.value, explorer.pages.per_class.value = "centroid", 10
    click(explorer, "Evaluate")
    assert "centroid" in explorer.code
    explorer.evaluation.run.index = 0
    names = dict.fromkeys(["corpus", "models", "pages"], "mine")
    exec(explorer.code, names)
    pd.testing.assert_frame_equal(names["result"].predictions, first)
    assert names["corpus"] == names["models"] == names["pages"] == "mine"

    early = explorer.commands
    mine = [Path("pages.arff"), Path("pages.model"), Path(re.search(r"stop-words-\S+", early)[0])]
    for path in mine:
        path.write_text("mine", encoding="utf-8")
    run_commands(early, cli)
    run_commands(f"{explorer.commands} --predictions p.json", cli)
    assert [path.read_text(encoding="utf-8") for path in mine] == ["mine"] * 3
    assert pd.read_json("p.json")["predicted"].tolist() == first["predicted"].tolist()
    assert lab.load_model("pages-2.model").name == "naive-bayes"
    click(explorer, "Clear the runs")
    assert "centroid" in explorer.takeaway.text.value


def test_the_code_names_a_table_and_a_model_as_the_notebook_does(sample, monkeypatch):
    names = {"corpus": sample[::3], "models": {"logistic": LogisticRegression()}}
    shell = SimpleNamespace(user_ns=names)
    monkeypatch.setattr("webkb_lab.explorer.session.get_ipython", lambda: shell)
    exec(lab.explore(names["corpus"], names["models"]).code, names)
    assert (names["result"].pages, names["result"].model) == (100, "LogisticRegression")


def test_a_second_press_of_evaluate_adds_no_run(explorer):
    explorer.evaluation.model.value = "centroid"
    click(explorer, "Evaluate")
    click(explorer, "Evaluate")
    assert len(explorer.results) == 1


@pytest.mark.parametrize(("chosen", "named"), [("automatic", "tf-idf"), ("counts", "counts")])
def test_a_data_set_names_its_weighting(explorer, chosen, named):
    explorer.extraction.options.weighting.value = chosen
    click(explorer, "Build the data set")
    assert f"weighted as “{named}”" in explorer.dataset.summary.value


def test_every_match_of_a_search_can_be_reached(explorer):
    names = ["a/Fox1", "b/hen", "b/fox2", "c/owl", "c/FOX3"]
    explorer.pages.load(pd.DataFrame({"page": names, "html": "<p>text"}))
    panel, seen = explorer.extraction, []
    panel.search.value = "wolf"
    assert "no chosen page" in panel.status.text.value
    panel.search.value = "fox"
    assert panel.matches.description == "3 found" and not panel.status.text.value
    for step in ("Next", "Next", "Next", "Previous"):
        click(panel, step)
        seen.append(panel.matches.label)
        assert seen[-1] in panel.fields.value
    assert seen == ["b/fox2", "c/FOX3", "a/Fox1", "c/FOX3"]
    panel.matches.label = "b/fox2"
    panel.search.value = ""
    click(panel, "Next")
    assert "c/owl" in panel.fields.value


def labels_in(widget):
    yield getattr(widget, "description", "")
    yield from getattr(widget, "_options_labels", ())
    for child in getattr(widget, "children", ()):
        yield from labels_in(child)


@pytest.mark.parametrize(
    ("changes", "protocol", "control"),
    [
        ({"label": ["a"] * 9 + ["b"]}, "cv", "Pages of each class"),
        ({}, "by-site", "new pages (automatic)"),
        ({"url": [f"http://a.example/{n}" for n in range(10)]}, "by-site", "new pages (automatic)"),
        ({}, "by-university", "unseen sites"),
        ({"html": "<p>a"}, "cv", "Shortest word"),
        (
            {
                "url": [f"http://s{n % 4}.example/{n}" for n in range(10)],
                "html": [f"<p>fox {'x' * n}" for n in range(10)],
            },
            "cv",
            "unseen sites",
        ),
    ],
)
def test_advice_names_controls_and_goes_with_the_mistake(explorer, changes, protocol, control):
    pages = pd.DataFrame({"html": [f"<p>fox {n}" for n in range(10)], "label": ["a", "b"] * 5})
    explorer.pages.load(pages.assign(**changes))
    panel = explorer.evaluation
    panel.model.value, panel.protocol.value = "centroid", protocol
    click(explorer, "Evaluate")
    said = panel.status.text.value
    assert f"“{control}”" in said and not re.search(r"--|`|by-|\bcv\b|split:", said)
    on_screen = "\n".join(labels_in(explorer))
    assert all(name in on_screen for name in re.findall("“(.*?)”", said))
    explorer.pages.load("sample")
    assert not panel.status.text.value


def test_a_mistake_takes_the_old_answer_away_and_its_mending_the_message(explorer):
    explorer.evaluation.model.value, panel = "centroid", explorer.classify
    panel.pasted.value = "homework and exams"
    click(panel, "Classify pasted")
    assert panel.answer.value
    click(panel, "Classify address")
    assert "the box is empty" in panel.status.text.value and not panel.answer.value
    panel.address.value = "page.html"
    assert not panel.status.text.value
    click(explorer, "Start or resume")
    assert "every page has a label" in explorer.label.status.text.value
    explorer.label.afresh.value = True
    assert not explorer.label.status.text.value


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("00-explorer.ipynb", '{"cells": [{"source": "<html><p>a"}]}'),
        ("pages.ARFF", "@relation pages\n@attribute fox numeric"),
        ("mine.py", "PAGE = '<html><p>a'"),
        ("figure.svg", "<svg><path/></svg>"),
        ("Makefile", "all: pages\n"),
    ],
)
def test_a_file_that_is_no_page_is_refused_and_the_pages_stay(explorer, name, content):
    explorer.pages.per_class.value = 2
    chosen = explorer.session.pages
    Path(name).write_text(content, encoding="utf-8")
    for panel, act in (
        (explorer.pages, lambda: explorer.pages.load(name)),
        (explorer.pages, lambda: send(explorer.pages.file, name, content.encode())),
        (explorer.classify, lambda: send(explorer.classify.file, name, content.encode())),
    ):
        panel.status.say()
        act()
        assert f"{name} is neither a web page" in panel.status.text.value
        assert explorer.session.pages is chosen


@pytest.mark.parametrize(
    "start", ["", "\ufeff\n<!-- a -->", "Date: now\nContent-Type: text/html\n\n"]
)
def test_a_page_without_a_usual_name_loads(explorer, start):
    Path("index.php").write_text(f"{start}<HTML><p>fox", encoding="utf-8")
    explorer.pages.load("index.php")
    assert len(explorer.session.pages) == 1
