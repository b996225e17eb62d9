import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from distributed import Client

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def dask_processes(folder, workers):
    """`dask scheduler` and `dask worker`, as a user starts them."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_bytes().endswith(b"}"))
        address = json.loads(file.read_bytes())["address"]
        started = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(workers)]
        client = stack.enter_context(Client(address, set_as_default=False))
        wait_until(lambda: len(client.nthreads()) == workers)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=started, client=client)


@pytest.fixture(scope="session")
def dask(tmp_path_factory):
    with dask_processes(tmp_path_factory.mktemp("dask"), 2) as running:
        yield running


@pytest.fixture
def own_dask(tmp_path_factory):
    """A cluster for one test to damage."""
    with ExitStack() as stack:
        yield lambda workers: stack.enter_context(
            dask_processes(tmp_path_factory.mktemp("dask"), workers)
        )


@pytest.fixture
def until():
    return wait_until


@pytest.fixture(scope="session")
def copies(sample, tmp_path_factory):
    """2,400 files in nested folders, whose links cross from one batch of files to the others."""
    root = tmp_path_factory.mktemp("copies")
    for copy in range(8):
        for page in sample.itertuples():
            path = root / page.topic / f"{page.url.replace('/', '^').replace(':', '_', 1)}"
            path = path.with_name(path.name.replace(".example", f"{copy}.example"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(page.html.replace(".example", f"{copy}.example"), encoding="utf-8")
    return root
