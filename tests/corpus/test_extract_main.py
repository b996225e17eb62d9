import json

import pandas as pd
import pytest

import webkb_lab as lab

MAIN = ["main_text", "headline", "author", "published", "language", "status", "duplicate_of"]
ON_MAIN = lab.Extraction(main_text=True)
STORY = "The {0} spent the whole afternoon in the garden, as every {0} does when it is warm. "


@pytest.fixture
def menus(write):
    """Only the menu tells `left` from `right`, and only the story tells cats from dogs."""
    return write(
        {
            f"{animal}/{n}.html": f"<nav><a href=/a>{side}menu</a> <a href=/b>Home</a></nav>"
            f"<article><p>{STORY.format(animal) * 3}<p>Number {n}. {STORY.format(animal)}</article>"
            for animal, side in (("cat", "left"), ("dog", "right"))
            for n in range(6)
        }
    )


def test_a_table_keeps_its_index_and_columns_and_is_not_changed(sample):
    some = sample.iloc[[7, 3, 3]].assign(mine=1)
    found = lab.extract_main(some)
    pd.testing.assert_frame_equal(found.drop(columns=MAIN), some)
    assert found["main_text"].ne("").all()
    with pytest.warns(lab.LabWarning, match="own author"):
        lab.extract_main(some.assign(author="me"))
    bare = lab.extract_main(some[["html"]][:2])
    assert bare["main_text"].equals(found["main_text"][:2])


def test_the_flag_only_adds_columns(cli, menus, tmp_path):
    plain, main = (
        json.loads(cli("extract", menus, *flag).out.split("\n")[0]) for flag in ([], ["--main"])
    )
    assert list(main) == [*plain, *MAIN] and main | plain == main
    assert "leftmenu" in main["body"] and "leftmenu" not in main["main_text"]
    for name, read in (("a.parquet", lab.load), ("a.xlsx", pd.read_excel), ("a.csv", pd.read_csv)):
        assert cli("extract", menus, "--main", "-o", tmp_path / name).status == 0
        assert read(tmp_path / name)["main_text"][0] == main["main_text"]


@pytest.mark.parametrize("recipe", [[], ["--thesis"]])
def test_a_data_set_has_the_main_texts_terms_alone(cli, menus, tmp_path, recipe):
    cli("dataset", menus, "--main", *recipe, "-o", tmp_path / "d.csv")
    terms = set(pd.read_csv(tmp_path / "d.csv"))
    assert "garden" in terms and "leftmenu" not in terms


@pytest.mark.parametrize("model", ["best", "flat-svm", "svm"])
def test_a_saved_model_goes_on_reading_the_main_text(cli, menus, tmp_path, model):
    reasons = []
    for flag in ([], ["--main"]):
        assert cli("train", menus, "--model", model, *flag, "-o", tmp_path / "m").status == 0
        reasons.append(" ".join(lab.load_model(tmp_path / "m").explain(menus, top=None)["term"]))
    assert "leftmenu" in reasons[0] and "leftmenu" not in reasons[1] and "cat" in reasons[1]


def test_compare_gives_the_option_to_best_too(menus):
    pages = lab.load(menus, links=False)
    pages["html"] = pages["html"].str.replace("dog", "cat")
    plain, main = (
        lab.compare(pages, ["best"], "cv:2", settings=settings, quiet=True).scores["accuracy"][0]
        for settings in ("default", ON_MAIN)
    )
    assert main < 0.7 < plain
