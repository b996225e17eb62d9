import io
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import psutil
import pytest

import webkb_lab as lab
from tests.cluster.conftest import wait_until
from webkb_lab.cluster import workers
from webkb_lab.corpus.extract import Wanted, with_fields

pytestmark = pytest.mark.xdist_group("cluster")


def assert_same_as_serial(extracted, source):
    serial = with_fields(source, None, Wanted())
    pd.testing.assert_frame_equal(lab.load(extracted), serial, check_like=True)
    assert serial["anchors"].str.len().sum() > 0


@pytest.fixture(scope="module")
def extracted(dask, copies, tmp_path_factory):
    path = tmp_path_factory.mktemp("out") / "pages.parquet"
    with lab.Cluster(dask.address) as cluster:
        assert cluster.extract(copies, path) == 2400
    return path


def test_fields_equal_the_serial_ones_row_for_row(extracted, copies):
    assert len(list(extracted.glob("part-*"))) > 2
    assert_same_as_serial(extracted, copies)
    assert len(pd.read_parquet(extracted)) == 2400


@pytest.mark.parametrize("flags", [[], ["--main"]])
def test_json_lines_equal_the_serial_ones(cli, dask, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    serial = cli("extract", "sample", *flags).out
    assert cli("extract", "sample", *flags, "--scheduler", dask.address).out == serial
    assert ('"main_text"' in serial) == bool(flags)
    assert not list(tmp_path.iterdir())


@pytest.mark.data
@pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
def test_warc_shards_and_legacy_encodings(dask, data, tmp_path):
    shutil.unpack_archive(data / "formats.tar.gz", tmp_path / "in", filter="data")
    with lab.Cluster(dask.address) as cluster:
        cluster.extract(tmp_path / "in", tmp_path / "out.parquet")
    serial = with_fields(tmp_path / "in", None, Wanted())
    pd.testing.assert_frame_equal(lab.load(tmp_path / "out.parquet"), serial, check_like=True)


@pytest.mark.parametrize("model", ["hierarchical-svm", "best", "multinomial-nb"])
def test_training_and_prediction_equal_the_serial_ones(cli, dask, extracted, tmp_path, model):
    tables = []
    for where in ([], ["--scheduler", dask.address]):
        how = ["--model", model, "--hierarchy", "--classes", "course,project", "-o", tmp_path / "m"]
        how += ["--per-class", 40] if model != "multinomial-nb" else []
        assert cli("train", extracted, *how, *where).status == 0
        tables.append(
            pd.read_csv(io.StringIO(cli("predict", tmp_path / "m", extracted, *where).out))
        )
    pd.testing.assert_frame_equal(*tables, atol=1e-3)
    assert tables[0]["label"].nunique() == 6


def test_a_worker_is_killed_midway(own_dask, copies, tmp_path, until):
    dask = own_dask(2)
    with lab.Cluster(dask.address) as cluster, ThreadPoolExecutor() as pool:
        run = pool.submit(cluster.extract, copies, tmp_path / "out.parquet")
        until(lambda: run.done() or any(tmp_path.glob(".*/fields/*.arrow")))
        assert not run.done()
        dask.workers[0].kill()
        run.result()
    assert len(dask.client.nthreads()) == 1
    assert_same_as_serial(tmp_path / "out.parquet", copies)


@pytest.mark.parametrize("model", ["best", "hierarchical-svm"])
def test_training_outlives_the_worker_that_holds_its_labels(own_dask, sample, monkeypatch, model):
    dask, share, pages = own_dask(2), workers.Workers.share, sample[::4]

    def share_and_kill(self, value):
        future = share(self, value)
        wait_until(future.done)
        if len(pids := dask.client.run(os.getpid)) == 2:
            # Dask drops the copies that no task waits for.
            dask.client.amm.run_once()
            holder = pids[self.client.who_has([future])[future.key][0]]
            next(worker for worker in dask.workers if worker.pid == holder).kill()
            wait_until(lambda: len(dask.client.nthreads()) == 1)
        return future

    monkeypatch.setattr(workers.Workers, "share", share_and_kill)
    with lab.Cluster(dask.address) as cluster:
        trained = cluster.train(pages, model)
    assert len(dask.client.nthreads()) == 1
    serial = lab.train(pages, model).predict(sample)
    pd.testing.assert_frame_equal(trained.predict(sample), serial, atol=1e-3)


def test_a_local_cluster_has_a_worker_for_each_core_that_it_may_use():
    program = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "from webkb_lab.cluster.workers import connect\n"
        "with connect('local') as workers: print(workers.count)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], timeout=200) == b"1\n"


def test_the_scheduler_dies_midway(own_dask, copies, tmp_path, until):
    dask = own_dask(1)
    with lab.Cluster(dask.address) as cluster, ThreadPoolExecutor() as pool:
        run = pool.submit(cluster.extract, copies, tmp_path / "out.parquet")
        until(lambda: run.done() or any(tmp_path.glob(".*/staged/*.arrow")))
        dask.scheduler.kill()
        with pytest.raises(lab.InputError, match="run the command again"):
            run.result()
    assert not (tmp_path / "out.parquet").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_output(dask, copies, tmp_path, until, stop):
    arguments = ["extract", copies, "-o", tmp_path / "out.parquet", "--scheduler", dask.address]
    # A background job ignores SIGINT, and so would its children.
    heed = partial(signal.signal, stop, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, "-m", "webkb_lab", *arguments], preexec_fn=heed) as run:
        until(lambda: run.poll() is not None or any(tmp_path.glob(".*/fields/*.arrow")))
        run.send_signal(stop)
    assert run.returncode != 0
    assert [path.name for path in tmp_path.iterdir() if not path.name.startswith(".")] == []


@pytest.mark.parametrize("lost", ["part-000001.parquet", "_webkb-lab.json"])
def test_a_partial_copy_is_refused(extracted, tmp_path, lost):
    copy = shutil.copytree(extracted, tmp_path / "copy.parquet")
    (copy / lost).unlink()
    with pytest.raises(lab.InputError, match="lacks some of its files"):
        lab.load(copy)


def test_only_an_earlier_output_is_replaced(cli, dask, extracted, tmp_path):
    target = shutil.copytree(extracted, tmp_path / "out.parquet")
    assert cli("extract", "sample", "-o", target, "--scheduler", dask.address).status == 0
    assert len(lab.load(target)) == 300
    (target / "notes.txt").write_text("mine", encoding="utf-8")
    assert "holds notes.txt" in cli("extract", "sample", "-o", target, "--scheduler", "local").err


def test_an_unreachable_scheduler(cli, dead_url, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 1)
    address = dead_url.replace("http", "tcp")
    result = cli("extract", "sample", "-o", tmp_path / "x.parquet", "--scheduler", address)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "no Dask scheduler answers" in result.err


def test_a_scheduler_without_workers(own_dask, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.5)
    with (
        lab.Cluster(own_dask(0).address) as cluster,
        pytest.raises(lab.InputError, match="no worker"),
    ):
        cluster.extract("sample", tmp_path / "x.parquet")


def test_a_local_cluster_listens_on_loopback_only(tmp_path):
    def listening():
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [socket for process in family for socket in process.net_connections()]
        return {socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN}

    before = listening()
    with lab.Cluster("local:1") as cluster:
        assert {address.ip for address in listening() - before} == {"127.0.0.1"}
        cluster.extract("sample", tmp_path / "x.parquet")
    assert_same_as_serial(tmp_path / "x.parquet", "sample")


def test_dask_is_needed_only_for_a_scheduler(extracted):
    program = (
        "import sys; sys.modules['dask'] = sys.modules['distributed'] = None\n"
        "import webkb_lab as lab\n"
        "print(len(lab.load(sys.argv[1])))\n"
        "lab.Cluster()"
    )
    run = subprocess.run([sys.executable, "-c", program, extracted], capture_output=True, text=True)
    assert run.stdout == "2400\n"
    assert 'pip install "webkb-lab[cluster]"' in run.stderr


def test_pooled_and_reviewed_predictions_equal_the_serial_ones(dask, sample, tmp_path):
    options = {"pool_sites": True, "accept": 0.9, "details": True}
    with lab.Cluster(dask.address) as cluster:
        model = cluster.train(sample[::3], "flat-svm")
        found = cluster.predict(model, sample[:60], **options)
    pd.testing.assert_frame_equal(found, model.predict(sample[:60], **options))
    assert found["trained_on"].tolist() == [True, False, False] * 20


def test_a_script_needs_no_main_guard(tmp_path):
    script = "import webkb_lab as lab\nwith lab.Cluster('local:1') as cluster:\n"
    script += "    print(cluster.extract('sample', 'out.parquet'))"
    (tmp_path / "job.py").write_text(script, encoding="utf-8")
    assert (
        subprocess.check_output([sys.executable, "job.py"], cwd=tmp_path, timeout=200) == b"300\n"
    )


@pytest.mark.parametrize("work", ["extract", "predict"])
def test_the_only_worker_is_killed(own_dask, copies, extracted, tmp_path, until, monkeypatch, work):
    monkeypatch.setattr("webkb_lab.cluster.workers.IDLE_SECONDS", 1)
    dask = own_dask(1)
    jobs = {"extract": (copies, tmp_path / "out.parquet"), "predict": ("page-types", extracted)}
    with lab.Cluster(dask.address) as cluster, ThreadPoolExecutor() as pool:
        run = pool.submit(getattr(cluster, work), *jobs[work])
        until(lambda: run.done() or any(dask.client.processing().values()))
        dask.workers[0].kill()
        with pytest.raises(lab.InputError, match=r"no worker|a worker died"):
            run.result()


def test_workers_name_a_partial_page_and_spare_an_input(dask, write, cli):
    head = b"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.example/\r\n"
    warc = head + b"WARC-Truncated: time\r\nContent-Length: 4\r\n\r\n<p>a\r\n\r\n"
    folder = write({"a.warc": warc, "labels.csv": "file,label\na.warc,x"})
    assert (
        "partial copy of http://a.example/"
        in cli("extract", folder, "--scheduler", dask.address).err
    )
    ran = cli("extract", folder, "--scheduler", dask.address, "-o", folder / "labels.csv")
    assert "would replace a person's labels" in ran.err


def test_a_source_is_named_as_it_was_typed(dask, write, cli, monkeypatch):
    monkeypatch.chdir(write({"cut.zip": b"PK", "s/a.html": "<p>fox"}))
    for source in ("cut.zip", "s", "s/a.html"):
        assert cli("extract", source, "--scheduler", dask.address) == cli("extract", source)
