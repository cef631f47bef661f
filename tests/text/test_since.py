from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.errors import UsageError
from byline.text.since import parse_since, parse_until, span_in

TODAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("spellings", "span", "day"),
    [
        ("7d|7D|7 days|７日|過去7日間|last 7 days|7 days ago|7日以内", "7d", date(2026, 12, 18)),
        ("1w|1週間|一週間|past week|a week ago", "1w", date(2026, 12, 18)),
        ("3m|3か月|3ヶ月|3 months", "3m", date(2026, 9, 25)),
        ("1y|1年|1 year", "1y", date(2025, 12, 25)),
        ("24h|24時間", "24h", date(2026, 12, 24)),
        ("36 hours", "36h", date(2026, 12, 23)),
        ("yesterday|昨日から", "1d", date(2026, 12, 24)),
    ],
)
def test_a_span_counts_back_from_today(spellings, span, day):
    for typed in spellings.split("|"):
        assert (span_in(typed), parse_since(typed, TODAY)) == (span, day), typed


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-12-01", "2026/12/1", "2026.12.01", "20261201", "２０２６／１２／１", "01.12.2026", "2026-12"),
        *("2026年12月1日", "2026年12月1日(火) 9時30分", "2026年12月以降", "令和8年12月1日", "R8.12.1"),
        *("1 Dec 2026", "Dec 1, 2026", "01-Dec-26", "Tuesday, December 1st, 2026", "December 2026"),
        *("2026-12-01T23:30:00+09:00", "2026/12/1 0:00", "Dec 1, 2026 at 9:00 PM"),
    ],
)
def test_a_date_is_read_as_people_spell_it(typed):
    assert parse_since(typed, TODAY) == date(2026, 12, 1)


def test_day_and_month_are_told_apart_when_one_order_is_impossible():
    assert parse_since("12/25/2026", TODAY) == parse_since("25/12/2026", TODAY) == TODAY
    assert parse_since("3/11/2026", date(2026, 4, 1)) == date(2026, 3, 11)


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("12/01/2026", "could be 2026-01-12 or 2026-12-01"),
        ("2027-01-01", "in the future"),
        *((typed, "Write it like 7d") for typed in ("", "7", "-7d", "soon", "2026-02-30", "Dec 1", "1500")),
    ],
)
def test_what_cannot_be_known_is_refused_with_the_cure(typed, cure):
    with pytest.raises(UsageError, match=cure):
        parse_since(typed, TODAY)


@given(
    st.dates(date(1990, 1, 1), TODAY),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d %H:%M"]),
)
def test_any_past_day_survives_its_spelling(day, spelling):
    assert parse_since(day.strftime(spelling), TODAY) == day


@given(st.text() | st.lists(st.sampled_from([*"0129-/.: 年月日dyr", "dec", "999", "令和"])).map("".join))
def test_any_text_gives_a_past_day_or_a_refusal(typed):
    try:
        assert parse_since(typed, TODAY) <= TODAY
    except UsageError as error:
        assert repr(typed) in str(error)


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("2024-02", "2024-02-29"),
        ("2025年まで", "2025-12-31"),
        ("until Feb 2025", "2025-02-28"),
        ("令和7年4月3日以前", "2025-04-03"),
        ("yesterday", "2026-03-09"),
        ("2099-01-05", "2099-01-05"),
    ],
)
def test_until_means_the_last_day_of_what_it_names(typed, day):
    assert parse_until(typed, date(2026, 3, 10)).isoformat() == day
