"""Tables as LaTeX, in which text stays text. They need only booktabs, and fit an article's page."""

import math
import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

_GREEK = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi _ pi rho
    varsigma sigma tau upsilon varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega""".split()
_SYMBOLS = """mu pm times div cdot leq geq neq approx infty in sum surd leftarrow rightarrow ell"""
_COMMANDS = dict(zip("αβγδεζηθικλμνξοπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK, strict=True))
_COMMANDS |= dict(zip("µ±×÷·≤≥≠≈∞∈∑√←→ℓ", _SYMBOLS.split(), strict=True))
_LATEX = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {sign: f"$\\{name}$" for sign, name in _COMMANDS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"−": "$-$", "–": "--", "—": "---", "²": "$^2$", "³": "$^3$", "°": r"$^\circ$", "ο": "$o$"}
    | {'"': r"\texttt{\char34}", "`": r"\`{}"}
)
# What pdfLaTeX can set with no package: most of Latin-1 and Latin Extended-A, and some punctuation.
_PLAIN = re.compile("(?![ÐðÞþĐđĄąĘęĮįŲųĦħĸĿŀŉŊŋŦŧ])[ -~À-žȘ-ț‘’“”…£€§©]")
# Any other character: as the document sets it, from an installed font, or else as its second form.
_ANY_CHARACTER = r"""\providecommand\anychar[2]{\ifdefined\Umathcode\suppressfontnotfounderror=1
  \ifdefined\CJKfamily\ifnum`#1>11903 \def\anyfound{#1}\fi\fi
  \iffontchar\font`#1 \def\anyfound{#1}\fi
  \anyfrom{DejaVu Serif}#1\anyfrom{Noto Serif CJK SC}#1\anyfrom{Songti SC}#1\anyfrom{SimSun}#1%
  \anyfrom{Times New Roman}#1\anyfrom{DejaVu Sans}#1%
  \else\ifcsname u8:\detokenize{#1}\endcsname
  \ifnum\pdfstrcmp{\encodingdefault}{OT1}=0 \else\def\anyfound{#1}\fi\fi\fi
  \ifdefined\anyfound\anyfound\else#2\fi}%
\providecommand\anyfrom[2]{\ifdefined\anyfound\else\font\anyfont=\string"#1\string" at 1em\relax
  \iffontchar\anyfont`#2 \def\anyfound{\anyfont#2}\fi\fi}%"""

# In ems. LaTeX's article, at 10 to 12 points, has room for so much: as it is, and in \small.
_ROOM, _GAP = 31, 1.2
_SMALL_ROOM, _SMALL_GAP = 35, 0.66
_NARROWEST = 6
_EMS = (
    {sign: 0.85 for sign in string.printable if sign not in "MW"}
    | dict.fromkeys("bdhknpqu", 0.57)
    | dict.fromkeys("0123456789_/acegovxyz–", 0.53)
    | dict.fromkeys(" .,:;!'()[]fijlrst-", 0.4)
)
# The width of a character that is shown by its number, as [U+5206].
_NUMBERED_EMS = 5.5
_MOST_LINES = 40


def latex_text(table: pd.DataFrame, note: str = "") -> str:
    """A booktabs `tabular` of a table whose cells are already text, with the `note` under it.

    Figures align right. A wide table is set smaller, with its names wrapped. One that is still too
    large becomes several, each with the headings and the names.
    """
    columns = [[_tidy(cell) for cell in (name, *cells)] for name, cells in table.items()]
    if sum(_widest(column) + _GAP for column in columns) <= _ROOM:
        text = "\n\n".join(_tabulars(columns, [math.inf] * len(columns)))
    else:
        parts = [one for part in _parts(columns) for one in _tabulars(part, _widths(part))]
        text = "\\par\\medskip\n".join(f"\\noindent{part}" for part in parts)
        text = f"{{\\small\\setlength{{\\tabcolsep}}{{3pt}}%\n{text}}}"
    if note:
        under = _wrapped(_tidy(note), _ROOM)
        text += f"\n\\par\\smallskip{{\\small\\raggedright\\noindent {under}\\par}}\\medskip"
    return f"{_ANY_CHARACTER}\n{text}\n" if r"{\anychar" in text else f"{text}\n"


def _tabulars(columns: list[list[str]], widths: Sequence[float]) -> Iterator[str]:
    """One for each page that the rows fill."""
    aligned = "".join("r" if _is_figures(column) else "l" for column in columns)

    def line(row: Sequence[str], anchor: str) -> str:
        cells = map(partial(_cell, anchor), row, widths, aligned)
        # After a line break, LaTeX would take a bracket or a star for an option of the break.
        return re.sub(r"^(?=[\[*(])", "{}", " & ".join(cells)) + r" \\"

    headings, *rows = list(zip(*columns, strict=True)) or [()]
    pages: list[list[str]] = [[]]
    used = 0
    for row in rows:
        lines = max(math.ceil(_width(c) / w) or 1 for c, w in zip(row, widths, strict=True))
        if pages[-1] and used + lines > _MOST_LINES:
            pages, used = [*pages, []], 0
        pages[-1].append(line(row, "t"))
        # A wrapped line is seldom full.
        used += lines + lines // 2
    top = [rf"\begin{{tabular}}{{{aligned or 'l'}}}", r"\toprule", line(headings, "b"), r"\midrule"]
    return ("\n".join([*top, *page, r"\bottomrule", r"\end{tabular}"]) for page in pages)


def _cell(anchor: str, text: str, width: float, aligned: str) -> str:
    if _width(text) <= width:
        return _escaped(text)
    ragged = r"\raggedleft" if aligned == "r" else r"\raggedright"
    return rf"\parbox[{anchor}]{{{width:.1f}em}}{{{ragged}\strut {_wrapped(text, width)}\strut}}"


def _parts(columns: list[list[str]]) -> list[list[list[str]]]:
    """The columns in groups that fit. Each starts with the names that the table starts with."""
    count = next((n for n, column in enumerate(columns) if n and _is_figures(column)), 1)
    names = columns[: min(count, 3)]
    parts = [[*names]]
    for column in columns[len(names) :]:
        if sum(_least(one) + _SMALL_GAP for one in (*parts[-1], column)) > _SMALL_ROOM:
            parts.append([*names])
        parts[-1].append(column)
    return parts


def _widths(columns: list[list[str]]) -> list[float]:
    """The spare room goes to cells before headings, and in equal shares to those that lack any."""
    widths = [_least(column) for column in columns]
    for first_row in (1, 0):
        lacking = [_widest(c[first_row:]) - w for c, w in zip(columns, widths, strict=True)]
        for done, n in enumerate(sorted(range(len(columns)), key=lacking.__getitem__)):
            spare = _SMALL_ROOM - sum(widths) - _SMALL_GAP * len(columns)
            widths[n] += max(0, min(lacking[n], spare / (len(columns) - done)))
    return [width + 0.01 for width in widths]


def _least(column: list[str]) -> float:
    """Names may break anywhere and headings between words, but figures stay whole."""
    figures = min(_widest(column[1:]), _NARROWEST + 2) if _is_figures(column) else 0
    return max(figures, min(_widest([*column[0].split(), *column[1:]]), _NARROWEST))


def _is_figures(column: list[str]) -> bool:
    return all(re.match(r"[\d+−–<]", cell) for cell in column[1:])


def _widest(texts: list[str]) -> float:
    return max(map(_width, texts), default=0)


def _width(text: str) -> float:
    """In ems of Computer Modern, and never much too little."""
    return sum(_EMS.get(sign, 1.1) if _can_set(sign) else _NUMBERED_EMS for sign in text)


def _can_set(sign: str) -> bool:
    return sign in _LATEX or _PLAIN.match(sign) is not None


def _wrapped(text: str, width: float) -> str:
    """A word that is too long may break after a sign or before a capital, or else anywhere."""

    def broken(word: str, *places: str) -> str:
        if _width(word) <= width or not places:
            return _escaped(word)
        pieces = filter(None, re.split(places[0], word))
        return r"\allowbreak{}".join(broken(piece, *places[1:]) for piece in pieces)

    return " ".join(
        broken(word, r"(?<=[:._/,=(])|(?<=[a-z])(?=[A-Z])", "") for word in text.split()
    )


def _tidy(cell: object) -> str:
    words = " ".join(unicodedata.normalize("NFC", str(cell)).split())
    return "".join(filter(str.isprintable, words))


def _escaped(text: str) -> str:
    def of(sign: str) -> str:
        if _can_set(sign):
            return _LATEX.get(sign, sign)
        like = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode().strip()
        return rf"{{\anychar{{{sign}}}{{{_escaped(like) or f'[U+{ord(sign):04X}]'}}}}}"

    return "".join(map(of, text))
