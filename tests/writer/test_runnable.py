import asyncio
import os
import threading

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.prompts import PromptTemplate
from langchain_core.retrievers import BaseRetriever

import byline
from byline.store import open_store
from byline.testing import Break, Say, action, answer, plain_reporter
from scenes import ASK, BAD, GOOD, PRICE, SEATS, TITLE, replace

pytestmark = pytest.mark.usefixtures("news")


def standing_text(events):
    text = ""
    for event in events:
        text = "" if event.kind == "withdraw" else text + event.text * (event.kind == "text")
    return text


def test_it_composes_in_a_chain_with_any_chat_model():
    writer = byline.Writer(model=FakeListChatModel(responses=[ASK, GOOD]), check="rules")
    chain = PromptTemplate.from_template("the {thing}") | writer | (lambda article: article.title)
    assert chain.invoke({"thing": "ferry"}) == TITLE


def test_callbacks_see_the_executor_the_tools_and_every_model_call(bedrock):
    seen = []

    class Watcher(BaseCallbackHandler):
        def on_chain_start(self, serialized, inputs, *, name, **_):
            seen.append(name)

        def on_chat_model_start(self, serialized, messages, **_):
            seen.append("model")

        def on_tool_start(self, serialized, input, **_):
            seen.append(serialized["name"])

    bedrock.script(ASK, GOOD)
    byline.Writer().invoke("ferry", {"callbacks": [Watcher()]})
    assert seen == ["Writer", "AgentExecutor", "model", "search", "model", "model"]


def test_text_streams_and_is_withdrawn_when_retried_or_revised(bedrock):
    bedrock.script(ASK, Break("cut", BAD[:-40]), BAD, replace(1, PRICE))
    *events, article = byline.Writer().stream("ferry")
    kinds = [event.kind for event in events]
    assert kinds.index("search") < kinds.index("page") < kinds.index("text") < kinds.index("check")
    assert kinds.count("withdraw") == 2 and kinds.count("text") > 3
    assert standing_text(events) == article.body == f"{SEATS} {PRICE}"


def test_a_stream_that_was_left_is_resumed_by_the_next_call(bedrock, news):
    bedrock.script(ASK, Say(GOOD, delay=0.3))
    writer = byline.Writer()
    for event in writer.stream("ferry"):
        if event.kind == "page":
            break
    assert writer.invoke("ferry").status == "ready"
    assert (len(bedrock.asked), news.searches) == (2, ["ferry"])


def test_it_works_inside_a_running_event_loop(bedrock):
    bedrock.otherwise = plain_reporter
    writer = byline.Writer(check="off")

    async def main():
        *events, streamed = [update async for update in writer.astream("ferry")]
        return standing_text(events), streamed.body, writer.invoke("ferry").body

    assert len(set(asyncio.run(main()))) == 1


def test_an_async_batch_runs_side_by_side(bedrock):
    everyone = threading.Barrier(12, timeout=30)

    def together(asked):
        everyone.wait()
        return plain_reporter(asked)

    bedrock.otherwise = together
    articles = asyncio.run(
        byline.Writer(check="off", concurrency=12).abatch([f"ferry {n}" for n in range(12)])
    )
    assert len({article.id for article in articles}) == 12


def test_a_batch_takes_options_for_each_topic_and_keeps_failures_apart(bedrock):
    bedrock.otherwise = plain_reporter
    inputs = ["ferry", "ferry", {"topic": "ferry", "length": 99}, "zeppelins"]
    *articles, failed = byline.Writer(check="off").batch(inputs, return_exceptions=True)
    assert [article.length.target for article in articles] == [800, 800, 99]
    assert failed.kind == "no_source"


@pytest.mark.parametrize("figure, status", [("61", "ready"), ("75", "review")])
def test_what_a_users_tool_returns_is_cited_and_checked(bedrock, figure, status):
    async def cancellations(year: int, route: str) -> str:
        """Sailings cancelled."""
        return f"Faults cancelled 61 sailings to {route} in {year}."

    asking = action("cancellations", '{"year": 2025, "route": "Marrow Island"}')
    bedrock.script(asking, answer("Sailings cancelled", f"Faults cancelled {figure} sailings in 2025 [1]."))
    article = byline.Writer(tools=[cancellations], max_revisions=0).invoke("ferry")
    assert (article.status, article.sources[0].title) == (status, "cancellations")
    assert "Sailings cancelled." in bedrock.asked[0].system


def test_a_retriever_answers_search_and_keeps_the_web_out(bedrock, news, monkeypatch):
    class Archive(BaseRetriever):
        def _get_relevant_documents(self, query, *, run_manager):
            return [Document("The Petrel carries 240 passengers.", metadata={"source": "/srv/fleet.txt"})]

    monkeypatch.delenv("BYLINE_SEARCH")
    bedrock.script(ASK, answer("The Petrel", SEATS))
    article = byline.Writer(tools=[Archive()]).invoke("ferry")
    assert article.status == "ready" and not news.searches
    assert "fleet.txt" in article.render() and "/srv" not in article.render()
    assert open_store(os.environ["BYLINE_STORE"]).job(article.id).options["search"] == "none"


def test_output_saves_the_article(bedrock, tmp_path):
    bedrock.script(ASK, GOOD)
    byline.write("ferry", output=tmp_path / "ferry.html")
    assert (tmp_path / "ferry.html").read_text().startswith("<!")


def test_a_mistyped_option_is_named():
    with pytest.raises(byline.BylineError, match="Did you mean length"):
        byline.Writer(lenght=800)
