"""Saving a sheet's cells into the file that it came from."""

import csv
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from webkb_lab.base.errors import InputError
from webkb_lab.base.sheets import Sheet, workbook_sheets

# What XML cannot hold, and what Excel would take for the escape of such a character.
_TO_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTHS = {"file": 40, "url": 30, "label": 18, "headline": 60}


def as_csv(sheet: Sheet) -> bytes:
    text = io.StringIO()
    for at, row in enumerate(sheet.rows):
        if at < sheet.start and "".join(row).startswith("sep="):
            text.write(f"sep={sheet.separator}\r\n")
        else:
            padding = [""] * (len(sheet.header) - len(row) if at > sheet.start and row else 0)
            csv.writer(text, delimiter=sheet.separator).writerow([*row, *padding])
    # Without the mark, Excel would not read it as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def blank_workbook(sheet: Sheet) -> bytes:
    """Its columns are formatted as text, so that Excel leaves a typed 007 or 1-2 as it is."""
    from xlsxwriter import Workbook

    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        page, as_text = book.add_worksheet(sheet.title), book.add_format({"num_format": "@"})
        page.write_row(0, 0, sheet.header, book.add_format({"bold": True}))
        page.freeze_panes(1, 0)
        for at, name in enumerate(sheet.header):
            page.set_column(at, at, _WIDTHS.get(name, 12), as_text)
    return content.getvalue()


def into_workbook(sheet: Sheet, content: bytes, name: str) -> bytes:
    """The workbook with those cells set that differ, and all else as it was.

    A library that loads and saves a whole workbook drops shapes and the values of formulas.
    """
    from lxml import etree

    if b"xl/workbook.xml" not in content:
        raise InputError(f"{name} is a workbook of another kind; save it as .xlsx")
    before = next(old for old in workbook_sheets(content, name) if old.title == sheet.title)
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        book, links = (
            etree.fromstring(old.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        (link,) = book.xpath(
            "*/*[local-name()='sheet'][@name=$t]/@*[local-name()='id']", t=sheet.title
        )
        (target,) = links.xpath("*[@Id=$link]/@Target", link=link)
        part = posixpath.normpath(posixpath.join("/xl", target))[1:]
        _set_cells(tree := etree.fromstring(old.read(part)), before, sheet, name)
        changed = etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
            for member in old.namelist():
                new.writestr(member, changed if member == part else old.read(member))
    return packed.getvalue()


def _set_cells(tree: Any, before: Sheet, after: Sheet, name: str) -> None:
    from xlsxwriter.utility import xl_rowcol_to_cell

    space, data = tree.tag.removesuffix("worksheet"), tree.find("{*}sheetData")
    rows = _by_place(data)
    for row, column, text in _differences(before.rows, after.rows):
        line = _child(data, rows, row, f"{space}row", str(row + 1))
        line.attrib.pop("spans", None)
        address = xl_rowcol_to_cell(row, column)
        cell = _child(line, _by_place(line), column, f"{space}c", address)
        if cell.find("{*}f") is not None:
            raise InputError(f"{name} has a formula in {address}; clear that cell")
        styles = tree.xpath("*/*[@min<=$n and @max>=$n]/@style", n=column + 1)
        cell.attrib.update({"t": "inlineStr", "s": cell.get("s", styles[0] if styles else "0")})
        cell[:] = [string := cell.makeelement(f"{space}is")]
        string.append(cell.makeelement(f"{space}t"))
        string[0].set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        string[0].text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if not text:
            del cell[:], cell.attrib["t"]
    for size in tree.findall("{*}dimension"):
        size.set("ref", f"A1:{xl_rowcol_to_cell(max(rows), max(map(len, after.rows)) - 1)}")


def _differences(old: list[list[str]], new: list[list[str]]) -> Iterator[tuple[int, int, str]]:
    for row, (olds, news) in enumerate(zip_longest(old, new, fillvalue=[""])):
        for column, (was, text) in enumerate(zip_longest(olds, news, fillvalue="")):
            if was != text:
                yield row, column, text


def _by_place(parent: Any) -> dict[int, Any]:
    """A sheet's rows or a row's cells. One without an address follows the one before it."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    found, at = {}, -1
    for child in parent:
        if address := child.get("r"):
            at = int(address) - 1 if address.isdecimal() else xl_cell_to_rowcol(address)[1]
        else:
            at += 1
        found[at] = child
    return found


def _child(parent: Any, children: dict[int, Any], at: int, tag: str, address: str) -> Any:
    if at not in children:
        children[at] = parent.makeelement(tag, r=address)
        parent.insert(sum(place < at for place in children), children[at])
    return children[at]
