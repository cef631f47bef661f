from aws.cloud import invoke
from byline.testing import Break
from report_scenes import Desk, section_of

REPORT = {"topic": "ferry", "form": "report", "name": "monday"}


def test_a_report_is_handed_over_with_the_sections_that_are_finished(stack, bedrock, news, calls):
    bedrock.otherwise = desk = Desk()
    desk.before_writing = lambda heading: heading == "The ship" and Break("stall")
    assert invoke(REPORT, seconds=8)["status"] == "continue"
    assert stack.files("articles/") == []
    desk.before_writing = lambda heading: None

    answer = invoke(REPORT)

    assert answer["status"] == "ready" and "640 signatures" in stack.read(answer["file"])
    assert sorted(news.fetched) == ["/costs", "/launch", "/petition"]
    # Only the call that stalled was made twice.
    assert (answer["usage"]["model_calls"], calls()) == (13, 14)
    assert [section_of(asked) for asked in bedrock.asked].count("The ship") == 3
