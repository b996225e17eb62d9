"""What was dropped, merged, guessed or unreadable on the way to a table or a timeline."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from webkb_lab.base.errors import listing

_LONGEST_SHOWN = 50


class Note(NamedTuple):
    """`items` are all that it is about. A warning is about a value that is missing or a guess."""

    about: str
    items: tuple[str, ...] = ()
    is_warning: bool = False
    column: str = ""

    @property
    def title(self) -> str:
        where = f"column “{self.column}”: " if self.column else ""
        return f"{where}{self.about}" + (f" ({len(self.items):,})" if self.items else "")

    def __str__(self) -> str:
        cut = [f"“{i[:_LONGEST_SHOWN]}{'…' * (len(i) > _LONGEST_SHOWN)}”" for i in self.items]
        return f"{self.title}: {listing(cut, 3)}" if cut else self.title


def gathered(notes: Iterable[Note]) -> list[Note]:
    """One note for those that say the same of different items, and the warnings first."""
    items: dict[Note, list[str]] = defaultdict(list)
    for note in notes:
        items[note._replace(items=())] += note.items
    whole = (note._replace(items=tuple(found)) for note, found in items.items())
    return sorted(whole, key=lambda note: not note.is_warning)


def notes_json(notes: Iterable[Note]) -> list[dict[str, object]]:
    return [{"note": n.about, "column": n.column, "items": list(n.items)} for n in notes]


def notes_table(notes: Iterable[Note]) -> pd.DataFrame:
    rows = [(note.about, note.column, item) for note in notes for item in note.items or [""]]
    return pd.DataFrame(rows, columns=["note", "column", "item"])
