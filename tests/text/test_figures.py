from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.dates import settled
from byline.text.figures import mentions_in
from byline.text.folding import fold, squeeze
from byline.text.mentions import Date

WIDE = str.maketrans("0123456789,.", "０１２３４５６７８９，．")


def reading(text):
    [mention] = mentions_in(text)
    return mention.readings[0]


def in_kanji(group):
    places = zip(f"{group:04}", ("千", "百", "十", ""), strict=True)
    return "".join("〇一二三四五六七八九"[int(d)] * (d != "1" or not p) + p for d, p in places if d != "0")


def in_japanese(number, spell):
    groups = [
        (number // 10**power % 10_000, scale) for power, scale in ((12, "兆"), (8, "億"), (4, "万"), (0, ""))
    ]
    return "".join(spell(group) + scale for group, scale in groups if group)


@given(st.integers(1, 10**16 - 1))
def test_a_number_has_one_value_in_every_spelling(number):
    spellings = [
        f"{number:,}",
        f"{number:,}".translate(WIDE),
        in_japanese(number, str),
        in_japanese(number, in_kanji),
    ]
    assert {reading(f"{spelling}円").value for spelling in spellings} == {number}


@given(st.decimals("0.01", "999.99", places=2))
def test_a_scale_multiplies_exactly(amount):
    assert reading(f"{amount}億円").value == reading(f"¥{amount * 100} million").value == amount * 10**8


@pytest.mark.parametrize(
    ("text", "value", "kind"),
    [
        ("two hundred and five thousand", "205000", ""),
        ("one and a half million", "1500000", ""),
        ("half a million dollars", "500000", "dollar"),
        ("twenty-first", "21", ""),
        ("Rs 1,20,000", "120000", "rupee"),
        ("2千万", "20000000", ""),
        ("1,234百万円", "1234000000", "yen"),
        ("三・五パーセント", "3.5", "percent"),
        ("3割5分", "35", "percent"),
        ("4分の1", "25", "percent"),
        ("10²", 100, ""),
    ],
)
def test_odd_spellings(text, value, kind):
    assert (reading(text).value, reading(text).unit.kind) == (Decimal(value), kind)


@given(st.dates(date(1990, 1, 1), date(2099, 12, 31)))
def test_a_day_is_one_day_in_every_spelling(day):
    era = f"令和{day.year - 2018}" if day.year > 2018 else f"平成{day.year - 1988}"
    rest = f"年{day.month}月{day.day}日"
    spellings = [
        str(day),
        f"{day:%d %B %Y}",
        f"{day:%b} {day.day}, {day.year}",
        f"{day.year}{rest}",
        era + rest,
    ]
    assert {reading(spelling) for spelling in spellings} == {Date(day.year, day.month, day.day)}


@given(st.dates(date(1990, 1, 1), date(2099, 12, 31)))
def test_last_tuesday_is_a_tuesday_of_the_week_before(today):
    [meant] = settled(reading("last Tuesday"), today)
    assert date(*meant[:3]).isoweekday() == 2
    assert 1 <= (today - date(*meant[:3])).days <= 7


@given(
    st.lists(
        st.sampled_from([*"0129,.-~:/%$ ()万千一十割年月日時分人", "May ", "half ", "昭和", "2024", "m"])
    ).map("".join)
)
def test_mentions_are_in_order_and_never_overlap(text):
    edges = [edge for mention in mentions_in(text) for edge in mention[:2]]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@given(st.text())
def test_folding_keeps_positions(text):
    assert len(fold(text).lower()) == len(text)


def test_squeezing_drops_typography_but_not_value():
    assert squeeze("“Ｗｅ won’t”, ｶﾀｶﾅ～") == squeeze("we won't カタカナ〜")
    assert len({squeeze(text) for text in ("102", "10²", "10.2")}) == 3
