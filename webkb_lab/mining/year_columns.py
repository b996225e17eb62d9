"""Telling a column of years from one of runs, prices or page numbers that look like years."""

import re
from collections.abc import Sequence

from webkb_lab.mining.cell_types import is_blank
from webkb_lab.mining.dates import mentions

_DATE_NAMES = re.compile(
    r"(?<![a-z])(?:years?|yr|dates?|datetime|season|span|period|when|time(?:stamp)?|era|term|career|"
    r"from|since|start(?:ed)?|published|posted|created|released?|issued|founded|established|"
    r"opened|built|born|launched|debut|elected|jahr|datum|saison|ann[ée]e|a[ñn]o|anno|fecha|jaar|"
    r"temporada|год|дата)(?![a-z])|[年日]"
)
_COUNT_NAMES = re.compile(
    r"(?<![a-z])(?:runs?|scores?|points?|pts|goals?|wickets|balls|prices?|costs?|amount|total|"
    r"salary|fee|revenue|sales|pages?|pp|id|no|nr|number|code|zip|room|ext|phone|model|rank|rating|"
    r"count|qty|quantity|votes|views|replies|posts|stars|size|height|length|weight|area|"
    r"elevation|population|capacity|attendance|distance|value|per)(?![a-z])|#"
)
# Without a header that says so, four digits are a year only in the range that most pages speak of.
LIKELY_YEARS = range(1800, 2051)
_LIKELY_SPREAD = 160


def names_a_date(name: str) -> bool:
    return _DATE_NAMES.search(_words(name)) is not None and not names_a_count(name)


def names_a_count(name: str) -> bool:
    return _COUNT_NAMES.search(_words(name)) is not None


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def is_year_column(name: str, cells: Sequence[str]) -> bool:
    """Whether a column of bare numbers holds years."""
    filled = [cell for cell in cells if not is_blank(cell)]
    years = [found[0].year for cell in filled if (found := mentions(cell))]
    if names_a_count(name) or not years:
        return False
    if names_a_date(name):
        return len(years) >= 0.5 * len(filled)
    likely = [year for year in years if year in LIKELY_YEARS]
    return len(likely) >= 0.95 * len(filled) and max(likely) - min(likely) <= _LIKELY_SPREAD
