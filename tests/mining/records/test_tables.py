"""Real tables: split cells, controls, icons, totals, heading rows and vast spans."""

import pytest

import webkb_lab as lab
from benchmarks.records import VAST_SPANS
from tests.mining.pages import columns, events, table, tidy


def plain(html):
    return lab.find_records(html)[0]


@pytest.mark.parametrize("header", ["<th colspan=2>Sales", "|Sales"])
def test_a_sign_in_its_own_cell_joins_its_number(header):
    html = table(f"Year|{header}", "2001|$|1,200", "2002|<td colspan=2>900", "2003||70")
    assert columns(plain(html)) == {
        "Year": ["2001", "2002", "2003"],
        "Sales": ["$ 1,200", "900", "70"],
    }
    assert (
        columns(tidy(html))["Sales"] == [e.values["Sales"] for e in events(html)] == [1200, 900, 70]
    )


def test_so_does_a_closing_bracket_but_not_a_column_of_currencies():
    html = table("Item|<th colspan=3>Net", "a|$|(350|)", "b||900|")
    assert columns(tidy(html)) == {"Item": ["a", "b"], "Net": [-350, 900], "currency": ["$", ""]}
    assert list(plain(table("Item|Unit|Net", "a|$|350", "b|€|900"))) == ["Item", "Unit", "Net"]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('<input value="4">', "4"), ("<input type=checkbox checked>", "yes"),
        ("<input type=checkbox>", "no"), ("<input type=hidden value=7>", ""),
        ("<select><option>S<option selected>M</select>", "M"), ("<select><option>S<option>M</select>", "S"),
        ('<img src=t.png alt="Yes">', "Yes"), ('<i class=tick title="Included"></i>', "Included"),
        ('<svg aria-label="No"><path/></svg>', "No"), ("<svg><title>No</title></svg>", "No"),
        ('<img src=f.png alt="Flag"> Peru', "Peru"), ('<p class="rating Three"></p>', "Three"),
    ],
)  # fmt: skip
def test_a_cell_has_the_value_that_it_shows(cell, shown):
    assert plain(table("Name|Value", f"a|{cell}", "b|x", "c|y"))["Value"][0] == shown


@pytest.mark.parametrize(
    "rows",
    [
        ["Shell|300|Netherlands", "Total|200|France", "Eni|90|Italy"],
        ["Shell|300", "Total|200", "Eni|90"],
        ["Shell|300", "BP|250", "Total|200"],
        ["Total|300|France", "BP|150|Britain", "Eni|90|Italy"],
        ["BP|100|Britain", "Eni|100|Italy", "Total|200|France", "OMV|50|Austria"],
    ],
)
def test_a_company_named_total_is_a_record(rows):
    found = plain(table("Company|Sales|Home"[: 18 if rows[0].count("|") > 1 else 13], *rows))
    assert (len(found), found.attrs["notes"]) == (len(rows), [])


@pytest.mark.parametrize("total", ["Total|900", "<b>Total</b>|200"], ids=["beyond the sum", "bold"])
def test_a_last_row_may_be_a_total_that_is_no_sum(total):
    assert len(plain(table("Company|Sales", "Shell|300", "BP|250", total))) == 2


def test_true_totals_are_counted_in_a_note(cli, write):
    html = table(
        "Item|Year|Sum",
        "a|2001|1",
        "b|2002|2",
        "Total||3",
        "c|2003|4",
        "d|2004|5",
        "Total||9",
        "Total||12",
    )
    page = write({"a.html": html}) / "a.html"
    for command in ("records", "timeline"):
        run = cli(command, page)
        assert "total rows, left out (3): “Total 3”, “Total 9”, “Total 12”" in run.err
        assert "Total" not in run.out


@pytest.mark.parametrize("row", ["<th colspan=3>{}", "<td colspan=3><b>{}</b>"])
def test_heading_rows_become_a_column(row):
    rows = [
        row.format("Starters"),
        "Soup|hot|$4",
        "Salad|cold|$5",
        row.format("Mains"),
        "Pie|hot|$9",
    ]
    for found in (plain(html := table("Dish|Served|Price", *rows)), tidy(html)):
        assert found["Dish"].tolist() == ["Soup", "Salad", "Pie"]
        assert found["group"].tolist() == ["Starters", "Starters", "Mains"]


@pytest.mark.parametrize("html", VAST_SPANS, ids=["one long cell", "many cells"])
def test_spans_that_repeat_too_much_are_refused(html):
    with pytest.raises(lab.InputError, match="rowspans repeat"):
        lab.find_records(html)
    with pytest.warns(lab.LabWarning, match="skipped, as a table's rowspans"):
        lab.timeline(html)


def test_one_row_under_its_headers():
    assert columns(plain(table("Name|Goals|Apps", "Kane|30|38"))) == {
        "Name": ["Kane"],
        "Goals": ["30"],
        "Apps": ["38"],
    }


def test_rows_that_are_hidden_or_do_not_fit_are_named():
    html = table("Home|Away|Score", "a|b|1", "c|d|2", "e|f|3", "g|h|4", "<td colspan=3>postponed")
    found = tidy(html.replace("<tr><td>c", "<tr hidden><td>c"))
    assert [note.items for note in found.attrs["notes"]] == [("postponed",), ("c d 2",)]
