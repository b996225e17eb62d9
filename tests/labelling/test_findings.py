"""From coders' files to shares: `agreement`, `check_labels` and `shares`."""

import io
import json

import krippendorff
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import webkb_lab as lab
from tests.corpus.formats.test_warc_records import HOME, record
from tests.labelling.texts import invented_texts
from webkb_lab.evaluation.intervals import wilson_interval
from webkb_lab.labelling.shares import Evidence, estimated, weight_of

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")


def codings(grid):
    cells = [(p, f"c{c}", one) for p, row in enumerate(grid) for c, one in enumerate(row)]
    return pd.DataFrame(cells, columns=["page", "coder", "label"])


def reference(grid, number):
    data = np.array(
        [[np.nan if one is None else number(one) for one in row] for row in grid], float
    )
    return krippendorff.alpha(data.T, level_of_measurement="nominal")


def grids(labels):
    return st.integers(2, 5).flatmap(
        lambda n: st.lists(st.lists(st.sampled_from(labels), min_size=n, max_size=n), min_size=2)
    )


def paired(grid):
    return {one for row in grid if len(row) - row.count(None) > 1 for one in row} - {None}


@given(grids(["a", "b", "c", None]))
def test_alpha_is_that_of_the_package_krippendorff(grid):
    assume(len(paired(grid)) > 1)
    found = lab.agreement(codings(grid))
    assert found.alpha == pytest.approx(reference(grid, "abc".index))
    assert found.interval[0] <= found.alpha <= found.interval[1] > found.interval[0]


@given(grids(["a", "b", "a;b", None]))
def test_each_of_several_codes_has_its_own_alpha(grid):
    assume({"a", "b"} <= paired(grid))
    for row in lab.agreement(codings(grid)).per_class.itertuples():
        assert row.alpha == pytest.approx(reference(grid, lambda one, row=row: row.label in one))


def test_the_interval_of_alpha_covers_the_truth():
    random, covered = np.random.default_rng(1), []
    for _ in range(60):
        true = random.integers(3, size=(80, 1))
        grid = np.where(random.random((80, 2)) < 0.1, random.integers(3, size=(80, 2)), true)
        low, high = lab.agreement(codings(grid.tolist())).interval
        covered.append(low <= 0.9**2 <= high and high - low < 0.4)
    assert np.mean(covered) > 0.9


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (codings([["a", None], [None, "b"]]), "no page has labels from two coders"),
        (codings([["a", "a"]]), "all the labels are the same"),
        (codings([["a", "b"]]).assign(coder="one"), "two rows with different labels"),
        (codings([["a", "b?"]]), "name no class for sure"),
        (codings([["a", "b"]]).drop(columns="coder"), "lacks coder"),
    ],
)
def test_what_agreement_refuses(table, cause):
    with pytest.raises(lab.InputError, match=cause):
        lab.agreement(table)


def test_a_coders_name_settles_nothing():
    found = lab.agreement(codings([["a", "b"], ["a", "a"]]))
    assert found.labels(found.disagreements.assign(label="b"))["label"].tolist() == ["b", "a"]
    with pytest.raises(lab.InputError, match="a coder's name"):
        found.labels(found.disagreements.assign(label="c0"))


def test_coders_notes_are_beside_their_labels(write):
    folder = write(
        {
            "ann.csv": "file,label,Notes\na,x,half is an advert\nb,x,\nc,y,short\n",
            "bo.csv": "file,label,My comment\na,y,unsure\nb,x,\nc,y,\n",
        }
    )
    found = lab.agreement([folder / "ann.csv", folder / "bo.csv"])
    assert found.disagreements["note"].tolist() == ["ann: half is an advert\nbo: unsure"]
    assert found.labels()["note"].fillna("").tolist()[1:] == ["", "ann: short"]
    settled = found.disagreements.assign(label="x", note="bo: unsure\nby rule 3")
    assert found.labels(settled)["note"][0] == "ann: half is an advert\nbo: unsure\nby rule 3"


def test_the_whole_way_on_the_command_line(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = invented_texts(300)
    texts.drop(columns="label").to_csv("texts.csv", index=False)
    assert "suggest --random" in cli("shares", "texts.csv").err
    cli("suggest", "texts.csv", "--random", "-n", 100, "-o", "ann.csv")
    asked = pd.read_csv("ann.csv", dtype=str)
    ann = asked.assign(label=asked["file"].map(texts.set_index("id")["label"]))
    ann.to_csv("ann.csv", index=False)
    bo = ann.assign(label=["HI; NA; OP"] * 5 + [None] + ann["label"][6:].tolist())
    bo.loc[90:, "label"] = bo["label"].str.lower()
    bo[::-1].to_excel("bo.xlsx", index=False)

    found = json.loads(cli("agreement", "ann.csv", "bo.xlsx", "-o", "differ.xlsx", "--json").out)
    assert (found["pages"], found["disagreements"]) == (99, 5) and 0.8 < found["alpha"] < 1
    book = openpyxl.load_workbook("differ.xlsx")
    header, *rows = book.active.rows
    at = {cell.value: n for n, cell in enumerate(header)}
    for row in rows:
        row[at["label"]].value = row[at["by ann"]].value
    book.save("differ.xlsx")
    assert cli("agreement", "ann.csv", "bo.xlsx", "-o", "differ.xlsx").status == 2
    cli("agreement", "ann.csv", "bo.xlsx", "--settled", "differ.xlsx", "--merged", "labels.csv")

    assert len(cli("check-labels", "texts.csv", "--labels", "labels.csv").out.splitlines()) == 101
    done = cli("shares", "texts.csv", "--labels", "labels.csv", "--by", "year")
    table = pd.read_csv(io.StringIO(done.out), keep_default_na=False)
    assert list(table) == ["year", "label", "share", "low", "high"] and "100 were drawn" in done.err
    truth = texts["label"].str.get_dummies(";").groupby(texts["year"]).mean().to_numpy().ravel()
    assert table["share"].to_numpy() == pytest.approx(truth, abs=0.06)


def test_flipped_labels_are_the_most_doubted(sample):
    pages = sample[::2].copy()
    flipped = pages.index[3::25]
    pages.loc[flipped, "label"] = np.where(pages["label"][flipped] == "course", "student", "course")
    pages.loc[pages.index[:2], "label"] = None
    found = lab.check_labels(pages)
    assert list(found) == ["page", "label", "suggested", "doubt"] and len(found) == len(pages) - 2
    assert found.index[: len(flipped)].isin(flipped).mean() > 0.7
    assert (found["suggested"][flipped] == sample["label"][flipped]).mean() > 0.7


def test_a_copy_does_not_vouch_for_a_wrong_label():
    texts = invented_texts(60, several=False)
    copies = pd.concat([texts[texts["label"] == "NA"][:1].assign(label="OP")] * 6)
    pages = pd.concat([texts[texts["text"] != copies["text"].iloc[0]], copies], ignore_index=True)
    top = lab.check_labels(pages.drop(columns="id"))[:6]
    assert (top["label"] + top["suggested"]).tolist() == ["OPNA"] * 6


@pytest.mark.parametrize(("skill", "suggested"), [(0, 0), (3, 0), (3, 300)])
def test_intervals_cover_though_the_model_is_biased(skill, suggested):
    random = np.random.default_rng(1)
    has = np.eye(3, dtype=bool)[random.choice(3, 3000, p=[0.7, 0.27, 0.03])]
    odds = np.exp(skill * has + random.normal(size=has.shape) + [1, 0, -1])
    truth, covered, widths = has.mean(axis=0), [], []
    # The suggested pages are all of one class, and the sample is drawn from the rest.
    is_suggested = has[:, 1] & (has[:, 1].cumsum() <= suggested)
    for _ in range(200):
        in_sample = np.isin(range(3000), random.choice(np.flatnonzero(~is_suggested), 200, False))
        evidence = Evidence(
            has, odds / odds.sum(axis=1)[:, None], in_sample | is_suggested, in_sample
        )
        table = estimated(evidence, weight_of(evidence), False)
        covered.append((table["low"] <= truth) & (truth <= table["high"]))
        widths.append((table["high"] - table["low"]).sum())
    assert np.mean(covered, axis=0).min() > 0.9 and table["share"].sum() == pytest.approx(1)
    plain = sum(np.ptp(wilson_interval(share, 200)) for share in truth)
    assert suggested or np.mean(widths) < plain * (0.8 if skill else 1)


@pytest.fixture(scope="module")
def partly():
    texts = invented_texts(200, several=False)
    return texts.assign(label=texts["label"][:60], drawn=pd.Series(["random"] * 60))


@pytest.mark.parametrize("model", ["best", "naive-bayes", "sklearn.svm:LinearSVC"])
def test_small_groups_get_wide_intervals(partly, model):
    pages = partly.assign(place=["tiny"] * 2 + ["large"] * 190 + ["unseen"] * 4 + [None] * 4)
    table = lab.shares(pages, by="place", model=model)
    widths = (table["high"] - table["low"]).groupby(table["place"].fillna("none")).min()
    assert (
        0 < widths["large"] < 0.3 and widths["tiny"] > 0 and widths["unseen"] == widths["none"] == 1
    )
    assert table.groupby("place")["share"].sum().to_numpy() == pytest.approx(1)


def test_walls_and_duplicates_are_counted_beside_the_result(partly):
    pages = partly.assign(text=[*partly["text"][:197], partly["text"][0], partly["text"][1], " "])
    with pytest.warns(lab.LabWarning, match="1 that are not ok .* and 2 duplicates"):
        said = lab.shares(pages).attrs
    assert (said["pages"], said["sample"], said["not_ok"], said["duplicates"]) == (200, 60, 1, 2)


def test_shares_refuse_what_is_no_random_sample(partly):
    for pages, options, cause in [
        (partly.drop(columns="drawn"), {}, "suggest --random"),
        (partly.assign(drawn="suggested"), {"sample": partly["id"][:60]}, "no random sample"),
        (partly, {"sample": partly["id"][:5]}, "has 5 labels"),
        (partly, {"sample": ["nowhere"]}, "not here: nowhere"),
        (partly, {"by": "yaer"}, "year"),
        (partly.assign(year=partly["year"][:60]), {"by": "year"}, "give it for every page"),
    ]:
        with pytest.raises(lab.InputError, match=cause):
            lab.shares(pages, **options)


def test_a_random_draw_does_not_depend_on_the_order_of_the_rows():
    heap = invented_texts(90).drop(columns="label")
    one, other = (lab.suggest(table, 20, random=True)["page"] for table in (heap, heap[::-1]))
    assert one.tolist() == other.tolist()


@pytest.mark.parametrize(("count", "warning"), [(40, "these pages alone"), (120, "may have grown")])
def test_a_sample_of_another_corpus_is_noticed(count, warning):
    texts = invented_texts(count)
    is_drawn = texts.index < 40
    texts = texts.assign(
        label=texts["label"].where(is_drawn), drawn=np.where(is_drawn, "random", "")
    )
    with pytest.warns(lab.LabWarning, match=warning):
        lab.shares(texts, model="centroid")


def test_a_coders_own_column_check_marks_no_sample():
    texts = invented_texts(60)
    labels = texts[["id", "label"]][:30].assign(check="ok")
    with pytest.raises(lab.InputError, match="need a random sample"):
        lab.shares(lab.load(texts.drop(columns="label"), labels=labels))


def test_shares_by_folders_whose_labels_a_file_replaces(write):
    texts = invented_texts(80, several=False)
    names = texts["year"].astype(str) + "/" + texts["id"] + ".html"
    folder = write(dict(zip(names, "<p>" + texts["text"], strict=True)))
    labels = pd.DataFrame({"file": names, "label": texts["label"], "drawn": "random"})[:40]
    table = lab.shares(lab.load(folder, labels=labels), by="folder", model="centroid")
    assert table["folder"].unique().tolist() == ["2020", "2021"]


def test_a_pages_name_labels_one_capture_of_its_address(write):
    visits = [record(HOME, b"<p>%d" % month, Date=f"2024-0{month}-01") for month in (1, 2)]
    path = write({"visits.warc": b"".join(visits)}) / "visits.warc"
    labels = lab.load(path)[["page"]][:1].assign(label="a")
    assert lab.load(path, labels=labels)["label"].fillna("").tolist() == ["a", ""]


def test_the_only_page_of_a_class_is_covered_when_it_falls_into_the_sample():
    has, in_sample = np.eye(2, dtype=bool)[[0] + [1] * 999], np.arange(1000) < 200
    evidence = Evidence(has & in_sample[:, None], np.full((1000, 2), 0.5), in_sample, in_sample)
    table = estimated(evidence, 0, several=False)
    assert table["low"][0] < 0.001 and table["high"][1] > 0.999
