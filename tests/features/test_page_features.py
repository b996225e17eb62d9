import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.features.field_terms import FieldTerms
from webkb_lab.models.best.across_sites import row_sites

PIECES = ["<a href=x>", "</a>", "<p>", "<main>", "<title>", "<nav>", "<h1>", "<", " 1", "狐", "é"]
LONG = {
    "less-thans": "<" * 1_000_000,
    "open class names": ' class="' * 100_000,
    "open declarations": '"@type" : ' * 100_000,
    "unclosed links": "<a href=x>word " * 50_000,
    "nested headings": "<h1><b>word " * 2_000 + "text " * 100_000,
    "nested empty links": "<a href=x><object>" * 2_000 + "<br>" * 200_000,
    "long title": "<title>" + "word " * 200_000,
    "ten megabytes": "<p>some <a href=x>linked</a> words in a paragraph</p>" * 200_000,
}


def described(page):
    table = lab.load(pd.DataFrame([page]))
    features = lab.PageFeatures(retired=True)
    return features.describe(table, features.transform(table).indices)


def terms(page, block):
    return set(described(page).query("block == @block")["term"])


def test_words_and_pairs_with_digits_folded():
    page = {"html": "<nav>Menu</nav><p>CS 101 costs $5"}
    assert terms(page, "main text") == {
        "cs", "000", "costs", "$", "0", "cs 000", "000 costs", "costs $", "$ 0",
    }  # fmt: skip
    assert "menu" in terms(page, "all text")


def test_what_markup_says():
    page = {"html": '<div class="productCard__price"></div><script>{"@type": "Offer"}</script>'}
    assert terms(page, "style names") == {"product", "card", "price"}
    assert terms(page, "declarations") == {"type=offer"}


def test_chinese_and_japanese_give_pairs_of_characters():
    assert terms({"html": "大学院のページ"}, "all text") >= {"大学", "学院", "ペー"}


def test_headers_names_and_labels_are_never_read(sample):
    disguised = sample.assign(headers="Server: course", page=range(len(sample)), label="x")
    assert (
        lab.PageFeatures().transform(sample) != lab.PageFeatures().transform(disguised)
    ).nnz == 0


def test_folder_and_file_names_are_never_read(write):
    def features(first, second):
        files = {
            f"{first}/{first}.html": f"<a href='../{second}/{second}.html'>next</a>",
            f"{second}/{second}.html": f"<!-- saved from url=(0020)file:///{second}/ -->fox",
        }
        return lab.PageFeatures().transform(lab.load(write(files, first)))

    assert (features("a", "b") != features("course", "student")).nnz == 0


def test_fields_narrow_the_features(sample):
    features = lab.PageFeatures(["title", "url"])
    found = features.describe(sample[:1], features.transform(sample[:1]).indices)
    assert set(found["field"]) - {""} == {"title", "url"}
    with pytest.raises(lab.InputError, match="did you mean 'title'"):
        lab.PageFeatures(["titel"]).transform(sample[:1])


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.text())
def test_every_feature_of_any_page_has_a_name(html, path):
    found = described({"html": f"x{html}", "url": f"http://a.example/{path}"})
    assert found["term"].str.len().min() > 0


@pytest.mark.parametrize("name", LONG)
def test_pathological_pages_get_features(name):
    row = lab.PageFeatures().transform(lab.load(pd.DataFrame({"html": [LONG[name]]})))
    assert row.nnz > 0
    assert np.isfinite(row.data).all()


def test_a_retired_block_is_counted_only_when_asked_for(sample):
    today, released = (
        set(lab.PageFeatures().describe(sample[:1], one.transform(sample[:1]).indices)["block"])
        for one in (lab.PageFeatures(), lab.PageFeatures(retired=True))
    )
    assert (
        {"link text", "title spelling"}
        <= released - today
        <= {"link text", "title spelling", "style names"}
    )


@pytest.mark.parametrize("reader", [lab.PageFeatures(), FieldTerms()])
def test_an_archived_page_is_of_its_first_site(reader):
    archive = "https://web.archive.org/web/2020/"
    urls = [f"{archive}http://a.org/", f"{archive}http://b.org/", "http://a.org/x"]
    sites = row_sites(reader.transform(pd.DataFrame({"url": urls, "html": "<p>fox"})))
    assert sites[0] == sites[2] != sites[1]
