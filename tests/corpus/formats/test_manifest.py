import shutil

import pandas as pd
import pytest

import webkb_lab as lab

FILES = {"p/a.html": "a", "p/b é.html": "b", "p/c.html": "c"}
CLEAN = "file,url,label\np/a.html,http://a.example/,NA\np/b é.html,,007\np/c.html,,1\n"
SAVED = {
    "clean": CLEAN,
    "excel": "\ufeffMy pages;;\r\n;;\r\nFile;URL;Label \r\np\\a.html;http://a.example/;NA\r\n;;\r\n"
    ".\\p\\b é.html;;007\r\np\\c.html;; 1 \r\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "windows-1252": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "typed": 'class, notes, path, url\nNA, "x, y", "p/a.html", a.example/\n'
    "007, , p/b é.html\n1,,p/c.html,,,\n",
    "repeated row": CLEAN + "p/c.html,,1\n",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("way", ["manifest", "folder", "zip"])
@pytest.mark.parametrize("name", SAVED)
def test_a_manifest_as_people_save_it(write, name, way):
    folder = write(FILES | {"labels.csv": SAVED[name]})
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    pages = lab.load({"manifest": folder / "labels.csv", "folder": folder, "zip": archive}[way])
    assert pages["page"].tolist() == list(FILES)
    assert pages["label"].tolist() == ["NA", "007", "1"]
    assert pages["site"][0] == "a.example"


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("name,kind\na,b", "no `file` or `url` column"),
        ("file,label\n", "lists no pages"),
        ("file,label\np/a.html,x,y", "line 2 has more cells"),
        ("file,label\np/a.html,x\np/a.html,y", "both 'x' and 'y'"),
        ('file,label\np/a.html,"x\np/c.html,y\n', "quotation mark"),
        ("file,label\np/a.html,x\n,y", "line 3 has neither"),
    ],
)
def test_an_ambiguous_manifest_names_the_cause(write, manifest, cause):
    with pytest.raises(lab.InputError, match=cause):
        lab.load(write(FILES | {"labels.csv": manifest}))


def test_missing_and_unlisted_files_are_reported(write):
    folder = write(FILES | {"Labels.csv": "file\nP/A.HTML\np/gone.html\n"})
    with pytest.warns(lab.LabWarning) as caught:
        pages = lab.load(folder)
    assert pages["page"].tolist() == ["p/a.html"]
    assert pages["label"].isna().all()
    assert pages.attrs["skipped"] == [
        *((name, "Labels.csv does not list it") for name in ("p/b é.html", "p/c.html")),
        ("p/gone.html", "there is no such file"),
    ]
    assert "p/c.html" in str(caught[1].message)


def test_a_dataframe_with_only_html():
    pages = lab.load(pd.DataFrame({"html": ["<p>a</p>", b"<p>caf\xe9</p>"]}, index=[7, 7]))
    assert pages["page"].tolist() == ["0", "1"]
    assert pages["html"].tolist() == ["<p>a</p>", "<p>café</p>"]


def test_a_dataframe_keeps_its_own_columns_and_gets_string_labels():
    frame = pd.DataFrame({"HTML": ["a", None, "c"], "label": [1, 2, None], "note": [4, 5, 6]})
    with pytest.warns(lab.LabWarning, match="missing"):
        pages = lab.load(frame)
    assert pages["label"].fillna("none").tolist() == ["1", "none"]
    assert pages["note"].tolist() == [4, 6]


def test_a_dataframe_as_a_manifest(write):
    frame = pd.DataFrame({"file": [write(FILES) / "p/a.html"], "label": ["x"]})
    assert lab.load(frame)[["html", "label"]].to_numpy().tolist() == [["a", "x"]]


def test_loading_a_corpus_again_changes_nothing(sample):
    part = sample[sample["label"] == "course"]
    pd.testing.assert_frame_equal(lab.load(part), part.reset_index(drop=True))


def test_the_site_follows_a_changed_url_unless_it_is_the_users_own(sample):
    moved = sample[:2].assign(url=["http://new.example/", sample["url"][1]])
    assert lab.load(moved)["site"].tolist() == ["new.example", sample["site"][1]]
    for own in ("mine.example", sample["site"].iloc[-1]):
        assert set(lab.load(lab.load(sample[::50].assign(site=own)))["site"]) == {own}


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [(["naïve", "£5"], "cp1252"), (["ø", "þú½"], "cp1252"), (["новости", "спорт"], "cp1251")],
)
def test_a_manifest_that_is_not_utf_8_is_read(write, labels, encoding):
    manifest = "file,label\na.html,{}\nb.html,{}\n".format(*labels).encode(encoding)
    pages = lab.load(write({"a.html": "a", "b.html": "b", "labels.csv": manifest}))
    assert pages["label"].tolist() == labels
