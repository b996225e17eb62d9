"""Changes to a page's source, so that a parser finds the text that its author meant to show."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Container

from webkb_lab.page.tags import INLINE_TAGS

_LONGEST_CHAIN = 50
# A parser takes all that follows one of these for its content, up to its end tag.
_RAW = rb"script|style|title|textarea|iframe|noembed|noframes"
_ATTRIBUTES = rb"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+"""
# A start tag that plainly has neither a document nor a shadow root among its attributes.
_PLAIN_END = rb"""(?:="[^"<>]*+"|(?!srcdoc|shadowroot)[^<>"'])*+>"""
# Few pages have one of these. Trying the first letter first saves a fifth of the search.
_SUSPECT = re.compile(
    rb"<(?=[inst])(?:iframe(?!%s[^<]*+</iframe>)|template(?!%s)|(?:%s)\b[^<>]*+(?<=/)>)"
    % (_PLAIN_END, _PLAIN_END, _RAW),
    re.I,
)
_TAG = re.compile(
    rb"<(?=/?[!inst])(?:!--|(/?)(%s|template)(?=[\s/>])(%s)>)" % (_RAW, _ATTRIBUTES), re.I
)
_ANY_TAG = re.compile(rb"</?([a-zA-Z][^\s/<>]*+)%s>" % _ATTRIBUTES)
_NEXT_OF = {name: re.compile(rb"<(/?)%s[\s/>]" % name, re.I) for name in _RAW.split(b"|")}
_END_OF = {name: re.compile(rb"</%s[\s/>]" % name, re.I) for name in _NEXT_OF}
_SHADOW_ROOT = re.compile(rb"""\sshadowroot(?:mode)?\s*=\s*["']?(?:open|closed)""", re.I)
_SOURCE_DOCUMENT = re.compile(rb"""\ssrcdoc\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.I)


def repaired(source: bytes, body_of: Callable[[bytes], bytes]) -> bytes:
    """Close what would swallow the page, and show shadow roots and frames' own documents.

    `body_of` gives the well-formed body of a frame's `srcdoc`.
    """
    if not _SUSPECT.search(source):
        return source
    parts: list[bytes] = []
    in_shadow: list[bool] = []
    copied = at = 0
    while tag := _TAG.search(source, at):
        at, new = tag.end(), tag[0]
        is_end, name, attributes = tag[1], (tag[2] or b"").lower(), tag[3]
        if not name:
            at = source.find(b"-->", at - 2) + 1 or len(source)
        elif name == b"template" and is_end:
            new = b"</shadow-root>" if in_shadow and in_shadow.pop() else new
        elif name == b"template":
            in_shadow.append(_SHADOW_ROOT.search(attributes) is not None)
            new = b"<shadow-root>" if in_shadow[-1] else new
        elif not is_end:
            if name == b"iframe" and (inner := _SOURCE_DOCUMENT.search(attributes)):
                framed = html.unescape((inner[1] or inner[2] or b"").decode())
                new = b"<div>%s</div><iframe>" % body_of(framed.encode())
            following = _NEXT_OF[name].search(source, at)
            is_open = not (following and following[1])
            if is_open and (name == b"iframe" or attributes.endswith(b"/")):
                new += b"</%s>" % name
            else:
                end = _END_OF[name].search(source, at)
                at = end.start() if end else len(source)
        if new != tag[0]:
            parts += [source[copied : tag.start()], new]
            copied = tag.end()
    return b"".join([*parts, source[copied:]])


def runaways(source: bytes, names: Container[str]) -> set[int]:
    """Where the tags of these names start that are never closed, or that hold a long chain."""
    found: set[int] = set()
    opened: dict[str, list[int]] = defaultdict(list)
    for tag in _ANY_TAG.finditer(source):
        if (name := tag[1].decode().lower()) not in names:
            continue
        if not tag[0].startswith(b"</"):
            opened[name].append(tag.start())
            found.update(opened[name][-_LONGEST_CHAIN - 1 : -_LONGEST_CHAIN])
        elif opened[name] and opened[name].pop() in found:
            found.add(tag.start())
    return found.union(*opened.values())


def without_tags(source: bytes, is_dropped: Callable[[str, int], bool]) -> bytes:
    """Without some tags, known by name and place. One that parted two words leaves a rule."""

    def left_of(tag: re.Match[bytes]) -> bytes:
        if not is_dropped(name := tag[1].decode().lower(), tag.start()):
            return tag[0]
        return b"" if name in INLINE_TAGS else b"<hr>"

    return _ANY_TAG.sub(left_of, source)
