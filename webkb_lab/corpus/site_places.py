"""Where pages lie in their sites, judged by their keys (`host/path?query`) alone."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping

from webkb_lab.page.table import PLACE_COUNTS

DIRECTIONS = ("above", "below", "beside", "afar")
_NOWHERE = dict.fromkeys(PLACE_COUNTS, 0)


def direction(source: str, target: str) -> str:
    """Where a link comes from, as its target sees it."""
    if target.startswith((f"{source}/", f"{source}?")):
        return "above"
    if source.startswith((f"{target}/", f"{target}?")):
        return "below"
    here, there = _folder(target), _folder(source)
    if here == there:
        return "beside"
    if "/" in here and there.startswith(f"{here}/"):
        return "below"
    return "above" if "/" in there and here.startswith(f"{there}/") else "afar"


def places(in_degrees: Mapping[str, int]) -> defaultdict[str, dict[str, int]]:
    """Each page's place among the others. Any other key gets zeros.

    `levels_to_parent` is the distance to the nearest page above, or 0 without one. `folder_rank`
    is 1 for the most linked-to pages of a folder, which is how a home page not named index shows.
    """
    parents = {key: _parent(key, in_degrees) for key in in_degrees}
    children = Counter(parent for parent, _ in parents.values())
    folders = defaultdict(list)
    for key in sorted(in_degrees, key=lambda key: -in_degrees[key]):
        folders[_folder(key)].append(key)
    found: defaultdict[str, dict[str, int]] = defaultdict(_NOWHERE.copy)
    for keys in folders.values():
        ranks: dict[int, int] = {}
        for rank, key in enumerate(keys, start=1):
            found[key] = {
                "levels_to_parent": parents[key][1],
                "children": children[key],
                "folder_size": len(keys),
                "folder_rank": ranks.setdefault(in_degrees[key], rank),
            }
    return found


def _folder(key: str) -> str:
    path, query, _ = key.partition("?")
    return path if query else path.rpartition("/")[0] or f"{path}."


def _parent(key: str, known: Container[str]) -> tuple[str, int]:
    path, query, _ = key.partition("?")
    levels = 1 if query else 0
    while not (levels and path in known):
        if "/" not in path:
            return "", 0
        path, levels = path.rpartition("/")[0], levels + 1
    return path, levels
