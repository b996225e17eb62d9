"""Which four digits in running text are a year: by the words around them, and by the whole list."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from webkb_lab.page.values.dates import Mention, mentions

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
    "while will with die eine ihre seine году года г roku r".split()
)
_NUMBERED = re.compile(
    r"\b(?:pp?|pages?|nos?|nr|vol|room|suite|box|ext|tel|phone|fax|rfc|iso|isbn|issn|id)\b\.?:? ?$",
    re.IGNORECASE,
)
# Dates that stand in a record without being the date of what it tells.
_SECOND_DATE = re.compile(
    r"(?<![a-z])(?:join(?:ed)?|regist\w+|member|updated?|edited|modified|retrieved|accessed|"
    r"expir\w+|last|end(?:ed)?|until|born|birth|died|copyright)(?![a-z])|©|^to$",
    re.IGNORECASE,
)
_BEFORE_A_NAMED_YEAR = re.compile(r"(?i)\b(?:the|its|his|her|their|our|an?|de|del|di|van) $")
_NEXT_WORDS = re.compile(r"[ -]([^\W\d_]+)(?: ([^\W\d_]+))?")
_LAST_WORD = re.compile(r"([^\W\d_]+)[.:]? $")
_LABELLED_NUMBER = re.compile(r"([^\W\d_]+)[.:]? (\d{3,5})\b")
_NEAR = 24


def is_announced(mention: Mention, text: str) -> bool:
    """Whether a word such as `in` or `since` comes before it."""
    return _BEFORE_A_YEAR.search(_before(mention, text)) is not None


def numbers_things(label: str) -> bool:
    """Whether it ends in a word such as `page` or `room`, which no year follows."""
    return _NUMBERED.search(label) is not None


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
    before, word = _before(mention, text), _counted_word(mention, text, language)
    if mention.is_certain:
        return True
    if is_announced(mention, text):
        # "In 2004 voters chose" opens with its date, and "found in 2000 cases" has none.
        opens = re.search(r"(?:^|[.:!?] )\W*\w+ $", before) is not None
        is_count = (word.endswith("s") and not opens) or (
            word.istitle() and before.lower().endswith("in ")
        )
        return not mention.is_short and not is_count
    if mention.year not in LIKELY_YEARS:
        return mention.year < LIKELY_YEARS.start and before.endswith(("(", "of ")) and not word
    # "The 2013 floods" are of a year, and "the 2000 seats" are not.
    is_of_a_year = _BEFORE_A_NAMED_YEAR.search(before) and (
        not word.endswith("s") or mention.year % 50
    )
    return (
        (not word or bool(is_of_a_year))
        and not (word and mention.is_short)
        and not numbers_things(before)
    )


def is_series(years: Sequence[int]) -> bool:
    """Whether they go up or down, and by one step or closely, as counts seldom do."""
    steps = [later - earlier for earlier, later in pairwise(years)]
    if len(years) < 3 or not are_likely(years) or min(steps) < 0 < max(steps) or not any(steps):
        return False
    return len(set(steps)) == 1 or max(years) - min(years) <= 4 * len(steps)


def are_likely(years: Sequence[int]) -> bool:
    return all(map(LIKELY_YEARS.__contains__, years)) and max(years) - min(years) <= _LIKELY_SPREAD


def dates_in(texts: Sequence[str], language: str = "", order: str = "") -> list[list[Mention]]:
    """The dates of each text of a list. Where years open the texts, those are certain."""
    found = [mentions(text, language, order) for text in texts]
    # "Model 2010" is no year among "Model 315" and "Model 4120".
    labelled = defaultdict(set)
    for label, number in (pair for text in texts for pair in _LABELLED_NUMBER.findall(text[:1000])):
        labelled[label].add(int(number))
    serial = {
        label
        for label, numbers in labelled.items()
        if 2 * sum(number not in LIKELY_YEARS for number in numbers) >= len(numbers)
    }
    # A year too: "476 - Rome falls" above "1066 - Hastings".
    if any(one and one[0].start == 0 and one[0].year < LIKELY_YEARS.start for one in found):
        early = [re.match(r"(\d{3})(?= ?[-–—:] )", text) for text in texts]
        found = [
            (Mention(int(m[1]), 0, 3), *one) if m and not (one and one[0].start == 0) else one
            for m, one in zip(early, found, strict=True)
        ]
    leads = [(one[0], text) for one, text in zip(found, texts, strict=True) if one]
    leads = [(mention, text) for mention, text in leads if mention.start <= 1]
    do_lead = len(leads) > 0.6 * sum(map(bool, found))
    lead_as_years = do_lead and _lead_as_years(leads, language)

    def checked(mention: Mention, text: str) -> Mention | None:
        is_set_off = re.match(r"\s*(?:[–—:.,)\]]|-(?!\w))", text[mention.end : mention.end + 9])
        if (
            mention.start <= 1
            and do_lead
            and (is_set_off or (len(leads) > 1 and _is_year(mention, text, language)))
        ):
            return mention._replace(is_certain=True)
        label = _LAST_WORD.search(_before(mention, text))
        if not mention.is_certain and label and label[1] in serial:
            is_told = is_announced(mention, text) and _is_year(mention, text, language)
            return mention if is_told else None
        is_lead = mention.start <= 1 and lead_as_years
        return mention if is_lead or _is_year(mention, text, language) else None

    return [
        [date for mention in own if (date := checked(mention, text))]
        for own, text in zip(found, texts, strict=True)
    ]


def _lead_as_years(leads: list[tuple[Mention, str]], language: str) -> bool:
    """As in `1998 founded`, `2003 moved`, `2010 sold`, and in `2019 results`, `2020 results`."""
    years = [mention.year for mention, _ in leads]
    words = [_counted_word(mention, text, language) for mention, text in leads]
    if len(years) < 3 or not are_likely(years) or years not in (sorted(years), sorted(years)[::-1]):
        return False
    is_yearly = {abs(later - earlier) for earlier, later in pairwise(years)} == {1}
    is_round = all(year % 50 == 0 for year in years)
    return is_yearly or not (is_round or 3 * sum(w.endswith("s") for w in words) >= len(words))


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
