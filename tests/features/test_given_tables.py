"""Tables that reach a transformer without passing through `load`."""

import pandas as pd
import pytest

import webkb_lab as lab

TRANSFORMERS = [lab.PageVectorizer, lab.PageFeatures, lab.FieldTerms]


@pytest.mark.parametrize("transformer", TRANSFORMERS)
@pytest.mark.parametrize("page", [b"<p>course exam", 7])
def test_a_page_that_is_no_string_is_refused(transformer, page):
    with pytest.raises(lab.InputError, match=f"not {type(page).__name__}; load"):
        transformer().fit(["<p>course"]).transform(pd.DataFrame({"html": ["<p>exam", page]}))


@pytest.mark.parametrize("transformer", TRANSFORMERS)
def test_a_page_past_a_limit_is_named(transformer):
    pages = pd.DataFrame({"html": ["<p>exam", " " * 50_000_001]}, ["fine", "long"])
    with pytest.raises(lab.InputError, match="row long: it is larger"):
        transformer().fit_transform(pages)


@pytest.mark.parametrize("user", ["u[@", "u:p]w@", "u\N{ACCOUNT OF}@"])
def test_a_user_name_in_the_address_changes_nothing(user):
    odd, plain = (
        lab.load(pd.DataFrame({"html": ["<p>exam"], "url": [f"http://{name}a.test/x?y"]}))
        for name in (user, "")
    )
    assert odd["site"].tolist() == ["a.test"]
    rows = [lab.PageFeatures().transform(pages).indices.tolist() for pages in (odd, plain)]
    assert rows[0] == rows[1]
