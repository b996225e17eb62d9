"""The default protocol, and that a score says which question it answers."""

import json
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, PredefinedSplit
from sklearn.pipeline import Pipeline

import webkb_lab as lab
from benchmarks.protocols import coverage
from webkb_lab.base import disk_cache
from webkb_lab.corpus.duplicates import first_copies
from webkb_lab.evaluation.protocols import Division
from webkb_lab.features import bags
from webkb_lab.models.folds import Kinship

UNSEEN, SAME = "on sites that it has not seen", "on more pages of these same sites"
WORDS = [a + b + c + d for a in "bdkl" for b in "aeiou" for c in "mnprst" for d in "aeiou"]


def prose(random, count=40):
    return " ".join(random.choice(WORDS, count))


def noise(count, seed=1, **columns):
    """Pages whose words say nothing of their class."""
    random = np.random.default_rng(seed)
    texts = [f"<p>{prose(random)}" for _ in range(count)]
    return pd.DataFrame({"html": texts, "label": ["a", "b"] * (count // 2)} | columns)


def on_sites(pages, sites):
    return pages.assign(url=[f"https://{site}.example/{n}" for n, site in enumerate(sites)])


def tripled(pages):
    copies = (pages["html"] + f"<p>You are visitor {n:,}" for n in (7, 412, 90_155))
    return pd.concat([pages.assign(html=html) for html in copies], ignore_index=True)


def test_a_sites_own_words_do_not_pass_for_its_class():
    pages = on_sites(noise(160), [f"s{row % 16}" for row in range(160)])
    pages["html"] += [f" {WORDS[row % 16]}x" * 9 for row in range(160)]
    result = lab.evaluate(pages, "svm")
    assert result.predictions.equals(lab.evaluate(pages, "svm", "by-site").predictions)
    assert result.accuracy < 0.65 and result.question == UNSEEN
    with pytest.warns(lab.LabWarning, match="hosts give labels away.*use by-site"):
        assert lab.evaluate(pages, "svm", "cv").accuracy > 0.9


def test_copies_neither_raise_the_score_nor_narrow_its_interval():
    once, thrice = lab.evaluate(noise(80), "svm"), lab.evaluate(tripled(noise(80)), "svm")
    assert thrice.predictions.groupby(np.arange(240) % 80)["fold"].nunique().max() == 1
    assert thrice.accuracy < 0.65 and thrice.question == SAME
    assert np.ptp(thrice.interval) == pytest.approx(np.ptp(once.interval), abs=0.02)
    with pytest.warns(lab.LabWarning, match="have a duplicate.*use auto"):
        assert lab.evaluate(tripled(noise(80)), "svm", "cv").accuracy > 0.9


def test_mirrors_of_a_site_share_its_fold():
    sites = [f"{mirror}{row % 80 // 8}" for mirror in "abc" for row in range(80)]
    found = lab.evaluate(on_sites(tripled(noise(80)), sites), "svm").predictions
    assert found.groupby(found["site"].str[1:])["fold"].nunique().max() == 1


@given(st.lists(st.tuples(*[st.integers(0, n) for n in (2, 8, 30)]), min_size=2), st.booleans())
def test_each_page_is_tested_once_and_never_by_its_kin(rows, by_site):
    labels, sites, texts = np.array(rows).T
    sites = np.array([f"s{site}" if site else "" for site in sites], object)
    assume(sites.any())
    copies = np.array([list(texts).index(text) for text in texts])
    folds = Kinship(labels, sites, copies).folds(by_site, 5, np.random.RandomState(1))
    tested = np.flatnonzero((sites != "") | (not by_site))
    assert sorted(np.concatenate([test for _, test in folds])) == list(tested)
    for train, test in folds:
        assert set(copies[train]).isdisjoint(copies[test])
        assert not by_site or set(sites[train]).isdisjoint([*sites[test], ""])


@pytest.mark.parametrize(
    ("sites", "question"),
    [
        (["one"] * 40, SAME),
        (["a", "b"] * 20, SAME),
        (["big"] * 38 + ["stray"] * 2, SAME),
        (["x"] * 20 + ["y"] * 20, UNSEEN),
    ],
)
def test_sites_are_held_out_where_most_classes_have_several(sites, question):
    assert lab.evaluate(on_sites(noise(40), sites), "centroid").question == question


@pytest.mark.parametrize(
    "address",
    [
        "https://{part}.firm{site}.co.uk/{row}",
        "https://firm{site}.blogspot.com/{row}",
        "https://department{site}.one-university.edu/{row}",
        "https://web.archive.org/web/1998012{row}id_/http://www.firm{site}.com/{row}",
        "http://10.{site}.0.1/{row}",
    ],
)
def test_a_site_is_whoever_wrote_the_pages(address):
    urls = [address.format(part="abc"[row % 3], site=row // 6, row=row) for row in range(60)]
    found = lab.evaluate(noise(60, url=urls), "centroid")
    assert found.question == UNSEEN and found.predictions["fold"].max() == 5
    assert found.predictions.groupby(np.arange(60) // 6)["fold"].nunique().max() == 1


def test_with_two_sites_a_class_each_fold_has_every_class():
    pages = on_sites(noise(64, label=list("abcd") * 16), [row % 8 for row in range(64)])
    found = lab.evaluate(pages, "centroid")
    assert found.predictions.groupby("fold")["label"].nunique().tolist() == [4, 4]
    assert found.baseline == 0.25


def test_copies_with_adverts_of_their_own_are_near_duplicates():
    random = np.random.default_rng(1)
    texts = [prose(random, 100) for _ in range(30)]
    pages = pd.DataFrame({"html": [f"{text} {prose(random, 20)}" for text in texts * 3]})
    assert first_copies(pages).tolist() == [*range(30)] * 3


def test_a_class_of_one_site_and_pages_of_none_are_named():
    pages = on_sites(noise(60), [f"s{row // 10}" for row in range(60)])
    pages.loc[:9, "label"], pages.loc[58:, "url"] = "coal", None
    result = lab.evaluate(pages, "centroid")
    assert result.question == UNSEEN
    assert "that site is tested: coal;" in str(result.warnings)
    assert "2 pages without a URL" in str(result.warnings) and result.pages == 58


def test_a_class_without_urls_is_not_left_out():
    pages = on_sites(noise(60), [f"s{row // 10}" for row in range(60)])
    pages.loc[:9, ["label", "url"]] = "saved", None
    result = lab.evaluate(pages, "centroid")
    assert (result.question, result.pages) == (SAME, 60)


def test_one_page_a_class_is_refused():
    with pytest.raises(lab.InputError, match="no class has pages both to train and to test on"):
        lab.evaluate(noise(2))


def test_classes_that_are_one_page_many_times_get_no_sure_score():
    with pytest.warns(lab.LabWarning, match="20 test pages have a duplicate"):
        assert lab.evaluate(pd.concat([noise(2)] * 10, ignore_index=True)).interval[0] < 0.5


def test_a_shared_template_makes_no_duplicates():
    random = np.random.default_rng(1)
    menu = prose(random, 600)
    pages = pd.DataFrame({"html": [f"{menu} {prose(random, 15)}" for _ in range(60)]})
    assert first_copies(pd.concat([pages, pages[7:8] + " 2024"])).tolist() == [*range(60), 7]


def test_the_seed_alone_decides_the_folds():
    pages = lab.load(on_sites(noise(60), [f"s{row // 3}" for row in range(60)]))
    tests = [
        str([list(map(int, t)) for _, t in Division(pages, "by-site", s).folds]) for s in range(10)
    ]
    assert len(set(tests)) == 10
    # The same with the oldest libraries that the package allows.
    assert crc32(tests[1].encode()) == 2688133284
    assert len({str(test) for _, test in Division(pages, "auto:4x2").folds}) == 8
    assert len(Division(pages[:12], "auto:4x3").folds) == 4


def test_suggested_pages_are_tested_only_if_there_are_no_others():
    mixed = lab.evaluate(noise(60, drawn=["suggested"] * 30 + ["random"] * 30), "centroid")
    assert mixed.predictions["page"].astype(int).min() == 30 and mixed.question == SAME
    assert "as hard as" in lab.evaluate(noise(60, drawn="suggested"), "centroid").question


@pytest.mark.parametrize(("protocol", "question"), [("auto", UNSEEN), ("cv", SAME)])
def test_every_output_says_the_question(cli, sample, tmp_path, protocol, question):
    files = [tmp_path / f"a.{kind}" for kind in ("tex", "csv", "json", "svg")]
    options = ["sample", "--protocol", protocol]
    outputs = [word for file in files for word in ("-o", file)]
    assert question in cli("compare", *options, "--models", "centroid,winnow", *outputs).out
    files.append(tmp_path / "tests.csv")
    assert question in cli("evaluate", *options, "--model", "knn", "--predictions", files[-1]).out
    assert all(question in file.read_text(encoding="utf-8") for file in files)
    printed = cli("evaluate", *options, "--model", "centroid", "--json").out
    assert json.loads(printed)["question"] == question


@pytest.mark.parametrize("sites", [2, 4, 5, 10, 30])
def test_the_interval_covers_with_few_sites(sites):
    assert coverage(sites, accuracy=0.8, correlation=0.15, draws=300)[0] >= 0.93


def test_confidence_is_learned_from_other_pages(sample):
    found = lab.evaluate(sample, "svm").predictions
    right = found["label"] == found["predicted"]
    assert found["confidence"].mean() == pytest.approx(right.mean(), abs=0.04)
    assert found["confidence"][right].mean() > found["confidence"][~right].mean() + 0.1
    assert lab.evaluate(noise(100), "svm").predictions["confidence"].max() < 0.8


def test_row_numbers_are_those_of_the_table_as_given():
    pages = noise(60, label=[None] * 20 + ["a", "b", "c", "d"] * 10)
    pages.loc[3, "html"] = None
    given_rows = [(np.arange(48), np.arange(48, 60))]
    predefined = PredefinedSplit([-1] * 48 + [0] * 12)
    for protocol in (given_rows, predefined):
        found = lab.evaluate(pages, "centroid", protocol, classes=["a", "b"]).predictions
        assert found["page"].tolist() == ["48", "49", "52", "53", "56", "57"]
    with pytest.raises(lab.InputError, match="has 40 rows and the table of pages 60"):
        lab.evaluate(pages, "centroid", PredefinedSplit([0, 1] * 20))


def test_the_command_counts_the_whole_corpus_too(cli, module, sample):
    module("folds = [(range(0, 300, 2), range(1, 300, 2))]")
    options = ["--classes", "faculty,student", "--model", "centroid", "--predictions", "p.csv"]
    cli("evaluate", "sample", "--protocol", "mine:folds", *options)
    expected = lab.select(sample[1::2], ["faculty", "student"])["page"]
    assert pd.read_csv("p.csv")["page"].tolist() == expected.tolist()


def test_a_search_gives_the_same_each_time():
    trees = [ExtraTreesClassifier(3, max_depth=depth) for depth in (2, 4)]
    steps = Pipeline([("last", LogisticRegression())])
    search = GridSearchCV(steps, {"last": trees}, cv=KFold(2, shuffle=True))
    first, second = (lab.evaluate(noise(60), search, "cv:2").predictions for _ in range(2))
    assert first.equals(second)


def test_an_inner_splitter_gets_the_sites():
    trained = []

    class Noting(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            trained.append(X["site"].value_counts())
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            return np.full(len(X), "a")

    pages = on_sites(noise(60), [f"s{row // 6}" for row in range(60)])
    search = GridSearchCV(Noting(), {}, cv=GroupKFold(2))
    lab.evaluate(pages, search), lab.train(pages, search)
    assert {len(sites) for sites in trained[:15]} == {4, 8}
    assert all((sites == 6).all() for sites in trained[:15])


def test_each_model_is_charged_for_the_features_that_it_shares(monkeypatch):
    """Reading a page takes a minute on a clock that nothing else moves."""
    read, now = bags.text_of, [0]

    def slowly(*arguments):
        now[0] += 60
        return read(*arguments)

    monkeypatch.setattr(bags, "text_of", slowly)
    monkeypatch.setattr(disk_cache, "perf_counter", lambda: now[0])
    for _ in range(2):
        seconds = lab.compare(noise(20, seed=77), ["centroid", "multinomial-nb"]).scores["seconds"]
        assert (seconds // 60).tolist() == [20, 20]
