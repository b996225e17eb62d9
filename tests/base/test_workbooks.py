from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.base import tables
from webkb_lab.base.tables import save_table

CUPS = "<table><tr><th>Cup<th>Year<tr><td>=1+1<td>2003<tr><td>Tea<td>2007<tr><td>Café<td>2009"


def rows_of(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "{=SUM(A1)}", "007", "http://a.example/", "@x", "a\nb"]
    table = pd.DataFrame(
        {"=text": texts, "n": [1.5, None, 3, 4, 5, 6], "big": 10**17 + 1, "ok": True}
    )
    save_table(table, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=text", *texts]
    ]
    assert rows_of(tmp_path / "t.xlsx")[1:3] == [
        ["=1+1", 1.5, str(10**17 + 1), True],
        ["{=SUM(A1)}", None, str(10**17 + 1), True],
    ]


def test_a_text_longer_than_a_cell_is_cut_with_a_mark_and_a_warning(tmp_path):
    with pytest.warns(lab.LabWarning, match="cut 2 texts"):
        save_table(
            pd.DataFrame({"a": ["x" * 32_767, "x" * 32_768, "😀" * 20_000]}), tmp_path / "t.xlsx"
        )
    whole, *cut = (row[0] for row in rows_of(tmp_path / "t.xlsx")[1:])
    assert len(whole) == 32_767
    assert all(
        text.endswith("[…cut]") and len(text.encode("utf-16-le")) <= 2 * 32_767 for text in cut
    )


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 3)
    with pytest.raises(lab.InputError, match="csv instead"):
        save_table(pd.DataFrame({"a": [1, 2, 3]}), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["extract", "predict", "records", "timeline"])
def test_each_command_writes_a_workbook(cli, write, tmp_path, command):
    model = [Path(__file__).parents[1] / "fixtures/models-1/svm.model"] * (command == "predict")
    page = write({"cups.html": CUPS}) / "cups.html"
    assert cli(command, *model, page, "-o", tmp_path / "out.xlsx").status == 0
    details = ["--details"] * (command in ("predict", "timeline"))
    printed = cli(command, *model, page, *details, "-o", tmp_path / "out.csv")
    expected, (headings, *rows) = pd.read_csv(tmp_path / "out.csv"), rows_of(tmp_path / "out.xlsx")
    assert (printed.status, headings, len(rows)) == (0, list(expected), len(expected))


@pytest.mark.parametrize("text", ["<r>a</r>", "<r>a & <b</r>"])
def test_text_that_looks_like_a_workbooks_own_markup_stays_text(tmp_path, text):
    save_table(pd.DataFrame({"a": [text]}), tmp_path / "t.xlsx")
    assert rows_of(tmp_path / "t.xlsx") == [["a"], [text]]
