"""No command parses a page twice, or runs the model of main text on it twice."""

import gc
from collections import Counter

import pytest
import turbohtml

from webkb_lab.base.memory_cache import Memo
from webkb_lab.page import page
from webkb_lab.page.main import reading

COMMANDS = [
    "extract pages -o out.csv",
    "extract pages --main -o out.csv",
    "dataset pages -o out.arff",
    "evaluate pages --protocol split:70",
    "compare pages --protocol split:70 --models naive-bayes,best",
    "train pages -o out.model",
    "train pages --model naive-bayes -o out.model",
    "predict page-types pages -o out.csv",
    "search pages course",
    "group pages",
    "records pages --tidy",
    "timeline pages --prose --keyword the -o out.html",
]
# These go back to pages that they have read, so they parse once only while the trees fit in memory.
RETURNING = ["suggest pages -n 5 -o labels.csv", "train pages --main -o out.model"]


@pytest.fixture
def work(sample, write, monkeypatch):
    some = sample.groupby("label").head(8)
    files = {f"pages/{row.label}/{row.Index}.html": row.html for row in some.itertuples()}
    monkeypatch.chdir(write(files))
    for memo in (one for one in gc.get_objects() if type(one) is Memo):
        memo.clear()
    parses, runs = Counter(), Counter()
    parse, columns = turbohtml.parse, reading.lexical_columns

    def counted_parse(source, **options):
        parses[source] += 1
        return parse(source, **options)

    def counted_run(description, lexicons):
        runs[description.outline.elements.nodes[2].html] += 1
        return columns(description, lexicons)

    monkeypatch.setattr(turbohtml, "parse", counted_parse)
    monkeypatch.setattr(reading, "lexical_columns", counted_run)
    return parses, runs


@pytest.mark.parametrize("command", COMMANDS + RETURNING)
def test_a_command_reads_each_page_once(cli, work, monkeypatch, command):
    if command not in RETURNING:
        # As in a large corpus, whose trees cannot be kept.
        monkeypatch.setattr(page, "DOMS", Memo(lambda dom: 1, capacity=1))
    assert cli(*command.split()).status == 0
    parses, runs = work
    assert set(parses.values()) == {1} and set(runs.values()) <= {1}
