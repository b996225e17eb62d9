"""No output replaces an input, and none is left half written."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import webkb_lab as lab
from webkb_lab.base import files

# Root may write anywhere, unless it gives up that right.
AS_A_USER = ["setpriv", "--bounding-set", "-dac_override"] if os.getuid() == 0 else []
COMMAND = [sys.executable, "-m", "webkb_lab"]
LIST = "<ul><li>{0} born 1990<li>{0} wed 2011<li>{0} left 2020</ul>"


@pytest.fixture
def folder(write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    pages = {f"{name}/p{n}.html": LIST.format(name) for name in ("news", "shop") for n in range(5)}
    manifest = "file,label\n" + "".join(f"{page},{page[:4]}\n" for page in pages)
    write(pages | {"labels.csv": manifest, "d-train.csv": manifest}, "s")
    Path("words.csv").write_text("born", encoding="utf-8")
    Path("link.csv").symlink_to("s/labels.csv")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "predict page-types s -o s/labels.csv",
        "predict page-types s -o link.csv",
        "timeline s -o s/news/p0.html",
        "records s/d-train.csv -o s/shop/p4.html",
        "dataset s/d-train.csv --split 70 -o s/d.csv",
        "dataset s --stop-words words.csv -o words.csv",
        "evaluate s --predictions s/labels.csv",
        "train s -o s/news/p1.html",
        "sweep table -p corpus=s/results.csv --out s",
    ],
)
def test_a_command_never_replaces_what_it_reads(folder, cli, command):
    shutil.copy("s/labels.csv", "s/results.csv")
    before = contents(folder)
    ran = cli(*command.split())
    assert (ran.status, ran.out) == (2, "") and ran.err.count("\n") == 1
    assert "would replace a" in ran.err and contents(folder) == before


def test_an_earlier_output_among_the_pages_may_be_replaced(folder, cli):
    assert [cli("extract", "s", "-o", f"s/a.{end}").status for end in ["csv", "xlsx"] * 2] == [
        0
    ] * 4
    cli("timeline", "s/news", "-o", "s/news/t.html")
    assert "t.html was written by webkb-lab" in cli("timeline", "s/news").err


def test_the_functions_are_guarded_too_but_a_cell_may_run_twice(folder):
    before = contents(folder)
    with pytest.raises(lab.InputError, match="would replace an input"):
        lab.save_timeline(lab.timeline("s"), "s/news/p0.html")
    data = lab.make_dataset(lab.load("s"))
    os.utime("s/labels.csv", (0, 0))
    with pytest.raises(lab.InputError, match="would replace an input"):
        data.save("s/labels.csv")
    assert contents(folder) == before
    for _ in range(2):
        lab.save_timeline(lab.timeline("s/news"), "s/news/timeline.html")


def test_a_place_that_cannot_be_written_is_refused_before_the_pages_are_read(folder):
    Path("closed").mkdir(0o555)
    Path("words.csv").chmod(0o444)
    for output, cause in [("closed/new/a.csv", "Permission denied"), ("words.csv", "read-only")]:
        command = [*AS_A_USER, *COMMAND, "extract", "missing", "-o", output]
        said = subprocess.run(command, capture_output=True, text=True).stderr
        assert said.startswith(f"error: cannot write {output}") and cause in said


def test_a_full_disk_on_standard_output_is_one_line(folder):
    with Path("/dev/full").open("wb") as full:
        ran = subprocess.run([*COMMAND, "extract", "s"], stdout=full, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr) == (
        2,
        b"error: cannot write the output: No space left on device\n",
    )


def test_a_replaced_file_keeps_its_mode(folder, cli):
    Path("words.csv").chmod(0o600)
    assert cli("extract", "s", "-o", "words.csv").status == 0
    assert stat.S_IMODE(Path("words.csv").stat().st_mode) == 0o600


def test_sigterm_while_writing_leaves_the_old_file_and_no_scratch(folder):
    before = contents(folder)
    program = (
        "import os, time; from webkb_lab.base.files import atomic_path\n"
        "with atomic_path('words.csv') as a, atomic_path('new.csv') as b:\n"
        "    a.write_text('half'); b.write_text('half'); os.kill(os.getpid(), 15); time.sleep(60)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGTERM
    assert contents(folder) == before


def test_it_runs_where_neither_the_package_nor_the_home_can_be_written(folder):
    package = folder / "install/webkb_lab"
    shutil.copytree(
        Path(lab.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (folder / "home").mkdir()
    subprocess.run(["chmod", "-R", "a-w", "install", "home"], check=True)
    own = {"HOME": str(folder / "home"), "PYTHONPATH": str(package.parent)}
    command = [*AS_A_USER, *COMMAND, "evaluate", "s", "--model", "naive-bayes"]
    ran = subprocess.run(command, env=own, capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", "install"], check=True)
    assert ran.returncode == 0 and "100.0%" in ran.stdout, ran.stderr
    assert not list(package.rglob("*.nbi"))


def test_an_unwritable_folder_is_tried_once(folder, monkeypatch):
    """On Windows, `os.access` allows a folder that then refuses, and `tempfile` would try on."""
    tries = []

    def refuse(path, *_, **__):
        tries.append(path)
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    for check in (files.check_writable, files.make_folder):
        with pytest.raises(lab.InputError, match="Permission denied"):
            check("out")
    assert len(tries) == 2
