from decimal import Decimal

import pytest
from babel.numbers import format_compact_decimal, format_currency, format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

import webkb_lab as lab
from tests.mining.pages import columns, events, table, tidy
from webkb_lab.page.values.amounts import AMBIGUOUS, read_amounts

LOCALES = {
    "en_US": "USD", "en_GB": "GBP", "en_IN": "INR", "de_DE": "EUR", "nl_NL": "EUR", "fr_FR": "EUR",
    "es_ES": "EUR", "pt_BR": "BRL", "ru_RU": "RUB", "pl_PL": "PLN", "ja_JP": "JPY", "tr_TR": "TRY",
}  # fmt: skip
STYLES = {
    "whole": (0, lambda v, locale: format_decimal(v, locale=locale)),
    "trimmed": (2, lambda v, locale: format_decimal(v, locale=locale)),
    "fixed": (2, lambda v, locale: format_decimal(v, "#,##0.00", locale=locale)),
    "money": (0, lambda v, locale: format_currency(v, LOCALES[locale], locale=locale)),
    "account": (
        0,
        lambda v, at: format_currency(v, LOCALES[at], locale=at, format_type="accounting"),
    ),
}
FIGURES = st.one_of(*(st.integers(-(10**size), 10**size) for size in (2, 4, 6, 9)))
COLUMNS = st.lists(FIGURES, min_size=1, max_size=6)


@settings(max_examples=1000)
@given(COLUMNS, st.sampled_from([*LOCALES]), st.sampled_from([*STYLES]), st.booleans())
def test_a_column_is_read_right_or_said_to_be_ambiguous(figures, locale, style, is_declared):
    places, write = STYLES[style]
    values = [Decimal(figure).scaleb(-places) for figure in figures]
    language = locale.replace("_", "-") if is_declared else ""
    read = read_amounts([write(value, locale) for value in values], language)
    for value, amount in zip(values, read, strict=True):
        assert amount.value == float(value) or (amount.doubt == AMBIGUOUS and not is_declared)


@settings(max_examples=300)
@given(COLUMNS, st.sampled_from([*LOCALES]))
def test_three_decimals_in_a_known_language_are_never_thousands(figures, locale):
    values = [Decimal(figure).scaleb(-3) for figure in figures]
    cells = [format_decimal(value, locale=locale) for value in values]
    for value, amount in zip(values, read_amounts(cells, locale.replace("_", "-")), strict=True):
        assert amount.value == float(value) or amount.doubt == AMBIGUOUS


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("width", ["short", "long"])
def test_each_languages_words_for_large_numbers(locale, width):
    values = [12_000, 3_400_000, 5_600_000_000]
    cells = [
        format_compact_decimal(v, format_type=width, locale=locale, fraction_digits=2)
        for v in values
    ]
    assert [a.value for a in read_amounts(cells, locale.replace("_", "-"))] == values


CELLS = {
    "raised cents": (["$19<sup>99</sup>", "$5<sup>49</sup>", "$30"], [19.99, 5.49, 30]),
    "cents in a box": (["<b>$</b><b>1,019</b><small>99</small>", "$5 <sup>00</sup>"], [1019.99, 5]),
    "cents before the sign": (["19<sup>99</sup> €", "7€<sup>50</sup>", "3€20"], [19.99, 7.5, 3.2]),
    "cents without a sign": (["19<sup>99</sup>", "24<sup>50</sup>", "5<sup>00</sup>"], [19.99, 24.5, 5]),
    "struck": (["<s>30</s><b>24</b>", "<del>130</del> 124", "20"], [24, 124, 20]),
    "struck by a style": (['<i style="text-decoration:line-through">$30</i>$24', "$5"], [24, 5]),
    "footnotes": (["1,250<sup>[1]</sup>", "980<sup>3</sup>", "1,200[1]"], [1250, 980, 1200]),
    "other marks": (["7<sup>a</sup>", "$9<sup><a href=#n>12</a></sup>", "8†", "5<sup>1,2</sup>", "6²"], [7, 9, 8, 5, 6]),
    "powers": (["10<sup>6</sup>", "10<sup>9</sup>", "3×10<sup>2</sup>"], [1e6, 1e9, 300]),
    "dots of thousands": (["850", "1.200", "12.500"], [850, 1200, 12500]),
    "dots of decimals": (["0.850", "1.200", "12.500"], [0.85, 1.2, 12.5]),
    "German prices": (["1.234,56 €", "1.000 €", "5,- €"], [1234.56, 1000, 5]),
    "brackets": (["(350)", "$(1,200)", "20", "−3.5"], [-350, -1200, 20, -3.5]),
    "scales": (["$1.2 million", "$1.2B", "$900M", "$3bn", "$5k"], [1.2e6, 1.2e9, 9e8, 3e9, 5000]),
    "German scales": (["1,2 Mio. €", "3 Mrd. €"], [1.2e6, 3e9]),
    "other scripts": (["１２，５００", "١٢", "3万"], [12500, 12, 30000]),
    "stacked": (["120<br>130", "200", "300", "4", "<div>5</div><div>250</div>", "7", "45 <small>120</small>", "8", "9", "1"], [None, 200, 300, 4, None, 7, None, 8, 9, 1]),
    "marks without sup": (["1,200<a href=#n>2</a>", "1,500", '9<span style="vertical-align:super">2</span>'], [1200, 1500, 9]),
    "scales in a sign": (["1,2 M€", "850 000 €", "3 k€", "900 Tsd. €"], [1.2e6, 850_000, 3000, 900_000]),
    "compounds": (["1億2,800万円", "3,980万円", "4万5000円"], [128e6, 39.8e6, 45_000]),
    "Swiss groups": (["CHF 1’200.50", "Fr. 3'000.–"], [1200.5, 3000]),
    "Indian groups": (["₹1,23,456", "₹2 crore"], [123456, 2e7]),
    "controls": (['<input value="4">', "<select><option>1<option selected>2</select>"], [4, 2]),
    "unreadable": (["1,200", "about 7", "900", "1.2.3", "5", "—"], [1200, None, 900, None, 5, None]),
    "a unit among none": (["1,200", "900", "5 m"], [1200, 900, None]),
}  # fmt: skip


def dated(cells):
    return table("Name|Year|Amount", *(f"r{n}|{2001 + n}|{cell}" for n, cell in enumerate(cells)))


@pytest.mark.parametrize("case", CELLS)
def test_a_table_and_a_timeline_have_the_same_right_values(case):
    cells, values = CELLS[case]
    assert [event.values.get("Amount") for event in events(dated(cells))] == values
    assert columns(tidy(dated(cells)))["Amount"] == values


def test_the_plain_table_keeps_figures_apart():
    cells = ["$19<sup>99</sup>", "<s>30</s><b>24</b>", "980<sup>3</sup>", "<b>1</b>999"]
    assert lab.find_records(dated(cells))[0]["Amount"].tolist() == [
        "$19.99",
        "30 24",
        "980³",
        "1999",
    ]


def test_what_cannot_be_read_is_named_and_is_no_zero(tmp_path):
    with pytest.warns(lab.LabWarning, match=r"“Amount”.*not one number \(1\): “about 7"):
        found = lab.timeline(dated(["1", "about 7", "3"]))
    assert found.events["Amount"].isna().tolist() == [False, True, False]
    axes = lab.plots.timeline_figure(found, "Amount").axes[0]
    assert "about 7" in axes.get_xlabel()
    assert [bar.get_height() for bars in axes.containers for bar in bars] == [1, 3]


def test_the_language_or_the_rest_of_the_table_settles_a_column_that_could_be_either():
    html = dated(["1.234", "5.678"])
    with pytest.warns(lab.LabWarning, match="give the language"):
        assert lab.find_records(html, tidy=True)[0]["Amount"].isna().all()
    assert columns(tidy(f"<html lang=de>{html}"))["Amount"] == [1234, 5678]
    assert columns(tidy(f"<html lang=de>{html}", language="en"))["Amount"] == [1.234, 5.678]
    beside = table("Town|People|Share", "a|1.234|2,5", "b|5.678|3,1")
    assert columns(tidy(beside))["People"] == [1234, 5678]
    with pytest.raises(lab.InputError, match="unknown language"):
        lab.timeline(html, language="German")


def test_metres_are_no_millions():
    assert columns(tidy(dated(["100m", "1,500m", "8,848 m"])))["Amount"] == [100, 1500, 8848]


def test_unlike_currencies_are_not_added_in_silence():
    with pytest.warns(lab.LabWarning, match="currencies"):
        lab.timeline(dated(["$5", "€6"]))


def test_each_page_and_each_box_has_its_own_language():
    html = dated(["1.250", "3.450"])
    assert columns(tidy([f"<html lang=de>{html}", f"<html lang=en>{html}"]))["Amount"] == [
        1250,
        3450,
        1.25,
        3.45,
    ]
    assert events(f"<html lang=en><div lang=de>{html}")[0].values == {"Amount": 1250}
