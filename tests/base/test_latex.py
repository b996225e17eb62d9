"""The tables, compiled by the three engines in an article that loads booktabs alone."""

import random
import re
import shutil
import subprocess

import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.base.latex import latex_text

pytestmark = pytest.mark.latex
LONG = "my_project.models.text_classifiers:RegularisedLogisticRegressionWithBigrams"
NAMES = ["α ≥ 0.5", "分类器", "Байес", "Bąk's café", r"[a_b] & 5% \input{x} <b>$", LONG]


@pytest.fixture
def compiled(tmp_path):
    """The text of the PDF, without spaces. It fails if anything overflows or is left out."""

    def run(text, engine="pdflatex", size="10pt", preamble=""):
        start = rf"\documentclass[{size}]{{article}}\usepackage{{booktabs}}{preamble}"
        source = f"{start}\\begin{{document}}\n{text}\n\\end{{document}}"
        (tmp_path / "t.tex").write_text(source, encoding="utf-8")
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        log = (tmp_path / "t.log").read_text(encoding="utf-8", errors="replace")
        assert done.returncode == 0, log[-1500:]
        assert re.findall("(?:Overfull|Missing character).*", log) == []
        shown = subprocess.check_output(["pdftotext", "-raw", "t.pdf", "-"], cwd=tmp_path)
        return "".join(shown.decode().split())

    return run


# On Debian, XeTeX brings most of TeX Live with it.
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex", *filter(shutil.which, ["xelatex"])])
def test_a_comparison_compiles_fits_and_shows_its_names(compiled, sample, engine):
    foreign = ["[U+5206]"] if engine == "pdflatex" else ["分类器", "Байес"]
    result = lab.compare(sample[::3], dict.fromkeys(NAMES, "centroid"), "cv:2", quiet=True)
    shown = compiled(result.to_latex(), engine)
    wanted = ["α≥0.5", "&5%", "input{x}<b>$", LONG.partition(":")[2], *foreign]
    assert [text for text in wanted if text not in shown] == []


@pytest.mark.parametrize("preamble", ["", r"\usepackage[T1]{fontenc}"])
def test_no_character_stops_pdflatex(compiled, preamble):
    signs = [chr(code) for code in (*range(0x500), *range(0x2000, 0x2300), 0x1F600)]
    table = pd.DataFrame({"signs": ["".join(signs[n : n + 8]) for n in range(0, len(signs), 8)]})
    shown = compiled(latex_text(table, "100% of α_1"), preamble=preamble)
    assert "[U+1F600]" in shown and "100%ofα" in shown and ("[U+00DE]" in shown) != bool(preamble)


@pytest.mark.parametrize("size", ["10pt", "11pt", "12pt"])
def test_tables_of_any_shape_fit_and_keep_every_figure(compiled, size):
    draw, texts, figures = random.Random(1), [], []
    words = [*NAMES, "svm", "W" * 40, "m" * 9, "naive-bayes-discretized", "a few short words"]
    for _ in range(25):
        rows, names = draw.choice([1, 3, 60]), draw.randint(1, 5)
        columns = [draw.choices(words, k=rows) for _ in range(names)]
        for _ in range(draw.choice([1, 2, 4, 12])):
            columns.append([f"{len(figures) + row}.0 ± 1.0" for row in range(rows)])
            figures += columns[-1]
        table = pd.DataFrame(zip(*columns, strict=True))
        table.columns = draw.choices(words, k=len(columns))
        texts.append(latex_text(table, draw.choice(words)))
    shown = compiled("\n".join(texts), size=size)
    assert [figure for figure in figures if figure.replace(" ", "") not in shown] == []
