import pandas as pd
import pytest

import webkb_lab as lab
from webkb_lab.labelling.one_by_one import Labelling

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


def test_the_estimate_is_of_random_pages_and_the_spreadsheet_keeps_given_labels(sample, tmp_path):
    work, checks = Labelling(sample.assign(label=None), tmp_path / "l.csv"), []
    for _ in range(70):
        assert (work.estimate() is None) == (len(checks) < 5)
        checks += [work.guess == sample["label"][work.row]] * work.is_check
        work.label(sample["label"][work.row])
    right, drawn, low, high = Labelling(work.corpus, work.manifest).estimate()
    assert (right, drawn) == (sum(checks), 13)
    table, given = work.spreadsheet(), work.labels.notna()
    assert table["trained_on"].sum() == 70 and not table["review"][given].any()
    assert table["label"][given].tolist() == sample["label"][given].tolist()
    assert low < (table["label"] == sample["label"])[~given].mean() <= high


def test_the_last_page_ends_it(tmp_path):
    work = Labelling(
        lab.load(pd.DataFrame({"html": ["red fox", "blue whale"]})), tmp_path / "l.csv"
    )
    work.label("a"), work.label("b")
    assert work.row is None
    with pytest.raises(lab.InputError, match="no page is left"):
        work.skip()
