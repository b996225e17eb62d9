import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.mining.boyer_moore import BoyerMoore
from webkb_lab.mining.keyword import Keyword


@settings(max_examples=500)
@given(st.text("ab東", min_size=1, max_size=7), st.lists(st.text("ab東", max_size=5), max_size=8))
def test_boyer_moore_agrees_with_a_naive_search(pattern, pieces):
    text = "".join(piece + pattern[at % 3 :] for at, piece in enumerate(pieces))
    naive = [at for at in range(len(text)) if text[at : at + len(pattern)] == pattern]
    search = BoyerMoore(pattern)
    for start in range(len(text) + 1):
        assert search.find(text, start) == next((at for at in naive if at >= start), -1)
    assert len(list(search.matches(text))) == text.count(pattern)


@pytest.mark.parametrize(
    ("pattern", "text", "most"),
    [("abcdefgh", "z" * 800, 100), ("baaaaaaa", "a" * 800, 800)],
    ids=["bad character", "good suffix"],
)
def test_each_rule_skips_text(pattern, text, most):
    looked_at = []

    class Watched(str):
        def __getitem__(self, at):
            looked_at.append(at)
            return super().__getitem__(at)

    assert BoyerMoore(pattern).find(Watched(text)) == -1
    assert len(looked_at) == most


@pytest.mark.parametrize(
    ("keyword", "text", "count"),
    [
        ("sachin", "Sachin, SACHIN", 2),
        ("straße", "STRASSE Stras\u00adse", 2),
        ("café", "CAFE\u0301 cafe", 1),
        ("Москва", "МОСКВА", 1),
        ("οδός", "ΟΔΌΣ", 1),
        ("istanbul", "İSTANBUL", 1),
        ("東京", "東京都と東京", 2),
        ('"world  cup"', "World\u00a0Cup, world\n cup", 2),
        ("o'neil", "O’Neil", 1),
        ("c++", "C++ and c", 1),
    ],
)
def test_any_case_and_script(keyword, text, count):
    assert Keyword(keyword).count(text) == count
    assert Keyword(keyword).is_in(text)


@pytest.mark.parametrize(
    ("keyword", "text", "expected"),
    [
        ("art", "start", False),
        ("AI", "air", False),
        ("GPU", "GPUs", True),
        ("robot", "robotics", True),
    ],
)
def test_a_mention_starts_a_word(keyword, text, expected):
    assert Keyword(keyword).is_in(text) == expected


@pytest.mark.parametrize("keyword", ["", " \n", "x" * 201])
def test_a_useless_keyword_is_refused(keyword):
    with pytest.raises(lab.InputError, match="the keyword is"):
        Keyword(keyword)
