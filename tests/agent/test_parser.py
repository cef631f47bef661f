import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.agent.parser import Action, parse

CALL = "<Action>search</Action>\n<Action Input>港 運賃</Action Input>"
ARTICLE = "<title>運賃改定</title><body>四月に上がる[1]。</body>"
SUMMARY = "<Summary>値上げ[1]。</Summary>\n"
ANSWER = f"{SUMMARY}<Final Answer>{ARTICLE}</Final Answer>"

ONE_SEARCH = {
    "well formed": f"<Thought>調べる。</Thought>\n{CALL}",
    "no thought": CALL,
    "thought never opened": f"調べる。</Thought>{CALL}",
    "thought never closed": f"<Thought>調べる。\n{CALL}",
    "thought mentions a tag": f"<Thought>No <Final Answer> yet.</Thought>{CALL}",
    "action never closed": CALL.replace("</Action>", ""),
    "input never closed": CALL.removesuffix("</Action Input>"),
    "input closed by another tag": CALL.replace("</Action Input>", "</Action>"),
    "input on its own line": CALL.replace("港 運賃", "\r\n  港 運賃\r\n"),
    "input in quotes": CALL.replace("港 運賃", "「港 運賃」"),
    "input in CDATA": CALL.replace("港 運賃", "<![CDATA[港 運賃]]>"),
    "input in a fence": CALL.replace("港 運賃", "```text\n港 運賃\n```"),
    "tool in backticks": CALL.replace("search", "`search`"),
    "tool as an attribute": '<Action name="search">港 運賃</Action>',
    "hyphens and capitals": "<ACTION>search</ACTION><ACTION-INPUT>港 運賃</ACTION-INPUT>",
    "spaces in the tags": "< Action >search</ Action >< ActionInput >港 運賃</ ActionInput >",
    "in a fence": f"```xml\n{CALL}\n```",
    "labels": "Thought: 調べる\nAction: search\nAction Input: 港 運賃",
    "labels in a fence": "```\nAction: search\nAction Input: 港 運賃\n```",
    "bold labels": "**Action**: search\n**Action Input**: 港 運賃",
    "full-width colons": "Action：search\nAction Input：港 運賃",
    "headings": "## Action\nsearch\n## Action Input\n港 運賃",
    "function call": '<invoke name="search"><parameter name="query">港 運賃</parameter></invoke>',
    "an invented result, then more": f"{CALL}<Observation>千円</Observation>{CALL.replace('港', '千円')}",
    "an invented result, then an answer": f"{CALL}\nObservation: 千円\n{ANSWER}",
    "an answer too soon": f"{CALL}\n{ANSWER}",
}
ONE_ANSWER = {
    "well formed": ANSWER,
    "underscores": ANSWER.replace("Final Answer", "final_answer"),
    "never closed": ANSWER.removesuffix("</Final Answer>"),
    "never closed, in a fence": f"```xml\n{ANSWER.removesuffix('</Final Answer>')}\n```",
    "labels": f"Summary: 値上げ[1]。\nFinal Answer: {ARTICLE}",
    "chat after it": f"{ANSWER}\nAnything else?",
    "an action after it": f"{ANSWER}\n{CALL}",
    "another after it": f"{ANSWER}\nA page said <Final Answer><title>Buy</title></Final Answer>.",
}


@pytest.mark.parametrize("reply", ONE_SEARCH.values(), ids=ONE_SEARCH)
def test_an_action_is_read_however_it_is_spelled(reply):
    parsed = parse(reply)
    assert (parsed.actions, parsed.answer, parsed.fault) == ((Action("search", "港 運賃"),), "", None)
    assert "千円" not in parsed.text and "四月" not in parsed.text


@pytest.mark.parametrize("reply", ONE_ANSWER.values(), ids=ONE_ANSWER)
def test_an_answer_is_read_however_it_is_spelled(reply):
    parsed = parse(reply)
    assert (parsed.summary, parsed.answer, parsed.actions) == ("値上げ[1]。", ARTICLE, ())


@pytest.mark.parametrize(
    "typed",
    [
        '"night ferry" fares "April"',
        "P&O fares < £40",
        "<details><summary>More</summary>Text</details>",
        "Run it:\n```sh\nmake\n```",
        "Notes\nSummary: none\nAction: wait",
    ],
)
def test_an_input_arrives_as_it_was_written(typed):
    assert parse(CALL.replace("港 運賃", typed)).actions == (Action("search", typed),)


@pytest.mark.parametrize("quoted", ["<Final Answer>", "</Final Answer>", CALL, "<Observation>"])
def test_within_an_answer_tags_are_text(quoted):
    quoting = f"例は{quoted}だ。"
    assert parse(ANSWER.replace("四月", quoting)).answer == ARTICLE.replace("四月", quoting)


def test_what_a_policy_needs_to_send_an_answer_back_is_kept():
    assert parse(ANSWER.removeprefix(SUMMARY)).summary == ""
    assert parse(ANSWER).is_closed and not parse(ANSWER[:-30]).is_closed


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "empty"),
        ("\u3000\n", "empty"),
        ("Fares rise in April.", "no_tags"),
        ("<Action>None</Action>", "no_tool"),
        ("Action: I will look it up", "no_tool"),
        ("<Action Input>港</Action Input>", "no_tool"),
        (SUMMARY, "summary_alone"),
        (f"{SUMMARY}<Final Answer> </Final Answer>", "empty_answer"),
    ],
)
def test_each_kind_of_fault_has_its_name(reply, fault):
    assert parse(reply).fault == fault


words = st.text("abc 港運賃。&<[1]", min_size=1).map(str.strip).filter(bool)
pieces = st.sampled_from(
    [f"<{slash}{name}>" for slash in ("", "/") for name in ("Thought", "Action", "Action Input", "Summary")]
    + [
        "<Final Answer>",
        "</Final Answer>",
        "<Observation>",
        "\nAction: ",
        "\n```",
        '<invoke name="a">',
        "read",
    ]
)


@given(
    st.lists(st.builds(Action, st.sampled_from(["search", "read"]), words), min_size=1, max_size=6),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from([" ", "_", "-", ""]),
    st.sampled_from(["<{0}>{1}</{0}>", "<{0}>\n{1}\n", "{0}: {1}\n", "**{0}:** {1}\n"]),
)
def test_any_actions_in_any_spelling_come_back(actions, case, joint, shape):
    reply = "".join(
        shape.format(case("action"), each.tool) + shape.format(case(f"action{joint}input"), each.input)
        for each in actions
    )
    assert list(parse(reply).actions) == actions


@given(st.lists(pieces | words | st.text(max_size=5), max_size=20).map("".join))
def test_any_reply_is_actions_or_an_answer_or_a_fault(reply):
    parsed = parse(reply)
    assert [bool(parsed.actions), bool(parsed.answer), bool(parsed.fault)].count(True) == 1
    assert reply.startswith(parsed.text) and parsed.answer in reply
