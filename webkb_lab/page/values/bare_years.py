"""Which four digits in running text are a year: by the words around them, and by the whole list."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from webkb_lab.page.values.amounts import is_currency
from webkb_lab.page.values.dates import Mention, mentions, without_ends

# Without a word that says so, four digits are a year only in the range that most pages speak of.
LIKELY_YEARS = range(1800, 2051)
_LIKELY_SPREAD = 160
# Closed classes of words: prepositions of time, and what cannot be a counted thing.
_BEFORE_A_YEAR = re.compile(
    r"(?:\b(?:in|since|until|till|during|circa|early|late|mid|year|fy|jahre?|seit|anno|"
    r"en|depuis|desde|em|nel|dal|sinds|år|w|в)|\bca?\.)[ -]?$",
    re.IGNORECASE,
)
_NOT_COUNTED = frozenset(
    "a after an and are as at because before but by for from had has have he her his i if in is it "
    "its on she so that the their there they this through to until was we were when where which "
    "while will with die eine ihre seine году года г roku r après dans sans sous vers puis mais "
    "lors alors les des ses tras los las sus mientras después após os nos nas mas".split()
)
_NUMBERED = re.compile(
    r"\b(?:pp?|pages?|nos?|nr|vol|room|suite|box|ext|tel|phone|fax|rfc|iso|isbn|issn|id)\b\.?:? ?$"
    r"|(?:\b0|\+)\d\d[\d ]* $",
    re.IGNORECASE,
)
# A citation's pages follow its volume or issue, as in "12(3), 1987-1999".
_VOLUME, _PAGES = re.compile(r"(?<![\d–-])\d{1,3}\)?[,:] $"), re.compile(r"\d{4} ?[-–]+ ?\d{4}")
# Dates that stand in a record without being the date of what it tells.
_SECOND_DATE = re.compile(
    r"(?<![a-z])(?:join(?:ed)?|regist\w+|member|updated?|edited|modified|retrieved|accessed|"
    r"expir\w+|closes|apply by|deadline|last|end(?:ed)?|until|born|birth|died|copyright)(?![a-z])"
    r"|©|^to$",
    re.IGNORECASE,
)
_OF_THE_PAST = re.compile(
    r"(?i).{0,30}?\b(?:born|birth|dob\b|died|death|founded|built|publish|geb)"
)
_BEFORE_A_NAMED_YEAR = re.compile(r"(?i)\b(?:the|its|his|her|their|our|an?|de|del|di|van) $")
_BEFORE_A_DECADE = re.compile(r"(?i)\b(?:the|early|mid|late|de[nr]|die|frühen|späten)[ -]$")
_NEXT_WORDS = re.compile(r"[ -]([^\W\d_]+)(?: ([^\W\d_]+))?")
_LAST_WORD = re.compile(r"([^\W\d_]+)[.:]? $")
_LABELLED_NUMBER = re.compile(r"\b([^\W\d_]+)[.:]? (\d{3,5})\b")
_EARLY_YEAR = re.compile(r"\d{3} ?[-–—:] ")
_SET_OFF = re.compile(r"\s{0,8}(?:[–—:.,)\]]|-(?!\w))")
_NEAR = 24


def is_announced(mention: Mention, text: str) -> bool:
    """Whether a word such as `in` or `since` comes before it."""
    return _BEFORE_A_YEAR.search(_before(mention, text)) is not None


def _before(mention: Mention, text: str) -> str:
    return text[max(mention.start - _NEAR, 0) : mention.start]


def _counted_word(mention: Mention, text: str, language: str) -> str:
    """The word after it, if that may be what it counts. In German, only nouns have capitals."""
    if not (match := _NEXT_WORDS.match(text, mention.end)) or match[1] in _NOT_COUNTED:
        return ""
    word, following = match[1], match[2] or ""
    if language.startswith("de"):
        is_adjective = word.endswith(("e", "en")) and not word.endswith(("te", "ten"))
        return word if word.istitle() else following * (is_adjective and following.istitle())
    is_street = following in ("Street", "St", "Avenue", "Ave", "Road", "Rd", "Blvd", "Drive")
    return word if word.islower() or word in ("MB", "GB", "USD", "EUR") or is_street else ""


def _is_year(mention: Mention, text: str, language: str) -> bool:
    """By the words around it alone."""
    if mention.is_certain:
        return True
    before, word = _before(mention, text), _counted_word(mention, text, language)
    if is_currency("".join(re.findall(r"[^\s~(]+", before)[-1:])):
        return False
    if _VOLUME.search(before) and _PAGES.match(text, mention.start):
        return False
    if mention.is_decade and mention.year in LIKELY_YEARS and _BEFORE_A_DECADE.search(before):
        return True
    if is_announced(mention, text):
        # "In 2004 voters chose" opens with its date, and "found in 2000 cases" has none.
        is_plural = word.endswith("s") and not re.search(r"(?:^|[.:!?] )\W*\w+ $", before)
        return not is_plural and not (word.istitle() and before.lower().endswith("in "))
    if mention.year not in LIKELY_YEARS:
        return mention.year < LIKELY_YEARS.start and before.endswith(("(", "of ")) and not word
    if not word:
        return not _NUMBERED.search(before)
    # "The 2013 floods" are of a year, and "the 2000 seats" are not.
    is_count = word.endswith("s") and mention.year % 50 == 0
    return bool(_BEFORE_A_NAMED_YEAR.search(before)) and not is_count and not mention.is_short


def is_series(years: Sequence[int]) -> bool:
    """Whether they go up or down, and by one step or closely, as counts seldom do."""
    steps = [later - earlier for earlier, later in pairwise(years)]
    if len(years) < 3 or not are_likely(years) or min(steps) < 0 < max(steps) or not any(steps):
        return False
    return len(set(steps)) == 1 or max(years) - min(years) <= 4 * len(steps)


def are_likely(years: Sequence[int]) -> bool:
    return all(map(LIKELY_YEARS.__contains__, years)) and max(years) - min(years) <= _LIKELY_SPREAD


def in_the_past(mention: Mention, label: str) -> Mention:
    """A year of two digits is not yet to come, if its label names a birth or the like.

    Nor is a birth later than all the other dates in the `label`, which goes on with the row.
    """
    if not mention.is_short or not _OF_THE_PAST.match(label.lstrip()):
        return mention
    is_birth = re.match(r"(?i)(?:date of )?(?:born|birth|dob|geb)", label)
    latest = max((one.year for one in mentions(label) if one.year != mention.year), default=9999)
    is_past = mention.year > min(date.today().year, latest if is_birth else 9999)
    return mention._replace(year=mention.year - 100) if is_past else mention


def dates_in(texts: Sequence[str], language: str = "", order: str = "") -> list[list[Mention]]:
    """The dates of each text of a list. Where years open the texts, those are certain."""
    found = [without_ends(mentions(text, language, order), text) for text in texts]
    if not any(found):
        return [[] for _ in texts]
    # A year too: "476 - Rome falls" above "1066 - Hastings".
    if any(own and own[0].start == 0 and own[0].year < LIKELY_YEARS.start for own in found):
        found = [
            [Mention(int(text[:3]), 0, 3), *own] if _EARLY_YEAR.match(text) else own
            for own, text in zip(found, texts, strict=True)
        ]
    firsts = [(own[0], text) for own, text in zip(found, texts, strict=True) if own]
    leads = [(mention, text) for mention, text in firsts if mention.start <= 1]
    do_lead = len(leads) > 0.6 * len(firsts)
    is_chronicle, serial = do_lead and _is_chronicle(leads, language), _serial_labels(texts)

    def checked(mention: Mention, text: str) -> Mention | None:
        is_year = _is_year(mention, text, language)
        if do_lead and mention.start <= 1:
            if _SET_OFF.match(text, mention.end) or (is_year and len(leads) > 1):
                return mention._replace(is_certain=True)
            is_year = is_year or is_chronicle
        label = _LAST_WORD.search(_before(mention, text))
        is_serial = label and label[1] in serial and not is_announced(mention, text)
        return mention if is_year and (mention.is_certain or not is_serial) else None

    return [
        [in_the_past(one, text) for mention in own if (one := checked(mention, text))]
        for own, text in zip(found, texts, strict=True)
    ]


def _serial_labels(texts: Sequence[str]) -> set[str]:
    """`Model 2010` is no year among `Model 315` and `Model 4120`."""
    numbers = defaultdict(set)
    for text in texts:
        for label, number in _LABELLED_NUMBER.findall(text[:1000]):
            numbers[label].add(int(number))
    return {
        label
        for label, own in numbers.items()
        if 2 * sum(number not in LIKELY_YEARS for number in own) >= len(own)
    }


def _is_chronicle(leads: list[tuple[Mention, str]], language: str) -> bool:
    """As in `1998 founded`, `2003 moved`, `2010 sold`, and in `2019 results`, `2020 results`."""
    years = [mention.year for mention, _ in leads]
    if len(years) < 3 or not are_likely(years) or sorted(years) not in (years, years[::-1]):
        return False
    is_yearly = {abs(later - earlier) for earlier, later in pairwise(years)} == {1}
    return is_yearly or not any(_counted_word(*lead, language).endswith("s") for lead in leads)


def is_second_date(label: str) -> bool:
    return _SECOND_DATE.search(label) is not None


def standing(mention: Mention, text: str) -> int:
    """A citation sets its year off with punctuation, as a title that names a year does not."""
    before = text[max(mention.start - 20, 0) : mention.start].rstrip()
    if is_second_date(before[-15:]):
        return -1
    is_opened = before.endswith((",", ".", "(", "[")) or is_announced(mention, text)
    is_closed = text[mention.end : mention.end + 5].lstrip()[:1] in ",.;:)]"
    return 4 * mention.is_certain + 2 * is_opened + is_closed
