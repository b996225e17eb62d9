"""Superscripts and MathML on one line, as people type them."""

import re

from turbohtml import Element

from webkb_lab.page.parsing import collapsed

# Other raised letters end an ordinal or a title, as in 1st, 2e and Mme.
_EXPONENT = re.compile(r"[-−+]?(?:\d+|[b-df-np-z])(?:[-−+]\w+)*")
_OF_MATHML = {"msup": "^", "msub": "_", "msubsup": "_^", "munderover": "_^", "mfrac": "/"}
_DEEPEST = 30


def raised(text: str, is_link: bool) -> str:
    """A link is a footnote's mark, which must not run into the figure before it."""
    if is_link:
        return f"[{text}]" if text.isalnum() else text
    return f"^{_grouped(text)}" if _EXPONENT.fullmatch(text) else text


def formula_of(node: Element, depth: int = 0) -> str:
    parts = [one for one in node if isinstance(one, Element) and "annotation" not in one.tag]
    if not parts or depth > _DEEPEST:
        return collapsed(node.text)
    first, *others = texts = [formula_of(part, depth + 1) for part in parts]
    if len(others) == len(signs := _OF_MATHML.get(node.tag, "")) > 0:
        return _grouped(first) + "".join(map(str.__add__, signs, map(_grouped, others)))
    whole = (" " if node.tag in ("mtable", "mtr") else "").join(texts)
    return f"√{_grouped(whole)}" if node.tag == "msqrt" else whole


def _grouped(text: str) -> str:
    return f"({text})" if re.search(r".[-−+*/=]", text) else text
