"""One bad page among several costs only its own rows."""

import pytest

import webkb_lab as lab

GOOD = "<table><tr><th>Cup<th>Year<tr><td>First<td>2003<tr><td>Second<td>2007<tr><td>Third<td>2009"
BAD = {
    "empty.html": "",
    "picture.html": b"\x89PNG\r\n\x1a\n" + bytes(99),
    "spans.html": "<table>" + "<tr><td colspan=1000 rowspan=60000>a" * 3000,
    "cut.zip": b"PK\x03\x04",
}


@pytest.mark.parametrize("command", ["records", "timeline"])
@pytest.mark.parametrize("bad", [*BAD, "missing.html", "a URL"])
def test_the_good_pages_rows_and_a_warning(cli, write, server, monkeypatch, command, bad):
    monkeypatch.chdir(write(BAD | {"good.html": GOOD}))
    bad = f"{server.url}/gone" if bad == "a URL" else bad
    alone = cli(command, "good.html").out
    for pages in [("good.html", bad), (bad, "good.html")]:
        ran = cli(command, *pages)
        assert (ran.status, ran.out) == (0, alone) and "Second" in alone
        assert [bad in line for line in ran.err.splitlines() if "warning: " in line] == [True]


def test_only_bad_pages_are_an_error(write):
    folder = write(BAD)
    with pytest.raises(lab.InputError, match=r"empty\.html"):
        lab.find_records([folder / "empty.html", folder / "picture.html"])


def test_a_record_that_lies_in_another_is_not_given_twice():
    inner = "<h3>Fees</h3><p>They rose in 2004.<h3>Rooms</h3><p>Two opened in 2005."
    html = f"<h3>Rules</h3><b>{inner}</b><h3>Staff</h3><p>Two came in 2006.<h3>Talks</h3><p>Began in 2007."
    assert " ".join(lab.timeline(html).events["text"]).count("Rooms") == 1
    for found in lab.find_records(html):
        assert found.to_csv().count("They rose") <= 1


@pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
@pytest.mark.parametrize("width", range(1, 6))
def test_a_cell_that_spans_from_far_above_is_tidied(width):
    rows = "<tr>".join(f"<td>{name} saw" + "<td>new" * width for name in ("Band", "Bow", "Hand"))
    html = f"<table><tr><td rowspan=3>Tools for wood{rows}</table>"
    assert len(lab.find_records(html, tidy=True)[0]) == 3
