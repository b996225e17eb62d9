"""The tokens that the lexicons score."""

import re
from functools import lru_cache
from itertools import chain

from webkb_lab.page.declared import Declared, type_of

_OPENING, _LONGEST_NAME = 60, 300
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}")
_WORD = re.compile(r"[^\W\d_]+|[^\s_]")


def name_tokens(name: str) -> tuple[str, ...]:
    """The tag, and the words of the classes and the like, alone and as they are joined."""
    tag, *parts = name[:_LONGEST_NAME].split() or [""]
    if len(parts) == 1:
        return (f"<{tag}>", *_of_class(parts[0]))
    return (f"<{tag}>", *dict.fromkeys(chain.from_iterable(map(_of_class, parts))))


@lru_cache(maxsize=50_000)
def _of_class(name: str) -> tuple[str, ...]:
    words = "-".join(_NAME_WORD.findall(name)).lower()
    return (*dict.fromkeys(words.split("-")), f".{words}") if words else ()


def text_tokens(text: str) -> list[str]:
    """The words, digits and signs that it opens with."""
    return _WORD.findall(text[:_OPENING].lower())


def page_tokens(name_bags: list[tuple[str, ...]], declared: Declared) -> list[str]:
    tokens = dict.fromkeys(chain.from_iterable(name_bags))
    said = [
        f"@og:{declared.first('og:type').lower()}",
        *(f"@{type_of(thing)}" for thing, _ in declared.things),
        *(f"={name}" for name in declared.meta),
        *(f"/{word}" for word in re.findall("[a-z]+", declared.address[:_LONGEST_NAME])),
    ]
    return list(tokens | dict.fromkeys(said))
