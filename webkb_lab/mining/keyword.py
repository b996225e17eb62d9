"""A keyword or phrase, found whatever its case, spacing or Unicode form."""

import unicodedata

import regex

from webkb_lab.base.errors import InputError
from webkb_lab.mining.boyer_moore import BoyerMoore

MAX_KEYWORD_LENGTH = 200
# A keyword this short is an abbreviation, and no stem: "AI" is not in "air".
_ABBREVIATION = 3
_PLURAL = regex.compile(r"(?<=[sxz])es|s")
_UNSEEN = regex.compile(r"[\u00ad\u200b\u2060\ufeff]|(?<=i)\u0307")
_SPACED_LETTER = r"[[\p{Latin}\p{Cyrillic}\p{Greek}\p{Nd}]&&\w]"
_INSIDE_WORD = regex.compile(rf"(?<={_SPACED_LETTER}){_SPACED_LETTER}", regex.VERSION1)


def folded(text: str) -> str:
    """`Straße`, `STRASSE` and `stras&shy;se` all give `strasse`."""
    if text.isascii():
        return " ".join(text.lower().split())
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(plain.replace("’", "'").replace("\u0131", "i").split())


class Keyword:
    def __init__(self, text: str) -> None:
        # People quote a phrase, as they do for a search engine.
        self.text = " ".join(str(text).strip().strip('"“”').split())
        pattern = folded(self.text)
        if not pattern:
            raise InputError("the keyword is empty; give a word or a phrase, or leave it out")
        if len(pattern) > MAX_KEYWORD_LENGTH:
            raise InputError(f"the keyword is longer than {MAX_KEYWORD_LENGTH} characters")
        self.words = regex.findall(r"\w+", pattern)
        self._search = BoyerMoore(pattern)

    def count(self, text: str) -> int:
        """All matches, also those inside words."""
        return sum(1 for _ in self._search.matches(folded(text)))

    def is_in(self, text: str) -> bool:
        """Whether a word starts with it: `art` is not in `start`, but `robot` is in `robots`."""
        text, length = folded(text), len(self._search.pattern)
        for start in self._search.matches(text):
            plural = _PLURAL.match(text, start + length)
            end = plural.end() if plural else start + length
            runs_on = length <= _ABBREVIATION and _INSIDE_WORD.match(text, end)
            if not runs_on and not _INSIDE_WORD.match(text, start):
                return True
        return False
