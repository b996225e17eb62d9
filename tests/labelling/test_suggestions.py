import io

import numpy as np
import pandas as pd
import pytest

import webkb_lab as lab

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")


def showing(pages, rows):
    return pages.assign(label=pages["label"].where(pages.index.isin(rows)))


def test_suggestions_and_groups_never_see_a_hidden_label(sample):
    """The hidden labels stay in the table, as `topic`, `university` and a column of the user's."""
    pages, found = sample[::2], []
    for hidden in (pages["label"], np.random.default_rng(1).permutation(list(pages["label"]))):
        table = showing(pages, pages.index[::6]).assign(
            topic=hidden, university=hidden, true=hidden
        )
        found.append((lab.suggest(table, 8).index.tolist(), lab.group(table.assign(label=hidden))))
    assert found[0][0] == found[1][0]
    assert found[0][1].equals(found[1][1])


def test_typical_pages_come_first_and_then_doubtful_ones(sample, heap):
    first = lab.suggest(heap, 20).index
    assert sample["label"][first].nunique() == 5
    partly = showing(sample[::2], first)
    second = lab.suggest(partly, 10).index
    assert len(second) == 10 and second.intersection(first).empty
    confidence = lab.train(partly).predict(partly)["confidence"].set_axis(partly.index)
    assert confidence[second].mean() < confidence.drop([*first, *second]).mean()


def test_no_two_near_duplicates_and_no_more_than_there_are(sample):
    distinct = sample["html"][::60].tolist()
    copies = [html.replace("</body>", f"{word}</body>") for html in distinct for word in ("", "x")]
    pages = pd.DataFrame({"html": [*copies, "<p>", "<br>"], "label": ["a", *[None] * 11]})
    with pytest.warns(lab.LabWarning, match="suggesting 4 and not 20"):
        chosen = lab.suggest(pages, 20).index
    assert sorted(chosen // 2) == [1, 2, 3, 4]


@pytest.mark.parametrize("count", [1, 2, 30])
def test_a_heap_of_one_page_many_times(count):
    pages = pd.DataFrame({"html": ["<p>The same words again"] * count})
    assert len(lab.suggest(pages, 5)) == 1
    groups = lab.group(pages, 3, with_map=True)
    assert set(groups["group"]) == {1} and groups["typical"].sum() == 1
    assert lab.group(pages)["group"].max() == 1


@pytest.mark.parametrize(("n", "cause"), [(0, "1 or more"), (5, "every page has a label")])
def test_nothing_to_suggest_is_said(sample, n, cause):
    with pytest.raises(lab.InputError, match=cause):
        lab.suggest(sample[:20], n)


def test_groups_follow_the_classes_and_are_named_by_their_words(sample):
    groups = lab.group(sample.assign(label=None), 8)
    assert list(groups) == ["page", "group", "name", "typical"]
    counts = pd.crosstab(groups["group"], sample["label"])
    assert counts.max(axis=1).sum() > 1.5 * counts.sum().max()
    assert counts.sum(axis=1).is_monotonic_decreasing
    assert groups.groupby("group")["typical"].sum().eq(3).all()
    for (_, name), rows in groups.groupby(["group", "name"]):
        has = sample["html"].str.contains(name.split(", ")[0], case=False)
        assert has[rows.index].mean() > has.drop(rows.index).mean()


def test_the_group_command_draws_a_map(cli, folder, tmp_path):
    done = cli("group", folder[0], "--groups", 3, "--map", tmp_path / "map.png")
    assert pd.read_csv(io.StringIO(done.out))["group"].max() == 3
    assert done.err.count("such as") == 3
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_rounds_in_a_manifest_that_excel_saved(cli, folder, tmp_path):
    (pages, truth), file = folder, tmp_path / "mine.csv"
    assert cli("suggest", pages, "-n", 20, "-o", file).status == 0
    rows = pd.read_csv(file)
    rows["label"] = rows["file"].str.lstrip("'").map(truth).mask(rows.index == 0)
    rows = rows.assign(notes="café; ok").rename(columns={"label": "Label "})
    text = "My labels;;\n" + rows[rows.columns[::-1]].to_csv(sep=";", index=False) + ";;;\n"
    file.write_text(text, encoding="cp1252", errors="replace", newline="\r\n")

    assert "10 pages to label, after 19 labels" in cli("suggest", pages, "-n", 10, "-o", file).err
    after = pd.read_csv(file, sep=";", skiprows=1).dropna(how="all")
    assert after["file"].nunique() == 30 and after["round"].tolist() == [1] * 20 + [2] * 10
    assert after["notes"][:20].eq("café; ok").all() and after["Label "].count() == 19
    done = cli("train", pages, "--labels", file, "-o", tmp_path / "m")
    assert "from 19 pages" in done.err and "41 without a label" in done.err


def test_labels_in_another_file_are_read_and_none_is_ever_replaced(
    cli, folder, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (pages, truth), given, out = folder, tmp_path / "given.csv", tmp_path / "next.csv"
    known = list(truth)[:25]
    pd.DataFrame({"file": [*known, "gone.html"]}).assign(
        label=[*map(truth.get, known), "course"]
    ).to_csv(given, index=False)
    done = cli("suggest", pages, "--labels", given, "-n", 5)
    asked = pd.read_csv(io.StringIO(done.out))
    assert list(asked) == ["file", "url", "label", "headline", "inside", "drawn"]
    assert asked["label"].isna().all()
    assert not asked["file"].isin(known).any() and "gone.html" in done.err
    for _ in range(2):
        cli("suggest", pages, "--labels", given, "-n", 5, "-o", out)
    assert pd.read_csv(out)["file"].equals(asked["file"])
    asked.assign(label="mine").to_csv(out, index=False)
    assert "labels of its own" in cli("suggest", pages, "--labels", given, "-o", out).err
    assert "would hide the pages" in cli("suggest", pages, "-o", pages / "labels.csv").err


def test_a_label_is_not_for_other_pages_with_the_same_canonical_address(write):
    html = '<link rel=canonical href="https://a.example/"><p>{}'
    pages = write({"a.html": html.format("one"), "b.html": html.format("two")})
    file = write({"l.csv": "file,url,label\na.html,https://a.example/,x\n"}, ".") / "l.csv"
    assert lab.load(pages, labels=file)["label"].isna().tolist() == [False, True]


def test_train_learns_from_unlabelled_pages_and_warns_of_a_small_class(sample, tmp_path):
    gains = []
    for seed in (1, 2):
        rows = np.random.default_rng(seed).permutation(len(sample))[:25]
        with pytest.warns(lab.LabWarning, match=r"fewer than 5 labelled pages .*\(\d\)"):
            model = lab.train(showing(sample, rows))
        both = [m.predict(sample)["label"] for m in (model, lab.train(sample.iloc[rows]))]
        gains.append(np.subtract(*((found == sample["label"]).mean() for found in both)))
    assert np.mean(gains) > 0.02
    model.save(tmp_path / "m")
    assert (lab.load_model(tmp_path / "m").pages, model.unlabelled) == (25, 275)


def test_rows_keep_their_index_when_one_is_skipped(sample):
    pages = sample[["page", "html"]][:20].set_axis(range(120, 100, -1))
    pages.loc[119, "html"] = None
    for found in (lab.suggest(pages, 19), lab.group(pages, 2)):
        assert found["page"].tolist() == pages["page"][found.index].tolist()


def test_every_name_that_is_written_is_read_back(cli, write, tmp_path):
    names = [" a.html", "'=b.html", "c\\d.html", "e\nf.html", 'g,"h.html', "007.html"]
    pages = write({name: f"<p>{'word' * n}" for n, name in enumerate(names, start=1)})
    cli("suggest", pages, "-o", file := tmp_path / "l.csv")
    pd.read_csv(file).assign(label="x").to_csv(file, index=False)
    assert lab.load(pages, labels=file)["label"].tolist() == ["x"] * len(names)


@pytest.mark.parametrize("last", ["", 'c.html,y,"sure"\n'])
def test_an_open_quotation_mark_in_a_note_hides_no_rows(write, last):
    pages = write({f"{name}.html": "<p>text" for name in "abc"})
    text = f'file,label,note\na.html,x,"unsure\nb.html,y,\n{last}'
    with pytest.raises(lab.InputError, match="close its quotation mark"):
        lab.load(pages, labels=write({"l.csv": text}, ".") / "l.csv")
