"""The file that `suggest` writes, as people fill it in."""

import csv
import io
import shutil
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.base.sheets import sheets_in
from webkb_lab.labelling.label_file import LabelFile

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
HEADLINES = ["Plain", "Café, and more", 'A "quoted" one', "Cut; in two"]


def read_rows(path):
    return sheets_in(path.read_bytes(), path.name)[0].rows


@pytest.fixture
def pages(write):
    return lab.load(write({f"{name}.html": f"<p>{name}" for name in "abcde"}, "heap"))


@pytest.mark.parametrize("heading", [None, "", "Label"])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_excel_that_separates_by_semicolons(pages, tmp_path, heading, kind):
    """It shows each row in column A, and the labels are typed in the next free cell."""
    asked = {at: {"headline": text, "round": "1"} for at, text in enumerate(HEADLINES)}
    LabelFile(path := tmp_path / "l.csv", pages).update(asked)
    assert path.read_bytes().startswith(b"\xef\xbb\xbffile,")
    header, *rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=";")
    labels = ["x", "007", "", "y"]
    rows = [[*row, label] for row, label in zip(rows, labels, strict=True)]
    rows.insert(0, header if heading is None else [*header, heading])
    if kind == "csv":
        with path.open("w", encoding="cp1252", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    else:
        with xlsxwriter.Workbook(path := tmp_path / "l.xlsx") as book:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)

    assert lab.load(path)["label"].fillna("").tolist() == labels
    LabelFile(path, pages).update({4: {"label": "z"}})
    after = (
        pd.read_csv(path, sep=";", dtype=str)
        if kind == "csv"
        else pd.read_excel(path, engine="openpyxl")
    )
    assert after["label"].fillna("").tolist() == [*labels, "z"]
    assert after["headline"].tolist()[:4] == HEADLINES


def test_labels_typed_between_the_commas_in_column_a(pages, tmp_path):
    text = 'file,label,headline\na.html,x,Plain\n"b.html,y,""One, two"""\n'
    (tmp_path / "l.csv").write_text(text, encoding="utf-8")
    assert LabelFile(tmp_path / "l.csv", pages).column("label").tolist()[:2] == ["x", "y"]


def test_adding_to_a_workbook_changes_nothing_of_a_persons(pages, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "l.xlsx") as book:
        book.add_worksheet("Codebook").insert_textbox("A1", "Read me")
        sheet, yellow = book.add_worksheet("Mine"), book.add_format({"bg_color": "yellow"})
        sheet.write_row("B2", ["Label", "file", "notes"], yellow)
        sheet.write_row("B3", ["007", "heap/a.html", 1.5])
        sheet.write_formula("B4", "=1+1", yellow, 2)
        sheet.write_row("C4", ["heap/b.html", None, "under no heading"])
        sheet.write_blank("B5", None, yellow)
        sheet.write_blank("B9", None, yellow)
        sheet.write_comment("B3", "Sure?")
        sheet.data_validation("B3:B99", {"validate": "list", "source": ["007", "2"]})
    before = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    LabelFile(path, pages).update({2: {"label": "=x", "round": "1"}, 3: {"round": "1"}})

    with zipfile.ZipFile(path) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    sheet = openpyxl.load_workbook(path)["Mine"]
    assert [row[1:] for row in sheet.values][1:6] == [
        ("Label", "file", "notes", None, "inside", "round"),
        ("007", "heap/a.html", 1.5, None, None, None),
        ("=1+1", "heap/b.html", None, "under no heading", None, None),
        ("=x", "c.html", None, None, "heap", "1"),
        (None, "d.html", None, None, "heap", "1"),
    ]
    assert sheet["B5"].data_type == "s" and sheet["B5"].fill.fgColor.rgb == "FFFFFF00"
    assert sheet["B3"].comment.text == "Sure?" and sheet.data_validations.count == 1
    labels = lab.load(path).set_index("page")["label"].dropna().to_dict()
    assert labels == {"heap/a.html": "007", "heap/b.html": "2", "c.html": "=x"}
    with pytest.raises(lab.InputError, match="formula in B4"):
        LabelFile(path, pages).update({1: {"label": "y"}})


@given(st.text(st.characters(codec="utf-8")) | st.sampled_from(["<r>a</r>", "_x0041_", "007"]))
def test_any_text_stays_as_it_is_in_a_workbook(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("book") / "l.xlsx"
    LabelFile(path, pd.DataFrame({"page": ["a.html"]})).update({0: {"headline": text}})
    assert read_rows(path)[1] == ["a.html", "", "", text]


def test_a_label_that_could_not_be_read_again_is_not_saved(pages, tmp_path):
    with pytest.raises(lab.InputError, match="name no class"):
        LabelFile(tmp_path / "l.csv", pages).update({0: {"label": "news?"}})
    assert not (tmp_path / "l.csv").exists()


def test_a_file_that_names_pages_from_the_heap_goes_on_so(pages, tmp_path):
    (tmp_path / "l.csv").write_text("file,label\na.html,x\n", encoding="utf-8")
    LabelFile(tmp_path / "l.csv", pages).update({1: {"label": "y"}})
    assert read_rows(tmp_path / "l.csv")[1:] == [["a.html", "x"], ["b.html", "y"]]


@pytest.mark.parametrize("name", ["l.csv", "notes/l.xlsx"])
@pytest.mark.parametrize("kind", ["folder", "zip"])
@pytest.mark.parametrize("folders", [("2024-01", "2024-02"), ("anna", "ben")])
def test_rounds_on_a_heap_in_folders_give_a_manifest(cli, write, sample, name, kind, folders):
    files = {f"{folders[n % 2]}/{n}.html": html for n, html in enumerate(sample["html"][::25])}
    heap = write(files, "heap")
    path = heap.parent / name
    heap = heap if kind == "folder" else shutil.make_archive(heap, "zip", heap)
    assert "4 pages to label, after 0 labels" in cli("suggest", heap, "-n", 4, "-o", path).err
    table = pd.read_csv(path) if name == "l.csv" else pd.read_excel(path, engine="openpyxl")
    table["label"] = ["x", "y", "x", None]
    (table.to_csv if name == "l.csv" else table.to_excel)(path, index=False)
    assert "2 pages to label, after 3 labels" in cli("suggest", heap, "-n", 2, "-o", path).err

    listed, whole = lab.load(path), lab.load(heap, labels=path)
    columns = ["html", "label", "drawn"]
    assert listed["drawn"].tolist() == ["suggested"] * 6 and whole["label"].count() == 3
    assert len(listed[columns].merge(whole[columns])) == 6


def test_a_new_workbooks_cells_are_formatted_as_text(pages, tmp_path):
    LabelFile(tmp_path / "l.xlsx", pages).update({0: {"round": "1"}})
    assert (
        openpyxl.load_workbook(tmp_path / "l.xlsx").active.column_dimensions["C"].number_format
        == "@"
    )
