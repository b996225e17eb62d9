"""The README, followed in an empty folder."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pandas as pd

README = Path(__file__).parents[1] / "README.md"
# No UTF-8, as on a Windows console or a bare server.
PLAIN_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# The other tests run the thesis study whole.
ONE_TABLE = "-p representations=tfidf -p train_percents=70 -p draws=1".split()
TEXTS = {"news": "élection minister vote Москва", "shop": "basket price € delivery 东京"}


def test_every_command_of_the_readme_works(write, tmp_path):
    words = "one two three four five six".split()
    write({f"{c}/{word}.html": f"<p>{text} {word}" for c, text in TEXTS.items() for word in words})
    write({"page.html": "<table><tr><th>Cup<th>Year<tr><td>Café<td>2003<tr><td>Tea<td>2007"}, ".")
    more = [*words, *"seven eight nine ten eleven".split()]
    write(
        {f"{c}-{word}.html": f"<p>{text} {word}" for c, text in TEXTS.items() for word in more},
        "heap",
    )
    program = shutil.which("webkb-lab", path=sysconfig.get_path("scripts"))
    printed = {}
    for line in re.findall(r"^webkb-lab (.*)", README.read_text(encoding="utf-8"), re.M):
        arguments = shlex.split(line, comments=True)
        arguments += ONE_TABLE if arguments == ["reproduce"] else []
        done = subprocess.run(
            [program, *arguments], cwd=tmp_path, env=os.environ | PLAIN_LOCALE, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        printed.setdefault(arguments[0], done.stdout)
        if arguments[0] == "suggest":
            asked = pd.read_csv(tmp_path / "labels.csv")
            asked.assign(label=asked["file"].str[:4]).to_csv(tmp_path / "labels.csv", index=False)

    assert len(pd.read_csv(tmp_path / "reports/sample/thesis.csv")) == 3
    assert (tmp_path / "notebooks/00-explorer.ipynb").is_file()
    assert pd.read_excel(tmp_path / "heap.xlsx")["label"].value_counts().tolist() == [11, 11]
    assert b"100.0%" in printed["evaluate"]
    assert pd.read_csv(io.BytesIO(printed["shares"]))["share"].tolist() == [0.5, 0.5]
    assert pd.read_csv(io.BytesIO(printed["search"]))["page"].str.startswith("shop/").all()
    assert "Café" in printed["records"].decode()
    assert "2007" in (tmp_path / "timeline.html").read_text(encoding="utf-8")
