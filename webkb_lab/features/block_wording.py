"""The tokens of `BLOCKS` in plain words. Those that tell of one thing get the same words."""

import re
from collections.abc import Callable

from webkb_lab.base.errors import counted
from webkb_lab.features.blocks import LONG_PARAGRAPH, Subject
from webkb_lab.features.spelling import speller
from webkb_lab.page.terms.stems import stem
from webkb_lab.page.terms.words import fold_digits, split_tokens

Wording = Callable[[str], str]

_HALF_A_WORD = 15
_PIECE_OF_PATH = re.compile(r".[^/?&]*[/?&]?", re.DOTALL)
_DECLARED = {
    "type": "declares the type “{}”",
    "itemtype": "names the schema.org type “{}”",
    "itemprop": "marks a property “{}”",
    "og:type": "declares the Open Graph type “{}”",
    "meta": "has a meta tag “{}”",
}
_WAYS = {
    "above": "above it in the site",
    "below": "below it in the site",
    "beside": "in its own folder",
    "afar": "in other folders or sites",
}


def _path(page: Subject) -> Wording:
    """A run of characters counts for the folder or name in which its middle lies."""
    marked = f"^{fold_digits(page.path)}$"

    def piece(gram: str) -> str:
        middle = min(marked.find(gram) + len(gram) // 2, len(page.path))
        return next(p[0] for p in _PIECE_OF_PATH.finditer(page.path) if p.end() >= middle)

    return piece


def _word_around(page: Subject) -> Wording:
    """A run of characters counts for the word in which its middle first lies."""
    text = page.plain_text.lower()

    def word(run: str) -> str:
        middle = text.find(run) + len(run) // 2
        before, after = text[max(middle - _HALF_A_WORD, 0) : middle], text[middle:][:_HALF_A_WORD]
        return (before.rpartition(" ")[2] + after.partition(" ")[0]).strip(".,;:!?") or run

    return word


def _quantities(sentences: dict[str, str]) -> Wording:
    """For thresholds such as `words >= 8`, and for other tokens that start with their name."""
    return lambda token: sentences[re.split(" >?= |: ", token)[0]]


def _proportions(page: Subject) -> Wording:
    words, paragraphs = page.content_words, page.parts.paragraph_lengths
    length, count = max(len(page.parts.content), 1), max(len(words), 1)
    long = sum(size > LONG_PARAGRAPH for size in paragraphs)
    repeats = len(words) - len(set(words))
    numbers = sum(word[0] == "0" for word in words)
    return _quantities(
        {
            "words": f"{counted(len(words), 'word')} of main text",
            "links": counted(len(page.parts.links), "link"),
            "title words": f"{counted(len(split_tokens(page.parts.title)), 'word')} in its title",
            "long paragraphs": counted(long, "long paragraph"),
            "twentieths in links": f"{page.parts.link_length / length:.0%} of its text is links",
            "tenths in paragraphs": f"{sum(paragraphs) / length:.0%} of its text is paragraphs",
            "twentieths distinct": f"{repeats / count:.0%} of its words are repeats",
            "percent numbers": f"{numbers / count:.0%} of its words are numbers",
        }
    )


def _place(page: Subject) -> Wording:
    links = page.links
    sources = {
        way: f"{counted(links[f'links_from_{way}'], 'page')} {where}"
        for way, where in _WAYS.items()
    }
    ways = [where for way, where in _WAYS.items() if links[f"links_from_{way}"]]
    anchors, title = set(split_tokens(links["anchors"])), set(split_tokens(page.parts.title))
    up, hub = links["levels_to_parent"], links["largest_hub"]
    # A page without a URL has no folder, and one that nothing links to has no hub.
    size, rank = links["folder_size"], links["folder_rank"]
    rank = f"number {rank:,} in its folder by links to it" if rank else "in no known folder"
    return _quantities(
        {
            "in_degree": f"linked from {counted(links['in_degree'], 'page')}",
            **{f"links_from_{way}": f"linked from {text}" for way, text in sources.items()},
            "largest_hub": f"linked from a page that links to {counted(hub, 'page')}"
            if hub
            else "linked from 0 pages",
            "levels_to_parent": f"the nearest page above it is {counted(up, 'level')} up"
            if up
            else "no page above it in the site",
            "children": f"{counted(links['children'], 'page')} directly below it in the site",
            "folder_size": f"{counted(size, 'page')} in its folder" if size else rank,
            "folder_rank": rank,
            "first in folder": rank,
            "linked from": f"linked only from pages {' and '.join(ways)}"
            if ways
            else "not linked from any known folder",
            "anchors match title": f"links to it use {len(anchors & title)} of its title's "
            f"{counted(len(title), 'word')}",
        }
    )


def _tags(page: Subject) -> Wording:
    counts = page.tag_counts
    return _quantities({f"<{tag}>": counted(n, f"<{tag}> tag") for tag, n in counts.items()})


def _declared(token: str) -> str:
    kind, _, value = token.removesuffix(", repeated").partition("=")
    return _DECLARED[kind].format(value)


# A block that is not here has tokens that need no other words.
WORDINGS: dict[str, Callable[[Subject], Wording]] = {
    "main text": lambda page: speller(page.content),
    "all text": lambda page: speller(page.body, stem),
    "opening": lambda page: speller(page.body),
    "headings": lambda page: speller(page.headings),
    "link text": lambda page: speller(page.link_text),
    "title": lambda page: speller(page.parts.title),
    "title spelling": lambda page: lambda _: page.parts.title.lower(),
    "description": lambda page: speller(page.parts.description),
    "keywords": lambda page: speller(page.parts.keywords),
    "url path": _path,
    "url shape": lambda page: lambda _: page.path,
    "url host": lambda page: lambda _: page.host,
    "anchors": lambda page: speller(page.links["anchors"]),
    "linking titles": lambda page: speller(page.links["linking_titles"]),
    "linking headings": lambda page: speller(page.links["linking_headings"]),
    "place in site": _place,
    "tags": _tags,
    "proportions": _proportions,
    "declarations": lambda page: _declared,
    "spelling": _word_around,
    "punctuation": lambda page: lambda _: "its punctuation and capitals",
    "sentence ends": lambda page: lambda _: "the endings of its sentences",
}
