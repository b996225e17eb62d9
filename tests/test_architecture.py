"""The package's imports and dependencies, and the manual, agree with the code."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import webkb_lab as lab
from webkb_lab.runs.notebooks import bundled_studies

ROOT, PACKAGE = Path(__file__).parents[1], Path(lab.__file__).parent
LAYERS = """base page corpus features models mining plots evaluation labelling cluster story runs
    explorer cli""".split()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These are run, and never imported. NLTK is the reference for stems, and is there for notebooks.
PROGRAMS = {"ipykernel", "jupyterlab", "nltk"}


def read(path):
    return path.read_text(encoding="utf-8")


def imports(path):
    for node in ast.walk(ast.parse(read(path))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = [*node.module.split(".")] if isinstance(node, ast.ImportFrom) else []
            yield from ([*start, *name.name.split(".")] for name in node.names)


def test_imports_run_one_way():
    upward = [
        (path.name, name)
        for rank, layer in enumerate(LAYERS)
        for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
        for name in imports(path)
        if name[:2] in (["webkb_lab", later] for later in LAYERS[rank + 1 :])
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p
        for p in PACKAGE.rglob("*.py")
    }
    used = {
        module: {".".join(name[:end]) for name in imports(path) for end in (-1, None)} & set(paths)
        for module, path in paths.items()
    }
    assert len(list(TopologicalSorter(used).static_order())) == len(paths)


def test_training_stands_without_the_benchmarks():
    used = {name[0] for path in ROOT.glob("training/*.py") for name in imports(path)}
    assert "webkb_lab" in used and "benchmarks" not in used


def test_the_dependencies_are_what_is_imported():
    project = tomllib.loads(read(ROOT / "pyproject.toml"))["project"]
    extras = project["optional-dependencies"]
    listed = [*project["dependencies"], *extras["onnx"], *extras["encoder"][1:], *extras["cluster"]]
    modules = {name[0] for path in PACKAGE.rglob("*.py") for name in imports(path)}
    owners = packages_distributions()
    # Python has zstd from 3.14, as compression.zstd.
    used = {
        owners.get(module, [module])[0].lower().replace("_", "-")
        for module in modules - sys.stdlib_module_names - {"webkb_lab", "compression", "backports"}
    } | {"backports-zstd"}
    assert used | PROGRAMS == {line.partition(">=")[0] for line in listed}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_lead_somewhere(page):
    for name, _, anchor in (link.partition("#") for link in re.findall(r"]\((.*?)\)", read(page))):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in re.sub("[:`]", "", read(target).lower())


def test_the_manual_has_every_command_option_and_study(cli):
    manual = "".join(map(read, PAGES))
    commands = re.findall(r"^  (\w[\w-]*)  ", cli("--help").out, re.M)
    options = {o for name in commands for o in re.findall(r"--[a-z-]+", cli(name, "--help").out)}
    missing = [word for word in [*commands, *bundled_studies()] if f"`{word}" not in manual]
    assert (
        missing
        + [option for option in options - {"--output", "--parameter"} if option not in manual]
        == []
    )


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    manual = "".join(
        read(ROOT / f"docs/{name}.md")
        for name in ("labelling", "findings", "main-text", "studies", "python")
    )
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), names)
    assert names["result"].accuracy > 0.5 and len(names["tables"][0]) == 3


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_run_is_the_readmes_reproduce():
    planned = subprocess.check_output(["make", "--dry-run", "run"], cwd=ROOT, text=True)
    assert 'webkb-lab reproduce thesis --corpus "sample" --out "reports/sample"' in planned
