"""The options of record extraction."""

from dataclasses import dataclass
from numbers import Integral, Real

from webkb_lab.base.errors import InputError
from webkb_lab.page.values.vocabulary import check_language

MOST_NODES = 100


@dataclass(frozen=True)
class RecordSettings:
    """SDE's four options, and the language.

    Attributes
    ----------
    threshold : the Simple Tree Matching similarity, up to 1, at which two nodes are alike.
    max_nodes : the most adjacent siblings that one record may span.
    content_similarity : let the kind of a text (a number, a date, a label) count toward a match.
    ignore_formatting : treat tags such as `b` and `i` as text.
    language : a tag such as `de` or `en-GB`, in place of the page's own. It decides how to read
        1.200 and 3/4/2021 where their column does not.
    """

    threshold: float = 0.6
    max_nodes: int = 9
    content_similarity: bool = True
    ignore_formatting: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        check_language(self.language)
        if not isinstance(self.threshold, Real) or not 0 < float(self.threshold) <= 1:
            raise InputError(f"the threshold must be above 0 and at most 1, not {self.threshold!r}")
        if not isinstance(self.max_nodes, Integral) or not 0 < int(self.max_nodes) <= MOST_NODES:
            raise InputError(
                f"the most nodes of a record must be from 1 to {MOST_NODES}, not {self.max_nodes!r}"
            )
