import openpyxl
import pytest

import webkb_lab as lab
from webkb_lab.base.sheets import sheets_in


def read_rows(path):
    return sheets_in(path.read_bytes(), path.name)[0].rows


@pytest.mark.parametrize("separator", ",;\t|")
def test_any_csv_file_gives_its_cells(tmp_path, separator):
    rows = [["name", "price"], ["café", "007"]]
    text = "".join(f"{separator.join(row)}\r\n" for row in rows)
    (tmp_path / "a.csv").write_bytes(text.encode("utf-8-sig"))
    assert read_rows(tmp_path / "a.csv") == rows


def test_a_workbook_gives_the_sheet_that_lists_pages_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Codebook"])
    sheet = book.create_sheet("Pages")
    for row in [["file", "label"], ["a", "007"], ["b", 7], ["c", 1.5], ["d", "x"], ["e"]]:
        sheet.append(row)
    sheet.merge_cells("B5:B6")
    book.save(tmp_path / "a.xlsx")
    labels = [label for _, label in read_rows(tmp_path / "a.xlsx")]
    assert labels == ["label", "007", "7", "1.5", "x", "x"]


def test_a_damaged_workbook_is_refused(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(lab.InputError, match=r"a\.xlsx cannot be read as a workbook"):
        read_rows(tmp_path / "a.xlsx")
