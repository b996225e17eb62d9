import io
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.mining.search.index import pagerank
from webkb_lab.runs.notebooks import find_notebook

FIXTURES = Path(__file__).parents[2] / "fixtures"
PAGES = {
    "pets/cats/a.html": "<title>Kittens</title><p>Young cats play all day",
    "pets/dogs/b.html": "<title>=Puppies</title><p>Young dogs chase kittens at the café",
    "wild/c.html": '<title>Lions</title><p>Big <a href="../pets/dogs/b.html">terriers</a> 101',
}


def found(pages, *arguments, **more):
    return lab.search(pages, *arguments, **more)["page"].tolist()


def test_the_command_prints_the_best_page_first(cli, write):
    table = pd.read_csv(io.StringIO(cli("search", write(PAGES), "KITTEN").out))
    assert list(table) == ["page", "score", "title"]
    assert table["title"].tolist() == ["Kittens", "'=Puppies"]


@pytest.mark.parametrize(
    ("query", "category", "expected"),
    [
        ("young", "pets", "ab"),
        ("young", "pets/dogs", "b"),
        ("young", "dogs", "b"),
        ("young", "wild", ""),
        ("cafe", None, "b"),
        ("101", None, "c"),
        ("terrier", None, "bc"),
        ("zebra", None, ""),
    ],
)
def test_what_is_found(write, query, category, expected):
    assert sorted(page[-6] for page in found(write(PAGES), query, category)) == list(expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["cats", "--category", "pest"], "did you mean 'pets'"), (["?!"], "no word or number")],
)
def test_mistakes(cli, write, arguments, cause):
    result = cli("search", write(PAGES), *arguments)
    assert (result.status, cause in result.err) == (2, True)


def test_bm25_by_hand():
    pages = pd.DataFrame({"html": ["<p>fox fox hen", "<p>hen", "<p>owl owl"]})
    scores = lab.search(pages, "fox hen", ranker=lab.Ranker({"body": 1}))["score"]
    fox, hen = math.log(1 + 2.5 / 1.5), math.log(1 + 1.5 / 2.5)
    long, short = 1.2 * (0.25 + 0.75 * 3 / 2), 1.2 * (0.25 + 0.75 / 2)
    expected = np.array([fox * 2 / (2 + long) + hen / (1 + long), hen / (1 + short)])
    assert scores.tolist() == pytest.approx(expected / (fox + hen))


def test_pagerank_solves_its_equations():
    steps = np.array([[0, 0, 1, 0.25], [0.5, 0, 0, 0.25], [0.5, 1, 0, 0.25], [0, 0, 0, 0.25]])
    expected = np.linalg.solve(np.eye(4) - 0.85 * steps, np.full(4, 0.15))
    assert pagerank(np.array([0, 0, 0, 1, 2]), np.array([1, 1, 2, 2, 0]), 4) == pytest.approx(
        expected
    )


def test_a_link_that_is_left_out_gives_no_anchor_text(write):
    index = lab.SearchIndex(write(PAGES), without={(2, 1)})
    assert index.search("terrier")["page"].tolist() == ["wild/c.html"]
    assert len(set(index.ranks.round(9))) == 1


def test_judgments_overturn_the_default_weights(cli, write, tmp_path):
    words = ["apple", "brick", "cloud", "drum", "eagle", "fern", "grape", "harp", "ink", "jade"]
    pages = write(
        {f"{word} 1.html": f"<title>{word}</title><p>nothing" for word in words}
        | {f"{word} 2.html": f"<meta name=keywords content={word}><p>nothing" for word in words}
    )
    judged = write(
        {
            "qrels": "".join(f"{n} 0 {word} 2.html 1\n" for n, word in enumerate(words[1:])),
            "queries": "".join(f"{n} {word}\n" for n, word in enumerate(words[1:])),
        },
        "judged",
    )
    ranker = tmp_path / "r.json"
    cli("ranker", pages, "--qrels", judged / "qrels", "--queries", judged / "queries", "-o", ranker)
    assert found(pages, "apple") == ["apple 1.html", "apple 2.html"]
    assert found(pages, "apple", ranker=ranker) == ["apple 2.html", "apple 1.html"]


@pytest.mark.parametrize(
    ("qrels", "queries"),
    [
        ("51 0 a.html 2\n", "51 red fox\n"),
        ("\ufeffqid;iter;doc;rel\r\n\r\n51;0;a.html;2\r\n", "id,query\r\n51,red fox\r\n"),
        ("# mine\n51\tQ0\ta.html\t2".encode("utf-16"), "51\tred fox"),
        ("51  0  a.html  2\n", "<top>\n<num> Number: 051\n<title> red\n fox\n<desc> x</top>"),
    ],
)
def test_judgments_as_people_save_them(write, qrels, queries):
    folder = write({"qrels": qrels, "queries": queries})
    table = lab.read_judgments(folder / "qrels", folder / "queries")
    assert table.to_numpy().tolist() == [["red fox", "a.html", 2]]


@pytest.mark.parametrize(
    ("qrels", "cause"),
    [
        ("", "no judgments"),
        ("1 0 a.html\n", "line 1"),
        ("1 0 a.html 1\n1 0 a.html 0\n", "second relevance"),
        ("2 0 a.html 1\n", "none of the queries"),
    ],
)
def test_bad_judgments(write, qrels, cause):
    folder = write({"qrels": qrels, "queries": "1 fox"})
    with pytest.raises(lab.InputError, match=cause):
        lab.read_judgments(folder / "qrels", folder / "queries")


def test_a_ranker_of_version_1_opens():
    weights = lab.load_ranker(FIXTURES / "ranker-1.json").weights
    assert weights == {"title": 2, "body": 0.5, "pagerank": 0.1}


@pytest.mark.data
def test_the_learned_ranker_beats_the_body_on_each_held_out_university(webkb, run_cells):
    run = run_cells(find_notebook("search"), corpus=webkb[webkb["university"] != "misc"])
    means = run.tables["results"].pivot_table("mean_reciprocal_rank", "group", "ranker")
    assert len(means) == 4
    assert (means["learned weights"] > means["BM25 on the body"] + 0.1).all()


@pytest.mark.parametrize("name", ["51", "051", "51.0", "\uff15\uff11"])
def test_a_querys_id_however_it_is_written(write, name):
    folder = write({"qrels": "51 0 a.html 1", "queries": f"{name}\tred fox"})
    judgments = lab.read_judgments(folder / "qrels", folder / "queries")
    assert judgments.to_numpy().tolist() == [["red fox", "a.html", 1]]


@pytest.mark.parametrize("language", ["C", "C++", "C#"])
@pytest.mark.parametrize("word", ["guide", "café"])
def test_a_languages_signs_are_part_of_its_name(language, word):
    names = ["C#", "C++", "C"]
    pages = pd.DataFrame({"page": names, "html": [f"<p>A {word} to {name}." for name in names]})
    assert lab.search(pages, language)["page"].tolist() == [language]


def test_comments_after_the_data_and_numbered_queries(write):
    qrels = "1 0 a.html 2 # was 1\n2 0 Issue #2.html 1\t#sure\n3,0,c.html,0,# no"
    queries = '1. C# jobs # from the log\n2) #1 hits\n3,"tags, #news" # quoted'
    folder = write({"qrels": qrels, "queries": queries})
    assert lab.read_judgments(folder / "qrels", folder / "queries").to_numpy().tolist() == [
        ["C# jobs", "a.html", 2], ["#1 hits", "Issue #2.html", 1], ["tags, #news", "c.html", 0],
    ]  # fmt: skip
