import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.citations import cited, renumber, without_citations
from byline.text.sentences import sentences

PIECES = st.sampled_from([*'。.!? \n「」()"aA3あ', "[1]", "[2, 3]", "【4】", "Mr.", "U.S."])
TEXTS = st.lists(PIECES).map("".join)


@pytest.mark.parametrize(
    "expected",
    [
        ["売上高は3.5兆円だった[1]。", "利益は減った。[2][3]", "株価は上がった。"],
        ["社長は「売れた。だが足りない。」と述べた。", "会見は終わった。"],
        ["Dr. Lee left the U.S. on Jan. 5 [1]. ", "She is back.[2] ", 'She said "Go. Now." ', "They went."],
        ["Yahoo![1] fell. ", "The U.S.[2] and Japan rose.[2] ", "eBay did too."],
        ["Yahoo![1]は下落した。", "株価は戻らない。"],
    ],
)
def test_a_citation_or_a_quotation_stays_with_its_sentence(expected):
    assert sentences("".join(expected)) == [sentence.strip() for sentence in expected]


def test_an_index_in_code_is_no_citation():
    text = "Read `items[1]` first.[2]\n\n```\nrows[3]\n```"
    assert cited(text) == [2]
    assert without_citations(text) == text.replace("[2]", "")
    assert renumber(text, {1: 7, 2: 8, 3: 9}) == text.replace("[2]", "[8]")


@given(TEXTS)
def test_splitting_loses_nothing_but_white_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(TEXTS)
def test_renumbering_changes_the_marks_and_nothing_else(text):
    renumbered = renumber(text, {number: number + 10 for number in range(1, 5)})
    assert cited(renumbered) == [number + 10 for number in cited(text)]
    assert without_citations(renumbered) == without_citations(text)
