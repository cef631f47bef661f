import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.errors import UsageError
from byline.text.languages import language_for
from byline.text.lengths import length_in_topic, measure, parse_length


@pytest.mark.parametrize(
    "typed, language, expected",
    [
        ("800", "en", (720, 880, "words")),
        ("１，５００", "ja", (1350, 1650, "characters")),
        ("1500c", "en", (1350, 1650, "characters")),
        ("約二千字", "ja", (1600, 2400, "characters")),
        ("about 500 words", "ja", (400, 600, "words")),
        ("800-1000", "en", (800, 1000, "words")),
        ("1000字以内", "ja", (700, 1000, "characters")),
    ],
)
def test_a_length_is_read_as_people_write_it(typed, language, expected):
    length = parse_length(typed, language)
    assert (length.shortest, length.longest, length.unit) == expected


@pytest.mark.parametrize(
    "topic, target",
    [
        ("Write a 600-word explainer on tides", 600),
        ("Tides, in about 1,200 words.", 1200),
        ("潮力発電について800字でまとめて", 800),
        ("Why Lincoln's 272 words still matter", None),
        ("140文字の制限はなぜ生まれたか", None),
    ],
)
def test_a_length_in_a_topic_is_told_from_a_subject(topic, target):
    length = length_in_topic(topic, language_for(topic))
    assert (length and length.target) == target


@pytest.mark.parametrize(
    "topic, language",
    [
        ("半導体", "ja"),
        ("NVIDIAとTSMCの決算", "ja"),
        ("Trends in Japanese cinema", "en"),
        ("The rise of 推し活 among adults", "en"),
        ("Tidal power. Write it in Japanese.", "ja"),
        ("潮力発電について英語で書いてください", "en"),
        ("英語で授業をする大学", "ja"),
    ],
)
def test_the_language_is_the_one_asked_for_or_the_topics(topic, language):
    assert language_for(topic) == language


def test_citations_markup_and_space_do_not_count():
    assert measure("## 潮\n\n**潮**が 満ちた[1]。", "characters") == 7
    assert measure("- The [tide](https://example.com) *rose* [1][2].", "words") == 3


@given(st.text("0123456789,.-~〜万千百十〇約字wck ", max_size=14), st.sampled_from(["en", "ja"]))
def test_any_length_is_read_sensibly_or_refused(typed, language):
    try:
        length = parse_length(typed, language)
    except UsageError:
        return
    assert 0 <= length.shortest <= length.target <= length.longest <= 45_000
