import json
import os
import shutil
import socket
import sys
import threading
import time
import warnings
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import matplotlib
import matplotlib.pyplot
import pandas as pd
import pytest
from hypothesis import settings

import webkb_lab as lab
from benchmarks import weka as weka_harness
from training.truth import with_truth
from webkb_lab.base.garbage import collect_seldom
from webkb_lab.cli import main
from webkb_lab.corpus.named import thesis_selection

collect_seldom()
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("WEBKB_LAB_DATA", "no-such-folder"))
CORPORA = [
    "webkb-data.gtar.gz",
    "7sectors.tar.gz",
    "modern.tar.xz",
    "maintext.tar.xz",
    "othertext.tar.xz",
    "formats.tar.gz",
    "records.tar.gz",
]
TEX = ("pdflatex", "lualatex", "pdftotext")
NEEDS = {
    "weka": (weka_harness.is_installed(), "WEKA 3.6.14 and a JDK (apt install weka default-jdk)"),
    "browser": (shutil.which("chromium") is not None, "chromium on PATH"),
    "latex": (all(map(shutil.which, TEX)), f"{', '.join(TEX)}, booktabs and Noto's CJK fonts"),
    "encoder": (find_spec("onnxruntime") is not None, "the extra `onnx`"),
    "data": (all((DATA / name).is_file() for name in CORPORA), "the corpora in WEBKB_LAB_DATA"),
}


def pytest_configure(config):
    config.addinivalue_line("markers", f"latex: needs {NEEDS['latex'][1]}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker loads WebKB, and tokenises it, for all the tests that use it."""
    for item in items:
        if "webkb" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("webkb"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for marker, (present, what) in NEEDS.items():
        if item.get_closest_marker(marker) and not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def dead_url():
    """A loopback port that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/"


@pytest.fixture(scope="session", autouse=True)
def never_download_webkb_or_fill_the_users_cache(dead_url, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEBKB_LAB_WEBKB_URL", dead_url)
        patch.setenv("WEBKB_LAB_CACHE", "off")
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("no_proxy", ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])))
        yield


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture(scope="session")
def sample():
    return lab.load("sample")


@pytest.fixture(scope="session")
def webkb():
    return lab.load("webkb")


@pytest.fixture(scope="session")
def webkb_600(webkb):
    return thesis_selection(webkb)


@pytest.fixture(scope="session")
def maintext():
    return with_truth(DATA / "maintext.tar.xz", "maintext")


@pytest.fixture(scope="session")
def weka():
    with weka_harness.Weka(dense=True) as running:
        yield running


@pytest.fixture
def write(tmp_path):
    """Make files under a fresh folder from {relative name: text or bytes}."""

    def write_files(files, folder="pages"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / folder

    return write_files


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@contextmanager
def serving(tls=None):
    state = SimpleNamespace(routes={}, requests=[], times=[], agents=set())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            state.times.append(time.monotonic())
            state.agents.add(self.headers["User-Agent"])
            route = state.routes.get(self.path, state.routes.get("*", (404, {}, b"missing")))
            with suppress(ConnectionError):
                if answer := route(self) if callable(route) else route:
                    self.answer(*answer)

        def answer(self, status, headers, body):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        state.url = f"{'https' if tls else 'http'}://127.0.0.1:{running.server_port}"
        if tls:
            running.socket = tls.wrap_socket(running.socket, server_side=True)
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield state
        running.shutdown()


@pytest.fixture
def server():
    """A real HTTP server on loopback.

    `routes` maps a path, or `*`, to (status, headers, body) or to a function of the request.
    """
    with serving() as state:
        yield state


@pytest.fixture
def other_server():
    with serving() as state:
        yield state


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Write a user's `mine.py` into a fresh working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write_module(source, name="mine.py"):
        (tmp_path / name).write_text(dedent(source), encoding="utf-8")

    yield write_module
    sys.modules.pop("mine", None)


@pytest.fixture
def run_cells(monkeypatch, tmp_path):
    """Run a notebook's cells in this process, which spares a kernel's start.

    It gives their `names`, the `text` that they showed, and the `tables` that they recorded.
    """

    def run(path, **parameters):
        found = SimpleNamespace(names={"__name__": "notebook"}, text="", tables={})

        def display(data, raw, metadata):
            found.text += data["text/plain"] + "\n"
            if (marks := metadata["webkb_lab"]).get("role") == "data":
                found.tables[marks["name"]] = pd.DataFrame(**json.loads(marks["data"]))

        monkeypatch.setattr("webkb_lab.story.outputs.display", display)
        monkeypatch.chdir(tmp_path)
        with matplotlib.rc_context(), warnings.catch_warnings():
            monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
            warnings.simplefilter("ignore", lab.LabWarning)
            for cell in json.loads(Path(path).read_bytes())["cells"]:
                if cell["cell_type"] == "code":
                    exec("".join(cell["source"]), found.names)
                    matplotlib.pyplot.close("all")
                if "parameters" in cell["metadata"].get("tags", []):
                    assert set(parameters) <= set(found.names)
                    found.names |= parameters
        return found

    return run
