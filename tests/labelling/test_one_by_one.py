import numpy as np
import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.labelling.one_by_one import Labelling
from webkb_lab.labelling.suggestions import Chooser

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")


def test_each_step_is_saved_and_the_work_resumes(heap, tmp_path):
    work = Labelling(heap, tmp_path / "l.csv")
    seen = []
    for step in ("=cats", "dogs", None, " DOGS ", "birds"):
        seen.append(work.row)
        work.label(step) if step else work.skip()
    work.undo()
    assert work.row == seen[-1] and len(set(seen)) == 5
    assert "'=cats" in (tmp_path / "l.csv").read_text(encoding="utf-8")
    again = Labelling(heap, tmp_path / "l.csv")
    assert again.labels.dropna().to_dict() == {seen[0]: "=cats", seen[1]: "dogs", seen[3]: "dogs"}
    assert (again.row, again.classes) == (work.row, ["=cats", "dogs"])
    with pytest.raises(lab.InputError, match="nothing to undo"):
        again.undo()


def test_an_edit_of_the_file_meanwhile_is_kept(heap, tmp_path):
    work, file = Labelling(heap, tmp_path / "l.csv"), tmp_path / "l.csv"
    work.label("cats")
    file.write_bytes(file.read_bytes().replace(b"cats", b"lions"))
    work.label("dogs")
    assert pd.read_csv(file)["label"].tolist() == ["lions", "dogs"]


def test_the_estimate_is_of_the_saved_table_which_keeps_given_labels(sample, tmp_path):
    work, drawn = Labelling(sample.assign(label=None), tmp_path / "l.csv"), []
    for _ in range(70):
        assert (work.estimate() is None) == (drawn.count("random") < 5)
        drawn.append("random" if work.is_check else "suggested")
        work.label(sample["label"][work.row])
    assert pd.read_csv(work.manifest)["drawn"].tolist() == drawn
    found = Labelling(work.corpus, work.manifest).estimate()
    assert found == work.estimate() and found.pages == 13
    table, given = work.spreadsheet(), work.labels.notna()
    assert table["trained_on"].sum() == 70 and not table["review"][given].any()
    assert table["label"][given].tolist() == sample["label"][given].tolist()
    assert found.low < (table["label"] == sample["label"])[~given].mean() <= found.high


def test_a_file_with_checks_resumes_and_their_stale_guesses_do_not_count(sample, tmp_path):
    old = sample[::4][["page", "url", "label"]].rename(columns={"page": "file"})
    old.assign(check=["wrong", "", ""] * 25).to_csv(tmp_path / "l.csv", index=False)
    work = Labelling(sample.assign(label=None), tmp_path / "l.csv")
    work.agree()
    assert work.labels.count() == 76
    assert work.estimate().pages == 25 and work.estimate().accuracy > 0.6


def test_labels_that_mean_nothing_get_a_low_estimate(sample, tmp_path):
    labels = np.random.default_rng(1).choice(list("abcd"), 100)
    rows = pd.DataFrame({"file": sample["page"][::3], "label": labels, "drawn": "random"})
    rows.to_csv(tmp_path / "l.csv", index=False)
    found = Labelling(sample.assign(label=None), tmp_path / "l.csv").estimate()
    assert found.low < 0.25 < found.high < 0.5


def test_leaving_out_in_one_step_equals_learning_anew(sample):
    heap, rows = Chooser(sample, 1).heap, np.arange(0, 300, 5)
    targets = sample["label"][rows].to_numpy(object)
    anew = [
        heap.scores(np.delete(rows, at), np.delete(targets, at))[row] for at, row in enumerate(rows)
    ]
    # Only the classes' weights differ, by one page.
    assert heap.left_out_scores(rows, targets) == pytest.approx(np.array(anew), abs=0.02)


def test_the_last_page_ends_it(tmp_path):
    work = Labelling(
        lab.load(pd.DataFrame({"html": ["red fox", "blue whale"]})), tmp_path / "l.csv"
    )
    work.label("a"), work.label("b")
    assert work.row is None
    with pytest.raises(lab.InputError, match="no page is left"):
        work.skip()


def test_the_open_rows_of_a_random_sample_come_first(heap, tmp_path):
    drawn = lab.suggest(heap, 4, random=True)[["page", "label", "drawn"]]
    drawn.to_csv(tmp_path / "l.csv", index=False)
    work, shown = Labelling(heap, tmp_path / "l.csv"), []
    for _ in range(5):
        shown.append((work.corpus["page"][work.row], work.is_check))
        work.label("cats")
    assert shown[:4] == [(page, True) for page in drawn["page"]] and not shown[4][1]


def test_a_random_draw_can_be_a_page_without_content(sample, tmp_path):
    empty = pd.DataFrame({"page": [f"empty {n}" for n in range(500)], "html": "<p>"})
    pages = lab.load(pd.concat([sample.sample(22, random_state=1), empty], ignore_index=True))
    work = Labelling(pages.assign(label=pages["label"][:20]), tmp_path / "l.csv")
    assert work.is_check and work.page()["status"] == "empty"
