import pandas as pd
import pytest

import webkb_lab as lab
from tests.corpus.formats.test_warc_records import HOME, record
from webkb_lab.corpus.extract import Wanted, with_fields

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.filterwarnings("ignore:skipped")]


@pytest.mark.parametrize("with_labels", [False, True])
def test_captures_folders_and_labels_equal_the_serial_ones(dask, write, tmp_path, with_labels):
    files = {
        f"2024-0{month}/{copy}.warc": record(HOME, b"<p>%d" % month, Date=f"2024-0{month}-01")
        for month in (1, 2, 3)
        for copy in "ab"
    }
    heap = write(files | {"2024-01/z.html": f"<a href={HOME}>home</a>"}, "heap")
    text = f"file,label,fetched,drawn\n{HOME},x\n{HOME},y,2024-02-01,random\nheap/2024-01/z.html,z"
    labels = write({"l.csv": text}, ".") / "l.csv" if with_labels else None
    with lab.Cluster(dask.address) as cluster:
        assert cluster.extract(heap, tmp_path / "out.parquet", labels=labels) == 4
    serial = with_fields(heap, labels, Wanted())
    pd.testing.assert_frame_equal(lab.load(tmp_path / "out.parquet"), serial, check_like=True)
    assert serial["label"].dropna().tolist() == (list("xzyx") if with_labels else [])


@pytest.mark.filterwarnings("ignore:the table's language")
@pytest.mark.parametrize("source", ["labels.csv", "texts.csv", "."])
def test_a_users_own_columns_equal_the_serial_ones(dask, write, tmp_path, source):
    listed = "file,label,year,language\na.html,x,2020,Elvish\nb.html,y,2021,Dwarvish"
    files = {"a.html": "<p>one", "b.html": "<p>two", "labels.csv": listed}
    path = write(files | {"texts.csv": listed.replace("file", "text")}, "heap") / source
    with lab.Cluster(dask.address) as cluster:
        cluster.extract(path, tmp_path / "out.parquet", main=True)
    found = lab.load(tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(
        found, with_fields(path, None, Wanted(main=True)), check_like=True, check_dtype=False
    )
    assert found[["year", "own language"]].values.tolist() == [[2020, "Elvish"], [2021, "Dwarvish"]]
