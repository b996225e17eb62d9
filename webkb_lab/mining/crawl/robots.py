"""robots.txt, as RFC 9309 reads it.

Protego matches the paths. The groups are found here, since Protego ends one at any line, and takes
a group for `web` to be ours.
"""

import codecs
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from protego import Protego

from webkb_lab.corpus.fetch import ROBOT_NAME

MAX_BYTES = 512_000
# Both allow the misspellings that Protego does.
_AGENT = re.compile(r"user[ -]?agent\b\s*:?\s*(\*(?!\S)|[\w-]*)", re.IGNORECASE)
_RULE = re.compile(r"(?:allow|d[ias]{2,4}l{1,2}[oa]w)\b", re.IGNORECASE)
_DELAY = re.compile(r"crawl[ -]delay\s*:?\s*([0-9]*\.?[0-9]+)", re.IGNORECASE)
_ALLOWED_INDEX = re.compile(r"allow\b.*/index\.html$", re.IGNORECASE)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Robots:
    """The rules that bind this crawler. `content` may go past the limit, where it is cut."""

    def __init__(self, content: bytes) -> None:
        groups = list(_groups(_lines(content)))
        name = ROBOT_NAME if any(ROBOT_NAME in agents for agents, _ in groups) else "*"
        lines = [line for agents, own in groups if name in agents for line in own]
        self.delay = max((float(m[1]) for m in map(_DELAY.match, lines) if m), default=0.0)
        self._rules = _matcher(lines)
        # Protego takes `Allow: /d/index.html` to allow `/d/` too.
        self._folder_rules = _matcher([line for line in lines if not _ALLOWED_INDEX.match(line)])

    def allows(self, url: str) -> bool:
        rules = self._folder_rules if url.endswith("/") else self._rules
        # To the RFC, `:` and `/` in a query equal their escapes. Protego tells them apart.
        start, mark, query = url.partition("?")
        plain = re.sub("(?i)%3A|%2F", lambda escape: unquote(escape[0]), query)
        spellings = {query, plain, plain.replace(":", "%3A").replace("/", "%2F")}
        return all(rules.can_fetch(start + mark + own, ROBOT_NAME) for own in spellings)


def _matcher(lines: list[str]) -> Protego:
    return Protego.parse("\n".join(["User-agent: *", *filter(_RULE.match, lines)]))


def _lines(content: bytes) -> Iterator[str]:
    """Whole lines without their comments. A byte that is not UTF-8 stands for itself."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content[:MAX_BYTES].decode("utf-16", "replace")
    else:
        text = content[:MAX_BYTES].decode("utf-8-sig", "surrogateescape")
    lines = re.split("[\r\n]", text)
    for line in lines[:-1] if len(content) > MAX_BYTES else lines:
        rule = line.partition("#")[0].strip()
        yield _STRAY_BYTE.sub(lambda byte: quote(byte[0], errors="surrogateescape"), rule)


def _groups(lines: Iterator[str]) -> Iterator[tuple[set[str], list[str]]]:
    """Each group's agents and other lines. Only a rule ends the run of its agents (2.2.4)."""
    agents: set[str] = set()
    own: list[str] = []
    has_rule = False
    for line in lines:
        if agent := _AGENT.match(line):
            if has_rule or not agents:
                yield agents, own
                agents, own, has_rule = set(), [], False
            agents.add(agent[1].lower())
        else:
            own.append(line)
            has_rule = has_rule or bool(_RULE.match(line))
    yield agents, own
