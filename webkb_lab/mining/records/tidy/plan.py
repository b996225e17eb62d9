"""The columns that a list gets when no recipe says: its roles or its headers, and the rest."""

from collections.abc import Iterator

from webkb_lab.base.notes import Note
from webkb_lab.mining.records.columns import GROUP_COLUMN, SOURCE_COLUMN
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.records.tidy.details import NEARLY_EMPTY, NEARLY_FULL, details_of
from webkb_lab.mining.records.tidy.headed import under_headers
from webkb_lab.mining.records.tidy.places import Place, places_of
from webkb_lab.mining.records.tidy.reading import Reader, Wanted, share_of
from webkb_lab.mining.records.tidy.roles import roles_of
from webkb_lab.mining.records.tidy.sources import HEADING, Sources


def plan_of(sources: Sources) -> tuple[list[Wanted], list[Note]]:
    """With notes on the columns that were left out."""
    reader, notes = Reader(sources), list[Note]()
    if sources.is_table:
        wanted = [*under_headers(reader)]
    else:
        places = places_of(reader)
        wanted = [*_filled_roles(reader, places)]
        details, notes = details_of(reader, places, wanted)
        wanted += details
    wanted = [
        one._replace(is_required=share_of(reader.values(one)) >= NEARLY_FULL) for one in wanted
    ]
    groups = sources.texts[HEADING]
    are_sections = 0 in groups and len(set(groups.values())) <= len(sources.records) / 1.5
    if len(set(groups.values())) > 1 and (are_sections or sources.is_table):
        wanted.append(Wanted(GROUP_COLUMN, "text", (HEADING,)))
    is_merged = len({record[0].page for record in sources.records}) > 1
    names = distinct([SOURCE_COLUMN] * is_merged + [one.name for one in wanted])[is_merged:]
    return [one._replace(name=name) for one, name in zip(wanted, names, strict=True)], notes


def _filled_roles(reader: Reader, places: list[Place]) -> Iterator[Wanted]:
    """Each without the sources that give it nothing. What goes with a price may be rare."""
    price: tuple[str, ...] = ()
    for role in roles_of(reader, places):
        own = tuple(s for s in role.sources if share_of(reader.values(role._replace(sources=(s,)))))
        role = role._replace(sources=price if role.type in ("currency", "highest price") else own)
        share = share_of(reader.values(role))
        if share >= NEARLY_EMPTY or (share and price and role.type.endswith("price")):
            price = role.sources if role.type == "price" else price
            yield role
