"""Selectors such as `div.meta > a`, a small part of CSS, that say where a thing stands."""

import re
from collections.abc import Mapping
from functools import lru_cache

from webkb_lab.mining.records.node import TEXT_TAG, Node

_STEP = r"(?:[a-z][\w-]*)?(?:\.[\w-]+)*"
SELECTOR = re.compile(rf"(?=\S){_STEP}(?:(?: ?> ?| )(?=[\w.]){_STEP})*")
_MOST_STEPS = 8

Parents = Mapping[Node, Node]


def selector_of(node: Node, parents: Parents, top: Node | None = None) -> str:
    """The way to it from the nearest box that has a class name, or from below `top`."""
    steps: list[str] = []
    at: Node | None = node
    while at is not None and len(steps) < _MOST_STEPS and not (steps and at is top):
        steps.append(_step(at))
        at = None if "." in steps[-1] or at is top else parents.get(at)
    return " > ".join(reversed(steps))


def _step(node: Node) -> str:
    """Without the names that differ from record to record, such as `post-17` and `odd`."""
    names = [
        name
        for name in node.attribute("class").split()
        if re.fullmatch(r"[\w-]*[^\W\d]", name) and re.sub(r"\d", "", name.lower()) in node.classes
    ]
    return ".".join([_tag(node), *names[:2]])


def _tag(node: Node) -> str:
    return (
        "text" if node.tag == TEXT_TAG else "line" if node.is_line and node.tag == "p" else node.tag
    )


@lru_cache(maxsize=1000)
def _steps(selector: str) -> list[tuple[bool, str, set[str]]]:
    """From the last: whether the one before must be its parent, its tag, and its class names."""
    found = re.findall(r"(> ?)?([^\s>]+)", selector)
    return [(bool(mark), s.split(".")[0], {*s.split(".")[1:]}) for mark, s in reversed(found)]


def matches(node: Node, selector: str, parents: Parents) -> bool:
    at: Node | None = node
    is_exact = True
    for is_child, tag, classes in _steps(selector):
        while at is not None and not (
            tag in ("", _tag(at)) and classes <= {*at.attribute("class").split()}
        ):
            at = None if is_exact else parents.get(at)
        if at is None:
            return False
        at, is_exact = parents.get(at), is_child
    return True
