import asyncio
import threading

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.chat_history import InMemoryChatMessageHistory
from langchain_core.language_models import FakeListChatModel
from langchain_core.prompts import ChatPromptTemplate
from pydantic import BaseModel

from byline.agent.agent import Agent
from byline.agent.result import AgentResult, GuardrailError
from byline.agent.user_tools import Context, Tool
from byline.article import Step
from byline.errors import JobError, UsageError
from byline.events import Event
from byline.testing import Break, Say, action


def final(text):
    return f"<Final Answer>{text}</Final Answer>"


def tide(port: str) -> str:
    """The next high tide."""
    return f"06:10 at {port}"


def refund(order: int) -> str:
    return "refunded"


def on_screen(updates):
    text = ""
    for update in updates:
        if isinstance(update, Event) and update.kind in ("text", "withdraw"):
            text = text + update.text if update.kind == "text" else ""
    return text


def test_a_question_is_answered_through_a_tool(bedrock):
    bedrock.script(
        f"<Thought>Looking.</Thought>{action('tide', 'Kobe')}<Observation>noon", final("At 06:10.")
    )
    result = Agent(instructions="You are a pilot.", tools=[tide]).invoke("High tide?")

    assert result.output == "At 06:10."
    (step,) = result.steps
    assert step == Step("Looking.", "tide", "Kobe", "06:10 at Kobe", step.seconds)
    assert result.usage.model_calls == 2 and result.usage.cost_usd > 0
    first, second = bedrock.asked
    assert first.system.startswith("You are a pilot.") and "The next high tide." in first.system
    assert second.message == '<Observation>\n<result tool="tide">06:10 at Kobe</result>\n</Observation>'


def test_a_japanese_question_is_briefed_and_corrected_in_japanese(bedrock):
    bedrock.script("六時です。", final("六時十分です。"))
    assert Agent(tools=[tide], max_steps=2).invoke("神戸の満潮は？").output == "六時十分です。"
    assert "次のツールが使えます" in bedrock.asked[0].system
    assert "タグがなかった" in bedrock.asked[1].message and "最後の応答" in bedrock.asked[1].message


def test_a_wrong_output_is_sent_back(bedrock):
    class Tide(BaseModel):
        metres: float

    bedrock.script(final("Quite high."), final('{"metres": "x"}'), final('```json\n{"metres": 1.5}\n```'))
    assert Agent(output_type=Tide).invoke("How high?").output == Tide(metres=1.5)
    assert '"metres"' in bedrock.asked[0].system
    assert "Invalid JSON" in bedrock.asked[1].message
    assert "metres: Input should be a valid number" in bedrock.asked[2].message


def test_nothing_comes_before_the_first_tool(bedrock):
    bedrock.script(final("A guess."), action("refund", "7"), action("tide"), final("A guess."))
    bedrock.script(action("tide", "Kobe"), final("Known."))
    result = Agent(tools=[tide, refund], first_tool="tide").invoke("High tide?")
    assert result.output == "Known."
    assert [step.tool for step in result.steps] == ["tide", "tide"]


def test_the_model_is_warned_of_the_limit_and_then_the_run_fails(bedrock):
    bedrock.otherwise = action("tide", "Kobe")
    with pytest.raises(JobError, match="in 5 steps") as raised:
        Agent(tools=[tide], max_steps=5).invoke("High tide?")
    assert raised.value.kind == "limit"
    warnings = [asked.message.partition("\n\n")[2][:18] for asked in bedrock.asked]
    assert warnings == ["", "", "You have 3 replies", "You have 2 replies", "This is your last "]


@pytest.mark.parametrize(
    "fragment",
    [Say("<Final Answer>Write", "max_tokens"), final("Write <Observation> next."), "<Final Answer>Write"],
)
def test_a_fragment_is_never_the_output(bedrock, fragment):
    bedrock.script(fragment, final("Write it whole."))
    assert Agent().invoke("How?").output == "Write it whole."


def test_guardrails_stop_the_run(bedrock):
    async def no_prices(output):
        return "$" in output and "It names a price."

    agent = Agent(
        input_guardrails=[lambda question: "password" in question and "It holds a secret."],
        output_guardrails=[no_prices],
    )
    with pytest.raises(GuardrailError) as raised:
        agent.invoke("My password is swordfish")
    assert (raised.value.stage, raised.value.reason, bedrock.asked) == ("input", "It holds a secret.", [])

    bedrock.script(final("The fare is $4 for each crossing."), final("Ask the port."))
    updates = []
    with pytest.raises(GuardrailError, match=r"output guardrail.*names a price"):
        updates.extend(agent.stream("The fare?"))
    assert "fare" not in repr(updates)
    assert on_screen(agent.stream("The fare?")) == "Ask the port."


def test_a_bedrock_guardrail_is_sent_and_its_block_is_typed(bedrock):
    bedrock.script(Say("Sorry.", "guardrail_intervened"))
    with pytest.raises(GuardrailError) as raised:
        Agent(guardrail="abc123:2").invoke("The fare?")
    assert raised.value.stage == "bedrock"
    assert bedrock.asked[0].body["guardrailConfig"]["guardrailIdentifier"] == "abc123"


def test_callbacks_see_each_call_once_and_never_the_context(bedrock):
    seen = []

    class Hooks(BaseCallbackHandler):
        def on_chat_model_start(self, *_, **__):
            seen.append("model")

        def on_tool_start(self, tool, input, **_):
            seen.append(f"{tool['name']} {input}")

    def berth(ship: str, key: Context[str]) -> int:
        return 4

    bedrock.script(action("berth", "Asuka"), final("Four."))
    Agent(tools=[berth]).invoke("Which berth?", {"callbacks": [Hooks()]}, context="secret")
    assert seen == ["model", "berth {'ship': 'Asuka'}", "model"]


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_a_conversation_goes_on_through_a_history(bedrock):
    history = InMemoryChatMessageHistory()
    history.add_ai_message("Welcome.")
    bedrock.script(final("06:10."), final("06:55."))
    Agent().invoke("High tide <today>?", history=history)
    Agent().invoke("And tomorrow?", history=history)
    assert bedrock.asked[1].turns[2:] == ["High tide &lt;today&gt;?", final("06:10."), "And tomorrow?"]
    assert [each.text for each in history.messages[1:]] == [
        "High tide <today>?",
        "06:10.",
        "And tomorrow?",
        "06:55.",
    ]


def test_it_composes_in_a_chain_with_any_chat_model():
    prompt = ChatPromptTemplate([("system", "Be brief."), ("human", "Tide at {port}?")])
    agent = Agent(model=FakeListChatModel(responses=[action("tide", "Kobe"), final("Early.")]), tools=[tide])
    chain = prompt | agent | (lambda result: result.output.upper())
    assert chain.invoke({"port": "Kobe"}) == "EARLY."
    assert list(chain.stream({"port": "Kobe"})) == ["EARLY."]


def test_a_stream_withdraws_a_broken_answer_and_ends_with_the_result(bedrock):
    answer = "High tide is at 06:10, and the swell stays < 1 m until noon."
    bedrock.script(
        action("tide", "Kobe"), Break("internalServerException", "<Final Answer>Low"), final(answer)
    )
    updates = list(Agent(tools=[tide]).stream("High tide?"))
    kinds = [update.kind if isinstance(update, Event) else type(update) for update in updates]
    assert kinds[:7] == ["ask", Step, "ask", "text", "wait", "withdraw", "ask"]
    assert kinds[7:].count("text") > 1 and kinds[-1] is AgentResult
    assert on_screen(updates) == updates[-1].output == answer


def test_an_async_batch_runs_side_by_side(bedrock):
    all_in = threading.Barrier(12, timeout=20)

    def echo(asked):
        all_in.wait()
        return final(asked.message)

    bedrock.otherwise = echo
    questions = [f"Question {number}" for number in range(12)]
    assert [result.output for result in asyncio.run(Agent().abatch(questions))] == questions


def test_a_cancelled_run_asks_nothing_more(bedrock):
    started, cancelled, ended = threading.Event(), threading.Event(), threading.Event()

    class Hooks(BaseCallbackHandler):
        def on_chain_error(self, *_, **__):
            ended.set()

    def slow() -> bool:
        started.set()
        return cancelled.wait(20)

    async def cancel():
        task = asyncio.create_task(Agent(tools=[slow]).ainvoke("Go", {"callbacks": [Hooks()]}))
        await asyncio.to_thread(started.wait, 20)
        task.cancel()

    bedrock.otherwise = action("slow")
    asyncio.run(cancel())
    cancelled.set()
    assert ended.wait(20) and len(bedrock.asked) == 1


def test_an_agent_calls_another_and_their_usage_adds_up(bedrock):
    pilot = Agent(name="pilot", instructions=lambda port: f"You know {port}.")
    bedrock.script(action("pilot", "Tide?"), final("06:10"), final("Sail at six."))
    result = Agent(tools=[pilot.as_tool()]).invoke("When do we sail?", context="Kobe")
    assert (result.output, result.steps[0].observation) == ("Sail at six.", "06:10")
    assert result.usage.model_calls == 3
    assert bedrock.asked[1].system.startswith("You know Kobe.") and bedrock.asked[1].turns == ["Tide?"]


def test_a_hand_off_passes_the_conversation_and_has_the_last_word(bedrock):
    bedrock.script(action("pilot", "A tide question.") + action("refund", "7"), final("[6, 10]"))
    pilot = Agent(output_type=list[int]).as_tool("pilot", ends_run=True)
    result = Agent(tools=[pilot, refund]).invoke("When is high tide?")
    assert (result.output, len(result.steps), result.usage.model_calls) == ([6, 10], 1, 2)
    assert "When is high tide?" in bedrock.asked[1].message


def test_a_clone_differs_only_as_told(bedrock):
    bedrock.otherwise = final("Aye.")
    pilot = Agent(instructions="You are a pilot.", tools=[tide])
    for agent in (pilot.clone(instructions="You are a cook."), pilot):
        agent.invoke("Ready?")
    cook, unchanged = (asked.system for asked in bedrock.asked)
    assert cook != unchanged == cook.replace("cook", "pilot")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Agent(tools=[tide, tide]), "Two tools are named tide"),
        (lambda: Agent(tools=[lambda: 1]), "cannot name a tool"),
        (lambda: Agent(first_tool="tide"), "first_tool"),
        (lambda: Agent(tools=[Tool(refund, needs_approval=True)]), "approve="),
        (lambda: Agent(max_steps=0), "above zero"),
        (lambda: Agent(effort="most"), "Choose low"),
        (lambda: Agent().as_tool(), "needs a name"),
        (lambda: Agent().invoke(" "), "asked nothing"),
        (lambda: Agent().invoke({"input": "Hello"}), "Give text"),
    ],
)
def test_a_mistake_is_named_before_any_call(bedrock, mistake, cause):
    with pytest.raises(UsageError, match=cause):
        mistake()
    assert not bedrock.asked
