import sqlite3
from contextlib import closing

import pytest

import webkb_lab as lab
from webkb_lab.base import disk_cache
from webkb_lab.features import bags
from webkb_lab.features import page_features as features

PAGES = ["<p>red foxes run", "<p>café 狐狸 fox", ""]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(disk_cache.VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def new_run(pages=PAGES, **settings):
    bags.BAGS.memo.clear()
    counter = lab.PageVectorizer("count", lab.Extraction(**settings))
    return counter.fit_transform(pages).toarray().tolist(), list(counter.vocabulary_)


def test_a_second_run_tokenises_nothing(monkeypatch):
    def rows():
        features.ROWS.memo.clear()
        matrix = lab.PageFeatures().transform(PAGES)
        return matrix.indices.tolist(), matrix.data.tolist()

    first = new_run(), rows()
    monkeypatch.setattr(bags, "text_of", lambda *_: pytest.fail("a page was read again"))
    monkeypatch.setattr(features, "Subject", lambda *_: pytest.fail("a page was read again"))
    assert (new_run(), rows()) == first


def test_changed_pages_settings_or_code_are_worked_anew(monkeypatch, folder):
    assert new_run(PAGES[:1])[1] == ["red", "fox", "run"]
    assert new_run(["<p>red foxes ran"])[1] == ["red", "fox", "ran"]
    assert new_run(PAGES[:1], stem=False)[1] == ["red", "foxes", "run"]
    assert new_run(PAGES[:1], stop_words=["red"])[1] == ["fox", "run"]
    monkeypatch.setattr(disk_cache, "code_digest", lambda: "0" * 16)
    monkeypatch.setattr(bags, "text_of", lambda *_: "cats")
    assert new_run(PAGES[:1])[1] == ["cat"]
    assert len(list(folder.iterdir())) == 1


def test_a_damaged_or_unusable_store_changes_nothing(folder, monkeypatch):
    first = new_run()
    (path,) = folder.iterdir()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE work SET value = x'780001000000'")
    assert new_run() == first
    path.write_bytes(b"not a database" * 100)
    assert new_run() == first
    monkeypatch.setenv(disk_cache.VARIABLE, str(path / "inside a file"))
    assert new_run() == first
