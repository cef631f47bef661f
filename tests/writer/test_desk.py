import json
from pathlib import Path

import pytest

import byline
from byline.testing import Refuse, answer, plain_reporter, search
from scenes import ASK, CROSSING, GOOD, INVENTED, PRICE, SEATS, TITLE

pytestmark = pytest.mark.usefixtures("news")


def test_a_revision_goes_on_from_the_conversation_and_keeps_every_version(bedrock, news, cli):
    bedrock.script(ASK, GOOD, search("petition"), answer(TITLE, "A petition has 640 signatures [3].", ""))
    first = byline.write("ferry")
    result = cli("revise", first.id, "lead with the petition", "--format", "json")
    second = json.loads(result.stdout)
    assert (second["status"], second["body"]) == ("ready", "A petition has 640 signatures [1].")
    assert bedrock.asked[2].turns[:3] == bedrock.asked[1].turns
    assert [step["input"] for step in second["steps"]] == ["ferry", "petition"]
    assert sorted(news.fetched) == ["/costs", "/launch", "/petition"]
    assert "640" in cli("show", first.id).stdout
    assert SEATS in cli("show", first.id, "--version", 1).stdout


def test_an_instruction_names_sources_by_the_articles_numbers(bedrock):
    typed = "Keep [1], sources 1-2, source #1 and #2, 出典2と1, 1番の出典 and source 1, 2 paragraphs."
    meant = "Keep [2], sources 2, 1, source #2 and #1, 出典1と2, 2番の出典 and source 2, 2 paragraphs."
    bedrock.script(ASK, answer(TITLE, f"{PRICE} {SEATS}"), GOOD)
    writer = byline.Writer()
    writer.revise(writer.invoke("ferry"), typed)
    assert meant in bedrock.asked[2].message


@pytest.mark.parametrize(
    "instruction, target, language",
    [
        ("Cut it to 300 words, and lead with the cost.", 300, "en"),
        ("No more than 300 words.", 300, "en"),
        ("Add about 100 words on the cost.", 800, "en"),
        ("費用の話を200字ほど足して。リードを100字程度に。", 800, "en"),
        ("Drop the source written in Japanese.", 800, "en"),
        ("Translate it into Japanese.", 1500, "ja"),
        ("日本語に翻訳して、600字にして", 600, "ja"),
    ],
)
def test_an_instruction_changes_the_brief_only_when_it_means_to(bedrock, instruction, target, language):
    bedrock.script(ASK, GOOD, GOOD)
    writer = byline.Writer(check="off")
    article = writer.revise(writer.invoke("ferry"), instruction)
    assert (article.length.target, article.language) == (target, language)


def test_shorter_does_not_get_the_old_length_asked_back(bedrock):
    bedrock.script(ASK, GOOD, answer(TITLE, SEATS))
    writer = byline.Writer(length=14)
    assert writer.revise(writer.invoke("ferry"), "shorter").status == "ready"


def test_a_length_given_with_a_revision_is_held_to(bedrock, cli):
    bedrock.script(ASK, GOOD, answer(TITLE, SEATS))
    id = byline.write("ferry", length=14).id
    result = cli("revise", id, "shorter", "--length", 5, "--format", "json")
    assert json.loads(result.stdout)["length"] == {"target": 5, "actual": 5, "unit": "words"}


def test_a_revision_is_checked_again(bedrock):
    bedrock.script(ASK, GOOD, answer(TITLE, INVENTED))
    writer = byline.Writer(max_revisions=0)
    assert writer.revise(writer.invoke("ferry"), "make it exciting").status == "review"


def test_a_revision_that_fails_leaves_the_article_and_can_be_resumed(bedrock, cli):
    bedrock.script(ASK, GOOD, Refuse("AccessDeniedException", "No."), answer(TITLE, CROSSING))
    id = byline.write("ferry").id
    assert cli("revise", id, "lead with the crossing").exit_code == 1
    assert SEATS in cli("show", id).stdout
    assert CROSSING in cli("resume", id).stdout


@pytest.mark.parametrize("note", [[], ["Lead with the cost."]])
def test_a_pause_stops_before_the_article_is_bought(bedrock, news, cli, note):
    bedrock.script(ASK, answer(TITLE, "Never seen.", "It cost much [2]."), answer(TITLE, PRICE, ""))
    result = cli("write", "ferry", "--pause", "--format", "json")
    paused = json.loads(result.stdout)
    assert (result.exit_code, paused["body"], paused["summary"]) == (4, "", "It cost much [1].")
    assert "<Final Answer" in bedrock.asked[1].stops and not bedrock.judged

    result = cli("resume", paused["id"], *note)
    assert result.exit_code == 0 and "$12.4 million" in result.stdout
    assert bedrock.asked[2].stops == ["<Observation"] and "".join(note) in bedrock.asked[2].message
    assert news.searches == ["ferry"]


def test_a_desk_is_a_named_set_of_options(bedrock, monkeypatch):
    Path("byline.toml").write_text(
        'check = "off"\nstyle = "dry"\n[desks.kids]\nstyle = "gentle"\nlength = 50\n'
    )
    bedrock.otherwise = plain_reporter
    assert byline.write("ferry", desk="kids").length.target == 50
    assert "<style>gentle" in bedrock.asked[0].message
    monkeypatch.setenv("BYLINE_LENGTH", "60")
    assert byline.write("ferry", desk="kids").length.target == 60
    assert byline.write("ferry", desk="kids", length=70).length.target == 70
    with pytest.raises(byline.BylineError, match="It has kids"):
        byline.write("ferry", desk="sport")


def test_a_beat_leaves_out_what_it_has_covered(bedrock, news, cli):
    bedrock.otherwise = plain_reporter
    write = ("write", "ferry", "--beat", "harbour", "--check", "off")
    assert cli(*write).exit_code == 0
    quiet = cli(*write)
    assert (quiet.exit_code, quiet.stdout) == (5, "")
    assert TITLE in bedrock.asked[-1].message and len(bedrock.asked) == 3

    news.results("ferry", [news.urls["launch"], news.urls["petition"]])
    fresh = cli(*write).stdout
    assert "640 signatures" in fresh and "Petrel" not in fresh


def test_the_model_may_say_that_nothing_is_new(bedrock):
    bedrock.script(ASK, "<Nothing New/>")
    assert byline.write("ferry", beat="harbour").status == "skipped"


@pytest.mark.parametrize("status", [200, 403])
def test_an_empty_or_blocked_search_is_never_a_quiet_day(bedrock, news, cli, status):
    news.search_status = status
    bedrock.script(search("zeppelins"))
    bedrock.otherwise = "<Nothing New/>"
    assert cli("write", "zeppelins", "--beat", "air").exit_code == 1
