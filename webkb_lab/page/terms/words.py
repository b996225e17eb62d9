"""Text to words."""

import re
import unicodedata
from itertools import groupby

import regex

# Scripts written without spaces: Chinese, Japanese, Thai, Lao, Khmer and Burmese.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_RUN = regex.compile(rf"[[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]+", regex.V1)
# Ten times as quick to rule out as the scripts themselves.
_MAY_BE_UNSPACED = re.compile("[\u0e00-\u17ff\u2e80-\ufdff\uff66-\U0001dfff\U00020000-\U0003ffff]")
# Marks belong to words: without them, Hindi and Arabic words fall apart.
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_TOKEN = regex.compile(r"\p{L}[\p{L}\p{M}]*|0+|[\p{Sc}%@?]")
_SIGNS = "$%@?"
# C, C++ and C# are three words.
_SIGNED_LETTER = r"[a-z](?:\+\+|#)(?![a-z])"
_WORD_OR_NUMBER = regex.compile(_SIGNED_LETTER + r"|\p{L}[\p{L}\p{M}]*|\d+")
_ASCII_WORD_OR_NUMBER = re.compile(_SIGNED_LETTER + r"|[a-z]+|[0-9]+")
_ACCENT = re.compile("[\N{SOFT HYPHEN}\u0300-\u036f]")
_DIGIT = re.compile(r"\d")
_ASCII_LETTERS_ONLY = bytes(b if b > 127 or chr(b).isalpha() else ord(" ") for b in range(256))
_ASCII_TOKENS_ONLY = re.sub(
    rb"[^a-z0%s]" % _SIGNS.encode(), b" ", re.sub(rb"\d", b"0", bytes(range(256)))
)


def split_words(text: str) -> list[str]:
    """Runs of letters. Scripts without spaces give overlapping pairs of characters."""
    runs = _without_ascii_signs(text).split()
    if text.isascii():
        return runs
    # Most runs are plain words already, and need not go through the slow pattern.
    words: list[str] = []
    for is_plain, group in groupby(runs, str.isascii):
        found = list(group)
        words += found if is_plain else _WORD.findall(space_out(_composed(" ".join(found))))
    return words


def words_apart(text: str) -> str:
    """The same words in one string, with nothing but spaces between them."""
    return _without_ascii_signs(text) if text.isascii() else " ".join(split_words(text))


def _without_ascii_signs(text: str) -> str:
    return text.encode("utf-8", "replace").translate(_ASCII_LETTERS_ONLY).decode()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\N{SOFT HYPHEN}", ""))


def split_tokens(text: str) -> list[str]:
    """Lower-case words, numbers with every digit as 0, and signs such as `$` and `@`."""
    text = text.lower()
    if text.isascii():
        # Quicker than a pattern: each digit gets tabs, and loses those that it shares with another.
        text = text.encode().translate(_ASCII_TOKENS_ONLY).decode()
        text = text.replace("0", "\t0\t").replace("\t\t", "")
        for sign in _SIGNS:
            text = text.replace(sign, f" {sign} ")
        return text.split()
    return _TOKEN.findall(fold_digits(space_out(_composed(text))))


def split_searchable(text: str) -> list[str]:
    """Lower-case words and numbers without accents, as people type them into a search box."""
    text = text.casefold()
    if text.isascii():
        return _ASCII_WORD_OR_NUMBER.findall(text)
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD_OR_NUMBER.findall(space_out(unicodedata.normalize("NFC", text)))


def fold_digits(text: str) -> str:
    return _DIGIT.sub("0", text)


def space_out(text: str) -> str:
    """The text with each run of an unspaced script replaced by its pairs of characters."""
    return _UNSPACED_RUN.sub(_character_pairs, text) if _MAY_BE_UNSPACED.search(text) else text


def _character_pairs(match: regex.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(run[i : i + 2] for i in range(max(1, len(run) - 1)))} "


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_RUN.match(word) is not None
