"""Pages with more clutter than the corpora have, and pages in the markup of twenty years ago."""

import html
import re
import tomllib
from pathlib import Path

from numpy.random import Generator

_GROUPS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["group"]
_ADVERT_BOXES = "ad ad-slot ad-container ads advert dfp-unit inline-banner c7f".split()
_NOTICE_BOXES = "cookie-notice consent cmp privacy-box gdpr-layer overlay q1z".split()
_PARAGRAPH_END = re.compile(r"([^<>]{25})</p>")
_LANDMARK = re.compile(r"<(/?)(?:article|main|nav|header|footer|aside|section|figure)\b[^<>]*>")
_HEADING = re.compile(r"<(/?)h[1-6]\b[^<>]*>")
_NAMES = re.compile(r"""\s(?:class|id|role|itemprop|aria-label|data-testid)=(?:"[^"]*"|'[^']*')""")
_DECLARED = re.compile(r"<meta\b[^<>]*>|application/ld\+json")


def cluttered(source: str, truth: str, random: Generator) -> str:
    """With some of it between the true paragraphs, and a cookie notice below them."""
    found = _PARAGRAPH_END.finditer(source)
    ends = [end.end() for end in found if html.unescape(end[1]).strip() in truth][:-1]
    is_english = truth.isascii() or " the " in truth
    words = _GROUPS[0 if is_english and random.random() < 0.5 else random.integers(len(_GROUPS))]
    for at in sorted(random.permutation(ends)[:2], reverse=True):
        source = source[:at] + _between_paragraphs(words, truth, random) + source[at:]
    if random.random() < 0.5:
        pairs = random.choice(words["notices"], (random.integers(1, 5), 2))
        lines = "".join(f"<p>{first} {second}</p>" for first, second in pairs)
        notice = f'<div id="{random.choice(_NOTICE_BOXES)}">{lines}<button>OK</button></div>'
        place = str(random.choice(["</body>", "</main>"]))
        source = source.replace(place, place + notice, 1)
    return source


def _between_paragraphs(words: dict[str, list[str]], truth: str, random: Generator) -> str:
    box, (advert, more) = random.choice(_ADVERT_BOXES), random.choice(words["adverts"], 2)
    link, rest = random.choice(words["recruiting"]).split("~")
    tag, stress = random.choice(["p", "div", "span"]), random.choice(["em", "strong", "i", "span"])
    title = html.escape(" ".join(random.permutation(truth[:2000].split())[:9])[:80])
    day = f"20{random.integers(10, 23)}-0{random.integers(1, 10)}-1{random.integers(10)}"
    kinds = [
        f'<div class="{box}"><{tag}>{advert}</{tag}><div></div></div>',
        f'<div class="{box}"><p>{advert}</p><p>{more}</p></div>',
        *[f'<p><{stress}><a href="/join">{link}</a>{rest}</{stress}></p>'] * 2,
        f'<p><b>{random.choice(words["teasers"])}:</b> <a href="/more">{title}</a></p>',
        f'<blockquote><a href="/post"><time datetime="{day}">{day}</time></a></blockquote>',
    ]
    return str(random.choice(kinds))


def antiquated(source: str, random: Generator) -> str:
    """Laid out in nested tables, without landmarks or declared data, and often without names."""
    source = _LANDMARK.sub(lambda tag: "</table>" if tag[1] else "<table><tr><td>", source)
    source = _DECLARED.sub("", source)
    if random.random() < 0.5:
        source = re.sub(r"<p\b[^<>]*>", "", source).replace("</p>", "<br><br>")
    if random.random() < 0.5:
        source = _HEADING.sub(lambda t: "</b></div>" if t[1] else "<div><b>", source)
    return _NAMES.sub("", source) if random.random() < 0.6 else source
