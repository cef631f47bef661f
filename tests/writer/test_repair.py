import pytest

import byline
from byline.testing import Refuse, answer, search
from scenes import ASK, BAD, CROSSING, GOOD, INVENTED, PRICE, SEATS, TITLE, kinds, replace

pytestmark = pytest.mark.usefixtures("news")


def test_an_invented_figure_is_sent_back_and_mended(bedrock):
    bedrock.script(ASK, BAD, replace(1, PRICE))
    article = byline.write("ferry")
    assert (article.status, article.body) == ("ready", f"{SEATS} {PRICE}")
    assert "$97 million" in bedrock.asked[2].message and SEATS not in bedrock.asked[2].message


def test_only_the_changed_sentence_is_judged_again(bedrock):
    bedrock.script(ASK, BAD, replace(1, PRICE))
    byline.write("ferry")
    assert [asked.message.count("<claim ") for asked in bedrock.judged][1:] == [1]


@pytest.mark.parametrize(
    "before, after",
    [
        (f"{SEATS} {INVENTED} {CROSSING}", f"{SEATS} {CROSSING}"),
        (f"{SEATS}\n\n{INVENTED}\n\n{CROSSING}", f"{SEATS}\n\n{CROSSING}"),
        (f"- {SEATS}\n- {INVENTED}\n- {CROSSING}", f"- {SEATS}\n- {CROSSING}"),
    ],
)
def test_an_empty_replacement_deletes_cleanly(bedrock, before, after):
    bedrock.script(ASK, answer(TITLE, before), replace(1, ""))
    assert byline.write("ferry").body == after


def test_a_list_item_that_is_replaced_stays_in_its_list(bedrock):
    bedrock.script(ASK, answer(TITLE, f"- {SEATS}\n- {INVENTED}"), replace(1, PRICE))
    assert byline.write("ferry").body == f"- {SEATS}\n- {PRICE}"


def test_a_whole_new_answer_is_accepted(bedrock):
    bedrock.script(ASK, BAD, GOOD)
    assert byline.write("ferry").status == "ready"


def test_the_model_may_research_before_it_mends(bedrock):
    mended = "A petition for a later sailing has 640 signatures [3]."
    bedrock.script(ASK, BAD, search("petition"), replace(1, mended))
    article = byline.write("ferry", max_revisions=1)
    assert article.status == "ready" and article.body.endswith("640 signatures [2].")


def test_the_title_is_mended_too(bedrock):
    bedrock.script(ASK, answer("Ferry carries 900 passengers", SEATS), replace(1, TITLE))
    article = byline.write("ferry")
    assert (article.status, article.title) == ("ready", TITLE)


def test_what_remains_is_named_for_review(bedrock, cli):
    bedrock.script(ASK, BAD, "No.", "No.")
    result = cli("write", "ferry")
    assert result.exit_code == 3 and len(bedrock.asked) == 4
    assert f"unsupported: {INVENTED}" in result.stderr


@pytest.mark.parametrize("worse", [f"{INVENTED} The Petrel carries 999 passengers [1].", "Ferries exist."])
def test_a_revision_never_makes_things_worse(bedrock, worse):
    first = f"{SEATS} {CROSSING} {INVENTED}"
    bedrock.script(ASK, answer(TITLE, first), answer(TITLE, worse))
    article = byline.write("ferry", max_revisions=1, check="rules")
    assert (article.status, article.body) == ("review", first)


def test_two_invented_figures_are_no_better_than_one_for_citing_nothing(bedrock):
    first = f"{SEATS} {CROSSING} {INVENTED}"
    uncited = f"{SEATS} {CROSSING}\n\nThe ferry cost $97 million. It seats 999 passengers."
    bedrock.script(ASK, answer(TITLE, first), answer(TITLE, uncited))
    assert byline.write("ferry", max_revisions=1, check="rules").body == first


def test_a_draft_that_is_short_already_is_not_cut_to_a_stub(bedrock):
    first = f"{SEATS} {CROSSING} {PRICE} {INVENTED}"
    bedrock.script(ASK, answer(TITLE, first), answer(TITLE, SEATS))
    assert byline.write("ferry", length=35, max_revisions=1, check="rules").body == first


def test_a_missing_title_is_asked_for(bedrock):
    bedrock.script(ASK, answer("", SEATS), replace(1, TITLE))
    assert byline.write("ferry").title == TITLE


def test_a_revision_that_fails_keeps_the_draft(bedrock):
    bedrock.script(ASK, BAD, Refuse("ValidationException", "No."))
    article = byline.write("ferry")
    assert article.status == "review" and "revision failed" in article.problems[-1].message


def test_a_short_draft_is_told_the_gap_and_never_padded(bedrock):
    bedrock.script(ASK, GOOD, "<No More/>")
    article = byline.write("ferry", length=300)
    assert "has 14 words" in bedrock.asked[2].message and "286 more" in bedrock.asked[2].message
    assert kinds(article) == ["length"] and "hold no more" in article.problems[-1].message


def test_the_wrong_language_is_sent_back(bedrock):
    english = answer("Bus", "The city began its regular bus service, and the fare is 200 yen each way [1].")
    bedrock.script(search("バス"), english, answer("霧羽市が自動運転バス", "運賃は片道200円だ[1]。"))
    article = byline.write("霧羽市のバス")
    assert (article.status, article.body) == ("ready", "運賃は片道200円だ[1]。")


@pytest.mark.parametrize("judge", ["Lovely article!", Refuse("AccessDeniedException", "No.")])
def test_a_judge_that_fails_means_review_and_no_revision(bedrock, judge):
    bedrock.script(ASK, GOOD)
    bedrock.judge = judge
    article = byline.write("ferry")
    assert (article.status, kinds(article), len(bedrock.asked)) == ("review", ["judge"], 2)


def test_the_users_own_check_is_mended_like_any_other(bedrock):
    bedrock.script(ASK, GOOD, replace(1, CROSSING))
    article = byline.write("ferry", checks=[lambda text, sources: "No prices." if "$" in text else None])
    assert article.body == f"{SEATS} {CROSSING}" and "No prices." in bedrock.asked[2].message
