"""An agent that criticises its own answer and tries again, for three rounds at most.

python examples/agents/critic.py "Write a headline: ferry fares rise 8% in April."
"""

import sys

from langchain_core.messages import AIMessage, HumanMessage
from pydantic import BaseModel

from byline import Agent


class Review(BaseModel):
    faults: list[str]


writer = Agent(instructions="You write for a newspaper: exact, plain and short.")
critic = writer.clone(
    instructions="List the faults that an editor would send this answer back for. There may be none.",
    output_type=Review,
)


def best_answer(request: str, rounds: int = 3) -> str:
    messages = [HumanMessage(request)]
    answer = writer.invoke(messages).output
    for _ in range(rounds):
        faults = critic.invoke(f"Request: {request}\nAnswer: {answer}").output.faults
        if not faults:
            break
        messages += [AIMessage(answer), HumanMessage("Try again, and mend these:\n" + "\n".join(faults))]
        answer = writer.invoke(messages).output
    return answer


if __name__ == "__main__":
    print(best_answer(sys.argv[1]))
