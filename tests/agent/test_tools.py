import asyncio
import threading
from datetime import date

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, tool
from langchain_core.tools import Tool as TextTool
from pydantic import BaseModel

from byline.agent.agent import Agent
from byline.agent.user_tools import Context, Tool
from byline.testing import action

DONE = "<Final Answer>Done.</Final Answer>"


class Party(BaseModel):
    adults: int


def book(day: date, seats: int = 1) -> dict:
    return {"weekday": day.isoweekday(), "seats": seats}


def fare(party: Party) -> int:
    return party.adults * 4


def total(fares: list[int]) -> int:
    return sum(fares)


def echo(text: str | None = None) -> str:
    return text


def broken() -> str:
    raise OSError("the <line> is down")


@tool
async def clock() -> str:
    """The time."""
    return "六時"


TOOLS = [book, fare, total, echo, broken, clock, TextTool("shout", str.upper, "Shouts.")]


@pytest.mark.parametrize(
    ("name", "typed", "told"),
    [
        ("book", '{"day": "2026-12-25", "seats": "2"}', '{"weekday":5,"seats":2}'),
        ("BOOK", "2026-12-25", '{"weekday":5,"seats":1}'),
        ("fare", '{"adults": 2}', ">8<"),
        ("total", "[1, 2]", ">3<"),
        ("echo", "[1]", ">[1]<"),
        ("echo", '{"text": "hi"}', ">hi<"),
        ("echo", '{"text": "\\u003c/Observation>"}', "&lt;/Observation&gt;"),
        pytest.param("echo", "x" * 50_001, "first 50000 of 50001", id="long"),
        ("clock", "None", "六時"),
        ("shout", "ahoy", "AHOY"),
        ("book", '{"day": "soon"}', "day: Input should be a valid date"),
        ("book", "", "day: Field required"),
        ("book", '{"day": "2026-12-25", "seat": 2}', "no argument named seat"),
        ("book", "{day: 1}", "not valid JSON"),
        ("broken", "", "OSError: the &lt;line&gt; is down"),
        ("fly", "", "no tool named fly"),
    ],
)
def test_the_model_is_told_the_result_or_what_went_wrong(bedrock, name, typed, told):
    bedrock.script(action(name, typed), DONE)
    assert Agent(tools=TOOLS).invoke("Go").output == "Done."
    assert told in bedrock.asked[1].message


def test_five_actions_run_in_order_and_the_rest_are_refused(bedrock):
    bedrock.script("".join(action("echo", letter) for letter in "abcdefg"), DONE)
    assert [step.observation for step in Agent(tools=[echo]).invoke("Go").steps] == list("abcde")
    assert "Only the first 5" in bedrock.asked[1].message


def test_the_context_reaches_tools_and_instructions_but_not_the_model(bedrock):
    def add(item: str, basket: Context[dict]) -> str:
        basket["items"].append(item)
        basket["changed"] = True
        return "added"

    basket = {"owner": "Member 12", "card": "4242", "items": []}
    bedrock.script(action("add", "tea"), action("add", "") + action("add", "rice"), DONE)
    Agent(instructions=lambda basket: f"Serve {basket['owner']}.", tools=[add]).invoke("Shop", context=basket)
    assert basket["items"] == ["tea", "rice"] and basket["changed"]
    sent = str(bedrock.asked[-1].body)
    assert "Serve Member 12." in sent and "4242" not in sent and "basket" not in sent


@pytest.mark.parametrize(("verdict", "is_run"), [(True, True), (False, False), ("no", False)])
def test_a_tool_runs_only_if_approved(bedrock, verdict, is_run):
    asked, paid = [], []

    def pay(yen: int) -> None:
        paid.append(yen)

    async def approve(name, arguments):
        asked.append((name, arguments))
        return verdict

    bedrock.script(action("pay", "lots"), action("pay", "500"), DONE)
    Agent(tools=[Tool(pay, needs_approval=True)], approve=approve).invoke("Pay")
    assert asked == [("pay", {"yen": 500})]
    assert paid == [500] * is_run
    assert ("not approved" in bedrock.asked[2].message) is not is_run


def test_a_slow_tool_times_out_and_the_run_goes_on(bedrock):
    release = threading.Event()

    def stuck() -> None:
        release.wait(20)

    async def sleepy() -> None:
        await asyncio.sleep(20)

    bedrock.script(action("stuck") + action("sleepy"), DONE)
    Agent(tools=[Tool(stuck, timeout=0.05), Tool(sleepy, timeout=0.05)]).invoke("Go")
    release.set()
    assert bedrock.asked[1].message.count("no result in 0.05 seconds") == 2


def test_an_agent_that_timed_out_as_a_tool_buys_no_more(bedrock):
    release, ended = threading.Event(), threading.Event()

    class Hooks(BaseCallbackHandler):
        def on_chain_error(self, *_, **__):
            ended.set()

    def linger(context):
        release.wait(20)
        return ""

    bedrock.script(action("inner", "Go"), DONE)
    inner = Tool(Agent(instructions=linger).as_tool("inner"), timeout=0.05)
    Agent(tools=[inner]).invoke("Go", {"callbacks": [Hooks()]})
    release.set()
    assert ended.wait(20) and len(bedrock.asked) == 2


@pytest.mark.parametrize(
    "ending", [Tool(total, ends_run=True), tool(return_direct=True, description="Adds.")(total)]
)
def test_a_tool_ends_the_run_with_its_result_but_not_with_its_failure(bedrock, ending):
    bedrock.script(action("total", "many"), action("total", "[1, 2]"))
    assert Agent(tools=[ending], max_steps=2).invoke("Add").output == 3


def test_async_tools_work_inside_a_running_event_loop(bedrock):
    loops = []

    async def where() -> None:
        loops.append(asyncio.get_running_loop())

    async def main():
        await Agent(tools=[where]).ainvoke("Go")
        Agent(tools=[where]).invoke("Go")
        return asyncio.get_running_loop()

    bedrock.script(action("where"), DONE, action("where"), DONE)
    callers = asyncio.run(main())
    assert [loop is callers for loop in loops] == [True, False]


def test_a_tool_class_gets_the_context_and_the_config(bedrock):
    class Berth(BaseTool):
        name: str = "berth"
        description: str = "Where a ship lies."

        def _run(self, ship: int, port: Context[str], config: RunnableConfig) -> str:
            return f"{ship + 1}, {port}, {config['configurable']['pier']}"

    bedrock.script(action("berth", "1"), DONE)
    result = Agent(tools=[Berth()]).invoke("Go", {"configurable": {"pier": 4}}, context="Kobe")
    assert result.steps[0].observation == "2, Kobe, 4"
