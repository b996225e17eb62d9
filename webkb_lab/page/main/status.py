"""What a page really is: content, or nothing, a wall or an error in its place.

A wall says little, and most of that is about itself. An article on the same subject is longer,
or has a byline, or lacks the wall's controls.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

from turbohtml import Element

from webkb_lab.page.declared import Declared, type_of

OK, EMPTY = "ok", "empty"
# The most text that each has, with a Chinese or Japanese character counted as three.
_LONGEST = {"consent": 4000, "challenge": 800, "login": 600, "error": 600}
_CONTROLS = {
    "challenge": "[class*=captcha], [id*=captcha], [id*=challenge], [class*=turnstile]",
    "login": "input[type=password]",
}
# WordPress marks these, and fills them with teasers or the locked post's byline.
_MARKED = {"error": "body.error404, main.error-404", "login": "body.single .post-password-form"}
_BUTTONS = "button, [role=button], a[class*=btn], a[class*=button], input[type=submit]"
_WIDE = re.compile("[\u3000-\u9fff]")
_IN_A_WORD = re.compile(r"(?<=[a-zà-ÿа-я\d])[a-zа-я\d]")
_POST = re.compile("article|posting|product|recipe|event")
# "Are you 18 or older?" has its number and its question mark in every language.
_AGE_QUESTION = re.compile(r"(?<![\d.,:/-])(?:1[89]|2[01])(?![\d.,:/])[^\d.!。\n]{0,30}[?？؟]")
_SHORT_HEADLINE, _LEAST_SCORE, _HINT = 50, 0.55, 0.3


@cache
def _words() -> dict[str, dict[str, float]]:
    """For each status, what each of its words counts."""
    lists = tomllib.loads(Path(__file__).with_name("status_words.toml").read_text("utf-8"))
    return {
        name: {
            word: weight
            for line in text.strip().split("\n")
            for words, weight in zip(line.split("; "), (1, _HINT), strict=False)
            for word in words.split(", ")
        }
        for name, text in lists.items()
    }


def _lowered(text: str) -> str:
    return text.lower().replace("’", "'").replace("\u0307", "")


def _starts_a_word(word: str, text: str) -> bool:
    """The French "oups" is not said by "groups"."""
    at = text.find(word)
    while at > 0 and _IN_A_WORD.match(text, at):
        at = text.find(word, at + 1)
    return at >= 0


def _said(status: str, text: str) -> float:
    text = _lowered(text)
    return sum(weight for word, weight in _words()[status].items() if _starts_a_word(word, text))


def may_be_no_content(text: str) -> bool:
    """A quick test on all of a page's text, which spares most pages the model of main text."""
    text = _lowered(text.strip())
    words = (word for status in _LONGEST for word, n in _words()[status].items() if n == 1)
    return len(text) < _LONGEST["error"] or any(_starts_a_word(word, text) for word in words)


def status_of(
    root: Element,
    declared: Declared,
    text: str,
    headline: str = "",
    author: str = "",
    published: str = "",
) -> str:
    """From the page's tree, and from what was found in it."""
    for status, selector in _MARKED.items():
        if root.select_one(selector) and may_be_no_content(root.text):
            return status
    is_posted = any(_POST.search(type_of(thing)) for thing, depth in declared.things if not depth)
    if text and (is_posted or (author and published) or len(text) > max(_LONGEST.values())):
        return OK
    head, length = f"{declared.title}\n{headline}", len(text) + 2 * len(_WIDE.findall(text))

    as_article = 1.5 * bool(author or published) + 2 * bool(_said("explaining", headline))
    as_article += min(len(root.select("article p")[1:]), 2)
    as_article += 2 * bool(root.select_one(".hentry h1, .h-entry h1"))

    if not as_article and _asks_for_age(root, f"{headline}\n{text}"):
        return "consent"

    def score(status: str) -> float:
        in_head, in_text = _said(status, head), _said(status, text)
        # A long page is an error only by its title, with its text being suggestions.
        is_titled = in_head >= 1 and len(headline) < _SHORT_HEADLINE and not (author or published)
        share = length / _LONGEST[status] / (1 + 1.5 * is_titled)
        if share > 1 or in_head + in_text < 0.6:
            return 0
        said = min(in_head, 1.5) + min(in_text, 2) + _controls(status, root)
        return said - as_article - 2 * share

    best = max(scores := {status: score(status) for status in _LONGEST}, key=scores.__getitem__)
    if scores[best] >= _LEAST_SCORE and may_be_no_content(root.text):
        return best
    return OK if text else EMPTY


def _asks_for_age(root: Element, text: str) -> bool:
    if not (_AGE_QUESTION.search(text) or _said("age", text)):
        return False
    return len(root.text.strip()) < _LONGEST["error"] and bool(root.select_one(_BUTTONS))


def _controls(status: str, root: Element) -> float:
    """What it counts that the page has those of that wall, or lacks them."""
    if status == "consent":
        labels = [f"{one.text[:80]} {one.attr('value')}" for one in root.select(_BUTTONS)]
        return 0.5 if _said("accepting", " ".join(labels)) else -2
    has_them = status in _CONTROLS and root.select_one(_CONTROLS[status])
    return 0.5 if has_them else 0
