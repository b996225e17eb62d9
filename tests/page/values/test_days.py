from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from webkb_lab.page.values.days import days_in


@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["en", "en_GB", "de", "fr", "es", "pt", "it", "nl", "pl", "sv", "ja", "ko"]),
)
def test_a_long_date_of_any_language_is_read_back(day, language):
    text = f"… {format_date(day, 'long', language)}, …"
    assert [found.iso for found in days_in(text, language.replace("_", "-"))] == [day.isoformat()]


@pytest.mark.parametrize(
    ("text", "language", "days"),
    [
        ("3/4/2021", "en-GB", ["2021-04-03"]),
        ("3/4/2021", "en", ["2021-03-04", "2021-04-03"]),
        ("13/4/21", "", ["2021-04-13"]),
        ("24/03/05", "ja", ["2024-03-05"]),
        ("3.4.2021", "", ["2021-04-03"]),
        ("Sept. 2nd, '19", "", ["2019-09-02"]),
        ("30 February 2021, version 1.2.10.4, 12 ships 2020", "", []),
    ],
)
def test_the_readings_of_a_date(text, language, days):
    found = days_in(text, language)
    assert [day.iso for day in found] == days
    assert all(day.is_certain == (len(days) == 1) for day in found)
