"""A person's labels are never lost, overruled or misread."""

import csv
import io
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.labelling.label_file import LabelFile

pytestmark = pytest.mark.filterwarnings("error::webkb_lab.LabWarning")
FIXTURES = Path(__file__).parents[1] / "fixtures"


def cells(pages, column="label"):
    return pages[column].fillna("").tolist()


@pytest.fixture
def heap(write):
    return write({f"{name}.html": f"<p>{name}" for name in "abcd"}, "heap")


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    """Typed rows as a file of either kind, beside the heap."""

    def save(text):
        path = tmp_path / f"codes.{request.param}"
        if request.param == "csv":
            path.write_text(text, encoding="utf-8")
        else:
            book = openpyxl.Workbook()
            for row in csv.reader(io.StringIO(text)):
                book.active.append(row)
            book.save(path)
        return path

    return save


@pytest.fixture(params=["manifest", "labels", "label file"])
def read(request, heap, saved):
    """The labels of the heap's first pages, by each way in."""

    def labels(header, *rows):
        lines = [f"heap/{name}.html,{row}" for name, row in zip("abcd", rows, strict=False)]
        path = saved("\n".join([header, *lines]))
        if request.param == "label file":
            return cells(LabelFile(path, lab.load(heap)).labelled())[: len(rows)]
        pages = lab.load(path) if request.param == "manifest" else lab.load(heap, labels=path)
        return cells(pages)[: len(rows)]

    return labels


@pytest.mark.parametrize("heading", ["Labels", "type", " Class: ", "CATEGORIES"])
def test_other_headings_of_the_labels_are_read(read, heading):
    assert read(f"file,{heading}", "NA", "007", "-1", "C++") == ["NA", "007", "-1", "C++"]


@pytest.mark.parametrize(
    ("header", "rows", "cause"),
    [
        ("file,Gattung", ["x", "y", "x", "y"], "column 'Gattung'"),
        ("file,label,type", [",x", ","], "column 'type'"),
        ("file,label,", ["x,", ",x"], "column 3"),
        ("file,label,round,mine", [",1,x", ",1,y", ",1,x"], "column 'mine'"),
        ("file,label,label", ["x,", ",y"], "two columns headed 'label'"),
    ],
)
def test_labels_in_a_column_that_is_not_read_are_an_error(read, header, rows, cause):
    with pytest.raises(lab.InputError, match=cause):
        read(header, *rows)


@pytest.mark.parametrize("label", ["?", "-", "—", "course?", "Course.", "(course)", "#N/A", "n/a"])
def test_a_doubtful_label_is_an_error_that_names_its_rows(read, label):
    with pytest.raises(lab.InputError, match=r"in (line|row) 3, .* in (line|row) 5;"):
        read("file,label", "course", label, "misc.", label)


def test_labels_that_differ_in_case_or_spaces_are_one_class(read):
    with pytest.warns(lab.LabWarning, match="'Home page' is read as 'home page'"):
        found = read("file,label", "Home page", "home  page", "home\xa0page\u200b", "A-")
    assert found == ["home page"] * 3 + ["A-"]


def test_folders_and_tables_that_differ_in_case_are_one_class(write):
    folder = write({"News/x/a.html": "a", "news/x/b.html": "b", "news/y/c.html": "c"})
    table = pd.DataFrame({"html": list("abc"), "label": ["News", "news", "news"]})
    with pytest.warns(lab.LabWarning, match="its usual spelling"):
        assert cells(lab.load(table)) == ["news"] * 3
        assert cells(lab.load(folder, hierarchy=True)) == ["news/x", "news/x", "news/y"]


@pytest.mark.parametrize("again", ["heap/a.html,", "a.html,", "./heap/A.HTML,http://a.example/"])
def test_two_labels_for_one_page_are_an_error_that_names_the_rows(heap, saved, again):
    path = saved(f"file,url,label\nheap/a.html,,x\nheap/b.html,,x\n{again},y")
    with pytest.raises(lab.InputError, match=r"both 'x' and 'y', in \w+ 2 and \w+ 4"):
        lab.load(heap, labels=path)


def test_a_workbooks_numbers_are_labels_and_only_one_sheet_may_have_labels(heap, tmp_path):
    book = openpyxl.Workbook()
    for row in [["My codes"], [], ["file", "label"], ["a.html", 1], ["b.html", "1"], ["c.html", 0]]:
        book.active.append(row)
    book.save(heap / "labels.xlsx")
    with pytest.warns(lab.LabWarning, match="labels.xlsx does not list it"):
        assert cells(lab.load(heap)) == ["1", "1", "0"]
    book.copy_worksheet(book.active)
    book.save(heap / "labels.xlsx")
    with pytest.raises(lab.InputError, match="sheets 'Sheet', 'Sheet Copy'"):
        lab.load(heap)


@pytest.mark.parametrize("kind", ["folder", "zip", "parquet"])
@pytest.mark.parametrize(
    ("place", "file"),
    [
        ("codes.csv", "heap/sub/a.html"),
        ("codes.csv", "sub/a.html"),
        ("notes/codes.csv", "..\\heap\\sub\\a.html"),
        ("codes.csv", "C:\\Users\\me\\heap\\sub\\a.html"),
    ],
)
def test_a_file_is_relative_to_the_manifest_or_to_the_corpus(write, cli, kind, place, file):
    source = write({"a.html": "top", "sub/a.html": "below"}, "heap")
    path = write({place: f"file,label\n{file},x"}, ".") / place
    if kind == "zip":
        source = shutil.make_archive(source, "zip", source)
    if kind == "parquet":
        cli("extract", source, "-o", source := source.with_suffix(".parquet"))
    with pytest.warns(lab.LabWarning, match=r"none of the pages' own classes \(sub\)"):
        assert cells(lab.load(source, labels=path)) == ["", "x"]


def test_labels_of_another_folders_pages_are_not_taken(write):
    root = write({"train/1.html": "a", "test/1.html": "b", "l.csv": "file,label\ntrain/1.html,x"})
    with pytest.raises(lab.InputError, match=r"none of the pages, but others such as train/1\.h"):
        lab.load(root / "test", labels=root / "l.csv")


def test_the_labels_file_of_release_0_1(tmp_path):
    pages = shutil.copytree(FIXTURES / "pages", tmp_path / "heap")
    (pages / "labels.csv").unlink()
    found = lab.load(pages, labels=FIXTURES / "labels-0.1.csv")[:6]
    assert cells(found) == ["recipe"] * 3 + ["", "recipe", ""]
    assert cells(found, "drawn") == ["suggested"] * 4 + ["random", ""]


def test_drawn_is_a_column_if_the_file_has_it(heap, saved):
    path = saved("file,label,drawn\nheap/a.html,x,Random\nheap/b.html,,suggested\nheap/c.html,y,")
    for pages in (lab.load(path), lab.load(heap, labels=path)[:3]):
        assert cells(pages, "drawn") == ["random", "suggested", ""]
    with pytest.raises(lab.InputError, match="2 has 'by lot' in `drawn`"):
        lab.load(heap, labels=saved("file,label,drawn\na.html,x,by lot"))
    assert "drawn" not in lab.load(heap, labels=saved("file,label\na.html,x"))


def test_a_models_guesses_do_not_pass_for_labels(heap, saved):
    path = saved(
        "page,label,predicted,confidence,review,trained_on,confirmed\n"
        "a.html,x,x,0.9,false,TRUE,\nb.html,x,y,0.6,true,false,\n"
        "c.html,y,y,0.7,true,false,x\nd.html,y,y,0.99,false,false,\n"
    )
    with pytest.warns(lab.LabWarning, match="not using 1 label that a model may have guessed"):
        pages = lab.load(heap, labels=path)
    assert cells(pages) == ["x", "x", "y", ""]
    assert cells(pages, "drawn") == ["suggested"] * 3 + [""]
    with pytest.raises(lab.InputError, match="holds a model's answers"):
        LabelFile(path, pages)


def test_without_the_models_own_answers_no_correction_can_be_told(heap, saved):
    with pytest.raises(lab.InputError, match="cannot be told from a model's guesses"):
        lab.load(heap, labels=saved("page,label,confidence\na.html,x,0.93"))
    assert cells(lab.load(heap, labels=saved("page,label,confidence\na.html,x,high")))[0] == "x"


@pytest.mark.parametrize(
    "folders",
    [
        ("2024-01", "2024-02"),
        ("crawl_20240131", "crawl_20240229"),
        ("01.2024", "02.2024"),
        ("February 2024", "Jan 2024"),
        ("2024-Q1", "2024-Q2"),
    ],
)
def test_dates_are_no_classes_unless_they_are_named(write, folders):
    pages = lab.load(write({f"{folder}/a.html": folder for folder in folders}))
    assert cells(pages) == ["", ""] and cells(pages, "folder") == list(folders)
    with pytest.raises(lab.InputError, match="not taken for classes, since they are dates"):
        lab.train(pages)
    assert cells(lab.select(pages, folders)) == list(folders)


@pytest.mark.parametrize("folders", [("1", "2"), ("2023", "2024"), ("a-2024-01", "b-2024-01")])
def test_other_numbered_folders_are_classes(write, folders):
    files = {f"{folder}/a.html": folder for folder in folders} | {"index.html": "index"}
    assert cells(lab.load(write(files))) == [*folders, ""]


def test_folders_beside_many_loose_pages_are_classes_only_if_the_labels_say_so(write, cli, saved):
    files = {f"{n}.html": "loose" for n in range(90)} | {"inbox/a.html": "a", "old/b.html": "b"}
    done = cli("train", folder := write(files), "-o", folder.parent / "m")
    assert done.status and "inbox, old are not taken for classes, since 90 pages lie" in done.err
    pages = lab.load(folder, labels=saved("file,label\n0.html,old\n1.html,new"))
    assert cells(pages)[-2:] == ["", "old"]


def test_a_file_adds_to_the_classes_of_some_pages_and_replaces_those_of_all(write, saved):
    folder = write({"news/a.html": "a", "shop/b.html": "b"})
    path = saved("file,label\nshop/b.html,news")
    with pytest.warns(lab.LabWarning, match="leaves 1 page without one"):
        assert cells(lab.load(folder, labels=path)) == ["", "news"]
    write({"c.html": "c"})
    assert cells(lab.load(folder, labels=path)) == ["", "news", "news"]


def test_labels_are_not_lost_to_a_second_file_a_second_column_or_a_foreign_true(cli, write):
    pages = write({"a.html": "<p>one", "b.html": "<p>two"})
    files = {
        "two.csv": "file,label,category\na.html,news,\nb.html,,shop\n",
        "swedish.csv": "page,label,predicted,trained_on\na.html,news,news,SANT\n",
    }
    two, swedish = (write(files, "lists") / name for name in files)
    assert "its column 'category'" in cli("evaluate", pages, "--labels", two).err
    assert "'SANT' in `trained_on`" in cli("evaluate", pages, "--labels", swedish).err
    assert "takes one file" in cli("evaluate", pages, "--labels", two, f"--labels={swedish}").err


def labelled_so(labels):
    texts = pd.DataFrame({"id": range(len(labels)), "text": "fox"})
    return lab.load(texts, labels=texts[["id"]].assign(label=labels))["label"].tolist()


def test_a_code_that_pandas_wrote_as_a_float_is_that_code():
    with pytest.warns(lab.LabWarning, match="'1.0' is read as '1'"):
        assert labelled_so(["1", "1", "1.0", "1.5"]) == ["1", "1", "1", "1.5"]


def test_codes_parted_by_spaces_are_refused_but_names_of_two_words_are_not():
    with pytest.raises(lab.InputError, match=r"'art sport'.*part several by ;"):
        labelled_so(["art", "sport", "news", "art sport", "news art"])
    names = ["art", "sport", "news", "art news", "sport news"]
    assert labelled_so(names) == names
