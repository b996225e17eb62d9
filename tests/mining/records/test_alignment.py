import re
from collections import Counter
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from webkb_lab.mining.records.alignment import Aligner
from webkb_lab.mining.records.columns import as_table
from webkb_lab.mining.records.depta import Depta
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.page.page import Page

TAGS = st.sampled_from(["div", "span", "b", "i", "h3", "ul", "section", "em"])
CLASSES = st.sampled_from(["", "", ' class="name"', ' class="price"'])
TREES = st.recursive(
    st.sampled_from([" WORD ", " WORD ", " WORD<br>", '<img src="x">', "<hr>"]),
    lambda kids: st.builds(
        lambda tag, classes, inner: f"<{tag}{classes}>{''.join(inner)}</{tag}>",
        TAGS, CLASSES, st.lists(kids, max_size=4),
    ),
    max_leaves=12,
)  # fmt: skip
RECORDS = st.lists(st.lists(TREES, min_size=1, max_size=4).map("".join), min_size=2, max_size=7)


def numbered(source, numbers):
    return re.sub("WORD", lambda _: f"w{next(numbers)}x", source)


@settings(max_examples=250)
@given(RECORDS, st.booleans(), st.booleans())
def test_alignment_neither_loses_nor_repeats_a_word(records, content, plain):
    numbers = count()
    sources = [numbered(f"<article>{record} WORD </article>", numbers) for record in records]
    options = RecordSettings(content_similarity=content, ignore_formatting=plain)
    depta = Depta([Page("".join(sources))], options)
    nodes = [[node] for node in depta.roots[0].kids]
    table = as_table(Aligner(depta.matcher).columns(nodes), nodes, sources=False)
    for source, row in zip(sources, table.to_numpy().tolist(), strict=True):
        assert re.findall(r"w\d+x", " ".join(row)) == re.findall(r"w\d+x", source)


@settings(max_examples=150)
@given(RECORDS)
def test_so_it_is_in_every_region_that_is_found(records):
    depta = Depta([Page(numbered("".join(records * 2), count()))])
    for region in depta.regions:
        for record, row in zip(region.records, depta.table(region).to_numpy(), strict=False):
            expected = Counter(re.findall(r"w\d+x", " ".join(node.text for node in record)))
            assert Counter(re.findall(r"w\d+x", " ".join(row))) == expected


def test_a_record_with_hundreds_of_children_loses_none():
    page = "".join(
        f"<article><h2>t{n}</h2>{''.join(f'<div>w{n}-{k}</div>' for k in range(90 * n))}</article>"
        for n in (1, 2, 3)
    )
    depta = Depta([Page(page)])
    nodes = [[node] for node in depta.roots[0].kids]
    table = as_table(Aligner(depta.matcher).columns(nodes), nodes, sources=False)
    assert [len(" ".join(row).split()) for row in table.to_numpy()] == [91, 181, 271]


def test_simple_tree_matching_keeps_levels_and_order():
    page = (
        "<div><h1>x</h1><ul><li>x</li></ul><p>x</p></div>"
        "<div><p>x</p><h1>x</h1><ul><li>x</li></ul></div>"
        "<div><section><h1>x</h1><ul><li>x</li></ul><p>x</p></section></div>"
    )
    depta = Depta([Page(page)])
    one, turned, deeper = (node.shape for node in depta.roots[0].kids)
    assert [depta.matcher.matched(one, other) for other in (one, turned, deeper)] == [8, 6, 1]
    assert depta.matcher.similarity(one, turned) == 0.75
