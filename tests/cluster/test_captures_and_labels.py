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
