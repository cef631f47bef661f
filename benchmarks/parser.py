"""Scores the parser on labelled replies, and times it on a megabyte of hostile text.

    python benchmarks/parser.py DATA_FOLDER

DATA_FOLDER/replies.jsonl has a `name`, a `reply`, its `stop_reason` and what to `expect` on each line.
"""

import json
import os
import sys
import timeit
from pathlib import Path

from byline.agent.conversation import Conversation
from byline.agent.parser import parse
from byline.models import Caller, Meter, open_model
from byline.settings import DEFAULT_MODEL
from byline.store.journal import Journal
from byline.testing import Bedrock, Say
from byline.writing.answer import draft_in

PIECES = [
    "<Action>",
    "<Thought>",
    "<Action Input>",
    "<Final Answer>",
    "<Action>a</Action>",
    "Action: a\n",
    "<Action ",
    "<",
]


def outcome(case: dict, bedrock: Bedrock) -> object:
    """Through a conversation, because the stop reason is read before the text."""
    bedrock.script(Say(case["reply"], case["stop_reason"]))
    meter = Meter(Journal(), Caller())
    parsed = Conversation(open_model(DEFAULT_MODEL), meter, "Write.", 1000).say("Go on.")
    if meter.usage.model_calls > 1:
        return "send_back"
    if parsed.actions:
        return {"actions": [[action.tool, action.input] for action in parsed.actions]}
    draft = draft_in(parsed.answer, parsed.is_closed)
    return {"title": draft.title, "body": draft.body} if draft and parsed.summary else "send_back"


def seconds_for(piece: str, size: int) -> float:
    text = piece * (size // len(piece))
    return min(timeit.repeat(lambda: parse(text), number=1, repeat=3))


def main(folder: Path) -> int:
    cases = [json.loads(line) for line in (folder / "replies.jsonl").read_text("utf-8").splitlines()]
    with Bedrock(otherwise="Asked again.") as bedrock:
        os.environ.update(bedrock.environment)
        missed = [case["name"] for case in cases if outcome(case, bedrock) != case["expect"]]
    print(f"{len(cases) - len(missed)} of {len(cases)} replies as expected", *missed, sep="\n  missed: ")
    print(f"{'repeated':24}1 MB    2 MB")
    for piece in PIECES:
        print(f"{piece!r:24}{seconds_for(piece, 2**20):.2f} s  {seconds_for(piece, 2**21):.2f} s")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
