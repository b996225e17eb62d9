"""Ratings, as sites write them: `4.5 out of 5 stars`, `Rated 4,5`, `★★★★☆` and `Three`."""

import re

RATING_WORDS = {word: n for n, word in enumerate("zero one two three four five".split())}
_SCORE = r"(?<![\d.,/])(\d\d?(?:[.,]\d{1,8})?)"
_STATED = re.compile(
    rf"{_SCORE}(?: stars?)? ?(?:out of|/|von|sur|de|su|van|of) ?(?:5|10)(?:[.,]0)?"
    r"(?= ?(?:$|[.,()]\D|[.(]|stars?|stern|étoile|estrel|stell|sterr|rating|based))"
    rf"|{_SCORE}[ -]?(?:stars?(?: rating)?|sterne?n?|étoiles?|estrellas?|★|⭐)(?=$|[.,(]| [\d(])"
    rf"|\b(?:rated|rating|bewertung):? {_SCORE}(?![\d,.]?\d)",
    re.IGNORECASE,
)
_BARE = re.compile(r"(?:[★☆⭐] ?)*(\d\d?(?:[.,]\d\d?)?)(?: ?\(.*\))?")
_LONGEST = 100


def states_a_rating(text: str) -> bool:
    return len(text) <= _LONGEST and _STATED.search(text) is not None


def rating_in(text: str) -> float | None:
    """Also of a bare figure or word, so the caller must know that the text is a rating."""
    if match := _STATED.search(text[:_LONGEST]) or _BARE.fullmatch(text):
        score = float(next(filter(None, match.groups())).replace(",", "."))
        return score if score <= 10 else None
    if re.fullmatch(r"[★⭐]*½?☆*", stars := re.sub(r"[\s\ufe0f]", "", text)) and stars:
        return len(stars.rstrip("☆½")) + 0.5 * ("½" in stars)
    return RATING_WORDS.get(text.lower())
