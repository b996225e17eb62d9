"""The names in a byline, without the words, dates and titles around them."""

import re

from webkb_lab.page.values.dates import mentions
from webkb_lab.page.values.vocabulary import weekdays

LONGEST_BYLINE = 200
_LONGEST_NAMES = 100
# These stand before a name only. `von` and `par` also stand inside one, and in sentences.
_LABELS = (
    r"(?:authors?|autor(?:in|a|e|en)?|auteure?|автор|текст|yazar|text|tekst|piše)\s?:|"
    r"بقلم|كتبه?ت?|لکھاری|نویسنده|"
    r"लेखक|रिपोर्ट|द्वारा(?= \S)|โดย|ผู้เขียน|作者|记者|記者|撰文|文(?=\s?[/／:：|＝・])|著者|執筆者?|"
    r"글(?=\s?[:|=])|글쓴이|작성자"
)
_BY = r"(?:by|von|par|por|door|af|av|di|authors?|autor(?:in)?)(?=[\s:])"
_OPENS = r"^|[\d|·•,] ?|(?:written|posted|published|story|words|reviewed|écrit|publié|escrito) "
BYLINE = re.compile(
    rf"(?:(?:{_OPENS}){_BY}|(?:^|\W|本报)(?:{_LABELS}))[\s:：/／|=＝・]*", re.IGNORECASE
)
_FOLLOWS_A_NAME = re.compile(r"^\w{2,4} (?:기자|특파원)\b")
_MAY_SAY_BY = re.compile(rf"{_BY}|:")
# Where there is no label, only a word that opens the text is taken for "by".
_LEAD_IN = re.compile(rf"^\W*(?:(?:[a-z]\w* ){{0,2}}?by\b|{_BY})[\s:]*", re.IGNORECASE)
# Arabic bylines open with the city or the agency, which is one word where a name has two.
_DATELINE = re.compile(r"^[\u0621-\u064a]+(?: [-–—ـ]|:) ")
_AFTER_A_NAME = re.compile(
    r"\s*[|·•/／(（<»\n｜]|\s[-–—.]\s"
    r"|(?-i:,\s+(?!and |und |et |y )[a-z\d])|\s\d+ ?min|\s?(?:기자|특파원|报道|報導|द्वारा|วันที่)"
    r"|,[^,]*\b(?:writer|reporter|editor|correspondent)|\sredakteur|\s(?:写真|撮影|تار[يی]خ)|\s[^\s:：＝]+[:：＝]"
    r"|,?\s(?:(?-i:on|in|am|at|le|el|is)|updated|published|posted|reviewed|last|says)(?:\s|$)",
    re.IGNORECASE,
)
_OTHER_CREDIT = re.compile(
    r"\W*(?:photo|foto|image|illustrat|reviewed|edited)\w*:? ", re.IGNORECASE
)
# "Ann Lee in Nairobi and Bo Ray", and one word after whole names, which is a place or an outlet.
_WHERE = re.compile(r" in [A-Z][\w ]{1,25}?(?=,? and \S+ \S|, \S+ \S+ in )")
_ONE_LAST_WORD = re.compile(r"^(\S+ [^,]+(?:, \S+ [^,]+)*), (?![JS]r\b)\S+$")
_BETWEEN_NAMES = re.compile(r"(\w\.? [^\s,]+) ?,? (?:and|und|et|y|e|og|&) (?=\S+ \S)")


def has_byline(text: str) -> bool:
    may_have = not text.isascii() or _MAY_SAY_BY.search(text.lower())
    return bool(may_have and (BYLINE.search(text) or _FOLLOWS_A_NAME.match(text)))


def without_by(name: str) -> str:
    """A declared name stays whole, but for a "By" that opens it."""
    return (
        _LEAD_IN.sub("", name)
        if re.match(r"\W*(?:(?i:written|posted) )?[Bb]y\b|(?:Von|Par|Por) \w+ \w", name)
        else name
    )


def names_in(text: str) -> str:
    """Several are joined by commas. A photographer's credit has none."""
    text = text[:LONGEST_BYLINE].lstrip()
    if _OTHER_CREDIT.match(text):
        return ""
    if opening := BYLINE.search(text) or _LEAD_IN.match(text) or _DATELINE.match(text):
        text = text[opening.end() :]
    days = [date for date in mentions(text) if date.day or date.is_ambiguous]
    if days:
        rest, _, last = (text := text[: days[0].start]).rstrip(" ,،").rpartition(" ")
        # Sun and Dom are names too.
        is_weekday = last.lower() in weekdays() and (len(last) > 3 or text.rstrip().endswith(","))
        text = rest if is_weekday else text
    text = _AFTER_A_NAME.split(_WHERE.sub("", text))[0].strip(" ,;:-–—")
    text = _ONE_LAST_WORD.sub(r"\1", " ".join(text.split()).replace(" ,", ","))
    return _BETWEEN_NAMES.sub(r"\1, ", text) if len(text) <= _LONGEST_NAMES else ""
