"""An output replaces an earlier one of its kind, and neither a person's labels nor another file."""

import csv
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.labelling.one_by_one import Labelling

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")

PAGE = (
    "<title>{0}</title><table><tr><th>Name<th>Type<th>Year"
    "<tr><td>Café {0}<td>cup<td>2003<tr><td>Inn {1}<td>mug<td>2007<tr><td>Bar<td>jug<td>2009"
)
TABLES = "csv xlsx json jsonl"
# Each command, other options for it, and its formats.
COMMANDS = [
    ("predict page-types s -o", "--details --explain", TABLES),
    ("evaluate s --model svm --predictions", "--model knn", TABLES),
    ("group s -o", "--groups 2", TABLES),
    ("search s inn -o", "--top 1", TABLES),
    ("extract s -o", "--main", f"{TABLES} parquet"),
    ("records s -o", "--tidy", "csv xlsx json html"),
    ("records s --save-recipe", "--table 1", "json"),
    ("timeline s -o", "--details", "csv xlsx json html"),
    ("dataset s -o", "--no-stem", "csv arff"),
    ("compare s --models svm,knn -o", "--seed 2", "csv json tex png svg pdf"),
    ("train s --model svm -o", "--model knn", "model"),
]
LABELS = [
    b"file,label\na.html,news\n",
    b"file,url,label,headline,round\r\na.html,,,Hello,1\r\n",
    "My pages\n\nURL;Category;Notes\nhttp://a.example/;café;\n".encode("cp1252"),
    "page\tLabels\na.html\tnews\n".encode("utf-16"),
    b'\xef\xbb\xbf"File name","Class"\n"a.html","news"\n',
    b"page,group,name,typical,label\na.html,1,cups,true,news\n",
    b"page,label,confidence,confirmed\na.html,news,0.5,yes\n",
]


@pytest.fixture(autouse=True)
def folder(write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    names = [(name, n) for name in ("news", "café") for n in range(6)]
    write({f"{name}/{n}.html": PAGE.format(name, "xyzuvw"[n] * 4) for name, n in names}, "s")


def refusal(cli, command, output):
    before = Path(output).read_bytes()
    ran = cli(*command.split(), output)
    assert ran.status == 2 and Path(output).read_bytes() == before
    return ran.err


@pytest.mark.parametrize(
    ("command", "options", "end"),
    [(*both, end) for *both, ends in COMMANDS for end in ends.split()],
)
def test_a_command_replaces_its_own_output_from_any_machine(cli, command, options, end):
    for more in ([], options.split(), []):
        assert cli(*command.split(), f"out.{end}", *more).status == 0
        shutil.rmtree("state", ignore_errors=True)


@pytest.mark.parametrize(
    "command", [command for command, _, ends in COMMANDS if "csv" in ends or ends == "model"]
)
def test_a_persons_labels_stay_and_no_page_is_read(cli, command):
    for content in LABELS:
        Path("labels.csv").write_bytes(content)
        assert refusal(cli, command.replace(" s ", " missing "), "labels.csv") == (
            "error: writing labels.csv would replace a person's labels; "
            "name another file, or delete that one first\n"
        )


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_a_workbook_of_labels_or_of_corrections_stays(cli, engine):
    pd.DataFrame({"file": ["a.html"], "label": ["news"]}).to_excel("own.xlsx", engine=engine)
    assert "a person's labels" in refusal(cli, "group missing -o", "own.xlsx")
    cli("predict", "page-types", "s", "-o", "out.xlsx")
    table = pd.read_excel("out.xlsx").assign(label="mine")
    table.to_excel("out.xlsx", sheet_name="pages", index=False, engine=engine)
    assert "was edited" in refusal(cli, "predict page-types missing -o", "out.xlsx")


@pytest.mark.parametrize("end", ["csv", "json", "jsonl"])
def test_predictions_that_were_corrected_in_an_editor_stay(cli, end):
    cli("evaluate", "s", "--model", "svm", "--predictions", path := Path(f"out.{end}"))
    path.write_bytes(path.read_bytes().replace(b"news", b"blog"))
    assert "was edited" in refusal(cli, "predict page-types s -o", path)


def test_predictions_that_a_spreadsheet_saved_elsewhere_stay(cli):
    Path("out.csv").write_bytes(b"page,label,confidence\r\na.html,mine,0.5\r\n")
    assert "was edited" in refusal(cli, "predict page-types missing -o", "out.csv")


def test_the_label_tab_spares_a_corrected_workbook():
    pages = lab.load("s")
    work = Labelling(pages.assign(label=pages["label"][::2]), "labels.csv")
    work.save_spreadsheet("out.xlsx"), work.save_spreadsheet("out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["E3"] = "mine"
    book.save("out.xlsx")
    with pytest.raises(lab.InputError, match="was edited"):
        work.save_spreadsheet("out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").active["E3"].value == "mine"


def test_a_file_of_another_kind_stays(cli):
    lab.Ranker().save("ranker.json")
    cli("records", "s", "--save-recipe", "recipe.json", "-o", "records.html")
    cli("group", "s", "-o", "groups.csv")
    pd.DataFrame({"a": [1]}).to_parquet("own.parquet")
    Path("own.json").write_text('{"name": "mine"}', encoding="utf-8")
    Path("own.csv").write_bytes(b"item,cost\r\ntea,3\r\n")
    Path("own.tex").write_bytes(rb"\begin{document}\begin{tabular}")
    Path("own.pdf").write_bytes(b"%PDF-1.4")
    for command, output, held in [
        ("records missing --save-recipe", "ranker.json", "a ranker"),
        ("timeline missing -o", "recipe.json", "a recipe"),
        ("timeline missing -o", "records.html", "a table of records"),
        ("predict page-types missing -o", "groups.csv", "groups of pages"),
        ("evaluate missing --predictions", "groups.csv", "groups of pages"),
        ("group missing -o", "recipe.json", "a recipe"),
        ("train missing -o", "ranker.json", "a ranker"),
        ("train missing -o", "own.tex", "a file that"),
        ("compare missing --models svm -o", "own.tex", "a file that"),
        ("records missing -o", "s/news/0.html", "a file that webkb-lab did not write"),
        ("records missing -o", "own.csv", "a file that"),
        ("search missing a -o", "own.json", "a file that"),
        ("extract missing -o", "own.parquet", "a file that"),
        ("group missing --map", "own.pdf", "a file that"),
    ]:
        assert f"would replace {held}" in refusal(cli, command, output)


def test_the_functions_that_save_refuse_too():
    Path("labels.csv").write_bytes(LABELS[0])
    table = lab.find_records("s", tidy=True)[0]
    lab.Ranker().save("ranker.json"), lab.save_recipe(table, "recipe.json")
    for save, output in [
        (lambda path: lab.save_recipe(table, path), "ranker.json"),
        (lab.Ranker().save, "recipe.json"),
        (lab.Ranker().save, "labels.csv"),
        (lambda path: lab.save_records(table, path), "labels.csv"),
        (lambda path: lab.save_timeline(lab.timeline("s"), path), "labels.csv"),
        (lab.make_dataset(lab.load("s")).save, "labels.csv"),
        (lab.train("s", "svm").save, "labels.csv"),
        (lab.train("s", "svm").save, "recipe.json"),
        (lab.compare("s", ["svm"]).save, "ranker.json"),
    ]:
        before = Path(output).read_bytes()
        with pytest.raises(lab.InputError, match="would replace"):
            save(output)
        assert Path(output).read_bytes() == before


@pytest.mark.parametrize("command", ["predict page-types s", "group s", "records s", "timeline s"])
def test_a_csv_with_accents_has_the_mark_that_excel_needs(cli, command):
    printed = cli(*command.split()).out
    cli(*command.split(), "-o", "out.csv")
    assert Path("out.csv").read_bytes() == b"\xef\xbb\xbf" + printed.encode()
    assert list(pd.read_csv("out.csv")) == next(csv.reader(printed.splitlines()))


def test_plain_ascii_and_a_data_set_for_weka_have_no_mark(cli):
    cli("predict", "page-types", "s/news", "-o", "out.csv"), cli("dataset", "s", "-o", "data.csv")
    assert Path("out.csv").read_bytes().startswith(b"page,")
    text = Path("data.csv").read_text(encoding="utf-8")
    assert "café" in text and "\ufeff" not in text
