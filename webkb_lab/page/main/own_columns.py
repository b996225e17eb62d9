"""What describes each block by itself and by what the page declares: numbers, and tokens."""

import re
from functools import lru_cache
from itertools import chain

import numpy as np

from webkb_lab.page.declared import Declared, plain, type_of
from webkb_lab.page.main.nesting import Columns
from webkb_lab.page.main.outline import Outline
from webkb_lab.page.tags import HEADINGS

_OPENING, _LONGEST_NAME = 60, 300
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}")
# In scripts without spaces, each character is a token.
_WORD = re.compile(r"[^\W\d_\u0e00-\u0eff\u3000-\u9fff]+|[^\s_]")
_HEADINGS = {tag: int(tag[1]) for tag in HEADINGS}
_TAGS = dict.fromkeys(_HEADINGS, 1) | {"p": 2, "pre": 3, "li": 4, "tr": 5, "dd": 6, "dt": 6}
_ENDINGS = dict.fromkeys('.。!！।"”»」“', 1) | {"?": 2, "？": 2, "؟": 2, ":": 3, "：": 3, "…": 4}
_PLAIN_SIGNS = str.maketrans("，、،؛。！？।؟", ",,,;.!?.?")
_OTHER_SIGN = re.compile(
    "[，、،؛。！？।؟\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u0e50-\u0e59\uff10-\uff19]"
)
# Spaces and capitals are left out: their shares differ more between languages than between blocks.
_SIGNS = {
    "commas": b",;",
    "stops": b".!?",
    "digits": b"0123456789",
    "lines": b"\n",
    "separators": b"|/:",
    "dollars": b"$%",
}
_SIGN_OF = bytes(
    next((n for n, signs in enumerate(_SIGNS.values(), 1) if byte in signs), 0)
    for byte in range(256)
)
_MOST_DECLARED = 10_000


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


def own_columns(outline: Outline) -> Columns:
    """A block's `size` is in UTF-8 bytes, which say much the same of every script."""
    elements, blocks = outline
    texts = [block.text for block in blocks]
    tags = [elements.tags[block.holder] for block in blocks]
    firsts: dict[str, int] = {}
    first = np.array([firsts.setdefault(text, at) for at, text in enumerate(texts)])
    listed = {
        "colon": [text.find(":", 0, 30) for text in texts],
        "ending": [_ENDINGS.get(text[-1], 0) for text in texts],
        "tag": [_TAGS.get(tag, 0) for tag in tags],
        "heading": [_HEADINGS.get(tag, 0) for tag in tags],
        "hidden": [elements.within[block.holder].hidden > 0 for block in blocks],
        "pictures": [block.pictures for block in blocks],
        "controls": [block.controls for block in blocks],
        "slots after": [*(block.slots for block in blocks[1:]), 0],
    }
    return (
        {name: np.array(values) for name, values in listed.items()}
        | {"copies": np.bincount(first)[first], "repeat": first < np.arange(len(first))}
        | _of_signs(texts)
        | _of_pieces(outline)
    )


def _of_signs(texts: list[str]) -> Columns:
    encoded, kinds = list(map(_encoded, texts)), len(_SIGNS) + 1
    size = np.array(list(map(len, encoded)))
    places = np.repeat(np.arange(len(texts)) * kinds, size)
    places += np.frombuffer(b"".join(encoded).translate(_SIGN_OF), np.uint8)
    counts = np.bincount(places, minlength=len(texts) * kinds).reshape(-1, kinds)
    return {"size": size + 1.0} | dict(zip(_SIGNS, counts[:, 1:].T / size, strict=True))


def _encoded(text: str) -> bytes:
    """With the signs and digits of other scripts as ASCII's."""
    return (_OTHER_SIGN.sub(_plain_sign, text) if not text.isascii() else text).encode()


def _plain_sign(found: re.Match[str]) -> str:
    return "0" if found[0].isdecimal() else found[0].translate(_PLAIN_SIGNS)


def _of_pieces(outline: Outline) -> Columns:
    elements, blocks = outline
    counts = np.array([len(block.owners) for block in blocks])
    starts = np.cumsum(counts) - counts
    pieces = chain.from_iterable([block.pieces for block in blocks])
    sizes = np.array(list(map(len, map(str.strip, pieces))))
    within = [elements.within[owner] for block in blocks for owner in block.owners]
    linked = np.array([around.link for around in within]) > 0
    stressed = np.array([around.stress for around in within]) > 0
    whole = np.add.reduceat(sizes, starts)
    return {
        "pieces": counts,
        "linked": np.add.reduceat(sizes * linked, starts) / whole,
        "stressed": np.add.reduceat(sizes * stressed, starts) / whole,
        "link first": linked[starts],
        "link last": linked[starts + counts - 1],
    }


def declared_columns(texts: list[str], bags: list[list[str]], declared: Declared) -> Columns:
    title = set(text_tokens(declared.first("og:title") or declared.title))
    summary = declared.first("description")[:500] + declared.first("og:description")[:500]
    said = declared.texts("articleBody", "text", "description", "name")
    bodies = plain(" ".join(said)[:_MOST_DECLARED])
    openings = [text[:40] if len(text) > 25 else None for text in texts]
    like_title = [
        2 * len(title.intersection(bag)) / (len(title) + len(bag) or 1) if len(text) < 200 else 0
        for text, bag in zip(texts, bags, strict=True)
    ]
    return {
        "like title": np.array(like_title),
        "in summary": np.array([bool(start and start in summary) for start in openings]),
        "in declared": np.array([bool(start and start in bodies) for start in openings]),
    }
