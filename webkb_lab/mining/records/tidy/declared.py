"""What a page declares of each record, in microdata, `<time datetime>` and JSON-LD."""

from collections import defaultdict
from collections.abc import Sequence

from webkb_lab.base.urls import absolute
from webkb_lab.mining.records.node import Node, Record, ShownPage
from webkb_lab.page.declared import FACTS, item_among
from webkb_lab.page.values.prices import rating_in, states_a_rating

DECLARED = tuple(f"declared {fact}" for fact in FACTS)


def declared_of(records: Sequence[Record], targets: dict[Node, str]) -> dict[str, dict[int, str]]:
    """For each source, its text in each record. A JSON-LD object is known by its link or name."""
    indexes = {page: _index(page) for page in {record[0].page for record in records}}
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for number, record in enumerate(records):
        page, nodes = record[0].page, [node for part in record for node in part.walk()]
        index, properties = indexes[page], [pair for node in nodes for pair in node.properties]
        keys = (targets.get(node) or (node.length < 200 and node.text) for node in nodes if index)
        said = next(filter(None, (index.get(key or "") for key in keys)), {})
        labels = (node.attribute(name) for node in nodes for name in ("title", "aria-label"))
        # Several ratings in one record are the buttons with which a reader gives one.
        rated = {rating_in(label): label for label in labels if label and states_a_rating(label)}
        said = said if len(rated) != 1 else {"rating": rated.popitem()[1]} | said
        for fact, text in (said | page.declared.facts(item_among(properties))).items():
            found[f"declared {fact}"][number] = text
    return found


def _index(page: ShownPage) -> dict[str, dict[str, str]]:
    """A name that two objects share tells nothing, and nor does the page's own address."""
    index: dict[str, dict[str, str]] = {}
    for thing, _ in page.declared.things:
        if (facts := page.declared.facts(thing)).keys() - {"name"}:
            addresses = (thing.get(key) for key in ("url", "@id"))
            keys = {absolute(page.base, one) for one in addresses if isinstance(one, str)}
            for key in {*keys, facts.get("name", "")} - {page.base, ""}:
                index[key] = facts if index.get(key, facts) == facts else {}
    return index
