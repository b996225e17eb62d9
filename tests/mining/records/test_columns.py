"""Real tables, and the names, types and addresses of columns."""

import pytest

import webkb_lab as lab


def first(page, **options):
    return lab.find_records(page, **options)[0]


def rows(page):
    return first(page).to_numpy().tolist()


def test_cells_keep_their_text_and_columns_get_a_type():
    table = first(
        "<table><tr><th>Code<th>Share<th>Note<th>Price<th>Day<th>Year<th>Runs<th>Site"
        "<tr><td>007<td>1,5<td>NA<td>€ 3,20<td>3 May 2004<td>1971<td>1971<td>www.a.example"
        "<tr><td>010<td>2,25<td>null<td>€ 12<td>2004-06-01<td>1985<td>2003<td>www.b.example"
    )
    assert table.iloc[0].tolist()[:5] == ["007", "1,5", "NA", "€ 3,20", "3 May 2004"]
    assert table.attrs["types"] == {
        "Code": "number", "Share": "number", "Note": "text", "Price": "money",
        "Day": "date", "Year": "date", "Runs": "number", "Site": "link",
    }  # fmt: skip


def test_spans_are_laid_out_as_a_browser_does():
    table = first(
        '<table><tr><th rowspan="2">Team<th colspan="2;">Goals<tr><th>For<th>Against'
        '<tr><td rowspan="2">Ajax<td>3<td>1<tr><td>2<td>0'
        '<tr><td>Brest<td colspan="2">postponed<tr><td colspan="x">Cork<td>1<td>1'
    )
    assert list(table) == ["Team", "Goals For", "Goals Against"]
    assert table.to_numpy().tolist() == [
        ["Ajax", "3", "1"], ["Ajax", "2", "0"], ["Brest", "postponed", ""], ["Cork", "1", "1"],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("<thead>{}</thead>", [["a", "1"], ["b", "2"]]),
        ("{}", [["Name", "a", "1"], ["b", "2", ""]]),
    ],
)
def test_a_rowspan_ends_with_its_section(head, expected):
    header = head.format('<tr><th rowspan="2">Name<th>Score</tr>')
    assert rows(f"<table>{header}<tr><td>a<td>1<tr><td>b<td>2") == expected


@pytest.mark.parametrize(
    "header",
    [
        "<thead><tr><td>Name<td>Score</thead>",
        "<tr><th>Name<th>Score",
        "<tr><td><b>Name</b><td><b>Score</b>",
        "<tr><td>Name<td>Score",
        '<tr><td colspan="2">Results<tr><th>Name<th>Score',
    ],
)
@pytest.mark.parametrize("total", ["<tr><td>Total:<td>6", "<tfoot><tr><td>All<td>6</tfoot>"])
def test_header_and_total_rows_are_no_records(header, total):
    body = f"<tr><td>Ann<td>1<tr><td>Total Recall<td>2<tr><th>Name<th>Score<tr><td>Cy<td>3{total}"
    table = first(f"<table>{header}{body}")
    assert table.to_dict("list") == {
        "Name": ["Ann", "Total Recall", "Cy"],
        "Score": ["1", "2", "3"],
    }


def test_a_vast_span_is_refused():
    with pytest.raises(lab.InputError, match="limit"):
        lab.find_records("<table>" + f"<tr>{'<td colspan=1000>x' * 100}" * 100)


def test_names_come_from_itemprop_classes_and_labels_and_addresses_are_absolute():
    page = "".join(
        f'<div class="book"><a href="b/{n}"><img src="data:," data-src="/{n}.png"></a>'
        f'<h2 class="text-lg" itemprop="name"><a href="b/{n}">Book {"I" * n}</a></h2>'
        f'<p class="bold book__author">Writer {"X" * n}</p><p><b>Pages:</b> <span>{n}00</span></p>'
        '<a href="javascript:buy()">Buy</a></div>'
        for n in (1, 2, 3)
    )
    row = first(page, url="https://shop.example/list/").iloc[0].to_dict()
    assert (row["name"], row["author"], row["Pages"]) == ("Book I", "Writer X", "100")
    assert row["name link"] == "https://shop.example/list/b/1"
    assert row["image"] == "https://shop.example/1.png"
    assert "javascript" not in str(row)


def test_a_base_tag_wins_over_the_pages_address():
    page = '<base href="/a/"><ul>' + "".join(f'<li><a href="{n}">Item {n}</a>' for n in range(3))
    assert first(page, url="http://x.example/b/")["link"][0] == "http://x.example/a/0"


def test_a_missing_field_leaves_a_gap_and_shifts_nothing():
    sale = '<span class="sale">On sale</span>'
    page = "".join(
        f'<li><span class="name">Tool {n}</span>{sale * (n % 2)}<span class="price">${n}</span>'
        for n in range(4)
    )
    assert first(f"<ul>{page}").to_dict("list") == {
        "name": ["Tool 0", "Tool 1", "Tool 2", "Tool 3"],
        "sale": ["", "On sale", "", "On sale"],
        "price": ["$0", "$1", "$2", "$3"],
    }


def test_a_word_that_a_tag_cuts_stays_whole():
    page = "".join(f"<li><b>{word[0]}</b>{word[1:]}" for word in ("Course", "Staff", "Project"))
    assert rows(f"<ul>{page}") == [["Course"], ["Staff"], ["Project"]]
